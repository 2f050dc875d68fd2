import assert from "node:assert/strict";

import { clock, holds, inPage, openPair as open, press, printed, sees, swing, type, until } from "./harness.js";

/** The pixel at an offset from the diamond, in the scene's units. */
async function beside(page, [x, y]) {
  const { left, top, width } = await page.locator("#diamond").evaluate((shape) => {
    const [box, stage] = [shape.getBBox(), shape.ownerSVGElement.getBoundingClientRect()];
    return { left: stage.x + box.x, top: stage.y + box.y, width: box.width };
  });
  return [left + width * (0.5 + x / 2), top + width * (0.7 - y / 2)];
}

const SQUARE_AT_START = [-3.75, 1.1];

async function verdicts(page, ...expected) {
  for (const [index, test] of ["boxes", "circles", "axes"].entries()) {
    await sees(page, `#test-${test} .says`, new RegExp(`^. ${expected[index]}$`));
  }
}

async function drag(page, grip, by) {
  const { x, y, width, height } = await page
    .waitForFunction((grip) => document.querySelector(grip)?.getBoundingClientRect().toJSON(), grip)
    .then((box) => box.jsonValue());
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + by[0], y + height / 2 + by[1], { steps: 3 });
  await page.mouse.up();
}

inPage("dragging the square changes the three verdicts", async (page, address) => {
  await open(page, address);
  await verdicts(page, "Apart", "Apart", "Apart");
  await page.mouse.move(...(await beside(page, SQUARE_AT_START)));
  await page.mouse.down();
  for (const [place, ...expected] of [
    [[-2.1, 0], "Apart", "False hit", "Apart"],
    [[-1.65, 2.05], "False hit", "Apart", "Apart"],
    [[-1.5, 1.5], "False hit", "False hit", "Apart"],
    [[-1.2, 0.3], "Hit", "Hit", "Hit"],
  ]) {
    await page.mouse.move(...(await beside(page, place)));
    await verdicts(page, ...expected);
    assert.equal(await page.locator("#stage .axis").count(), 4);
    assert.equal(await page.locator("#stage .axis.best.parts").count(), expected[2] === "Apart" ? 1 : 0);
  }
  await sees(page, "#verdict", /Touching\s*depth 0\.5/);
  assert((await page.locator("#stage .normal:not(.far) .point").count()) > 0);
});

inPage(
  "the first thing shown is a bounce with flat energy and momentum",
  async (page, address) => {
    await open(page, address);
    // Paused from within the page, as the run would start again before a slow machine's click arrived.
    await page.waitForFunction(() => {
      const hasStruck = document.querySelector("#pair-books").textContent.includes("After 1 impact");
      if (hasStruck) document.querySelector("#pair-transport .play").click();
      return hasStruck;
    });
    for (const [title, total] of [
      ["Kinetic energy", 3.063],
      ["Momentum along x", 3.5],
    ]) {
      const values = await printed(page, title);
      assert(Math.abs(values.Total - total) < 0.002 && values.Diamond > 0.5, JSON.stringify(values));
      assert.equal(await swing(page, title, "total"), 0);
      assert((await swing(page, title, "first")) > 10);
    }
  },
  { reducedMotion: "no-preference", needsChromium: true },
);

inPage("below restitution 1 energy falls, and a pin takes momentum", async (page, address) => {
  await open(page, address);
  await press(page, "Below 1");
  await page.getByLabel("Pin the diamond").check();
  await press(page, "Next impact");
  await sees(page, "#pair-books", /After 1 impact.*The pin took/);
  const [energy, momentum] = [await printed(page, "Kinetic energy"), await printed(page, "Momentum along x")];
  assert(energy.Lost > 0.5 && (await swing(page, "Kinetic energy", "total")) > 10);
  assert(momentum["Pin took"] > 1 && Math.abs(momentum.Square + momentum["Pin took"] - 3.5) < 0.002);
});

inPage("Tamper turns the witness red, and undoing it green", async (page, address) => {
  await open(page, address);
  const [red, green] = [0, 1];
  const strongest = async () => {
    const channels = (await page.locator("#witness-state").evaluate((it) => getComputedStyle(it).color))
      .match(/\d+/g)
      .map(Number);
    return channels.indexOf(Math.max(...channels));
  };
  assert.equal(await strongest(), green);
  await press(page, "Tamper");
  await sees(page, "#witness-state", "Disagreement");
  assert.equal(await strongest(), red);
  await sees(page, "#offender-text", "says touching, but the shapes are apart");
  assert.equal(await page.locator("#offender-picture .body").count(), 2);
  await press(page, "Undo tampering");
  await sees(page, "#witness-state", "All agree");
  assert.equal(await strongest(), green);
  assert(await page.locator("#offender").isHidden());
});

inPage(
  "the witness is idle before its first check",
  async (page, address) => {
    await page.routeWebSocket(/socket/, (socket) => {
      const server = socket.connectToServer();
      socket.onMessage((message) => Buffer.from(message).includes("hello") && server.send(message));
    });
    await page.goto(address);
    await sees(page, "#link", "Live");
    assert.match(await page.locator("#witness-state").textContent(), /Idle/);
  },
  { needsServer: true, needsChromium: true, isLong: true },
);

inPage("each lesson shows what its words say", async (page, address) => {
  await open(page, address);
  await press(page, "Boxes overlap");
  await verdicts(page, "False hit", "False hit", "Apart");
  await press(page, "One axis");
  await sees(page, "#test-axes", "A gap on 1 of 4 axes");
  await press(page, "Axes need convex");
  await verdicts(page, "False hit", "False hit", "False hit");
  await sees(page, "#test-axes", "By convex pieces: apart");
  await sees(page, "#witness-state", "All agree");
});

