// Nothing typed is lost, the fields and the editor agree, and old addresses open.

import assert from "node:assert/strict";

import { drawn, onPage, sees } from "./harness.js";

const MINE = "game mine(n)\nmove (n - k) for k in {1, 4}";
const holds = (page, id, text) => page.waitForFunction(([id, text]) => document.getElementById(id)?.value.includes(text), [id, text]);
const field = (name) => `#parameters [name=${name}]`;

async function typeAtEnd(page, text) {
  await page.press("#rules", "Control+End");
  await page.keyboard.type(text);
}

onPage("Back returns to typed rules, however many games the picker passed", { game: "nim" }, async (page) => {
  await drawn(page, "nim");
  await page.fill("#rules", MINE);
  await page.focus("#catalog");
  for (let step = 0; step < 3; step += 1) await page.keyboard.press("ArrowUp");
  assert.notEqual(await page.inputValue("#rules"), MINE);
  await page.goBack();
  await drawn(page, "mine");
  assert.equal(await page.inputValue("#rules"), MINE);
});

onPage("the picker keeps every game that was typed, through a reload and a link", { game: "nim" }, async (page) => {
  await drawn(page, "nim");
  await page.fill("#rules", MINE);
  await page.fill("#position", "33");
  await page.selectOption("#catalog", "kayles");
  await page.fill("#rules", "game faulty(n)\nmove (");
  await page.evaluate(() => location.replace("#game=euclid"));
  await drawn(page, "euclid");
  await page.reload();
  await page.selectOption("#catalog", { label: "Your rules 2: faulty" });
  assert.equal(await page.inputValue("#rules"), "game faulty(n)\nmove (");
  await page.selectOption("#catalog", { label: "Your rules 1: mine" });
  await drawn(page, "mine");
  assert.deepEqual([await page.inputValue("#rules"), await page.inputValue("#position")], [MINE, "33"]);
});

onPage("a reload at once keeps what was typed and never sent", { game: "wythoff" }, async (page) => {
  await drawn(page, "wythoff");
  const typed = { "#position": "10^9 5", "#start": "8 3", "#claim": "x == y", "#expression": "{1|0}", "#ranges [name=x]": "2..9", [field("a")]: "3" };
  await page.evaluate((typed) => {
    for (const [selector, value] of Object.entries(typed)) {
      Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("input"));
    }
    location.reload();
  }, typed).catch(() => {});
  await drawn(page, "a = 3");
  for (const [selector, value] of Object.entries(typed)) assert.equal(await page.inputValue(selector), value);
});

onPage("a change of the game keeps the other fields, and a click that follows it", { game: "subtraction", tab: "prove" }, async (page) => {
  await drawn(page, "subtraction");
  await page.fill("#claim", "n % 3 == 0");
  await page.fill(field("amounts"), "1,2");
  await page.click("#prove-form button");
  await drawn(page, "amounts = 1,2");
  await sees(page, "#theorem .result:not(.open)", "n % 3 == 0");
});

onPage("a parameter survives an edit of the rules", { game: "blocking-wythoff" }, async (page) => {
  await drawn(page, "k = 2");
  await page.fill(field("k"), "100");
  await holds(page, "rules", "param k = 100\n");
  await typeAtEnd(page, " ");
  await drawn(page, "k = 100");
  assert.equal(await page.inputValue(field("k")), "100");
  await page.fill("#rules", (await page.inputValue("#rules")).replace("100", "7 # seven"));
  assert.equal(await page.inputValue(field("k")), "7");
  await page.fill(field("k"), "");
  await page.type(field("k"), "(3 + 1)");
  await holds(page, "rules", "param k = (3 + 1) # seven\nsymmetric");
  await drawn(page, "k = (3 + 1)");
});

onPage("a value keeps its kind when it is written into the rules", { game: "subtraction", "param.amounts": "5", position: "4" }, async (page) => {
  await holds(page, "rules", "param amounts = {5}\n");
  await typeAtEnd(page, " ");
  await sees(page, ".verdict", "loses");
  await page.fill(field("amounts"), "1, 4");
  await drawn(page, "amounts = {1, 4}");
  await page.fill("#rules", "game g(n); param r = phi; move (0) if n > 0 and 5/n > r");
  await drawn(page, "r = phi");
  await page.fill(field("r"), "9/8");
  await drawn(page, "r = 9/8");
  await sees(page, ".verdict", "wins");
});

/** Addresses as version 0.1.0 wrote them: the picture that each opens, and what else shows. */
const BOOKMARKS = [
  ["game=blocking-wythoff&param.k=3&range.x=0..9&range.y=5..30&view=palace-numbers&position=4+3", "k = 3. Palace", "#answer", "wins"],
  ["game=subtraction&misere=yes&range.n=0..119&fold=12&tab=prove&claim=n+%3D%3D+1", "misère. Who wins, in rows of 12", "#tab-prove[aria-selected=true]", "Prove"],
  ["game=nim&rules=game+g%28n%29%0Aparam+s+%3D+%7B1%7D%0Amove+%28n+-+k%29+for+k+in+s&param.s=2%2C5&position=7", "g, s = 2,5", ".verdict", "loses"],
  ["game=0.77&position=5&tab=calculate&expression=%7B3%7C1%7D+%2B+1", "0.77. Grundy", "#value", "{4|2}"],
  ["game=fibonacci-nim&range.n=0..59&range.limit=+&position=13+limit%3D2", "fibonacci-nim", ".verdict", "loses"],
  ["rules=%23+%C3%A9+%26+%2B%0Agame+g%28n%29%0Aparam+s+%3D+%7B1%7D%0Aparam+r+%3D+phi%0Amove+%28n+-+k%29+for+k+in+s+if+n+%3E+r&param.s=5&param.r=sqrt%2850%29&position=9+%2B+8", "g, s = 5, r = sqrt(50)", ".verdict", "loses"],
  ["game=n-heap-wythoff&range.h=0..8%2C0..8%2C0..3&position=3+4+5&tab=play", "n-heap-wythoff", "#tab-play[aria-selected=true]", "Play"],
  ["game=hanoi&param.disks=4&position=1..4%2F0%2F0", null, "#answer", "15"],
];

for (const [address, picture, selector, text] of BOOKMARKS) {
  onPage(`the bookmark ${address.slice(0, 24)} opens`, address, async (page) => {
    if (picture) await drawn(page, picture);
    await page.locator(selector).filter({ hasText: text }).waitFor({ state: "attached" });
    const inputs = { position: "#position", claim: "#claim", fold: "#fold", "param.k": field("k"), "param.s": field("s"), "range.y": "#ranges [name=y]" };
    for (const [key, value] of new URLSearchParams(address)) {
      if (inputs[key]) assert.equal(await page.inputValue(inputs[key]), value);
    }
  });
}
