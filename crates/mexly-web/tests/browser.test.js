// What the page is for.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { downloaded, drawn, mexly, nextFrame, onPage, pixels, sees, spotOf } from "./harness.js";

onPage("a click solves a position, and the address keeps it", { game: "wythoff" }, async (page) => {
  await drawn(page, "Grundy values");
  const frame = await nextFrame(page, () => page.click("#zoom-reset"));
  await page.mouse.click(...(await spotOf(page, frame, [4, 6])));
  await sees(page, "#answer", /leaving 3\s5/);
  await page.getByRole("button", { name: "3 5", exact: true }).click();
  await sees(page, ".verdict", "The player to move loses");
  await page.waitForURL(/position=3\+5/);
  await page.reload();
  await sees(page, ".verdict", "The player to move loses");
  assert.equal(await page.inputValue("#position"), "3 5");
});

onPage("the wheel zooms and a drag pans", { game: "wythoff", "range.x": "0..199", "range.y": "0..199" }, async (page) => {
  await drawn(page, "wythoff");
  const wide = await nextFrame(page, () => page.selectOption("#view", "outcomes"));
  await page.mouse.move(...(await spotOf(page, wide, [100, 100])));
  const close = await nextFrame(page, () => page.mouse.wheel(0, -800));
  for (const { first, last } of close.runs) assert.ok(first > 60 && first < 100 && last > 100 && last < 140, `${first}..${last}`);
  const [from, to] = [await spotOf(page, close, [105, 100]), await spotOf(page, close, [95, 100])];
  const moved = await nextFrame(page, async () => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to);
    await page.mouse.up();
  });
  assert.deepEqual(moved.runs.map(({ first }) => first), [close.runs[0].first + 10, close.runs[1].first]);
});

onPage("edited rules change the picture, and a fault is shown in place", { game: "nim" }, async (page) => {
  await drawn(page, "nim");
  const before = await pixels(page);
  await page.fill("#rules", "# é <b>bold</b>\ngame mine(n)\nmove (n - k) for k in sqares");
  await sees(page, "#rules-status", /Line 3.*squares/);
  assert.equal(await page.textContent(".fault"), "sqares");
  assert.equal(await page.locator("#highlighted b").count(), 0);
  await page.fill("#rules", "game mine(n)\nmove (n - k) for k in squares");
  await drawn(page, "mine");
  assert.notEqual(await pixels(page), before);
  await page.waitForURL(/rules=.*squares/);
  await page.reload();
  await drawn(page, "mine");
});

onPage("markup that a user types stays text", { game: "<img src=x>", tab: "calculate", expression: "<img src=x>" }, async (page) => {
  await sees(page, "#rules-status", "<img src=x>");
  await page.locator("#calculate-status .error").waitFor();
  assert.equal(await page.locator("main img").count(), 0);
});

onPage("a game is played to its end", { game: "subtraction", tab: "play", position: "5" }, async (page) => {
  await drawn(page, "subtraction");
  await page.getByRole("button", { name: "New game" }).click();
  await page.fill("#move", "take 4");
  await page.press("#move", "Enter");
  await sees(page, "#play-status", "you can take 1 to 3");
  await page.locator("#choices").getByRole("button", { name: "3" }).click();
  await sees(page, "#log", "I win.");
  await page.click("#undo");
  await page.click("#hint");
  await sees(page, "#log", "To win, take 1");
  await page.locator("#choices").getByRole("button", { name: "4" }).click();
  await sees(page, "#log", /I take \d, leaving [123]/);
  await page.locator("#choices").getByRole("button", { name: "0" }).click();
  await sees(page, "#log", "You win!");
});

onPage("a blocking game has its blocking step", { game: "blocking-wythoff", tab: "play", position: "1 1" }, async (page) => {
  await drawn(page, "blocking-wythoff");
  await page.check("#engine-starts");
  await page.getByRole("button", { name: "New game" }).click();
  await sees(page, "#prompt", "Block up to 1");
  await page.locator("#choices").getByRole("button", { name: "0 0" }).click();
  await page.click("#commit");
  await sees(page, "#log", /You block 0 0.*I take 1 from the \w+ heap, leaving (0 1|1 0)/);
});

onPage("Prove gives a theorem whose certificate checks", { game: "kayles", tab: "prove" }, async (page) => {
  await drawn(page, "kayles");
  await page.locator("#prove-form button").click();
  await sees(page, "#theorem", /Proved for all heap sizes.*12/s);
  assert.match(execFileSync(mexly, ["check", await downloaded(page, "#certificate")], { encoding: "utf8" }), /kayles/);
  await page.check("#misere");
  await page.locator("#theorem:empty").waitFor({ state: "attached" });
});

onPage("Prove gives the quotient of misere sums", { game: "0.33", tab: "prove", misere: "yes" }, async (page) => {
  await page.check("#sums");
  await page.locator("#prove-form button").click();
  await sees(page, "#theorem", /quotient has order 6/);
});

onPage("the calculator draws its value", { tab: "calculate" }, async (page) => {
  await page.fill("#expression", "{3|1} + 1");
  await page.press("#expression", "Enter");
  await page.locator('#value img[alt*="mean 3, temperature 1"]').waitFor();
  assert.ok(await page.locator("#value img").first().evaluate((image) => image.decode().then(() => image.naturalWidth > 100)));
});

onPage("the picture and the table download", { game: "nim", "range.n": "0..2" }, async (page) => {
  await drawn(page, "nim");
  const file = async (kind) => readFileSync(await downloaded(page, `#downloads [value=${kind}]`), "latin1");
  assert.equal(await file("csv"), "n,value\n0,0\n1,1\n2,2\n");
  assert.match(await file("svg"), /^<svg /);
  assert.match(await file("png"), /^\x89PNG/);
});

const SLOW = "game slow(n); move (n - k) for k in 1..n if gcd(n*n + 1, k) % 7 == 1";

onPage("long work shows progress, blocks nothing, and can be cancelled", { rules: SLOW, "range.n": "0..900000" }, async (page) => {
  await page.locator("#picture-status progress").waitFor();
  await page.fill("#position", "0");
  await page.press("#position", "Enter");
  await sees(page, ".verdict", "The player to move loses");
  await page.locator("#picture-status").getByRole("button", { name: "Cancel" }).click();
  await sees(page, "#picture-status", "Cancelled");
  await page.fill("#ranges input", "0..30");
  await page.press("#ranges input", "Enter");
  await drawn(page, "slow");
});

onPage("the keyboard is enough, on a narrow screen", { game: "wythoff", position: "0 0" }, async (page) => {
  await drawn(page, "wythoff");
  await sees(page, ".verdict", "Grundy value 0");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.focus("#zoom-reset");
  for (const key of ["Tab", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await sees(page, ".verdict", "Grundy value 4");
  assert.equal(await page.inputValue("#position"), "1 3");
  await page.focus("#tab-solve");
  await page.keyboard.press("ArrowRight");
  assert.ok(await page.isVisible("#start"));
}, { viewport: { width: 360, height: 700 } });
