import assert from "node:assert/strict";
import { test } from "node:test";

import { shade } from "../page/world/shading.js";

test("a slight fold is shaded as a curve, and a sharp one gets a line", () => {
  for (const [rise, edgeCount, tilt] of [
    [0.2, 4, Math.sin(Math.atan(0.2) / 2)],
    [2, 5, 0],
  ]) {
    const { faces, edges } = shade(
      [
        [0, 0, 0],
        [0, 1, 0],
        [-1, 0, 0],
        [1, 0, rise],
      ],
      [
        [0, 1, 2],
        [0, 3, 1],
      ],
    );
    assert.equal(edges.length / 2, edgeCount);
    assert(Math.abs(faces[3] + tilt) < 1e-6, `${faces[3]}`);
  }
});
