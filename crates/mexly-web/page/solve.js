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
    position.value = state.get("position") || (description?.start ?? "");
    show(null);
    lane.cancel();
    if (description && position.value) ask({ position: position.value }, false);
  },
};

/**
 * @param {{position: string} | {cell: number[]}} question
 * @param {boolean} isChosen Whether the user chose the position, so that it belongs in the address.
 */
async function ask(question, isChosen = true) {
  const answer = await lane.run("solve", { game: state.game(), settings: settings(), ...question });
  if (answer) position.value = answer.at.position;
  if (answer && isChosen) state.set("position", answer.at.position);
  show(answer);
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
    const chips = to.map(({ position }) => make("button", { onclick: () => ask({ position }) }, position));
    output.append(make("h3", {}, heading), make("div", { className: "chips" }, ...chips));
  }
  if (answer.explanation.length > 0) {
    output.append(make("details", {}, make("summary", {}, "Work it through"), make("pre", {}, answer.explanation.join("\n"))));
  }
}

onSubmit("solve-form", () => ask({ position: position.value }));
