// What is painted over a chart: the chosen position, its moves, and the blank board of a game in play.

/** @typedef {import("./viewport.js").Point} Point */
/**
 * @typedef {object} Marks Cells to point out.
 * @property {number[] | null} at
 * @property {number[][]} [arrows]
 * @property {number[][]} [dots]
 * @property {number[][]} [crosses]
 * @property {boolean} [isBlank] Whether the chart is covered, since it would give the game away.
 */

/**
 * Covers the chart with empty squares.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} area Left, top, width and height.
 * @param {Point} centre That of any one cell.
 * @param {Point} cellSize
 * @param {number} unit The size of a CSS pixel.
 */
export function paintGrid(pen, [left, top, width, height], centre, cellSize, unit) {
  Object.assign(pen, { fillStyle: "#f5f3ed" }).fillRect(left, top, width, height);
  if (Math.min(...cellSize) < 6 * unit) return;
  const [across, down] = cellSize;
  pen.fillStyle = "#dcdad2";
  for (let x = left + ((centre[0] - across / 2 - left) % across); x < left + width; x += across) pen.fillRect(x, top, unit, height);
  for (let y = top + ((centre[1] - down / 2 - top) % down); y < top + height; y += down) pen.fillRect(left, y, width, unit);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Marks} marks
 * @param {number[] | null} cursor
 * @param {(cell: number[]) => Point} centreOf
 * @param {Point} cellSize
 * @param {number} unit The size of a CSS pixel.
 */
export function paintMarks(pen, { at, arrows = [], dots = [], crosses = [] }, cursor, centreOf, cellSize, unit) {
  const [width, height] = cellSize.map((length) => Math.max(length, 13 * unit));
  const radius = Math.min(width, height, 40 * unit) / 2;
  const path = new Path2D();
  /** @type {(path: Path2D, cell: number[]) => void} */
  const outline = (path, cell) => {
    const [x, y] = centreOf(cell);
    path.roundRect(x - width / 2, y - height / 2, width, height, 3 * unit);
  };
  for (const [x, y] of dots.map(centreOf)) {
    path.moveTo(x + radius * 0.7, y);
    path.arc(x, y, radius * 0.7, 0, 2 * Math.PI);
  }
  for (const [x, y] of crosses.map(centreOf)) {
    for (const slant of [-0.6, 0.6]) {
      path.moveTo(x - radius * 0.6, y - radius * slant);
      path.lineTo(x + radius * 0.6, y + radius * slant);
    }
  }
  if (at) {
    outline(path, at);
    for (const cell of arrows) addArrow(path, centreOf(at), centreOf(cell), radius, unit);
  }
  const keyed = new Path2D();
  if (cursor) outline(keyed, cursor);
  // A white halo keeps the marks visible on every colour.
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });
  for (const [shape, color] of /** @type {const} */ ([[path, "#1c2333"], [keyed, "#e69f00"]])) {
    Object.assign(pen, { strokeStyle: "white", lineWidth: 4.5 * unit }).stroke(shape);
    Object.assign(pen, { strokeStyle: color, lineWidth: 2 * unit }).stroke(shape);
  }
}

/**
 * @param {Path2D} path
 * @param {Point} from
 * @param {Point} to
 * @param {number} gap How far short of each centre the arrow stays.
 * @param {number} unit
 */
function addArrow(path, from, to, gap, unit) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  /** @type {(start: Point, turn: number, length: number) => Point} */
  const step = ([x, y], turn, length) => [x + length * Math.cos(angle + turn), y + length * Math.sin(angle + turn)];
  const tip = step(to, 0, -0.7 * gap);
  for (const start of [step(from, 0, gap), step(tip, 0.5, -8 * unit), step(tip, -0.5, -8 * unit)]) {
    path.moveTo(...start);
    path.lineTo(...tip);
  }
}
