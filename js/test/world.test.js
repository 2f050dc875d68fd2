import assert from "node:assert/strict";
import { test } from "node:test";

import { Shape, StallError, World, assertNear, batch } from "./support/loaded.js";

const disc = Shape.ball(0.25, 2);

function dropped() {
  const world = new World({ gravity: [0, -10], restitution: 0.5, friction: 0.3 });
  return world.set("floor", Shape.halfSpace([0, 1]).at()).set("ball", disc.at([0, 5.25]), { mass: 2 });
}

test("a ball bounces, rests, and the books say where its energy went", () => {
  const world = dropped();
  const events = world.advance(10);
  const { type, time, a, b, impulse } = events[0];
  assert.deepEqual([type, a, b, events.at(-1).type], ["impact", "floor", "ball", "contact_began"]);
  assertNear([time, ...impulse], [1, 0, 30], 1e-6);
  assert.deepEqual([world.time, world.get("ball").asleep, world.get("ball").mass], [10, true, 2]);
  assertNear(world.ledger().restitution_loss, 100, 0.01);
  const [contact] = world.contacts("ball");
  assert.equal(contact.other, "floor");
  assertNear(contact.force, [0, 20], 0.01);
  assertNear(world.poses(), [0, 0, 1, 0, 0, 0.25, 1, 0], 1e-3);
});

test("an update changes what it names, and keeps the rest", () => {
  const world = dropped();
  world.advance(0.5);
  world.update("ball", { position: [3, 9], spin: 2 });
  world.applyImpulse("ball", [4, 0]);
  const { position, velocity, spin, mass } = world.get("ball");
  assertNear([...position, ...velocity, spin, mass], [3, 9, 2, -5, 2, 2]);
  world.update("ball", { density: 16 });
  assertNear(world.get("ball").mass, Math.PI);
  world.update("ball", { fixed: true });
  world.advance(1);
  assertNear(world.get("ball").position, [3, 9]);
  world.update("ball", { fixed: null });
  world.gravity = [2, 0];
  world.advance(1);
  assertNear([...world.get("ball").position, ...world.gravity], [4, 9, 2, 0]);
});

test("an event names a body that has gone, even once another has its place", () => {
  const world = new World({ dimension: 2 })
    .set("gate", disc.at(), { sensor: true, fixed: true })
    .set("first", disc.at());
  world.advance(1);
  world.delete("first");
  world.set("second", disc.at());
  assert.deepEqual(
    world
      .advance(1)
      .map(({ type, b }) => `${type} ${b}`)
      .sort(),
    ["sensor_entered second", "sensor_left first"],
  );
  assert.deepEqual(world.touching(disc.at()), ["second"]);
  assert.deepEqual(world.touching(disc.at(), { sensors: true, exclude: ["second"] }), ["gate"]);
});

test("a world answers rays and casts", () => {
  const world = dropped();
  assert.equal(world.castRay([0, 9], [0, -1]).key, "ball");
  assert.deepEqual(batch.castRays(world, [0, 9], [0, -1, 0, 1], { exclude: ["ball"] }).key, ["floor", undefined]);
  assertNear(world.castShape(disc.at([1, 2]), 9, { velocity: [0, -1] }).time, 1.75, 1e-6);
});

test("a joint holds, takes a motor, breaks, and leaves with its body", () => {
  const door = { id: 1 };
  const world = new World({ gravity: [0, -10] }).set(door, Shape.box([1, 0.1]).at([1, 0]), { mass: 3 });
  world.setJoint("hinge", { type: "hinge", a: door, anchor: [0, 0], limits: [-0.5, Infinity] });
  world.advance(2);
  const hinge = world.getJoint("hinge");
  assert.deepEqual([hinge.a, "b" in hinge], [door, false]);
  assertNear([hinge.angle, hinge.reaction.force[1]], [-0.5, 30], 0.05);
  world.setJoint("hinge", { ...hinge, motor_speed: 2, motor_force: 1000 }).advance(1);
  assertNear(world.getJoint("hinge").angle, 1.5, 0.05);

  world.set("lamp", disc.at([5, -1]), { mass: 1 });
  world.setJoint("cord", { type: "distance", a: "lamp", anchor_b: [5, 0], break_force: 5 });
  assert.deepEqual(
    world.advance(0.1).map(({ type, joint }) => [type, joint]),
    [["joint_broke", "cord"]],
  );
  world.setJoint("glue", { type: "weld", a: "lamp", b: door });
  assert.deepEqual(
    [world.getJoint("cord"), world.deleteJoint("cord"), world.getJoint("glue").b],
    [undefined, false, door],
  );
  assert.equal(world.deleteJoint("hinge"), true);
  world.delete(door);
  assert.deepEqual([world.getJoint("glue"), world.toJSON().joints], [undefined, undefined]);
});

test("a saved world goes on bit for bit, with its names", () => {
  const world = new World({
    gravity: [0, 0, -10],
    restitution: 0.6,
    friction: 0.4,
    bodies: [
      { type: "half_space", normal: [0, 0, 1] },
      {
        name: "crate",
        type: "box",
        half_extents: [1, 2, 3],
        scale: 0.1,
        position: [0, 0, 1],
        degrees: 30,
        axis: [1, 1, 0],
      },
    ],
  });
  world.set("ball", Shape.ball(0.1).at([0.5, 0, 1.5]), { velocity: [1, 2, 0] });
  world.setJoint("rope", { type: "distance", a: "ball", b: "crate", max_length: 1 });
  world.advance(0.5);
  const copy = new World(JSON.parse(JSON.stringify(world)));
  assert.deepEqual([...copy.keys(), copy.getJoint("rope").b], ["bodies[0]", "crate", "ball", "crate"]);
  assert.deepEqual(copy.advance(0.5), world.advance(0.5));
  assert.deepEqual([copy.poses(), copy.ledger()], [world.poses(), world.ledger()]);
});

test("a jam is a StallError that names its bodies", () => {
  const world = new World({ dimension: 2 }).set("wall", Shape.halfSpace([1, 0]).at()).set("nut", disc.at([0.5, 0]));
  world.set("ram", Shape.box([1, 1]).at([2, 0]), { driven: true, velocity: [-1, 0] });
  assert.throws(
    () => world.advance(5),
    (error) => error instanceof StallError && /jammed.*nut/.test(error.message),
  );
  assertNear(world.time, 0.5, 0.01);
});

test("a getter in an argument may ask the engine, also after a call was refused", () => {
  const world = dropped();
  const overBall = {
    get x() {
      return world.get("ball").position[0];
    },
    get y() {
      return world.get("ball").position[1] + 2;
    },
  };
  const options = {
    get maxTime() {
      return world.time + batch.contains(disc.at(), new Float64Array(1 << 16)).length;
    },
  };
  assert.throws(() => world.castRay("up", [0, 1]), TypeError);
  assert.deepEqual(world.castRay(overBall, [0, -1], options), world.castRay([0, 7.25], [0, -1]));
  assert.equal(world.castRay(overBall, [0, -1]).key, "ball");
  assert.deepEqual([disc.at([0, 7.25]).contains(overBall), disc.at().contains(overBall)], [true, false]);
});

test("a rotation that is null goes back to none", () => {
  const world = dropped();
  world.update("ball", { rotation: 1 });
  world.update("ball", { rotation: null });
  assert.deepEqual(world.get("ball").rotation, [1, 0]);
});
