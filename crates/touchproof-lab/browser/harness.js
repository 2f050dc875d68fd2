// Starts the lab and a browser, and hands each test a page that must log no error.
// LAB_BROWSER=firefox takes Firefox for Chromium. Only the quick tests run unless LAB_TESTS is "all".

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";

import { chromium, firefox } from "playwright-core";

export const { startLab, hasServer } = await import(process.env.LAB_HOST ?? "./program.js");

const IS_FIREFOX = process.env.LAB_BROWSER === "firefox";
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
/** A browser logs each try to reach a lab that is stopped. And for a screenshot in Firefox, Playwright adds a style. */
const HARMLESS = [
  /^WebSocket connection to .* failed|establish a connection/,
  ...(IS_FIREFOX ? [/style-src-elem/] : []),
];

export const fixture = (name) => path.join(import.meta.dirname, name);
/** Real files, which are not part of the project. The tests that need them are skipped where they are missing. */
export const realData = (name = "") => path.join(import.meta.dirname, "../../../../shared/data", name);

function find(variable, names) {
  const places = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    names.map((name) => path.join(folder, name)),
  );
  const found = process.env[variable] ?? places.find(existsSync);
  assert(found, `there is no ${names[0]} on PATH; set ${variable} to its path`);
  return found;
}

export function launch() {
  if (!IS_FIREFOX) {
    const executablePath = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
    return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  }
  // This channel drives an ordinary Firefox, through WebDriver BiDi. From 1.65 on, Playwright asks too much of an ESR.
  return firefox.launch({
    channel: "moz-firefox",
    // It has WebGL only with a window.
    headless: false,
    executablePath: find("FIREFOX", ["firefox-esr", "firefox"]),
    firefoxUserPrefs: { "ui.prefersReducedMotion": 1, "webgl.force-enabled": true },
  });
}

let browser, lab;

export function share() {
  before(async () => ([browser, lab] = await Promise.all([launch(), startLab()])));
  after(() => Promise.all([browser?.close(), lab?.stop()]));
}

/** Pages start paused, as for a user who asks for less motion, unless `options` says otherwise. */
export function inPage(name, body, { isLong, needsServer, needsChromium, needsData, ...options } = {}) {
  const skip =
    (isLong && process.env.LAB_TESTS !== "all") ||
    (needsServer && !hasServer) ||
    (needsChromium && IS_FIREFOX) ||
    (needsData && !existsSync(realData()));
  test(name, { skip: Boolean(skip) }, async () => {
    const motion = IS_FIREFOX ? {} : { reducedMotion: "reduce" };
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...motion, ...options });
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.setDefaultTimeout(30_000);
    try {
      await body(page, lab.address);
    } finally {
      await page.close();
      assert.deepEqual(
        errors.filter((error) => !HARMLESS.some((kind) => kind.test(error))),
        [],
      );
    }
  });
}

/** Gives the body a lab of its own, with `stop()` and `start(options)` on the same port. */
export async function withLab(options, body) {
  let own = await startLab(options);
  const { address } = own;
  const start = async (options = []) => void (own = await startLab(options, new URL(address).port));
  try {
    await body({ address, pid: own.pid, stop: () => own.stop(), start });
  } finally {
    await own.stop();
  }
}

/** Waits until something on the page says this. */
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export const press = (page, name) => page.getByRole("button", { name }).click();

/** The printed values under a plot, by name. */
export function printed(page, title) {
  const items = page.getByRole("figure", { name: title, exact: true }).locator("li");
  const read = (all) =>
    all.map(({ children }) => [children[1].textContent, Number(children[2].textContent.replaceAll("−", "-"))]);
  return items.evaluateAll(read).then(Object.fromEntries);
}

/** How many pixels a plot's curve rises and falls. */
export function swing(page, title, curve) {
  const path = page.getByRole("figure", { name: title, exact: true }).locator(`.paper path.${curve}`);
  return path.evaluateAll(([element]) => element.getBBox().height);
}

/** Waits until a box holds this text. */
export async function holds(page, label, text) {
  const box = await page.getByLabel(label, { exact: true }).elementHandle();
  await page.waitForFunction(([box, text]) => box.value === text, [box, text]);
}

export async function type(page, label, text) {
  const box = page.getByLabel(label, { exact: true });
  await box.fill(text);
  await box.press("Tab");
}

export const goTo = (page, name) => page.getByRole("link", { name }).click();

export async function openPair(page, address) {
  await page.goto(address);
  await sees(page, "#witness-state", "All agree");
}

export async function openWorld(page, address) {
  await page.goto(`${address}#world`);
  await sees(page, "#scene-title", "Gas of polygons");
}

/** Drops files, given by their names. An object is sent as JSON. */
export function drop(page, files) {
  const texts = Object.entries(files).map(([name, text]) => [
    name,
    text.length === undefined ? JSON.stringify(text) : text,
  ]);
  return page.evaluate((texts) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of texts) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
  }, texts);
}

/** The name and text of what "Download" saves. */
export async function downloaded(page) {
  const offer = await page.evaluateHandle(() => {
    const saved = {};
    URL.createObjectURL = (blob) => ((saved.blob = blob), "");
    HTMLAnchorElement.prototype.click = function () {
      saved.name = this.download;
    };
    return saved;
  });
  await press(page, "Download");
  await page.waitForFunction((saved) => saved.name, offer);
  return offer.evaluate(async ({ name, blob }) => ({ name, text: await blob.text() }));
}

/** The share of a picture's pixels that have the strong colour of a "body", or the pink of an "overlap". */
export async function coloured(page, selector, kind = "body") {
  const picture = (await page.locator(selector).screenshot()).toString("base64");
  return page.evaluate(
    async ([picture, kind]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      const passes = {
        body: (red, green, blue) => Math.abs(red - blue) > 70,
        overlap: (red, green, blue) => red - green > 90 && blue - green > 50,
      }[kind];
      let count = 0;
      for (let at = 0; at < data.length; at += 4) count += passes(data[at], data[at + 1], data[at + 2]);
      return (4 * count) / data.length;
    },
    [picture, kind],
  );
}

/** Waits until a condition that is checked from outside the page holds. */
export async function until(condition, what) {
  for (const end = Date.now() + 30_000; !(await condition());) {
    assert(Date.now() < end, `it never came to pass that ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

export const clock = (page, view) => page.locator(`#${view}-transport time`).textContent();