inPage("keys move, turn, aim and throw", async (page, address) => {
  await open(page, address);
  await page.locator("#diamond").focus();
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp"])
    await page.keyboard.press(key);
  await sees(page, "#verdict", "gap 1.800");
  for (const key of ["q", "a", "a"]) await page.keyboard.press(key);
  await holds(page, "Angle, ° of the diamond", "5");
  await holds(page, "Velocity x of the diamond", "−0.5");
  await page.keyboard.press("Enter");
  await sees(page, "#pair-books", "After 1 impact");
});

inPage("handles turn and reshape", async (page, address) => {
  await open(page, address);
  await drag(page, '[data-grip="turn"]', [-40, 0]);
  await until(async () => (await page.getByLabel("Angle, ° of the square").inputValue()) > 10, "it turned");
  await press(page, "Edit vertices");
  await drag(page, '[data-grip="add"][data-body="1"]', [-15, 15]);
  await page.locator("#stage .piece").first().waitFor({ state: "attached" });
  await page.getByText("Vertices, one to a line").click();
  const list = page.getByLabel("Vertices of the diamond");
  await until(async () => (await list.inputValue()).split("\n").length === 5, "it had five vertices");
});

inPage(
  "a finger throws the square on a phone",
  async (page, address) => {
    await open(page, address);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const [[x, y], screen] = [await beside(page, SQUARE_AT_START), await page.context().newCDPSession(page)];
    const start = Date.now() / 1000;
    const touch = (type, step, touchPoints = [{ x, y: y - 6 * step }]) =>
      screen.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + step / 60 });
    await touch("touchStart", 0);
    for (let step = 1; step <= 8; step++) await touch("touchMove", step);
    await touch("touchEnd", 8, []);
    await page.getByRole("button", { name: "Pause" }).waitFor();
    await until(async () => (await page.getByLabel("Velocity y of the square").inputValue()) > 3, "it was thrown");
  },
  { viewport: { width: 375, height: 740 }, hasTouch: true, isMobile: true, needsChromium: true },
);

inPage("at an impact and in lasting contact, no card contradicts the headline", async (page, address) => {
  await open(page, address);
  await page.locator("#restitution").fill("0");
  await press(page, "Next impact");
  await sees(page, "#verdict", "Impact");
  await verdicts(page, "Hit", "Hit", "Just met");
  assert.equal(await page.locator("#stage .corridor").count(), 0);
  await sees(page, "#motion", /Velocity1\.\d+, 0\.\d+0\.\d+, −0\.\d+Spin, rad\/s−?0\.\d/);
  const impact = await clock(page, "pair");
  await page.locator("#pair-transport select").selectOption("0.05");
  await press(page, "Play");
  await sees(page, "#verdict", "Sliding");
  assert.doesNotMatch(await page.locator(".tests").innerText(), /Apart|False/);
  await press(page, "Next impact");
  await sees(page, "#verdict", "Apart");
  assert(parseFloat(await clock(page, "pair")) > parseFloat(impact) + 1);
});

inPage(
  "numbers read as they were typed, and a pinned shape takes no velocity",
  async (page, address) => {
    await open(page, address);
    await type(page, "Mass of the square", "12345");
    await type(page, "Velocity x of the square", "1,5");
    await holds(page, "Velocity x of the square", "1.5");
    await holds(page, "Mass of the square", "12345");
    await sees(page, "#pair-plots", "18518");
    await type(page, "Mass of the diamond", "1,500");
    await sees(page, "#numbers .refusal", "Write 1.500 or 1500");
    await page.getByLabel("Pin the diamond").check();
    await page.getByLabel("Mass of the diamond").and(page.locator(":disabled")).waitFor();
    await page.locator("#diamond").focus();
    await page.keyboard.press("d");
    await sees(page, "#pair-hint", "pinned");
    await page.getByLabel("Pin the diamond").uncheck();
    await holds(page, "Velocity x of the diamond", "0");
  },
  { isLong: true },
);

/** Whether both shapes are wholly within the stage. */
const areInSight = (page) =>
  page.locator("#stage .body").evaluateAll((shapes) =>
    shapes.every((shape) => {
      const [inner, outer] = [shape.getBoundingClientRect(), shape.ownerSVGElement.getBoundingClientRect()];
      return (
        inner.left > outer.left && inner.right < outer.right && inner.top > outer.top && inner.bottom < outer.bottom
      );
    }),
  );

inPage(
  "the stage pans and zooms, and holds a large outline and a far impact",
  async (page, address) => {
    await open(page, address);
    const { x, y, width } = await page.locator("#stage").boundingBox();
    await page.mouse.move(x + 20, y + 120);
    await page.mouse.down();
    await page.mouse.move(x + width - 20, y + 120, { steps: 3 });
    await page.mouse.up();
    await until(async () => !(await areInSight(page)), "it panned");
    await press(page, "Fit");
    await until(() => areInSight(page), "it fitted");
    await type(page, "Velocity x of the diamond", "1.7");
    await press(page, "Next impact");
    await sees(page, "#pair-transport time", "45.000 s");
    await sees(page, "#verdict", "Impact");
    assert(await areInSight(page));
    await page.getByText("Vertices, one to a line").click();
    await type(page, "Vertices of the diamond", "100 0\n300 0\n300 250");
    await sees(page, "#verdict", /gap 103/);
    assert(await areInSight(page));
  },
  { isLong: true },
);
