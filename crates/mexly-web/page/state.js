// The state of the page lives in its address, so that any view can be bookmarked.

import { debounced } from "./dom.js";

const address = new URLSearchParams(location.hash.slice(1));
const publish = debounced(100, () => history.replaceState(null, "", `#${address}`));
addEventListener("hashchange", () => location.reload());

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
  publish();
}

/**
 * The entries whose keys are `group.NAME`.
 * @param {"param" | "range"} group
 */
export function fields(group) {
  const entries = [...address].filter(([key]) => key.startsWith(`${group}.`));
  return entries.map(([key, value]) => ({ name: key.slice(group.length + 1), value }));
}

/** @param {...string} keys Each also stands for the group of that name. */
export function forget(...keys) {
  for (const key of [...address.keys()].filter((key) => keys.includes(key.split(".")[0]))) set(key, "");
}

/** The game, as the server takes it. */
export function game() {
  const name = get("game") || "wythoff";
  return { name, rules: get("rules") || null, parameters: fields("param"), misere: get("misere") !== "" };
}
