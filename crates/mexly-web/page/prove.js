// The theorem and its certificate.

import { download, figureOf, find, make, onSubmit } from "./dom.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

/** The id of each is its key in the address, and its name in the task. */
const inputs = ["claim", "where", "grundy", "heaps", "unknowns"].map((key) => find(key, HTMLInputElement));
const sums = find("sums", HTMLInputElement);
const output = find("theorem", HTMLElement);
const lane = new Lane("prove-status");

/** A theorem must never be left beside rules, or a question, that it is not about. */
export function forgetTheorem() {
  lane.cancel();
  output.replaceChildren();
  sums.checked = state.get("sums") !== "";
  for (const input of inputs) {
    if (input.value.trim() !== state.get(input.id)) input.value = state.get(input.id);
  }
}

for (const input of inputs) {
  input.oninput = () => {
    state.set(input.id, input.value.trim());
    forgetTheorem();
  };
}

sums.onchange = () => {
  state.set("sums", sums.checked ? "yes" : "");
  forgetTheorem();
};

onSubmit("prove-form", async () => {
  forgetTheorem();
  const question = Object.fromEntries(inputs.map(({ id }) => [id, state.get(id) || null]));
  const analysis = await lane.run("prove", { game: state.game(), sums: sums.checked, ...question });
  if (!analysis) return;
  const { proved, text, certificate, automaton } = analysis;
  output.append(make("p", { className: proved ? "result" : "result open" }, text.trim()));
  if (certificate) {
    const name = "certificate.json";
    output.append(
      make("button", { id: "certificate", onclick: () => download(name, certificate) }, "↓ Certificate"),
      make("p", { className: "note" }, "Anyone can verify it with ", make("code", {}, `mexly check ${name}`), "."),
    );
  }
  if (automaton) output.append(figureOf(automaton, "automaton"));
});
