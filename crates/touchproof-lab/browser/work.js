// Nothing that goes wrong costs the user their work.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";

import {
  clock,
  downloaded,
  drop,
  fixture,
  goTo,
  holds,
  inPage,
  openPair,
  openWorld,
  press,
  sees,
  type,
  until,
  withLab,
} from "./harness.js";

const BOW_TIE = "0 0\n1 1\n1 0\n0 1";
const TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";
const texts = (page, ...selectors) => Promise.all(selectors.map((selector) => page.locator(selector).innerText()));
const pairNow = (page) => texts(page, "#pair-transport time", "#verdict", "#motion", "#pair-books");
const worldNow = (page) => texts(page, "#world-transport time", "#scene-title", "#ledger", "#events");

/** Plays past a time and pauses there. */
async function playPast(page, time) {
  await press(page, "Play");
  await until(async () => parseFloat(await clock(page, "world")) > time, "the clock got there");
  await press(page, "Pause");
  // A download waits for the frame that was on its way.
  return (await downloaded(page)).text;
}

async function linkOf(page) {
  await press(page, /^Link$/);
  await page.locator("#sharing").waitFor();
  const link = await page.locator("#address").inputValue();
  await press(page, "Close");
  return link;
}

inPage("refused text stays beside its reason, through other edits and a reload", async (page, address) => {
  await openPair(page, address);
  await page.getByText("Vertices, one to a line").click();
  const many = Array.from({ length: 33 }, (_, x) => `${x}, ${x * x}`).join("\n");
  for (const [mass, text, reason] of [
    [4, many, "at most 32"],
    [5, "0 0\n1 O\n0 1", "Line 2"],
    [6, BOW_TIE, /diamond.*cross/],
  ]) {
    await type(page, "Vertices of the diamond", text);
    await sees(page, ".set-up .refusal", reason);
    await type(page, "Mass of the square", String(mass));
    await sees(page, "#pair-plots", (1.75 * mass).toPrecision(4));
    await holds(page, "Vertices of the diamond", text);
  }
  await page.reload();
  await sees(page, ".set-up .refusal", /diamond.*cross/);
  await holds(page, "Vertices of the diamond", BOW_TIE);
  await type(page, "Vertices of the diamond", "0 0\n1 0\n1 1\n0 1");
  await holds(page, "Vertices of the diamond", "0, 0\n1, 0\n1, 1\n0, 1");
  assert.equal(await page.locator(".set-up .refusal:not(:empty)").count(), 0);
});

inPage("a reload finds the pair and a dropped scene as they were", async (page, address) => {
  await openPair(page, address);
  await type(page, "Mass of the diamond", "7");
  await press(page, "Next impact");
  await sees(page, "#verdict", "Impact");
  const pair = await pairNow(page);
  const balls = [-2, 0.1, 2.3].map((x) => ({ type: "ball", radius: 1, position: [x, x / 9], velocity: [-x, 0] }));
  await drop(page, { "mine.json": { bodies: balls } });
  await sees(page, "#scene-title", "3 bodies");
  const [saved, world] = [await playPast(page, 0.3), await worldNow(page)];

  await page.reload();
  await sees(page, "#scene-title", "3 bodies");
  assert.deepEqual(await worldNow(page), world);
  assert.deepEqual(await downloaded(page), { name: "mine-state.json", text: saved });
  await goTo(page, "Pair");
  await sees(page, "#verdict", "Impact");
  assert.deepEqual(await pairNow(page), pair);
  await press(page, "Boxes overlap");
  await holds(page, "Mass of the diamond", "3");
  await press(page, "Your last set-up");
  await holds(page, "Mass of the diamond", "7");
});

inPage(
  "a restarted lab goes on where it was, with every good edit that was made meanwhile",
  (page) =>
    withLab([], async (lab) => {
      await openWorld(page, lab.address);
      const [saved, world] = [await playPast(page, 0.5), await worldNow(page)];
      await goTo(page, "Pair");
      await sees(page, "#witness-state", "All agree");
      await lab.stop();
      await sees(page, "#link", "Reconnecting");
      await sees(page, "#witness-state", "Idle");
      await type(page, "Velocity x of the square", "3");
      await type(page, "Mass of the square", "-1");
      await type(page, "Mass of the diamond", "9");
      await lab.start();
      await sees(page, "#numbers .refusal", /square.*mass/);
      await press(page, "Next impact");
      await sees(page, "#pair-transport time", "0.750 s");
      await holds(page, "Mass of the diamond", "9");
      await holds(page, "Mass of the square", "-1");
      await goTo(page, "World");
      assert.equal((await downloaded(page)).text, saved);
      assert.deepEqual(await worldNow(page), world);
      assert(await page.locator("#fault").isHidden());

      await lab.stop();
      await page.locator("#download:disabled").waitFor();
      await drop(page, { "late.json": { bodies: [{ type: "ball", radius: 1, position: [0, 0] }] } });
      await sees(page, "#world-hint", "late.json will open");
      await lab.start();
      await sees(page, "#scene-title", "1 body");
    }),
  { needsServer: true },
);

