// The text area for rules, and the colours behind it.

import { find, make } from "./dom.js";

const TOKENS = /(#.*)|\b(game|param|set|def|symmetric|sorted|require|move|left|right|lose|win|wins|play|block|score|end|expect|for|in|if|else|and|or|not|xor|repeats)\b|\b(\d+)\b/g;

export const editor = find("rules", HTMLTextAreaElement);

/** @param {string} text */
function colored(text) {
  /** @type {(Node | string)[]} */
  const pieces = [];
  let done = 0;
  for (const match of text.matchAll(TOKENS)) {
    const className = match[1] ? "comment" : match[2] ? "keyword" : "number";
    pieces.push(text.slice(done, match.index), make("span", { className }, match[0]));
    done = match.index + match[0].length;
  }
  const fragment = new DocumentFragment();
  for (const piece of [...pieces, text.slice(done)]) fragment.append(piece);
  return fragment;
}

/**
 * Paints the rules behind the transparent text area.
 * @param {{start: number, end: number} | null | undefined} place A fault to underline, in bytes of UTF-8.
 */
export function highlight(place) {
  // The space gives a fault at the very end something to underline, and a last empty line its height.
  const text = `${editor.value} `;
  const lengthOf = (/** @type {number} */ bytes) => new TextDecoder().decode(new TextEncoder().encode(text).slice(0, bytes)).length;
  const [start, end] = place ? [lengthOf(place.start), lengthOf(Math.max(place.end, place.start + 1))] : [0, 0];
  const fault = make("span", { className: "fault" }, colored(text.slice(start, end)));
  const painted = editor.readOnly ? [text] : [colored(text.slice(0, start)), fault, colored(text.slice(end))];
  find("highlighted", HTMLElement).replaceChildren(...painted);
}
