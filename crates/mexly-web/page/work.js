// Asks the server for work, and shows its progress and its failures.

import { find, make } from "./dom.js";

/** @typedef {import("./types.js").Failure} Failure */
/** @typedef {import("./types.js").Replies} Replies */
/** @typedef {{task: string, done: number, total: number | null}} Progress */

/** Work that ends sooner than this shows no progress bar. */
const PATIENCE_MS = 300;

/** One line of work. A new request cancels the one before it. */
export class Lane {
  #controller = new AbortController();
  #status;
  /** @type {Failure | null} */
  failure = null;
  isBusy = false;

  /** @param {string} statusId The element in which progress and failures appear. */
  constructor(statusId) {
    this.#status = find(statusId, HTMLElement);
  }

  /** Closing the connection is what tells the server to stop. */
  cancel() {
    this.#controller.abort();
    this.#status.replaceChildren();
    this.failure = null;
    this.isBusy = false;
  }

  /**
   * @template {keyof Replies} K
   * @param {K} task
   * @param {object} details
   * @returns {Promise<Replies[K] | null>} Null if the work failed or was cancelled.
   */
  async run(task, details) {
    this.cancel();
    this.#controller = new AbortController();
    this.isBusy = true;
    const { signal } = this.#controller;
    const [label, bar] = [make("span", {}, "Working"), make("progress", { ariaLabel: "Progress" })];
    const stop = () => {
      this.cancel();
      this.#status.append(make("p", { className: "note", role: "status" }, "Cancelled."));
    };
    const working = make("div", { className: "working" }, label, bar, make("button", { onclick: stop }, "Cancel"));
    const timer = setTimeout(() => signal.aborted || this.#status.replaceChildren(working), PATIENCE_MS);
    /** @param {Progress} progress */
    const show = ({ task: doing, done, total }) => {
      label.textContent = total ? doing : `${doing}: ${done.toLocaleString()}`;
      if (total) bar.value = done / total;
      else bar.removeAttribute("value");
    };
    const outcome = await send({ task, ...details }, signal, show).catch(() => ({
      error: { message: "mexly does not answer.", help: "Is `mexly web` still running?" },
    }));
    clearTimeout(timer);
    if (signal.aborted) return null;
    this.isBusy = false;
    this.#status.replaceChildren();
    if ("result" in outcome) return /** @type {Replies[K]} */ (outcome.result);
    this.#fail(outcome.error);
    return null;
  }

  /** @param {Failure} failure */
  #fail(failure) {
    this.failure = failure;
    const { message, help, place } = failure;
    const box = make("div", { className: "error", role: "alert" });
    box.append(make("p", {}, place ? `Line ${place.line}: ${message}` : message));
    if (help) box.append(make("p", { className: "note" }, help));
    this.#status.append(box);
  }
}

/**
 * The reply is a stream of JSON lines: any number of progress reports, then the outcome.
 * @param {object} request
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<{result: unknown} | {error: Failure}>}
 */
async function send(request, signal, onProgress) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("api", { method: "POST", headers, body: JSON.stringify(request), signal });
  if (!response.ok || !response.body) return { error: { message: await response.text() } };
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (!("progress" in message)) return message;
      if (message.progress) onProgress(message.progress);
    }
  }
  throw new Error("The reply ended early.");
}
