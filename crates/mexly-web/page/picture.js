// The picture's controls, and its downloads.

import { Board } from "./board.js";
import { bytesOf, debounced, download, find, make, onSubmit } from "./dom.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

/** @typedef {import("./types.js").Description} Description */

export const board = new Board();
const view = find("view", HTMLSelectElement);
const fold = find("fold", HTMLInputElement);
const stage = find("stage", HTMLElement);
const lane = new Lane("picture-status");
const downloadLane = new Lane("download-status");
/** @type {HTMLInputElement[]} One for each coordinate, in the order in which a chart lists its runs. */
let inputs = [];
/** @type {Description | null} */
let description = null;

/** The board's ranges, as `NAME=A..B`. */
export function settings() {
  return inputs.filter(({ value }) => value.trim()).map(({ name, value }) => `${name}=${value}`);
}

function request() {
  const isFolded = !find("fold-field", HTMLElement).hidden;
  return { game: state.game(), settings: settings(), view: view.value || null, fold: isFolded ? fold.value : "" };
}

async function draw() {
  if (!description || inputs.length === 0) return;
  find("fold-field", HTMLElement).hidden = settings().join().split("..").length !== 2;
  // The axes and the legend need room around the chart.
  const room = Math.min(stage.clientWidth - 90, Math.max(innerHeight - 310, 320));
  const side = Math.round(Math.min(Math.max(room, 160), 1200));
  const chart = await lane.run("chart", { ...request(), side, pixels: Math.round(side * Math.min(devicePixelRatio, 3)) });
  if (chart) await board.show(chart);
  board.canvas.classList.toggle("stale", !chart);
}

const drawSoon = debounced(120, draw);

function showRanges() {
  inputs = (description?.ranges ?? []).map(({ name, value }) =>
    make("input", { name, value: state.get(`range.${name}`) || value, placeholder: "fresh", onchange: redraw }));
  find("ranges", HTMLElement).replaceChildren(...inputs.map((input) => make("label", {}, input.name, input)));
}

function remember() {
  for (const { name, value } of inputs) state.set(`range.${name}`, value.trim() || " ");
  state.set("view", view.value);
  state.set("fold", fold.value.trim());
}

function redraw() {
  remember();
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
  lane.cancel();
  board.canvas.classList.add("stale");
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
  lane.cancel();
  remember();
  drawSoon();
};
board.onReset = () => {
  state.forget("range");
  showRanges();
  redraw();
};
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

for (const button of find("downloads", HTMLElement).querySelectorAll("button")) {
  button.onclick = async () => {
    const file = await downloadLane.run("export", { ...request(), format: button.value });
    if (file) download(`${state.get("rules") ? "game" : state.game().name}.${button.value}`, bytesOf(file.base64));
  };
}
