// Choosing a game and editing its rules.

import { debounced, find, make } from "./dom.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

/** @typedef {import("./types.js").Description} Description */

const TOKENS = /(#.*)|\b(game|param|set|def|symmetric|sorted|require|move|left|right|lose|win|wins|play|block|score|end|expect|for|in|if|else|and|or|not|xor|repeats)\b|\b(\d+)\b/g;
const OWN_RULES = "Your own rules";

const catalog = find("catalog", HTMLSelectElement);
const misere = find("misere", HTMLInputElement);
const rules = find("rules", HTMLTextAreaElement);
const lane = new Lane("rules-status");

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

/** Paints the rules behind the transparent text area, with the fault underlined. */
function highlight() {
  // The space gives a fault at the very end something to underline, and a last empty line its height.
  const text = `${rules.value} `;
  const place = lane.failure?.place;
  const lengthOf = (/** @type {number} */ bytes) => new TextDecoder().decode(new TextEncoder().encode(text).slice(0, bytes)).length;
  const [start, end] = place ? [lengthOf(place.start), lengthOf(Math.max(place.end, place.start + 1))] : [0, 0];
  const fault = make("span", { className: "fault" }, colored(text.slice(start, end)));
  const painted = rules.readOnly ? [text] : [colored(text.slice(0, start)), fault, colored(text.slice(end))];
  find("highlighted", HTMLElement).replaceChildren(...painted);
  rules.ariaInvalid = String(lane.failure !== null);
}

/**
 * @param {(description: Description | null) => void} onChange Gets null while the rules are faulty.
 */
export async function start(onChange) {
  const entries = (await lane.run("catalog", {})) ?? [];
  const parameters = find("parameters", HTMLElement);

  /** @param {import("./types.js").Field[]} fields */
  const showParameters = (fields) => {
    const labels = fields.map(({ name, value }) => {
      const input = make("input", { value, name });
      input.onchange = () => {
        state.set(`param.${name}`, input.value.trim());
        describe();
      };
      return make("label", {}, name, input);
    });
    const focused = parameters.querySelector(":focus")?.getAttribute("name");
    parameters.replaceChildren(...labels);
    labels[fields.findIndex(({ name }) => name === focused)]?.control?.focus();
  };

  const describe = async () => {
    const description = await lane.run("describe", { game: state.game() });
    // An octal code in the address has no entry, so its rules come from the server.
    if (!rules.value && !state.get("rules")) rules.value = description?.rules ?? "";
    highlight();
    if (description) showParameters(description.parameters);
    if (description || lane.failure) onChange(description);
  };

  const showEntry = () => {
    const entry = state.get("rules") ? undefined : entries.find(({ name }) => name === state.game().name);
    catalog.value = entry?.name ?? "";
    document.title = `${entry?.name ?? OWN_RULES} · mexly`;
    find("summary", HTMLElement).textContent = entry?.summary ?? "Choose a game above to start again from its rules.";
    find("known-list", HTMLElement).replaceChildren(...(entry?.known ?? []).map((fact) => make("li", {}, fact)));
    find("known", HTMLElement).hidden = !entry?.known.length;
    return entry;
  };

  const load = () => {
    const entry = showEntry();
    rules.value = entry?.rules ?? state.get("rules");
    rules.readOnly = entry?.is_native ?? false;
    misere.checked = state.game().misere;
    showParameters(state.fields("param"));
    highlight();
    return describe();
  };

  catalog.append(...entries.map(({ name }) => new Option(name)), make("option", { value: "", hidden: true }, OWN_RULES));
  catalog.onchange = () => {
    state.forget("rules", "param", "range", "view", "fold", "position", "claim", "misere");
    state.set("game", catalog.value);
    load();
  };
  misere.onchange = () => {
    state.set("misere", misere.checked ? "yes" : "");
    describe();
  };
  const describeSoon = debounced(350, describe);
  rules.oninput = () => {
    lane.cancel();
    // From here on the text alone says what the parameters are.
    state.forget("param");
    state.set("rules", rules.value || " ");
    showEntry();
    highlight();
    describeSoon();
  };
  await load();
}
