// Convex pairs beside Rapier's package. They are drawn as in the Rust benchmark, so bounding spheres settle nothing.
//
// Rapier's calls on `Shape` build both shapes again each time. So it is given the raw shapes and poses beneath those,
// made before the clock starts.

import RAPIER from "@dimforge/rapier3d-simd-compat";

import { Shape, batch } from "../../js/src/index.js";
import { each, race } from "./race.js";
import { direction, rotation, several, uniform } from "./random.js";

const [SHAPES, PAIRS] = [16, 2048];
/** Rapier works in single precision, and its depths are iterative. */
const TOLERANCE = 1e-2;
/** Further than any pair is apart. */
const PREDICTION = 100;

const halfLength = () => uniform(0.2, 1);

const KINDS = {
  balls() {
    const radius = halfLength();
    return { ours: Shape.ball(radius), theirs: new RAPIER.Ball(radius), reach: radius, spacing: [0.5, 1.5] };
  },
  capsules() {
    const [half, radius] = several(2, halfLength);
    const ours = Shape.capsule([0, -half, 0], [0, half, 0], radius);
    return { ours, theirs: new RAPIER.Capsule(half, radius), reach: half + radius };
  },
  boxes() {
    const halves = several(3, halfLength);
    return { ours: Shape.box(halves), theirs: new RAPIER.Cuboid(...halves), reach: Math.hypot(...halves) };
  },
  "16-point hulls": () => hull(16),
  "1,024-point hulls": () => hull(1024),
};

function hull(count) {
  const [x, y, z] = several(3, halfLength);
  const points = several(count, () => direction().multiply({ x, y, z }));
  const flat = new Float32Array(points.flatMap((point) => point.toArray()));
  const reach = Math.max(...points.map((point) => point.length()));
  return { ours: Shape.convex(flat), theirs: new RAPIER.ConvexPolyhedron(flat), reach };
}

const placed = ({ shape, position, rotation }) => shape.ours.at(position, rotation);

const rawPose = ({ position, rotation }) => ({
  position: RAPIER.VectorOps.intoRaw(position),
  rotation: RAPIER.RotationOps.intoRaw(rotation),
});

/** A shape at a pose, in each library's own types. */
function side(shape, position) {
  const given = { shape, position, rotation: rotation() };
  return { shape, position, rotation: given.rotation, placed: placed(given), raw: rawPose(given) };
}

function intersects(a, poseA, b, poseB) {
  return a.shape.raw.intersectsShape(poseA.position, poseA.rotation, b.shape.raw, poseB.position, poseB.rotation);
}

function intersectsAtNewPoses(a, b) {
  const poseA = rawPose(a);
  const poseB = rawPose(b);
  const verdict = intersects(a, poseA, b, poseB);
  poseA.position.free();
  poseA.rotation.free();
  poseB.position.free();
  poseB.rotation.free();
  return verdict;
}

function pairOf(a, b) {
  const position = direction().multiplyScalar(uniform(0, 2));
  const distance = uniform(...(a.spacing ?? [0.4, 1])) * (a.reach + b.reach);
  return { a: side(a, position), b: side(b, direction().multiplyScalar(distance).add(position)) };
}

/** A pass with a batch for each run. */
function batched(runs, ask) {
  const operand = (sides) => ({
    shape: sides[0].shape.ours,
    poses: new Float64Array(sides.flatMap(({ placed }) => [...placed.position, ...placed.rotation])),
  });
  const operands = runs.map((run) => ["a", "b"].map((name) => operand(run.map((pair) => pair[name]))));
  const answers = new Float64Array(PAIRS);
  return () => {
    let at = 0;
    for (const [a, b] of operands) {
      const found = ask(a, b);
      answers.set(found, at);
      at += found.length;
    }
    return answers;
  };
}

/** Runs of pairs share their two shapes, so that a batch has some length. */
function workload(make) {
  const RUN = 128;
  const shapes = several(SHAPES, make).map((shape) => ({ ...shape, raw: shape.theirs.intoRaw() }));
  return several(PAIRS / RUN, (_, run) => {
    const [a, b] = [shapes[run % SHAPES], shapes[Math.floor(uniform(0, SHAPES))]];
    return several(RUN, () => pairOf(a, b));
  });
}

export async function raceConvex() {
  await RAPIER.init();
  const components = new Float32Array(13);
  for (const [kind, make] of Object.entries(KINDS)) {
    const runs = workload(make);
    const pairs = runs.flat();
    race(
      {
        [`${kind}: verdict`]: each(pairs, ({ a, b }) => a.placed.touches(b.placed)),
        [`${kind}: verdicts in batches`]: batched(runs, batch.touches),
      },
      { "`intersectsShape`": each(pairs, ({ a, b }) => intersects(a, a.raw, b, b.raw)) },
    );
    race(
      { [`${kind}: verdict at new poses`]: each(pairs, ({ a, b }) => placed(a).touches(placed(b))) },
      { "`intersectsShape`": each(pairs, ({ a, b }) => intersectsAtNewPoses(a, b)) },
    );
    race(
      { [`${kind}: signed distance`]: each(pairs, ({ a, b }) => a.placed.separation(b.placed).distance) },
      {
        "`contactShape`": each(pairs, ({ a, b }) => {
          const [{ raw: own }, { raw: other }] = [a, b];
          const found = a.shape.raw.contactShape(
            own.position,
            own.rotation,
            b.shape.raw,
            other.position,
            other.rotation,
            PREDICTION,
          );
          if (!found) return NaN;
          found.getComponents(components);
          found.free();
          return components[0];
        }),
      },
      TOLERANCE,
    );
  }
}
