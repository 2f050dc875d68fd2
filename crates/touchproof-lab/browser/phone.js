import assert from "node:assert/strict";

import { drop, goTo, inPage, openPair, press, sees } from "./harness.js";

const LONG = "a_name_that_is_far_too_long_for_any_phone_to_show_on_one_line_of_its_screen";

/** Whether all of an element is on the screen, with nothing over it. */
const isInSight = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const above = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && element.parentElement.contains(above);
  });

/** The elements that stick out at the side, other than in a row that scrolls. */
const overhang = (page) =>
  page.locator("body *:not(svg *, .choices *)").evaluateAll((all) => {
    const width = document.documentElement.clientWidth;
    const out = all.filter((element) => element.getBoundingClientRect().right > width + 0.5);
    return document.documentElement.scrollWidth > width
      ? ["the page"]
      : out.map((it) => it.id || it.outerHTML.slice(0, 40));
  });

for (const [width, height] of [
  [320, 640],
  [390, 750],
]) {
  inPage(
    `at ${width} pixels nothing sticks out, and the picture is in sight of what changes it`,
    async (page, address) => {
      await openPair(page, address);
      assert((await isInSight(page, "#stage")) && (await isInSight(page, "#test-axes .says")));
      await page.getByText("Vertices, one to a line").click();
      await page.getByLabel("Vertices of the diamond").focus();
      assert((await isInSight(page, "#stage")) && (await isInSight(page, "#verdict")));
      assert.deepEqual(await overhang(page), []);

      await goTo(page, "World");
      await sees(page, "#scene-title", "Gas of polygons");
      await page.locator("#ledger").scrollIntoViewIfNeeded();
      const ball = (x) => ({
        name: `${LONG}${x}`,
        type: "ball",
        radius: 1,
        position: [4649776.5 + x, 0, 0],
        velocity: [-x, 0, 0],
      });
      await drop(page, { [`${LONG}.json`]: { name: LONG, description: LONG, bodies: [ball(0), ball(3)] } });
      await sees(page, "#scene-title", "2 bodies");
      assert(await isInSight(page, "#flat"));
      await press(page, "Next impact");
      await page.keyboard.press("]");
      await sees(page, "#inspector", "Centre");
      await drop(page, { [`${LONG}.json`]: "{" });
      await sees(page, "#fault", LONG);
      assert.deepEqual(await overhang(page), []);

      await goTo(page, "Check");
      await press(page, "A robot");
      await sees(page, "#findings", "crate");
      await page.getByLabel("wrist", { exact: true }).focus();
      assert(await isInSight(page, "#check-marks"));
      assert.deepEqual(await overhang(page), []);
    },
    { viewport: { width, height }, isLong: width > 320 },
  );
}
