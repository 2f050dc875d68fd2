import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene, Shape, batch, random } from "./support/loaded.js";

const ROWS = 700;

function rowsOf(numbers, width) {
  return Array.from({ length: numbers.length / width }, (_, at) => [...numbers.slice(at * width, (at + 1) * width)]);
}

/** One row of a batch's answer, as the single query gives it. */
function rowOf(columns, at) {
  const field = (numbers, width = numbers.length / ROWS) =>
    width === 1 ? numbers[at] : [...numbers.slice(at * width, (at + 1) * width)];
  return Object.fromEntries(Object.entries(columns).map(([name, numbers]) => [name, field(numbers)]));
}

for (const [dimension, width] of [
  [2, 4],
  [3, 7],
]) {
  const next = random(dimension);
  const numbers = (count) => Float64Array.from({ length: count }, () => 2 * next());
  const [box, hull] = [Shape.box(Array(dimension).fill(0.5)), Shape.convex(numbers(9 * dimension), dimension)];

  test(`batches of pairs give what single queries give, in ${dimension}D`, () => {
    const [a, b] = [box, hull].map((shape) => ({ shape, poses: numbers(ROWS * width) }));
    const placed = ({ shape, poses }) =>
      rowsOf(poses, width).map((row) => shape.at(row.slice(0, dimension), row.slice(dimension)));
    const [as, bs] = [a, b].map(placed);
    const verdicts = batch.touches(a, b);
    assert.deepEqual(
      [...verdicts],
      as.map((one, at) => Number(one.touches(bs[at]))),
    );
    assert(verdicts.includes(0) && verdicts.includes(1));
    const separations = batch.separations(as[0], b);
    bs.forEach((other, at) => assert.deepEqual(rowOf(separations, at), as[0].separation(other)));
  });

  test(`batches of points and rays give what single queries give, in ${dimension}D`, () => {
    const [placed, points, origin] = [hull.at(), numbers(ROWS * dimension), Array(dimension).fill(2)];
    const rows = rowsOf(points, dimension);
    assert.deepEqual(
      [...batch.contains(placed, points)],
      rows.map((point) => Number(placed.contains(point))),
    );
    const scene = new Scene(dimension).set("hull", placed).set("box", box.at(Array(dimension).fill(3)));
    for (const target of [placed, scene]) {
      const hits = batch.castRays(target, origin, points, { maxTime: 5 });
      const found = (at) => (hits.time[at] === Infinity ? null : rowOf(hits, at));
      rows.forEach((direction, at) => assert.deepEqual(found(at), target.castRay(origin, direction, { maxTime: 5 })));
      assert(hits.time.includes(Infinity) && hits.time.some(Number.isFinite));
    }
  });
}

test("a batch may be empty, or so large that memory grows under it", () => {
  const ball = Shape.ball(1).at();
  assert.equal(batch.touches(ball, { shape: ball.shape, poses: [] }).length, 0);
  const points = new Float32Array(4_500_000).fill(1).fill(0, -3);
  const inside = batch.contains(ball, points);
  assert.equal(ball.contains([0, 0, 1]), true);
  assert.equal(inside.indexOf(1), 1_499_999);
});
