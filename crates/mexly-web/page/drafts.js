// Rules that were typed and then left. The picker offers them for as long as the tab is open.

import { recall, store } from "./dom.js";
import * as state from "./state.js";

/** @returns {string[]} A snapshot of each. */
const all = () => JSON.parse(recall("drafts") ?? "[]");
const rulesOf = (/** @type {string} */ draft) => new URLSearchParams(draft).get("rules") ?? "";
const isCurrent = (/** @type {string} */ draft) => rulesOf(draft) === state.get("rules");

export function list() {
  return all().map((snapshot, index) => {
    const name = rulesOf(snapshot).match(/^\s*game\s+([^\s(]{1,40})/im)?.[1] ?? "untitled";
    return { snapshot, label: `Your rules ${index + 1}: ${name}`, isCurrent: isCurrent(snapshot) };
  });
}

/** Keeps the present game, if its rules were typed. */
export function keep() {
  if (!state.get("rules").trim()) return;
  const drafts = all();
  const index = drafts.findIndex(isCurrent);
  drafts[index < 0 ? drafts.length : index] = state.snapshot();
  store("drafts", JSON.stringify(drafts));
}

/** Drops the copy of the present rules, which are about to be edited further. */
export function takeUp() {
  store("drafts", JSON.stringify(all().filter((draft) => !isCurrent(draft))));
}

addEventListener("pagehide", keep);
