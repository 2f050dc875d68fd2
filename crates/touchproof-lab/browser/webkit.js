// The main promises in WebKitGTK, on a display. Playwright drives only its own build of WebKit, so this speaks WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { after, before, test } from "node:test";

import { realData, until, withLab } from "./harness.js";

const DESKTOP = { width: 1280, height: 900 };

let driver, port, session;

async function send(method, route, body) {
  const response = await fetch(`http://127.0.0.1:${port}${route}`, { method, body: body && JSON.stringify(body) });
  const { value } = await response.json();
  assert(response.ok, JSON.stringify(value));
  return value;
}

const command = (route, body = {}) => send("POST", `/session/${session}/${route}`, body);
const run = (act, ...args) => command("execute/sync", { script: `return (${act})(...arguments)`, args });
const textOf = (selector) => run((selector) => document.querySelector(selector)?.textContent ?? "", selector);
const sees = (selector, pattern) =>
  until(async () => pattern.test(await textOf(selector)), `${selector} said ${pattern}`);
const click = (selector) => run((selector) => document.querySelector(selector).click(), selector);
const box = (label) => `[aria-label="${label}"]`;

async function type(label, text) {
  const element = Object.values(await command("element", { using: "css selector", value: box(label) }))[0];
  await command(`element/${element}/clear`);
  await command(`element/${element}/value`, { text: `${text}\uE004` });
}

function drop(files) {
  return run((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
  }, files);
}

/** Gives the body a window of this size, on a lab of its own. */
function inWindow(name, size, body, options = {}) {
  test(name, options, () =>
    withLab([], async (lab) => {
      session = (await send("POST", "/session", { capabilities: {} })).sessionId;
      try {
        await command("window/rect", size);
        await command("url", { url: lab.address });
        await sees("#witness-state", /All agree/);
        await body(lab);
        assert.equal(await run(() => document.querySelector("#fault").hidden), true, await textOf("#fault"));
      } finally {
        await send("DELETE", `/session/${session}`);
      }
    }),
  );
}

before(async () => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  port = probe.address().port;
  await once(probe.close(), "close");
  driver = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore" });
  await until(() => send("GET", "/status").catch(() => false), "the driver listened");
});
after(() => driver.kill());

inWindow("refused text and a paused scene outlast a reload and a restart", DESKTOP, async (lab) => {
  await type("Mass of the square", "heavy");
  await sees("#numbers", /Write a number/);
  const ball = { type: "ball", radius: 1, position: [0, 0], velocity: [1, 0] };
  await drop({
    "mine.json": JSON.stringify({ name: "Mine", bodies: [ball, { ...ball, position: [9, 0], velocity: [0, 0] }] }),
  });
  await sees("#scene-title", /Mine/);
  await click("#world-transport .step");
  await sees("#world-transport time", /^7\.000 s/);
  await command("refresh");
  await sees("#scene-title", /Mine.*1 collision/);
  await lab.stop();
  await sees("#link", /Reconnecting/);
  await lab.start();
  await sees("#link", /Live/);
  await click("#world-transport .play");
  await sees("#world-transport time", /^[89]\./);
  assert.equal(await run((selector) => document.querySelector(selector).value, box("Mass of the square")), "heavy");
});

inWindow(
  "a scanned drill overlaps a scanned mug",
  DESKTOP,
  async () => {
    const read = (name) => readFileSync(realData(`objects/ycb_${name}.obj`), "utf8");
    await drop({ "mug.obj": read("mug"), "drill.obj": read("power_drill") });
    await sees("#findings", /drill\.obj.*mug\.obj.*overlapping/);
    await until(() => run(() => document.querySelector("#check-solid").width > 300), "three.js drew them");
  },
  { skip: !existsSync(realData()) },
);

inWindow("no view scrolls sideways on a phone", { width: 390, height: 750 }, async () => {
  for (const [view, selector] of [
    ["pair", "#verdict"],
    ["world", "#scene-title"],
    ["check", "#summary"],
  ]) {
    await click(`#to-${view}`);
    await sees(selector, /\w/);
    const [width, needed] = await run(() => [innerWidth, document.documentElement.scrollWidth]);
    assert(width <= 480 && needed <= width, `${view}: ${needed} of ${width}`);
  }
});
