// Drives the page in Chromium, against `mexly web` on loopback.
// MEXLY names the program and CHROMIUM the browser; by default they are the debug build and the one on PATH.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const mexly = process.env.MEXLY ?? fileURLToPath(new URL("../../../target/debug/mexly", import.meta.url));
const onPath = process.env.PATH.split(delimiter).flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));

let server, address, browser;

before(async () => {
  server = spawn(mexly, ["web", "--port", "0", "--no-open"], { stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(createInterface(server.stdout), "line");
  [address] = line.match(/http:\S+/);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: ["--disable-quic"] });
});

after(async () => {
  await browser?.close();
  server?.kill();
});

/** A test on a fresh page, which must raise no error and ask nothing of any other server. */
export function onPage(name, state, steps, options = {}) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(new URL(address).host) || faults.push(request.url()));
    try {
      await page.goto(`${address}#${typeof state === "string" ? state : new URLSearchParams(state)}`);
      await steps(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

export const sees = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();
export const drawn = (page, words) => page.locator(`#board[aria-label*="${words}"]:not(.stale)`).waitFor();
export const pixels = (page) => page.locator("#board").evaluate((canvas) => canvas.toDataURL());

/** Does something that asks for a new picture, and returns that picture's frame. */
export async function nextFrame(page, action) {
  const isChart = (response) => response.request().postData()?.includes('"task":"chart"');
  const frame = page.evaluate(() => new Promise((resolve) => {
    new MutationObserver(resolve).observe(document.getElementById("board"), { attributeFilter: ["width"] });
  }).then(() => {}));
  const [response] = await Promise.all([page.waitForResponse(isChart), frame, action()]);
  const again = await page.request.post(`${address}api`, { data: response.request().postDataJSON() });
  return JSON.parse((await again.text()).trim().split("\n").at(-1)).result.frame;
}

/** Where the middle of a cell is on the screen, on a board whose origin is at the bottom left. */
export async function spotOf(page, { area: [left, top, width, height], runs }, cell) {
  const box = await page.locator("#board").boundingBox();
  const [across, up] = runs.map(({ first, last }, run) => (cell[run] - first + 0.5) / (last - first + 1));
  return [box.x + box.width * (left + width * across), box.y + box.height * (top + height * (1 - up))];
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  return download.path();
}
