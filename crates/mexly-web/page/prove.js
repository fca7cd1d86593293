// The theorem and its certificate.

import { download, figureOf, find, make, onSubmit } from "./dom.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

const claim = find("claim", HTMLInputElement);
const output = find("theorem", HTMLElement);
const lane = new Lane("prove-status");

/** A theorem must never be left beside rules, or a claim, that it is not about. */
export function forgetTheorem() {
  lane.cancel();
  output.replaceChildren();
  if (claim.value.trim() !== state.get("claim")) claim.value = state.get("claim");
}

claim.oninput = () => {
  state.set("claim", claim.value.trim());
  forgetTheorem();
};

onSubmit("prove-form", async () => {
  forgetTheorem();
  const analysis = await lane.run("prove", { game: state.game(), claim: state.get("claim") || null });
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
