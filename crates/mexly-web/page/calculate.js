// The calculator of game values.

import { figureOf, find, make, onSubmit } from "./dom.js";
import * as state from "./state.js";
import { Lane } from "./work.js";

const CATALOG_VALUE = String(document.documentElement.dataset["catalogValue"]);
const EXAMPLES = ["{4|{1|-3}}", "^ + ^ + *", "{0|*} > 0", "temperature(3+-1)", "genus(*2_2321)", CATALOG_VALUE];

const expression = find("expression", HTMLInputElement);
const output = find("value", HTMLElement);
const lane = new Lane("calculate-status");

function noteExpression() {
  state.set("expression", expression.value.trim());
  lane.cancel();
  output.replaceChildren();
}

/** @param {string} text */
export async function calculate(text) {
  expression.value = text;
  noteExpression();
  const calculation = text.trim() && (await lane.run("calculate", { expression: text }));
  if (!calculation) return;
  const figures = calculation.figures.map(([name, figure]) => figureOf(figure, name));
  output.append(make("p", { className: "result" }, calculation.value), ...figures);
}

expression.oninput = noteExpression;
onSubmit("calculate-form", () => calculate(expression.value));
find("examples", HTMLElement).append(...EXAMPLES.map((text) => make("button", { onclick: () => calculate(text) }, text)));
