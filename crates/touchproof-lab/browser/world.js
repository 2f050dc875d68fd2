import assert from "node:assert/strict";

import {
  coloured as shareIn,
  downloaded,
  drop,
  fixture,
  inPage,
  openWorld as open,
  press,
  printed,
  sees,
  swing,
  until,
} from "./harness.js";

const coloured = (page) => shareIn(page, "#world-screen");

inPage("a 3D scene loads, is drawn, orbits, runs and can be inspected", async (page, address) => {
  await open(page, address);
  await press(page, "Tumbling box");
  await sees(page, "#scene-title", "3D · 1 body");
  const share = await coloured(page);
  assert(share > 0.02 && share < 0.5, `${share}`);
  const { x, y, width, height } = await page.locator("#flat").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await sees(page, "#inspector", "Spin0.050003.0000");
  await page.mouse.down();
  await page.mouse.move(x + width / 2 - 130, y + height / 2, { steps: 2 });
  await page.mouse.up();
  assert(Math.abs((await coloured(page)) / share - 1) > 0.1);

  await press(page, "Gas in 3D");
  await sees(page, "#scene-title", "3D · 66 bodies · 0 collisions");
  await press(page, "Next impact");
  await sees(page, "#events", "hits");
  await press(page, "Play");
  await sees(page, "#scene-title", /\d\d collisions/);
  await press(page, "Pause");
  assert.equal(await swing(page, "Energy", "total"), 0);
  await press(page, "Reset");
  await sees(page, "#world-transport time", "0.000 s");
});

for (const [name, bodies] of [
  ["shapes-2d.json", 10],
  ["shapes-3d.json", 11],
]) {
  inPage(`${name} shows every kind of shape and body`, async (page, address) => {
    await open(page, address);
    await page.locator("#file").setInputFiles(fixture(name));
    await sees(page, "#scene-title", `${bodies} bodies`);
    await sees(page, "#legend", /1 driven.*1 sensor.*1 fixed/);
    assert((await coloured(page)) > 0.01);
  });
}

inPage("a body that comes to rest is shown asleep, and the ledger has its loss", async (page, address) => {
  await open(page, address);
  const box = { type: "box", half_extents: [1, 1], position: [0, 1.125], mass: 1 };
  const floor = { type: "box", half_extents: [5, 1], position: [0, -1], fixed: true };
  await drop(page, { "rest.json": { gravity: [0, -8], restitution: 0, bodies: [box, floor] } });
  await sees(page, "#scene-title", "2 bodies");
  await page.locator("#world-transport select").selectOption("4");
  await press(page, "Play");
  await sees(page, "#legend", "1 asleep");
  await sees(page, "#ledger", /lost to restitution(1\.000|0\.9999)/);
});

inPage("a mechanism's books balance, and a joint that breaks is named", async (page, address) => {
  await open(page, address);
  await press(page, "Car");
  await sees(page, "#scene-title", "6 bodies · 4 joints");
  await press(page, "Play");
  await sees(page, "#ledger", /from motors.*from springs.*lost to damping/);
  const { Balance } = await printed(page, "Energy");
  assert(Math.abs(Balance - 2295) < 10, `${Balance}`);
  const lamp = { name: "lamp", type: "ball", radius: 1, mass: 1 };
  const cord = { name: "cord", type: "spring", a: "lamp", anchor_b: [0, 4], stiffness: 50, break_force: 15 };
  await drop(page, { "lamp.json": { gravity: [0, -10], bodies: [lamp], joints: [cord] } });
  await sees(page, "#scene-title", "1 body · 1 joint");
  await press(page, "Play");
  await sees(page, "#events", "cord breaks");
});

inPage("a bad scene leaves the running one, names stay text, and the state downloads", async (page, address) => {
  await open(page, address);
  const [name, file] = ["<b id=markup>bold</b>", "<img id=markup>"];
  await drop(page, {
    "mine.json": { name, description: name, bodies: [{ name, type: "ball", radius: 1, velocity: [1, 0] }] },
  });
  await sees(page, "#scene-title", name);
  await page.keyboard.press("]");
  await sees(page, "#inspected", name);
  await press(page, "Play");
  await drop(page, { [`${file}.json`]: '{"bodies": [\n{"type": "ball", "radius": -1, "position": [0, 0]}]}' });
  await sees(page, "#fault", `${file}.json, line 2: bodies[0].radius`);
  const clock = page.locator("#world-transport time");
  await clock.filter({ hasNotText: await clock.textContent() }).waitFor();
  assert.equal(await page.locator("#markup").count(), 0);

  const download = await downloaded(page);
  const { time, bodies } = JSON.parse(download.text);
  assert.equal(download.name, "mine-state.json");
  assert(time > 0 && bodies[0].name === name && bodies[0].position[0] === time);
});

