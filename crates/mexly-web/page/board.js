// The canvas: paints a chart with marks on it, and turns pointers and keys into moves of its viewport.

import { find } from "./dom.js";
import { paintGrid, paintMarks } from "./marks.js";
import { Viewport } from "./viewport.js";

/** @typedef {import("./viewport.js").Point} Point */
/** @typedef {import("./marks.js").Marks} Marks */

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A press that moves fewer pixels than this is a click. */
const SLOP = 5;

export class Board {
  canvas = find("board", HTMLCanvasElement);
  /** @type {{image: ImageBitmap, pixelsPerUnit: number, shown: Viewport | null} | null} */
  #chart = null;
  /** @type {Viewport | null} */
  #wanted = null;
  /** @type {Marks} */
  #marks = { at: null };
  /** @type {number[] | null} The cell that the arrow keys have reached. */
  #cursor = null;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  #hasDragged = false;

  /** @type {(ranges: string[]) => void} */
  onMove = () => {};
  /** @type {(cell: number[]) => void} */
  onChoose = () => {};
  /** @type {() => void} */
  onReset = () => {};

  constructor() {
    const { canvas } = this;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#hasDragged = this.#pointers.size > 0;
      this.#pointers.set(event.pointerId, event);
    };
    canvas.onpointermove = (event) => this.#drag(event);
    canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
    canvas.onpointerup = (event) => {
      const point = this.#pointOf(event);
      if (!this.#pointers.delete(event.pointerId) || this.#hasDragged || !this.#wanted || !isInside(point)) return;
      this.#cursor = null;
      this.onChoose(this.#wanted.cellAt(point));
    };
    canvas.addEventListener("wheel", (event) => {
      const point = this.#pointOf(event);
      if (!this.#wanted || !isInside(point)) return;
      event.preventDefault();
      this.#move(point, point, Math.exp(event.deltaY * (event.deltaMode ? 0.05 : 0.002)));
    }, { passive: false });
    canvas.onkeydown = (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.#press(event)) event.preventDefault();
    };
  }

  /** Takes the chart away, and keeps its room. */
  clear() {
    this.#chart?.image.close();
    [this.#chart, this.#wanted, this.#cursor] = [null, null, null];
    this.canvas.getContext("2d")?.clearRect(0, 0, this.canvas.width, this.canvas.height);
    this.canvas.ariaLabel = "No picture";
    this.canvas.classList.add("stale");
  }

  /**
   * @param {import("./types.js").Chart} chart
   * @param {ImageBitmap} image
   */
  show({ width, description, frame }, image) {
    this.canvas.classList.remove("stale");
    this.#chart?.image.close();
    this.#chart = { image, pixelsPerUnit: image.width / width, shown: frame && new Viewport(frame) };
    if (!frame || this.#pointers.size === 0) this.#wanted = frame && new Viewport(frame);
    if (this.#cursor?.length !== frame?.runs.length) this.#cursor = null;
    Object.assign(this.canvas, { width: image.width, height: image.height, ariaLabel: description });
    this.canvas.style.width = `${width}px`;
    this.#paint();
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.#marks = marks;
    this.#paint();
  }

  /**
   * Zooms about the marked position if it is in sight, and otherwise about the corner nearest the origin.
   * @param {number} factor
   */
  zoom(factor) {
    if (!this.#wanted) return;
    const marked = this.#marks.at && this.#wanted.centreOf(this.#marks.at);
    /** @type {Point} */
    const pivot = marked && isInside(marked) ? marked : [0, this.#wanted.frame.origin_at_top ? 0 : 1];
    this.#move(pivot, pivot, factor);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  #move(from, to, factor) {
    if (!this.#wanted) return;
    this.#wanted.move(from, to, factor);
    this.#paint();
    this.onMove(this.#wanted.ranges());
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #pointOf({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    const [left, top, width, height] = this.#chart?.shown?.frame.area ?? [0, 0, 1, 1];
    return [((clientX - box.left) / box.width - left) / width, ((clientY - box.top) / box.height - top) / height];
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before || (!this.#hasDragged && distance(before, event) < SLOP)) return;
    this.#hasDragged = true;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    const pinch = other ? (distance(before, other) + 1) / (distance(event, other) + 1) : 1;
    this.#move(this.#pointOf(other ?? before), this.#pointOf(other ?? event), pinch);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key means something here.
   */
  #press({ key, shiftKey }) {
    const [viewport, direction] = [this.#wanted, ARROWS[key]];
    if (!viewport) return false;
    const cell = this.#cursor ?? this.#marks.at ?? viewport.frame.runs.map(({ first }) => first);
    if (direction && !shiftKey) {
      this.#cursor = viewport.beside(cell, direction);
      this.canvas.ariaLabel = `Cell ${this.#cursor.join(", ")}`;
      const centre = viewport.centreOf(this.#cursor);
      if (isInside(centre)) this.#paint();
      else this.#move(centre, [0.5, 0.5], 1);
    } else if (direction) this.#move([direction[0] / 4, direction[1] / 4], [0, 0], 1);
    else if (key === "Enter" || key === " ") this.onChoose(cell);
    else if (key === "+" || key === "=") this.zoom(0.5);
    else if (key === "-") this.zoom(2);
    else if (key === "Home") this.onReset();
    else return false;
    return true;
  }

  #paint() {
    const pen = this.canvas.getContext("2d");
    if (!pen || !this.#chart) return;
    const [{ image, pixelsPerUnit, shown }, wanted] = [this.#chart, this.#wanted];
    pen.drawImage(image, 0, 0);
    if (!shown || !wanted) return;
    const [left, top, width, height] = shown.frame.area.map((share, i) => share * (i % 2 ? image.height : image.width));
    /** @type {(point: Point) => Point} */
    const pixel = ([x, y]) => [left + x * width, top + y * height];
    pen.save();
    pen.beginPath();
    pen.rect(left, top, width, height);
    pen.clip();
    const [[x0, y0], [x1, y1]] = [pixel(shown.project([0, 0], wanted)), pixel(shown.project([1, 1], wanted))];
    pen.fillStyle = "#e7e9ee";
    pen.fill();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(image, left, top, width, height, x0, y0, x1 - x0, y1 - y0);
    /** @type {Point} */
    const size = [width / wanted.sides[0].count, height / wanted.sides[1].count];
    if (this.#marks.isBlank) paintGrid(pen, [left, top, width, height], pixel(wanted.centreOf([0])), size, pixelsPerUnit);
    paintMarks(pen, this.#marks, this.#cursor, (cell) => pixel(wanted.centreOf(cell)), size, pixelsPerUnit);
    pen.restore();
  }
}

/** @param {Point} point */
function isInside(point) {
  return point.every((share) => share > 0 && share < 1);
}

/** @type {(a: MouseEvent, b: MouseEvent) => number} */
const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
