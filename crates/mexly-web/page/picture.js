// The picture's controls, and its downloads.

import { Board } from "./board.js";
import { bytesOf, debounced, download, find, onSubmit, showFields } from "./dom.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

/** @typedef {import("./types.js").Description} Description */

export const board = new Board();
const view = find("view", HTMLSelectElement);
const fold = find("fold", HTMLInputElement);
const stage = find("stage", HTMLElement);
const downloads = find("downloads", HTMLElement).querySelectorAll("button");
const lane = new Lane("picture-status");
const downloadLane = new Lane("download-status");
/** @type {HTMLInputElement[]} One for each coordinate, in the order in which a chart lists its runs. */
let inputs = [];
/** @type {Description | null} */
let description = null;
/** @type {{request: object, chart: import("./types.js").Chart} | null} The picture, unless another is wanted. */
let shown = null;
/** Counts the changes that put a picture out of date. */
let changes = 0;

/** The board's ranges, as `NAME=A..B`. */
export function settings() {
  return inputs.filter(({ value }) => description && value.trim()).map(({ name, value }) => `${name}=${value}`);
}

/** The same for all boards on which a position has the same cell. */
export function plane() {
  return settings().map((setting) => setting.replace(/[^=,]*\.\.[^,]*/g, "..")).join(" ");
}

function request() {
  const isFolded = !find("fold-field", HTMLElement).hidden;
  return { game: state.game(), settings: settings(), view: view.value || null, fold: isFolded ? fold.value : "" };
}

async function draw() {
  drawSoon.cancel();
  if (!description || inputs.length === 0) return;
  find("fold-field", HTMLElement).hidden = settings().join().split("..").length !== 2;
  // The axes and the legend need room around the chart.
  const room = Math.min(stage.clientWidth - 90, Math.max(innerHeight - 310, 320));
  const side = Math.round(Math.min(Math.max(room, 160), 1200));
  const [asked, change] = [request(), ++changes];
  const chart = await lane.run("chart", { ...asked, side, pixels: Math.round(side * Math.min(devicePixelRatio, 3)) });
  const image = chart && (await createImageBitmap(new Blob([bytesOf(chart.png)])));
  if (change !== changes) return;
  shown = chart && { request: asked, chart };
  if (chart && image) board.show(chart, image);
  else board.canvas.classList.add("stale");
}

const drawSoon = debounced(120, draw);

function outdate() {
  lane.cancel();
  changes += 1;
  shown = null;
}

function showRanges() {
  const fields = (description?.ranges ?? []).map(({ name, value }) => ({ name, value: state.get(`range.${name}`) || value }));
  inputs = showFields("ranges", fields, (input) => {
    Object.assign(input, { placeholder: "fresh", onchange: redraw, oninput: () => rememberRange(input) });
  });
}

/** @param {HTMLInputElement} input */
function rememberRange({ name, value }) {
  state.set(`range.${name}`, value.trim() || " ");
}

function remember() {
  inputs.forEach(rememberRange);
  state.set("view", view.value);
  state.set("fold", fold.value.trim());
}

function redraw() {
  remember();
  outdate();
  board.clear();
  drawSoon();
  stage.dispatchEvent(new Event("replane"));
}

/** @param {() => void} listener Called when the user chooses another plane of positions. */
export function onNewPlane(listener) {
  stage.addEventListener("replane", listener);
}

/** @param {Description | null} next */
export function setGame(next) {
  description = next;
  outdate();
  board.clear();
  downloadLane.cancel();
  for (const button of downloads) button.disabled = !next;
  if (!next) return;
  view.replaceChildren(new Option("Best view", ""), ...next.views.map(({ name, value }) => new Option(name, value)));
  view.value = next.views.some(({ value }) => value === state.get("view")) ? state.get("view") : "";
  fold.value = state.get("fold");
  showRanges();
  for (const id of ["view-form", "board", "board-help", "downloads"]) find(id, HTMLElement).hidden = inputs.length === 0;
  find("no-board", HTMLElement).hidden = inputs.length > 0;
  draw();
}

/** @param {string[]} ranges */
board.onMove = (ranges) => {
  for (const input of inputs) input.value = input.value.replace(/[^,]*\.\.[^,]*/g, (old) => ranges.shift() ?? old);
  outdate();
  remember();
  drawSoon();
};
board.onReset = () => {
  if (!description) return;
  for (const [index, { value }] of description.ranges.entries()) inputs[index].value = value;
  redraw();
};
fold.oninput = () => state.set("fold", fold.value.trim());
view.onchange = redraw;
fold.onchange = redraw;
onSubmit("view-form", redraw);
find("zoom-in", HTMLElement).onclick = () => board.zoom(0.5);
find("zoom-out", HTMLElement).onclick = () => board.zoom(2);
find("zoom-reset", HTMLElement).onclick = () => board.onReset();

let knownWidth = stage.clientWidth;
new ResizeObserver(() => {
  // A scroll bar that comes and goes must not set off a loop of drawings.
  if (Math.abs(stage.clientWidth - knownWidth) < 24) return;
  knownWidth = stage.clientWidth;
  drawSoon();
}).observe(stage);

for (const button of downloads) {
  button.onclick = async () => {
    if (!shown) await draw();
    if (!shown) return;
    const { request, chart } = shown;
    // A picture says for itself that it leaves out layers, and a table has to be told.
    const drawn = { view: chart.view, ...(button.value === "csv" && { settings: chart.settings }) };
    const file = await downloadLane.run("export", { ...request, ...drawn, format: button.value });
    if (file) download(`${state.get("rules") ? "game" : state.game().name}.${button.value}`, bytesOf(file.base64));
  };
}
