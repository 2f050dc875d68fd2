import assert from "node:assert/strict";
import { readdirSync } from "node:fs";

import { coloured, drop, holds, inPage, press, realData, sees, type, until } from "./harness.js";

const pink = (page) => coloured(page, "#check-screen", "overlap");
const wedge = (x) => `v ${x} 0 0\nv ${x + 2} 0 0\nv ${x} 2 0\nv ${x} 0 2\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n`;

async function open(page, address) {
  await page.goto(`${address}#check`);
  await sees(page, "#summary", "among 6 parts");
}

inPage("a finding flies to its overlap, and the rules change the findings", async (page, address) => {
  await open(page, address);
  await sees(page, "#summary", "2 pairs overlap, 1 pair touches");
  await until(async () => (await coloured(page, "#check-screen")) > 0.05, "the parts were drawn");
  await until(async () => (await pink(page)) > 0.005, "the overlaps were marked");
  await press(page, /base.*switch/);
  await until(async () => (await pink(page)) < 0.0005, "only the chosen pair was marked");
  await press(page, /shaft.*guard/);
  // From afar this overlap covers a thousandth of the picture.
  await until(async () => (await pink(page)) > 0.005, "the overlap was near");
  await page.getByLabel("Parts may touch").check();
  await sees(page, "#summary", /2 pairs overlap\.$/);
  await sees(page, "#findings [aria-pressed=true]", "shaft");
  await page.getByLabel("Gaps of at least").fill("-1");
  await page.keyboard.press("Enter");
  await sees(page, "#rules .refusal", "from 0");
});

inPage("a robot's joints move it out of a collision, and a reload keeps them", async (page, address) => {
  await open(page, address);
  await press(page, "A robot");
  await sees(page, "#findings [data-offends=true]", "crate");
  await page.getByLabel("shoulder", { exact: true }).fill("-0.25");
  await sees(page, "#check-title", /✓ Clear.*5 links · 2 obstacles/);
  await type(page, "Value of elbow", "3");
  await sees(page, "#sliders .refusal", "limits are −2.9 and 2.9");
  await page.reload();
  await sees(page, "#check-title", "✓ Clear");
  await holds(page, "Value of shoulder", "−0.25");
  await press(page, "folded");
  await sees(page, "#findings [data-offends=true]", /hand|forearm/);
});

inPage(
  "dropped parts add up, outlast a bad one and a reload, and keep their names as text",
  async (page, address) => {
    await page.goto(address);
    await sees(page, "#link", "Live");
    await drop(page, { "<img id=markup>.obj": wedge(0) });
    await sees(page, "#summary", "only one part");
    await drop(page, { "b.obj": wedge(1) });
    await sees(page, "#findings", /<img id=markup>.obj.*b\.obj.*volume 0\.166667/);
    await drop(page, { "bad.stl": "not a mesh" });
    await sees(page, "#summary", "bad.stl");
    await press(page, "Remove bad.stl");
    await sees(page, "#summary", "1 pair overlaps");
    await drop(page, { "b.obj": wedge(3) });
    await sees(page, "#findings", "gap 1");
    await page.reload();
    await sees(page, "#findings", "gap 1");
    assert.equal(await page.locator("#markup").count(), 0);
  },
  { isLong: true },
);

inPage(
  "a nest is drawn flat, and a link holds it",
  async (page, address) => {
    await open(page, address);
    const plate = (x) => ({ type: "box", half_extents: [2, 1], position: [x, x / 4] });
    await drop(page, { "nest.json": { bodies: [plate(0), plate(2)] } });
    await sees(page, "#findings", "area 3");
    await until(async () => (await pink(page)) > 0.05, "the overlap was filled");
    await press(page, /^Link$/);
    await page.locator("#sharing").waitFor();
    const link = await page.locator("#address").inputValue();
    await press(page, "Close");
    await press(page, "Remove all");
    await sees(page, "#summary", "Drop part files");
    await page.evaluate((link) => (location.href = link), link);
    await sees(page, "#findings", "area 3");
  },
  { isLong: true },
);

inPage(
  "a real robot opens from its URDF and then its meshes",
  async (page, address) => {
    await open(page, address);
    const within = (folder) => (name) => realData(`robots/panda/${folder}${name}`);
    await page.locator("#part-files").setInputFiles(["panda.urdf", "panda.srdf"].map(within("")));
    await sees(page, "#summary", "link0.stl is not among the files");
    await page.locator("#part-files").setInputFiles(readdirSync(within("")("meshes")).map(within("meshes/")));
    await sees(page, "#notes", "finger.stl: the URDF does not name it");
    await press(page, "Remove finger.stl");
    await sees(page, "#check-title", "panda · 11 links · 0 obstacles");
    await type(page, "Value of panda_joint2", "1.7");
    await type(page, "Value of panda_joint4", "-3");
    await sees(page, "#findings [data-offends=true]", "overlapping");
    await page.keyboard.press("Tab");
    await page.locator("#findings button").first().click();
    await until(async () => (await pink(page)) > 0.001, "the overlap was marked");
  },
  { isLong: true, needsData: true },
);
