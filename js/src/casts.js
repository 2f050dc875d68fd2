// The terms of rays and casts, and the groups that they see.

import { put, putList } from "./engine.js";
import { flattened, mismatch, number, putVector } from "./values.js";

/** @import { Points, Vector } from "./values.js" */

/** @typedef {{maxTime?: number}} RayOptions */

/**
 * @typedef {object} CastOptions
 * @property {Vector} [velocity]
 * @property {Vector | number} [spin] Radians a second about the shape's origin: a number in 2D.
 * @property {number} [margin] The gap at which the cast stops.
 * @property {boolean} [sliding] Whether it passes what it starts on and does not move into.
 */

/**
 * @typedef {object} Groups Two things meet only if each meets a group of the other. What is left out is all groups.
 * @property {number[]} [groups] Those that it is in, from 0 to 31.
 * @property {number[]} [meets] Those that it collides with.
 */

/** @internal */
export const RAY_OPTIONS = ["maxTime"];
/** @internal */
export const CAST_OPTIONS = ["velocity", "spin", "margin", "sliding"];
/** @internal */
export const GROUP_OPTIONS = ["groups", "meets"];

/**
 * @internal
 * @param {Vector} origin
 * @param {Vector} direction
 * @param {RayOptions} options
 */
export function putRay(origin, direction, { maxTime = Infinity }) {
  putVector("origin", origin);
  putVector("direction", direction);
  put(number("maxTime", maxTime));
}

/**
 * @internal
 * @param {number} dimension
 * @param {Points | Vector} origins
 * @param {Points | Vector} directions
 * @param {RayOptions} options
 */
export function putRays(dimension, origins, directions, { maxTime = Infinity }) {
  const listed = (/** @type {any} */ given) => (typeof given?.x === "number" ? [given] : given);
  putList(flattened("origins", listed(origins), dimension).numbers);
  putList(flattened("directions", listed(directions), dimension).numbers);
  put(number("maxTime", maxTime));
}

/**
 * @internal
 * @param {Vector} [velocity]
 * @param {Vector | number} [spin]
 */
export function putMotion(velocity = [], spin = []) {
  putVector("velocity", velocity);
  putVector("spin", typeof spin === "number" ? [spin] : spin);
}

/**
 * @internal
 * @param {number} duration
 * @param {CastOptions} options
 */
export function putCast(duration, { margin = 0, sliding = false }) {
  put(number("duration", duration));
  put(number("margin", margin));
  put(sliding ? 1 : 0);
}

/**
 * @internal
 * @param {Groups} options
 */
export function putGroups({ groups, meets }) {
  put(bits("groups", groups));
  put(bits("meets", meets));
}

/**
 * @param {string} name
 * @param {number[] | undefined} groups
 */
function bits(name, groups) {
  if (groups === undefined) return 2 ** 32 - 1;
  if (!Array.isArray(groups)) throw mismatch(name, "an array", groups);
  let mask = 0;
  for (const group of groups) {
    if (!Number.isInteger(group) || group < 0 || group > 31) {
      throw new RangeError(`${name} holds ${group}, but a group is a whole number from 0 to 31`);
    }
    mask |= 1 << group;
  }
  return mask >>> 0;
}
