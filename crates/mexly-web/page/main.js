// Joins the parts of the page.

import { calculate } from "./calculate.js";
import { find } from "./dom.js";
import * as game from "./game.js";
import * as picture from "./picture.js";
import { play, refreshCells } from "./play.js";
import { forgetTheorem } from "./prove.js";
import { solve } from "./solve.js";
import * as state from "./state.js";

/**
 * @typedef {object} Tool A panel that works with the board.
 * @property {import("./marks.js").Marks} marks
 * @property {() => void} onMarks Called when the marks have changed.
 * @property {(cell: number[]) => unknown} choose
 * @property {(description: import("./types.js").Description | null) => void} setGame Gets null the moment that the game
 *   changes, and a description later. What was asked in between is about the new game.
 */

const TABS = ["solve", "play", "prove", "calculate"];

/** @type {import("./types.js").Description | null} */
let description = null;

const currentTab = () => (TABS.includes(state.get("tab")) ? state.get("tab") : TABS[0]);
const currentTool = () => (currentTab() === "play" ? play : solve);
const showMarks = () => picture.board.mark(currentTool().marks);

/** @param {string} chosen */
function openTab(chosen) {
  state.set("tab", chosen === TABS[0] ? "" : chosen);
  for (const name of TABS) {
    const isChosen = name === chosen;
    Object.assign(find(`tab-${name}`, HTMLElement), { ariaSelected: String(isChosen), tabIndex: isChosen ? 0 : -1 });
    find(name, HTMLElement).hidden = !isChosen;
  }
  showMarks();
}

TABS.forEach((name, index) => {
  const tab = find(`tab-${name}`, HTMLElement);
  tab.onclick = () => openTab(name);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    openTab(TABS[(index + step) % TABS.length]);
    find(`tab-${currentTab()}`, HTMLElement).focus();
  };
});

solve.onMarks = showMarks;
play.onMarks = showMarks;
picture.board.onChoose = (cell) => {
  if (currentTool() === solve) openTab("solve");
  currentTool().choose(cell);
};
picture.onNewPlane(() => {
  solve.setGame(description);
  refreshCells();
});

openTab(currentTab());
calculate(state.get("expression"));
await game.start((next) => {
  if (!next) forgetTheorem();
  description = next;
  picture.setGame(next);
  solve.setGame(next);
  play.setGame(next);
});
