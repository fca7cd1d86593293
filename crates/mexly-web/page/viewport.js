// Which cells a chart shows, and where. Zooming and panning move this before the new picture arrives.

/** @typedef {import("./types.js").Frame} Frame */
/** @typedef {[number, number]} Point Shares of the chart's width and height, from its top left. */
/** @typedef {{first: number, count: number, moves: boolean}} Side The cells along one side. They may be fractional. */

const FEWEST_CELLS = 6;
const MOST_CELLS = 2 ** 40;

export class Viewport {
  /** @param {Frame} frame */
  constructor(frame) {
    this.frame = frame;
    /** @type {(run: {first: number, last: number}) => Side} */
    const side = ({ first, last }) => ({ first, count: last - first + 1, moves: true });
    const { runs, fold } = frame;
    const fixed = { first: 0, count: fold ?? 1, moves: false };
    const rows = fold && side({ first: Math.floor(runs[0].first / fold), last: Math.floor(runs[0].last / fold) });
    /** Across, then up. */
    this.sides = rows ? [fixed, rows] : [side(runs[0]), runs[1] ? side(runs[1]) : fixed];
  }

  /**
   * Turns shares from the top left into shares from the origin, and back.
   * @param {number[]} point
   * @returns {Point}
   */
  #oriented([x, y]) {
    return [x, this.frame.origin_at_top ? y : 1 - y];
  }

  /** @param {Point} point */
  #coordinatesAt(point) {
    return this.#oriented(point).map((share, axis) => this.sides[axis].first + share * this.sides[axis].count);
  }

  /** @param {number[]} coordinates */
  #pointAt(coordinates) {
    return this.#oriented(this.sides.map(({ first, count }, axis) => (coordinates[axis] - first) / count));
  }

  /**
   * The value of each run under a point.
   * @param {Point} point
   */
  cellAt(point) {
    const [column, row] = this.#coordinatesAt(point).map((number) => Math.max(0, Math.floor(number)));
    const { fold, runs } = this.frame;
    return fold ? [row * fold + column] : [column, row].slice(0, runs.length);
  }

  /** @param {number[]} cell */
  centreOf([first, second = 0]) {
    const { fold } = this.frame;
    return this.#pointAt((fold ? [first % fold, Math.floor(first / fold)] : [first, second]).map((n) => n + 0.5));
  }

  /**
   * The next cell in a direction on the screen.
   * @param {number[]} cell
   * @param {Point} direction
   */
  beside(cell, [right, down]) {
    const onward = this.frame.origin_at_top ? down : -down;
    const steps = cell.length === 2 ? [right, onward] : [right + onward * (this.frame.fold ?? 0)];
    return cell.map((number, run) => Math.max(0, number + steps[run]));
  }

  /**
   * Where a point of this viewport lies in another.
   * @param {Point} point
   * @param {Viewport} other
   */
  project(point, other) {
    return other.#pointAt(this.#coordinatesAt(point));
  }

  /**
   * Scales the number of cells by `factor`, and carries the cell at `from` to `to`.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  move(from, to, factor) {
    const [held, shares] = [this.#coordinatesAt(from), this.#oriented(to)];
    this.sides.forEach((side, axis) => {
      if (!side.moves) return;
      side.count = Math.min(Math.max(side.count * factor, Math.min(side.count, FEWEST_CELLS)), MOST_CELLS);
      side.first = Math.max(0, held[axis] - shares[axis] * side.count);
    });
  }

  /** The range of each run, as `A..B`. */
  ranges() {
    const unit = this.frame.fold ?? 1;
    return this.sides.filter(({ moves }) => moves).map(({ first, count }) => {
      const start = Math.round(first) * unit;
      return `${start}..${start + Math.round(count) * unit - 1}`;
    });
  }
}
