// Whatever a frame costs, the page says so, the controls answer, and the work stops when nobody watches.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";

import { clock, downloaded, drop, goTo, inPage, openWorld, press, realData, sees, until, withLab } from "./harness.js";

/** Clock ticks of processor time that a process has used, on Linux. */
async function processorTime(pid) {
  const fields = (await readFile(`/proc/${pid}/stat`, "utf8")).split(" ");
  return Number(fields[13]) + Number(fields[14]);
}

inPage(
  "a frame that never comes is called slowed, and holds up no control",
  async (page, address) => {
    await page.addInitScript(() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (message) {
        const { run } = JSON.parse(new TextDecoder().decode(message));
        if (!(window.isStuck && run?.seconds < 0.11 && document.querySelector("[aria-label=Pause]")))
          send.call(this, message);
      };
    });
    await openWorld(page, address);
    await press(page, "Play");
    await sees(page, "#world-transport time", /^0\.[3-9]|^[1-9]/);
    await page.evaluate(() => (window.isStuck = true));
    await sees(page, "#world-transport", "slowed");
    await press(page, "Pause");
    const time = await clock(page, "world");
    assert.equal(`${JSON.parse((await downloaded(page)).text).time.toFixed(3)} s`, time);
    await sees(page, "#world-transport .clock", /^\d/);
    await press(page, "Play");
    await sees(page, "#world-transport", "slowed");
    await press(page, "Reset");
    await sees(page, "#world-transport time", "0.000 s");
    await goTo(page, "Pair");
    await sees(page, "#witness-state", "All agree");
    assert(await page.locator("#offline").isHidden());
  },
  { needsServer: true },
);

inPage(
  "a scanned drill falls on a scanned mug",
  (page) =>
    withLab([], async (lab) => {
      await openWorld(page, lab.address);
      const [mug, drill] = await Promise.all(
        ["mug", "power_drill"].map((name) => readFile(realData(`objects/ycb_${name}.obj`), "utf8")),
      );
      const bodies = [
        { name: "table", type: "box", half_extents: [0.3, 0.3, 0.01], position: [0, 0, -0.012], fixed: true },
        { name: "mug", type: "mesh", file: "mug.obj", mass: 0.12 },
        { name: "drill", type: "mesh", file: "drill.obj", mass: 0.9, position: [0.03, 0, 0.12] },
      ];
      const scene = { gravity: [0, 0, -9.81], restitution: 0.2, friction: 0.5, bodies };
      await drop(page, { "fall.json": scene, "mug.obj": mug, "drill.obj": drill });
      await sees(page, "#scene-title", "3 bodies");
      await press(page, "Play");
      await sees(page, "#events", /mug hits drill|drill hits mug/);
      await sees(page, "#world-transport", "slowed");
      await press(page, "Pause");
      await sees(page, "#world-transport .clock", /^\d/);
      await press(page, "Reset");
      await sees(page, "#world-transport time", "0.000 s");
      await press(page, "Play");
      await sees(page, "#events", /mug hits drill|drill hits mug/);
      await page.goto("about:blank");
      const isIdle = async () => {
        const before = await processorTime(lab.pid);
        await page.waitForTimeout(2000);
        return (await processorTime(lab.pid)) === before;
      };
      await until(isIdle, "the server came to rest");
    }),
  { needsServer: true, needsData: true, isLong: true },
);
