// Reads the engine's rows as objects.

import { take, takeRow } from "./engine.js";

/**
 * @typedef {object} Separation
 * @property {number} distance The gap, or minus the depth. The shapes touch exactly if it is not above 0.
 * @property {number[]} normal The unit direction from the first shape to the second.
 * @property {number[]} pointA A world point of the first shape.
 * @property {number[]} pointB One of the second: `pointA + distance * normal`.
 * @property {number} partA The part of a compound or the point of a cloud, or -1.
 * @property {number} triangleA The triangle of a mesh, or -1.
 * @property {number} partB
 * @property {number} triangleB
 */

/**
 * @typedef {object} Hit
 * @property {number} time For a ray with a unit direction, the distance.
 * @property {number[]} point
 * @property {number[]} normal
 * @property {number} part The part of a compound or the point of a cloud that was hit, or -1.
 * @property {number} triangle The triangle of a mesh that was hit, or -1.
 */

/**
 * @internal
 * @param {number} dimension
 * @returns {Separation}
 */
export function takeSeparation(dimension) {
  return {
    distance: take(),
    normal: takeRow(dimension),
    pointA: takeRow(dimension),
    pointB: takeRow(dimension),
    partA: take(),
    triangleA: take(),
    partB: take(),
    triangleB: take(),
  };
}

/**
 * @internal
 * @param {number} dimension
 * @returns {Hit | null}
 */
export function takeHit(dimension) {
  const time = take();
  if (time === Infinity) return null;
  return { time, point: takeRow(dimension), normal: takeRow(dimension), part: take(), triangle: take() };
}
