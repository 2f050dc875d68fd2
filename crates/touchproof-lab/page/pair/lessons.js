// The set-ups that one click brings, and what each one shows.

/** @import { Piece, Setup } from "../protocol.js" */

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {string} text
 * @property {Setup} setup
 * @property {string[]} layers What the stage draws.
 * @property {boolean} [plays]
 */

export const NAMES = ["square", "diamond"];

const STILL = { angle: 0, velocity: [0, 0], spin: 0, pinned: false };
const SQUARE = [
  [-0.75, -0.75],
  [0.75, -0.75],
  [0.75, 0.75],
  [-0.75, 0.75],
];
const DIAMOND = [
  [1, 0],
  [0, 1.4],
  [-1, 0],
  [0, -1.4],
];
const NOTCHED = [
  [-1.5, -1.75],
  [0.5, -1.75],
  [2, 0],
  [0.5, 1.75],
  [-1.5, 1.75],
  [-1.5, 1.1],
  [0.5, 1.1],
  [0.5, -1.1],
  [-1.5, -1.1],
];

/** @type {(square: Partial<Piece>, diamond?: Partial<Piece>, restitution?: number) => Setup} */
const pair = (square, diamond = {}, restitution = 1) => ({
  restitution,
  bodies: [
    { ...STILL, vertices: SQUARE, position: [-3, 0.8], mass: 2, ...square },
    { ...STILL, vertices: DIAMOND, position: [0.75, -0.3], mass: 3, ...diamond },
  ],
});

/** @type {Lesson[]} */
export const LESSONS = [
  {
    title: "An elastic bounce",
    text: `The square strikes off centre, and both leave spinning. Energy and momentum pass from one shape to the other,
      and their sums stay flat. Grab either shape and throw it yourself.`,
    setup: pair({ velocity: [1.75, 0] }),
    layers: ["axes"],
    plays: true,
  },
  {
    title: "Boxes overlap, shapes don't",
    text: `A bounding box claims the empty corners around its shape. Here the boxes overlap, and so do the circles, yet
      there is daylight between the shapes. A bound can rule a hit out. It can never rule one in.`,
    setup: pair({ position: [-0.8, 0.55], angle: (55 * Math.PI) / 180 }, { position: [0.75, -0.55] }),
    layers: ["boxes"],
  },
  {
    title: "One axis proves nothing",
    text: `On three of the four axes the shadows overlap, and the shapes are still apart. One gap proves a miss; a hit
      needs overlap on every axis. Tamper swaps “every” for “any”, and the witness catches it.`,
    setup: pair({ position: [-1.1, 0] }, { position: [1.05, 0] }),
    layers: ["axes"],
  },
  {
    title: "Below 1 is not elastic",
    text: `At restitution 0.5 the contact parts half as fast as it closed. Momentum is kept all the same, but kinetic
      energy steps down and never comes back. Slide the restitution to 1 and the step is gone.`,
    setup: pair({ velocity: [1.75, 0] }, {}, 0.5),
    layers: [],
    plays: true,
  },
  {
    title: "Axes need convex shapes",
    text: `The square sits in a notch and touches nothing. A shadow can't show a notch, so no axis separates them and the
      plain test gives a false hit. Testing each convex piece gets it right. A gap is sound for any shape, so there is
      never a false miss.`,
    setup: pair({ position: [-0.6, 0] }, { vertices: NOTCHED, position: [0, 0] }),
    layers: ["axes"],
  },
];
