// Arithmetic on points, for placing things on the screen.

/** @import { Bounds, Point } from "../protocol.js" */

/** @type {(a: Point, b: Point, times?: number) => Point} */
export const add = (a, b, times = 1) => a.map((value, axis) => value + times * b[axis]);

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => add(a, b, -1);

/** @type {(a: Point, factor: number) => Point} */
export const scaled = (a, factor) => a.map((value) => value * factor);

/** @type {(a: Point, b: Point, share?: number) => Point} */
export const between = (a, b, share = 0.5) => add(a, minus(b, a), share);

/** @type {(a: Point, b: Point) => number} */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

/** @type {(a: Point) => number} */
export const length = (a) => Math.hypot(...a);

/** @type {(a: Point) => Point} */
export const unit = (a) => scaled(a, 1 / (length(a) || 1));

/** @type {(a: Point, b: Point) => Point} */
export const cross = ([x, y, z], [u, v, w]) => [y * w - z * v, z * u - x * w, x * v - y * u];

/** @type {(a: Point) => Point} */
export const perpendicular = ([x, y]) => [-y, x];

/** @type {(a: Point, angle: number) => Point} */
export const turned = (a, angle) => add(scaled(a, Math.cos(angle)), perpendicular(a), Math.sin(angle));

/** @type {(unitQuaternion: Point, vector: Point) => Point} */
export const rotate = ([x, y, z, w], vector) =>
  add(vector, cross([x, y, z], add(cross([x, y, z], vector), vector, w)), 2);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

/** @type {(points: Point[]) => Bounds} */
export const boundsOf = (points) => ({
  min: points.reduce((low, point) => low.map((value, axis) => Math.min(value, point[axis]))),
  max: points.reduce((high, point) => high.map((value, axis) => Math.max(value, point[axis]))),
});
