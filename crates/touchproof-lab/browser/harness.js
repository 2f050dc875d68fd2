// Starts the built program and a headless Chromium, and hands each test a page that must log no error.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { chromium } from "playwright-core";

const PROGRAM = process.env.TOUCHPROOF ?? path.join(import.meta.dirname, "../../../target/release/touchproof");
const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS = [
  "--disable-gpu",
  "--enable-unsafe-swiftshader",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launch() {
  const places = process.env.PATH.split(path.delimiter).flatMap((folder) =>
    NAMES.map((name) => path.join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? places.find(existsSync);
  assert(executablePath, "there is no Chromium on PATH; set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: FLAGS });
}

export async function startLab(options = [], port = 0) {
  const child = spawn(PROGRAM, ["lab", "--no-open", "--port", port, ...options], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const failed = exited.then(([status]) => [`exit status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return { address, stop: () => (child.kill(), exited) };
}

let browser, lab;

export function share() {
  before(async () => ([browser, lab] = await Promise.all([launch(), startLab()])));
  after(() => Promise.all([browser?.close(), lab?.stop()]));
}

/** Pages start paused, as for a user who asks for less motion, unless `options` says otherwise. */
export function inPage(name, body, { expected = /^$/, ...options } = {}) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options });
    const errors = [];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    page.setDefaultTimeout(20_000);
    try {
      await body(page, lab.address);
    } finally {
      await page.close();
      assert.deepEqual(
        errors.filter((error) => !expected.test(error)),
        [],
      );
    }
  });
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