inPage(
  "the inspector shows every digit that matters, of a body or a joint, and holds still",
  async (page, address) => {
    await open(page, address);
    const layout = () => Promise.all(["#world-screen", ".details"].map((part) => page.locator(part).boundingBox()));
    const before = await layout();
    const name = "a body with a name that is far too long for one line of the list of events";
    const ball = { name, type: "ball", radius: 1, mass: 12345, position: [4649776.5, 5], velocity: [0, -1] };
    const outer = [
      [4649770, 0],
      [4649780, 0],
      [4649780, 2],
      [4649770, 2],
    ];
    const lamp = { name: "lamp", type: "ball", radius: 1, position: [4649790, 0] };
    const joints = [{ name: "hook", type: "hinge", a: "lamp", anchor: [4649790, 3] }];
    await drop(page, { "map.json": { bodies: [ball, { type: "polygon", outer, fixed: true }, lamp], joints } });
    await sees(page, "#scene-title", "3 bodies");
    await page.keyboard.press("]");
    await sees(page, "#inspector", /Centre4649776\.5005\.000.*Mass12345Energy/s);
    await page.keyboard.press("]");
    await sees(page, "#inspector", "Centre4649775.0001.000");
    await page.keyboard.press("]");
    await page.keyboard.press("]");
    await sees(page, "#inspector", /Jointhinge.*HoldslampTothe world/);
    await press(page, "Next impact");
    await sees(page, "#events", name);
    assert(await page.locator("#events").evaluate((list) => list.scrollWidth <= list.clientWidth));
    assert.deepEqual(await layout(), before);
  },
  { isLong: true },
);

inPage(
  "a warning can be dismissed, and a refusal ends with its cause",
  async (page, address) => {
    await open(page, address);
    const ball = { type: "ball", radius: 1, position: [0, 0] };
    await drop(page, { "nested.json": { bodies: [ball, { ...ball, position: [1, 0] }] } });
    await sees(page, "#world-hint.notice", "overlap");
    await press(page, "Dismiss the notice");
    await press(page, "Play");
    await sees(page, "#world-transport time", /^0\.[1-9]|^[1-9]/);
    assert.equal(await page.locator("#world-hint.notice").count(), 0);
    await drop(page, { "bad.json": "{" });
    await sees(page, "#fault", "bad.json");
    const [tabs, fault] = await Promise.all([".views", "#fault"].map((part) => page.locator(part).boundingBox()));
    assert(tabs.y + tabs.height <= fault.y);
    await press(page, "Reset");
    await page.locator("#fault").waitFor({ state: "hidden" });
  },
  { isLong: true },
);

inPage(
  "a bad scene, as the very first, leaves the first shipped one",
  async (page, address) => {
    await page.goto(address);
    await sees(page, "#link", "Live");
    await drop(page, { "bad.json": "{" });
    await sees(page, "#scene-title", "Gas of polygons");
    await sees(page, "#fault", "bad.json");
  },
  { isLong: true },
);

inPage(
  "the view follows bodies however far they fly, and after Fit and Reset",
  async (page, address) => {
    await open(page, address);
    const box = { type: "box", half_extents: [1, 1], position: [0, 0], velocity: [3000, 1000] };
    await drop(page, { "flight.json": { bodies: [box] } });
    await sees(page, "#scene-title", "1 body");
    await press(page, "Play");
    await sees(page, "#world-transport time", /^[1-9]/);
    assert((await coloured(page)) > 0.005);
    await press(page, "Pause");
    await press(page, "Fit");
    await press(page, "Reset");
    await sees(page, "#world-transport time", "0.000 s");
    await until(async () => (await coloured(page)) > 0.2, "the box filled the picture");
  },
  { isLong: true },
);
