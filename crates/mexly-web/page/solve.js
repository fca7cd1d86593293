// One position: who wins, its value and its winning moves.

import { find, make, onSubmit } from "./dom.js";
import { settings } from "./picture.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

/** @typedef {import("./types.js").Place} Place */

const position = find("position", HTMLInputElement);
const output = find("answer", HTMLElement);
const lane = new Lane("solve-status");

/** @param {Place[]} places */
export function cellsOf(places) {
  return places.flatMap(({ cell }) => (cell ? [cell] : []));
}

/** @type {import("./main.js").Tool} */
export const solve = {
  marks: { at: null },
  onMarks: () => {},
  choose: (cell) => ask({ cell }),
  setGame(description) {
    forgetAnswer();
    position.value = state.get("position") || (description?.start ?? "");
    if (description && position.value) ask({ position: position.value });
  },
};

function forgetAnswer() {
  lane.cancel();
  show(null);
}

/** @param {{position: string} | {cell: number[]}} question */
async function ask(question) {
  forgetAnswer();
  const answer = await lane.run("solve", { game: state.game(), settings: settings(), ...question });
  if (answer && "cell" in question) setPosition(answer.at.position);
  if (answer) show(answer);
}

/** @param {string} text */
function setPosition(text) {
  position.value = text;
  state.set("position", text);
}

/** @param {string} text */
function follow(text) {
  setPosition(text);
  ask({ position: text });
}

/** @param {import("./types.js").Answer | null} answer */
function show(answer) {
  solve.marks = { at: answer?.at.cell ?? null, arrows: cellsOf(answer?.moves.flatMap(({ to }) => to) ?? []) };
  solve.onMarks();
  output.replaceChildren();
  if (!answer) return;
  // A position must not break across lines, and an indented line belongs to the one before it.
  const [verdict, ...rest] = answer.text.trim().replace(/(?<=\d) (?=\d)/g, "\u00a0").split(/\n(?! )/);
  output.append(make("p", { className: "verdict" }, verdict), ...rest.map((line) => make("p", {}, line)));
  for (const { heading, to } of answer.moves.filter(({ to }) => to.length > 0)) {
    const chips = to.map(({ position }) => make("button", { onclick: () => follow(position) }, position));
    output.append(make("h3", {}, heading), make("div", { className: "chips" }, ...chips));
  }
  if (answer.explanation.length > 0) {
    output.append(make("details", {}, make("summary", {}, "Work it through"), make("pre", {}, answer.explanation.join("\n"))));
  }
}

position.oninput = () => {
  state.set("position", position.value);
  forgetAnswer();
};
onSubmit("solve-form", () => follow(position.value));
