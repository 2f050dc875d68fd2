import assert from "node:assert/strict";
import { test } from "node:test";

import { Scene, Shape, World, batch, query } from "./support/loaded.js";

const [ball, disc] = [Shape.ball(1), Shape.ball(1, 2)];
const described = { type: "ball", radius: 1, position: [0, 0] };
const scene = () => new Scene().set("a", ball.at());
const world = () => new World({ dimension: 3 }).set("a", ball.at());

const FAULTS = [
  [() => Shape.ball("1"), TypeError, /radius must be a number, not "1"/],
  [() => Shape.ball(-1), RangeError, /radius/],
  [() => Shape.box(1, 2, 3), TypeError, /halfExtents must be an array/],
  [() => Shape.box([1, null, 3]), TypeError, /halfExtents\[1\] must be a number, not null/],
  [() => Shape.box([1, 2, 3, 4]), RangeError, /2 or 3, not 4/],
  [
    () =>
      Shape.convex([
        [0, 0],
        [1, 0, 0],
      ]),
    RangeError,
    /points\[1\] has 3 numbers, and needs 2/,
  ],
  [() => Shape.mesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, -1]), RangeError, /triangles\[2\] is -1/],
  [() => Shape.mesh([0, 0, 0, 1, 0, 0, 0, 1, 0], [0, 1, 3]), RangeError, /3/],
  [() => Shape.polygon([0, 0, 1, 1, 1, 0, 0, 1]), RangeError, /cross/],
  [() => Shape.pointCloud([NaN, 0, 0]), RangeError, /point/],
  [() => Shape.heightField([0, 0, 0, 0], 1), TypeError, /needs the option columns/],
  [() => Shape.heightField([0, 0, 0, 0, 0], 1, { columns: 2 }), RangeError, /row/],
  [() => Shape.voxels([0, 0.5, 0], 1), RangeError, /cells\[1\] is 0.5/],
  [() => Shape.compound([ball]), TypeError, /parts\[0\] must be a Placed/],
  [() => ball.at([0, NaN, 0]), RangeError, /position|coordinate/],
  [() => ball.at([0, 0]), RangeError, /position has 2 numbers, and needs 3/],
  [() => ball.at([0, 0, 0], [0, 0, 0, 0]), RangeError, /rotation/],
  [() => ball.at().touches(ball), TypeError, /must be a Placed.*not an instance of Shape/],
  [() => ball.at().touches(disc.at()), RangeError, /2D and the other is 3D/],
  [() => ball.at().castRay([0, 0, 0], [1, 0, 0], { far: 1 }), TypeError, /no option "far"; there are maxTime/],
  [
    () => batch.touches(ball.at(), { shape: ball, poses: [0, 0, 0, 0, 0, 0, 1, 0, NaN, 0, 0, 0, 0, 1] }),
    RangeError,
    /row 1/,
  ],
  [
    () => batch.castRays(ball.at(), Array(6).fill(1), Array(9).fill(1)),
    RangeError,
    /origins has 2 rows, and directions has 3/,
  ],
  [() => batch.contains(ball.at(), [1, 2, 3, 4]), RangeError, /points has 4 numbers/],
  [() => query(described, { ...described, raduis: 1 }), RangeError, /b\.raduis: unknown field.*"radius"/],
  [() => query(described, { ...described, mass: NaN }), RangeError, /b\.mass is NaN/],
  [() => query(described, { type: "polygon", file: "a.svg" }), RangeError, /files cannot be read here/],
  [() => scene().move("b", [0, 0, 0]), RangeError, /no shape has the key "b"/],
  [() => scene().set("b", ball.at(), { groups: [32] }), RangeError, /from 0 to 31/],
  [() => new World({}), RangeError, /"dimension"/],
  [() => world().set("b", ball.at(), { mas: 1 }), RangeError, /mas: unknown field.*"mass"/],
  [() => world().setJoint("j", { type: "hinge", a: "b" }), RangeError, /no body has the key "b"/],
  [() => world().advance(-1), RangeError, /time|duration/],
];

for (const [call, kind, message] of FAULTS) {
  test(String(call).slice("() => ".length), () => assert.throws(call, { name: kind.name, message }));
}

test("a refused edit changes nothing", () => {
  for (const collection of [scene(), world()]) {
    for (const key of ["a", "b"]) assert.throws(() => collection.set(key, disc.at()), /2D/);
    assert.deepEqual([[...collection.keys()], collection.touching(ball.at())], [["a"], ["a"]]);
  }
});

test("what is freed is refused, though another takes its handle, and a scene keeps its own shapes", () => {
  const shape = Shape.ball(1);
  const [placed, own] = [shape.at(), new Scene().set("a", shape.at())];
  shape.free();
  const next = Shape.ball(2).at();
  shape.free();
  assert.throws(() => placed.touches(next), /the shape has been freed/);
  assert.deepEqual(own.touching(next), ["a"]);
  own.free();
  assert.throws(() => own.touchingPairs(), /the scene has been freed/);
});

test("no odd argument to any method stops the engine", () => {
  const ODD = [
    undefined,
    null,
    NaN,
    -1,
    1e308,
    Infinity,
    "a",
    [],
    [NaN, 0, 0],
    [1, 2],
    [1e300, 0, 0],
    [0, 0, 1],
    {},
    ball.at(),
    disc.at(),
  ];
  const methods = (thing) =>
    thing === Object.prototype || thing === Function.prototype || thing === null
      ? []
      : [...Object.getOwnPropertyNames(thing), ...methods(Object.getPrototypeOf(thing))];
  const isPublic = (thing, name) => typeof thing[name] === "function" && !/^_|^free$|^constructor$/.test(name);
  for (const make of [() => Shape, () => ball, () => ball.at(), () => batch, scene, world]) {
    for (const name of methods(make()).filter((name) => isPublic(make(), name))) {
      for (const [at, [first, second]] of ODD.flatMap((first) => ODD.map((second) => [first, second])).entries()) {
        try {
          make()[name](first, second, ODD[(at * 7 + (at >> 4)) % ODD.length]);
        } catch (error) {
          assert(error instanceof TypeError || error instanceof RangeError, `${name}: ${error.message}`);
          assert.doesNotMatch(
            error.message,
            /undefined \(reading|null \(reading|not a function|not iterable|destructure/,
            name,
          );
        }
      }
    }
  }
});
