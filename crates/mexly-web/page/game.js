// Choosing a game, and changing its parameters and rules.

import { debounced, find, make, showFields } from "./dom.js";
import * as drafts from "./drafts.js";
import { editor, highlight } from "./editor.js";
import { declared, rewritten } from "./parameters.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

/** @typedef {import("./types.js").Description} Description */

const OWN_RULES = "Your own rules";

const catalog = find("catalog", HTMLSelectElement);
const misere = find("misere", HTMLInputElement);
const lane = new Lane("rules-status");
const describeSoon = debounced(350, describe);
/** @type {import("./types.js").Entry[]} */
let entries = [];
/** @type {Description | null} The last that was given of this game, with whatever parameters. */
let latest = null;
/** @type {(description: Description | null) => void} */
let onChange = () => {};

const entry = () => (state.get("rules") ? undefined : entries.find(({ name }) => name === state.game().name));

function showPicker() {
  const kept = drafts.list();
  find("drafts", HTMLElement).replaceChildren(...kept.map(({ label, snapshot }) => new Option(label, snapshot)));
  find("drafts", HTMLElement).hidden = kept.length === 0;
  const { name, summary, known = [] } = entry() ?? {};
  catalog.value = name ?? kept.find(({ isCurrent }) => isCurrent)?.snapshot ?? "";
  document.title = `${name ?? OWN_RULES} · mexly`;
  find("summary", HTMLElement).textContent = summary ?? "If you choose another game, these rules stay in the list above.";
  find("known-list", HTMLElement).replaceChildren(...known.map((fact) => make("li", {}, fact)));
  find("known-heading", HTMLElement).textContent = misere.checked ? "Known results of the usual game" : "Known results";
  find("known", HTMLElement).hidden = known.length === 0;
}

/** Fills the editor and the fields from the address. */
function showRules() {
  const given = state.fields("param");
  editor.readOnly = entry()?.is_native ?? false;
  // An octal code has no entry, so its rules come from the server.
  const plain = state.get("rules") || (entry()?.rules ?? latest?.rules ?? "");
  const text = given.reduce((text, field) => rewritten(text, field, latest?.kinds ?? {}) ?? text, plain);
  // Setting the same text again would lose the caret and the history of edits.
  if (editor.value !== text && (editor.value || text !== " ")) editor.value = text;
  highlight(text === plain ? lane.failure?.place : null);
  editor.ariaInvalid = String(lane.failure !== null);
  const stated = editor.readOnly ? (latest?.parameters ?? []) : declared(text);
  const values = new Map([...stated, ...given].map(({ name, value }) => [name, value]));
  const fields = [...values].map(([name, value]) => ({ name, value }));
  showFields("parameters", fields, (input) => {
    input.oninput = () => setParameter({ name: input.name, value: input.value.trim() });
    // An emptied field shows its default again.
    input.onblur = () => setTimeout(showRules);
  });
}

async function describe() {
  describeSoon.cancel();
  const description = await lane.run("describe", { game: state.game() });
  latest = description ?? latest;
  showRules();
  if (description) onChange(description);
}

/** Nothing that was worked out for the old game may outlive this moment. */
function changed() {
  lane.cancel();
  onChange(null);
  showPicker();
  showRules();
  describeSoon();
}

/** @param {string} text */
function setRules(text) {
  drafts.takeUp();
  // An empty text would mean the catalog's.
  state.set("rules", text || " ");
}

/**
 * A catalog game keeps its name, and with it its theorems. In typed rules the text alone says what a parameter is.
 * @param {import("./types.js").Field} field
 */
function setParameter(field) {
  const text = state.get("rules") ? rewritten(state.get("rules"), field, latest?.kinds ?? {}) : null;
  if (text) setRules(text);
  state.set(`param.${field.name}`, text ? "" : field.value);
  changed();
}

function load() {
  latest = null;
  find("parameters", HTMLElement).replaceChildren();
  misere.checked = state.game().misere;
  changed();
  describe();
}

/** @param {typeof onChange} listener Gets null at each change, and a description once the new game has one. */
export async function start(listener) {
  onChange = listener;
  entries = (await lane.run("catalog", {})) ?? [];
  catalog.prepend(...entries.map(({ name }) => new Option(name)));
  catalog.onchange = () => {
    const isDraft = !entries.some(({ name }) => name === catalog.value);
    drafts.keep();
    state.open(isDraft ? catalog.value : String(new URLSearchParams({ game: catalog.value })));
    load();
  };
  misere.onchange = () => {
    state.set("misere", misere.checked ? "yes" : "");
    changed();
    describe();
  };
  editor.oninput = () => {
    // The text already holds the parameters' values.
    state.forget("param");
    setRules(editor.value);
    changed();
  };
  load();
}
