// Finds and rewrites the `param` lines of rules. It needs no server, so that the fields and the editor never disagree.

/** @typedef {import("./types.js").Field} Field */

const COMMENTS = /#[^\n]*/g;
const TOKENS = /#[^\n]*|[\p{L}\d_]+|\n|\S/gu;

/**
 * The statements whose brackets are closed, as the rule language parts them. Each token has its depth in brackets.
 * @param {string} text
 */
function statements(text) {
  /** @type {{word: string, start: number, end: number, depth: number}[][]} */
  const found = [[]];
  let [depth, isNewLine] = [0, false];
  for (const { 0: word, index: start } of text.matchAll(TOKENS)) {
    if (word === "\n") isNewLine ||= depth === 0;
    if (word === "\n" || word.startsWith("#")) continue;
    if (word === ";" || (isNewLine && !/^(for|if)$/i.test(word))) found.push([]);
    isNewLine = false;
    depth = Math.max(0, depth + Number("([{".includes(word)) - Number(")]}".includes(word)));
    if (word !== ";") found.at(-1)?.push({ word, start, end: start + word.length, depth });
  }
  return found.filter((tokens) => tokens.at(-1)?.depth === 0);
}

/**
 * Each parameter, with its value and where that stands.
 * @param {string} text
 */
export function declared(text) {
  const lines = statements(text).filter(([first, , equals]) => first.word.toLowerCase() === "param" && equals?.word === "=");
  return lines.map(([, name, equals, ...rest]) => {
    const [start, end] = [rest[0]?.start ?? equals.end, (rest.at(-1) ?? equals).end];
    const value = text.slice(start, end).replace(COMMENTS, "").replace(/\s+/g, " ");
    return { name: name.word, value, start, end, isList: rest.some(({ word, depth }) => word === "," && depth === 0) };
  });
}

/**
 * The rules with a field's value written in, or null if that is no single value, or has no line.
 * @param {string} text
 * @param {Field} field
 * @param {import("./types.js").Description["kinds"]} kinds In a field a value keeps its kind. In the text it must show it.
 */
export function rewritten(text, { name, value }, kinds) {
  const line = `param _ = ${value}`;
  const [place, [typed]] = [declared(text).find((own) => own.name === name), declared(line)];
  if (!place || !value || typed?.end !== line.length) return null;
  const isPlain = !/[\p{L}{]|\.\./u.test(value.replace(/\de\d/gi, ""));
  let written = value;
  if (typed.isList || (isPlain && kinds[name] === "set")) written = `{${value}}`;
  // Next to an irrational, `/` is exact.
  else if (isPlain && kinds[name] === "real") written = `${value} + 0*sqrt(2)`;
  return text.slice(0, place.start) + written + text.slice(place.end);
}