inPage(
  "a scene that is playing goes on across a restart",
  (page) =>
    withLab([], async (lab) => {
      await openWorld(page, lab.address);
      await press(page, "Play");
      await sees(page, "#world-transport time", /^[2-9]/);
      await lab.stop();
      await sees(page, "#world-transport", "offline");
      const time = parseFloat(await clock(page, "world"));
      await lab.start();
      await until(async () => parseFloat(await clock(page, "world")) > time, "it went on");
      await press(page, "Pause");
      const { time: after, ledger } = JSON.parse((await downloaded(page)).text);
      assert(after > time && ledger !== undefined);
    }),
  { needsServer: true, isLong: true },
);

inPage(
  "the scene on the command line is read anew, is named rightly, and leaves no view behind it",
  async (page, address) => {
    const folder = await mkdtemp(path.join(tmpdir(), "lab-"));
    const file = path.join(folder, "first.json");
    const write = (name) =>
      writeFile(file, JSON.stringify({ name, bodies: [{ type: "mesh", file: "a.obj", velocity: [1, 0, 0] }] }));
    await Promise.all([write("Before"), writeFile(path.join(folder, "a.obj"), TETRAHEDRON)]);
    await withLab([file], async (lab) => {
      await openPair(page, address);
      await page.goto(lab.address);
      await sees(page, "#scene-title", "Before");
      await write("After");
      await press(page, "Reset");
      await sees(page, "#scene-title", "After");
      const saved = await playPast(page, 0.2);
      await lab.stop();
      await lab.start([fixture("shapes-2d.json")]);
      await sees(page, "#scene-title", "10 bodies");
      await sees(page, "#world-hint", "restarted without first.json");
      assert.equal((await downloaded(page)).name, "shapes-2d-state.json");
      await drop(page, { "first-state.json": saved });
      await sees(page, "#scene-title", "After");
      assert.equal(await clock(page, "world"), `${JSON.parse(saved).time.toFixed(3)} s`);
      await page.evaluate(() => history.back());
      await page.waitForURL(`${address}#pair`);
    }).finally(() => rm(folder, { recursive: true }));
  },
  { needsServer: true, isLong: true },
);

inPage("Space plays and pauses, whatever was clicked last", async (page, address) => {
  await openPair(page, address);
  const toggles = async (view, label) => {
    await page.keyboard.press("Space");
    await page.locator(`#${view}-transport .play[aria-label=${label}]`).waitFor();
  };
  await press(page, "Below 1");
  await toggles("pair", "Pause");
  await press(page, "Tamper");
  await toggles("pair", "Play");
  await sees(page, "#witness-state", "Disagreement");
  await goTo(page, "World");
  await press(page, "Pool table");
  await sees(page, "#scene-title", "Pool table");
  await toggles("world", "Pause");
  await sees(page, "#world-transport time", /^0\.[1-9]|^[1-9]/);
  await toggles("world", "Play");
  assert.notEqual(await clock(page, "world"), "0.000 s");
});

inPage(
  "a link holds a set-up, and a damaged one changes nothing",
  async (page, address) => {
    await openPair(page, address);
    await type(page, "Mass of the diamond", "7.25");
    await sees(page, "#pair-plots", "Total");
    await page.getByText("Vertices, one to a line").click();
    await type(page, "Vertices of the square", "0 0\n1 0\n0 1");
    await holds(page, "Vertices of the square", "0, 0\n1, 0\n0, 1");
    const pair = await linkOf(page);
    await goTo(page, "World");
    await sees(page, "#scene-title", "Gas of polygons");
    const [saved, world] = [await playPast(page, 0.3), await linkOf(page)];

    const other = await page.context().browser().newPage();
    try {
      await other.goto(pair);
      await holds(other, "Mass of the diamond", "7.25");
      await holds(other, "Vertices of the square", "0, 0\n1, 0\n0, 1");
      await other.evaluate((link) => (location.href = link), pair.slice(0, -30));
      await sees(other, "#fault", "damaged");
      await holds(other, "Mass of the diamond", "7.25");
      await other.evaluate((link) => (location.href = link), world);
      await sees(other, "#scene-title", "Gas of polygons");
      assert.deepEqual(JSON.parse((await downloaded(other)).text).bodies, JSON.parse(saved).bodies);
    } finally {
      await other.close();
    }
  },
  { isLong: true },
);
