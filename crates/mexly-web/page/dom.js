// Building the page. Text only ever goes in as text nodes, so nothing that a user types becomes markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page lacks #${id}.`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onSubmit(id, action) {
  find(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * Runs `action` once calls have paused.
 * @param {number} milliseconds
 * @param {() => unknown} action
 */
export function debounced(milliseconds, action) {
  let timer = 0;
  const cancel = () => clearTimeout(timer);
  const call = () => {
    cancel();
    timer = setTimeout(action, milliseconds);
  };
  return Object.assign(call, { cancel });
}

/**
 * Shows a labelled input for each field. One that is there already stays, and so does what is being typed in it.
 * @param {string} id
 * @param {import("./types.js").Field[]} fields
 * @param {(input: HTMLInputElement) => void} prepare Called for each new input.
 */
export function showFields(id, fields, prepare) {
  const parent = find(id, HTMLElement);
  const old = new Map([...parent.querySelectorAll("input")].map((input) => [input.name, input]));
  const inputs = fields.map(({ name, value }) => {
    const input = old.get(name) ?? make("input", { name, autocomplete: "off" });
    if (!old.has(name)) prepare(input);
    if (input !== document.activeElement) input.value = value;
    return input;
  });
  if (String([...old.keys()]) !== String(fields.map(({ name }) => name))) {
    const focused = inputs.find((input) => input === document.activeElement);
    parent.replaceChildren(...inputs.map((input) => make("label", {}, input.name, input)));
    focused?.focus();
  }
  return inputs;
}

/**
 * What the tab's storage holds. A browser may deny a page its storage, and the address then has to do.
 * @param {string} key
 */
export function recall(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string | null} value
 */
export function store(key, value) {
  try {
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, value);
  } catch {
    // As for `recall`.
  }
}

/** @param {string} base64 */
export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

/**
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A drawing, with a button that saves it.
 * @param {import("./types.js").Figure} figure
 * @param {string} name
 */
export function figureOf({ svg, description }, name) {
  const image = make("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: description });
  const save = make("button", { onclick: () => download(`${name}.svg`, svg), ariaLabel: `Download the ${name}` }, "↓ SVG");
  return make("div", {}, make("h3", {}, name), image, save);
}
