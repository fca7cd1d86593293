// The state of the page lives in its address, so that any view can be bookmarked.

import { debounced, recall, store } from "./dom.js";

/** The keys, or groups of keys, that belong to one game. */
const GAME_KEYS = [
  "game", "rules", "param", "misere", "range", "view", "fold", "position", "start", "claim", "where", "grundy", "heaps",
  "unknowns", "sums",
];

// Browsers limit how often an address may change. Until it has, the tab's storage holds what it is about to be.
let published = location.hash;
const address = new URLSearchParams(recall(`after ${published}`) ?? published.slice(1));
const publishSoon = debounced(100, publish);
/** The game as the picker last set it. */
let picked = "";

addEventListener("hashchange", () => location.reload());
if (recall(`after ${published}`) !== null) publish();

function publish() {
  // After Back, the entry of the history is another's.
  if (location.hash !== published) return;
  history.replaceState(null, "", `#${address}`);
  store(`after ${published}`, null);
  published = location.hash;
}

/** @param {string} key */
export function get(key) {
  return address.get(key) ?? "";
}

/**
 * @param {string} key
 * @param {string} value An empty one is left out of the address.
 */
export function set(key, value) {
  if (value) address.set(key, value);
  else address.delete(key);
  store(`after ${published}`, String(address));
  publishSoon();
}

/**
 * The entries whose keys are `group.NAME`.
 * @param {"param" | "range"} group
 */
export function fields(group) {
  const entries = [...address].filter(([key]) => key.startsWith(`${group}.`));
  return entries.map(([key, value]) => ({ name: key.slice(group.length + 1), value }));
}

/** @param {string[]} keys Each also stands for the group of that name. */
function entriesOf(keys) {
  return [...address].filter(([key]) => keys.includes(key.split(".")[0]));
}

/** @param {...string} keys */
export function forget(...keys) {
  for (const [key] of entriesOf(keys)) set(key, "");
}

/** The game with all that was typed about it, in a form that `open` takes. */
export function snapshot() {
  return String(new URLSearchParams(entriesOf(GAME_KEYS)));
}

/**
 * Turns to another game. Back returns to this one, unless it was only passed on the way through the picker.
 * @param {string} next
 */
export function open(next) {
  if (snapshot() !== picked || !picked) {
    publish();
    history.pushState(null, "", location.href);
  }
  forget(...GAME_KEYS);
  for (const [key, value] of new URLSearchParams(next)) set(key, value);
  picked = snapshot();
  publish();
}

/** The game, as the server takes it. */
export function game() {
  const name = get("game") || String(document.documentElement.dataset["firstGame"]);
  return { name, rules: get("rules") || null, parameters: fields("param"), misere: get("misere") !== "" };
}
