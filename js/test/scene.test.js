import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene, Shape, assertNear, random } from "./support/loaded.js";

const square = Shape.box([1, 1]);
const three = () =>
  new Scene(2)
    .set("left", square.at())
    .set("right", square.at([2, 2]))
    .set(7, square.at([9, 0]));
const sorted = (pairs) => pairs.map((pair) => pair.toSorted().join()).sort();

test("a scene lists pairs, and answers probes, rays and casts", () => {
  const scene = three();
  assert.deepEqual([scene.touchingPairs(), scene.overlappingPairs()], [[["left", "right"]], []]);
  assert.deepEqual(sorted(scene.touchingPairs({ within: 5 })), ["7,right", "left,right"]);
  assert.deepEqual(scene.touching(square.at([6, 0]), { within: 1 }), [7]);
  assert.equal(scene.castRay([2, 9], [0, -1]).key, "right");
  const hit = scene.castShape(square.at([20, 0]), 100, { velocity: [-1, 0] });
  assertNear([hit.key, hit.time], [7, 9], 1e-6);
  scene.ignore("left", "right");
  const { a, b, distance } = scene.clearance();
  assert.deepEqual([a, b, distance], ["right", 7, 5]);
  assert.equal(new Scene().clearance(), null);
});

test("a replacement keeps its place, groups and ignored pairs", () => {
  const scene = three().set("left", square.at(), { groups: [31] });
  scene.ignore("left", "right");
  scene.set("left", Shape.ball(2, 2).at([1, 1]));
  assert.deepEqual([[...scene.keys()], scene.touchingPairs()], [["left", "right", 7], []]);
  assert.deepEqual(
    [[31], [0]].map((meets) => scene.touching(square.at([-1, 0]), { meets })),
    [["left"], []],
  );
  assert.deepEqual(scene.get("left").position, [1, 1]);
});

test("after any edits, the pairs are those of brute force", () => {
  const [scene, next] = [new Scene(2), random(5)];
  const pose = () => [6 * next(), 6 * next(), next(), next()];
  for (let step = 0; step < 300; step++) {
    const [key, choice, [x, y, ...turn]] = [Math.round(10 * next()), next(), pose()];
    if (choice < -0.6) assert.equal(scene.has(key), scene.delete(key));
    else if (choice < -0.2 && scene.has(key)) scene.move(key, [x, y], turn);
    else if (choice < 0.9) scene.set(key, square.at([x, y], turn));
    else scene.moveAll({ poses: [...scene.keys()].flatMap(pose) });
    const keys = [...scene.keys()];
    const all = keys.flatMap((a, at) => keys.slice(0, at).map((b) => [a, b]));
    assert.deepEqual(sorted(scene.touchingPairs()), sorted(all.filter(([a, b]) => scene.get(a).touches(scene.get(b)))));
  }
});

test("moveAll goes by the order of the keys", () => {
  const scene = three();
  scene.delete("left");
  scene.set("last", square.at()).moveAll({ poses: [1, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0] });
  assert.deepEqual(
    ["right", 7, "last"].map((key) => scene.get(key).position[0]),
    [1, 2, 3],
  );
});
