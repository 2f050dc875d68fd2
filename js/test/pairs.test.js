import assert from "node:assert/strict";
import { test } from "node:test";

import { Shape, assertNear, query } from "./support/loaded.js";

const CORNERS = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1];
const FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const ring = (half) => [-half, -half, half, -half, half, half, -half, half];

test("a verdict turns on the last bit", () => {
  const [box, ball] = [Shape.box([1, 1, 1]).at(), Shape.ball(0.5)];
  assert.equal(box.touches(ball.at([1.5, 0, 0])), true);
  assert.equal(box.touches(ball.at([1.5 + 2 ** -52, 0, 0])), false);
  assert.deepEqual(
    [0.24, 0.25].map((gap) => box.within(ball.at([1.75, 0, 0]), gap)),
    [false, true],
  );
});

/** Each reaches to x = 1 at most, and there at y = 0. */
const SHAPES = {
  ball: Shape.ball(1),
  disc: Shape.ball(1, 2),
  capsule: Shape.capsule([-1, 0], [0.75, 0], 0.25),
  box: Shape.box([0.5, 2, 3]).rounded(0.5),
  convex: Shape.convex(CORNERS),
  "flat convex": Shape.convex(ring(1), 2),
  cylinder: Shape.cylinder(3, 1),
  cone: Shape.compound([Shape.cone(2, 1).at([0, 0, 2])]),
  ellipsoid: Shape.ellipsoid([1, 2, 3]),
  "half-space": Shape.compound([Shape.halfSpace([1, 0]).at([1, 0])]),
  polygon: Shape.polygon(ring(1), [ring(0.5)]),
  mesh: Shape.mesh(CORNERS, FACES),
  cloud: Shape.pointCloud([NaN, 0, 0, ...CORNERS.map((number) => number / 2)], 0.5),
  "flat cloud": Shape.pointCloud([[0.75, 0], { x: 0, y: Infinity }], 0.25),
  "height field": Shape.heightField([1, 1, 1, 1, NaN, 1], [1, 2], { columns: 2, base: -1 }),
  "voxel grid": Shape.voxels(new Int8Array([1, 0, 0, -3, 2, 1]), 0.5),
};

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`a ${name} is where it should be, and its description is the same shape`, () => {
    const probe = Shape.ball(0.5, shape.dimension).at([3, 0, 0].slice(0, shape.dimension));
    const gap = shape.at().separation(probe);
    assertNear(gap.distance, 1.5, 1e-6);
    const answer = query(JSON.parse(JSON.stringify(shape)), probe);
    assert.deepEqual([answer.touching, answer.distance, answer.point_a], [false, gap.distance, gap.pointA]);
  });
}

test("a separation has its normal, points, part and triangle", () => {
  const pair = Shape.compound([Shape.ball(1).at([9, 0, 0]), SHAPES.mesh.at()]).at();
  const { normal, pointA, pointB, ...rest } = pair.clearance(Shape.ball(1).at([0.25, 0.25, -3]));
  assertNear([...normal, ...pointA, ...pointB], [0, 0, -1, 0.25, 0.25, 0, 0.25, 0.25, -2]);
  assert.deepEqual(rest, { distance: 2, partA: 1, triangleA: 0, partB: -1, triangleB: -1 });
  assert.equal(pair.clearance(Shape.ball(1).at()), null);
});

test("a cloud names its point, and a height field goes by rows", () => {
  assert.equal(SHAPES.cloud.at().nearestPoint([9, 0, 0]).part, 2);
  const ramp = Shape.heightField([new Float32Array([0, 1, 2]), new Float32Array([4, 5, 6])], 2).at();
  assertNear(ramp.castRay([3, 1, 9], [0, 0, -1]).point, [3, 1, 3.5]);
});

test("mating, overlap and cover differ", () => {
  const [large, small] = [Shape.box([2, 2]).at(), Shape.box([1, 1])];
  const relation = (x) => ["touches", "overlaps", "covers"].map((ask) => Number(large[ask](small.at([x, 0])))).join("");
  assert.deepEqual([1, 2, 3, 4].map(relation), ["111", "110", "100", "000"]);
});

test("rays, points, bounds and casts", () => {
  const wedge = SHAPES.mesh.at([0, 0, 1]);
  const hit = wedge.castRay([0.25, 0.25, 3], [0, 0, -2]);
  assertNear([hit.time, ...hit.point, hit.triangle, hit.part], [0.75, 0.25, 0.25, 1.5, 3, -1]);
  assert.equal(wedge.castRay([0.25, 0.25, 3], [0, 0, -2], { maxTime: 0.7 }), null);
  assert.deepEqual(
    [1.1, 0.9].map((z) => wedge.contains([0.1, 0.1, z])),
    [true, false],
  );
  const nearest = wedge.nearestPoint([0.25, 0.25, 1.125]);
  assertNear([nearest.distance, ...nearest.point, ...nearest.normal], [-0.125, 0.25, 0.25, 1, 0, 0, -1]);
  const { min, max } = wedge.boundingBox();
  assertNear([...min, ...max], [0, 0, 1, 1, 1, 2]);

  const [a, b] = [SHAPES.disc.at(), SHAPES.disc.at([10, 0])];
  assertNear(a.timeOfImpact(b, 9, { velocity: [1, 0], otherVelocity: [-3, 0] }).time, 2, 1e-6);
  assertNear(a.timeOfImpact(b, 9, { velocity: [1, 0], margin: 1 }).time, 7, 1e-6);
  assert.equal(a.timeOfImpact(b, 7, { velocity: [1, 0] }), null);
  const arm = Shape.capsule([0, 0], [5, 0], 0).at();
  assertNear(arm.timeOfImpact(SHAPES.disc.at([0, 2]), 9, { spin: 1 }).time, Math.PI / 3, 1e-6);
});

test("every form of pose stands a shape in the same place", () => {
  const tip = (placed) => placed.boundingBox().max;
  const rod = Shape.capsule([0, 0], [2, 0], 0);
  for (const pose of [[[1, 1], Math.PI / 2], [{ x: 1, y: 1 }, [0, 1]], [[0, 1, 0, -1, 0, 0, 1, 1, 1]]]) {
    assertNear(tip(rod.at(...pose)), [1, 3]);
  }
  assertNear(tip(Shape.capsule([0, 0, 0], [2, 0, 0], 0).at(new Float32Array([1, 1, 1]), [0, 0, 1, 1])), [1, 3, 1]);
});

test("query takes plain descriptions, with the pair's other fields", () => {
  const [a, b] = [
    { type: "box", half_extents: [1, 1] },
    { type: "ball", radius: 0.5, position: { x: 2, y: 0 } },
  ];
  assert.deepEqual(query(a, b), {
    touching: false,
    distance: 0.5,
    normal: [1, 0],
    point_a: [1, 0],
    point_b: [1.5, 0],
    proof: query(a, b).proof,
  });
  assert(query(a, b).proof.axis[0] > 0);
  assert.equal(query(a, { ...a, position: new Float64Array([1, 0]) }, { relate: true }).overlap, 2);
  const moving = { ...b, position: [1.5, 0], velocity: [-2, 0] };
  assertNear(query({ ...a, fixed: true }, moving, { restitution: 0.5 }).after.b.velocity, [1, 0]);
});

test("a shape keeps nothing of the arrays that it was built from", () => {
  const [corners, position] = [new Float64Array(CORNERS), [1, 2, 3]];
  const placed = Shape.convex(corners).at(position);
  const before = JSON.stringify(placed);
  corners.fill(7);
  position.fill(7);
  assert.equal(JSON.stringify(placed), before);
});
