// Poses. The engine takes each as a row: `[x, y, cos, sin]`, or `[x, y, z]` and a quaternion.

import { begin, engine, put, putList, run, takeRow } from "./engine.js";
import { flattened, mismatch, putVector, vector } from "./values.js";

/** @import { Vector } from "./values.js" */

/**
 * @typedef {{elements: ArrayLike<number>} | ArrayLike<number>} Matrix A homogeneous matrix by columns, such as a
 *   `Matrix4` of three.js: 16 numbers, or 9 in 2D. It must not scale, shear or mirror.
 */

/**
 * @typedef {ArrayLike<number> | {x: number, y: number, z: number, w: number} | number} Rotation In 3D, a quaternion
 *   `[x, y, z, w]` of any length. In 2D, an angle in radians or `[cos, sin]`.
 */

/**
 * @typedef {{poses: ArrayLike<number>} | {matrices: ArrayLike<number>}} Poses Many poses in a flat array: each a
 *   position and then its quaternion or `[cos, sin]`, or else each a matrix by columns.
 */

/**
 * @internal
 * @param {number} dimension
 */
export function poseWidth(dimension) {
  return dimension === 2 ? 4 : 7;
}

/**
 * @internal
 * @param {number} dimension
 * @param {Vector | Matrix | undefined} place
 * @param {Rotation | undefined} rotation
 */
export function poseRow(dimension, place, rotation) {
  const elements = /** @type {any} */ (place)?.elements;
  const numbers = place === undefined ? Array(dimension).fill(0) : vector("position", elements ?? place);
  if (elements !== undefined || numbers.length === (dimension + 1) ** 2) {
    if (rotation !== undefined) throw new TypeError("a matrix holds its rotation, so it takes no other");
    begin();
    put(dimension);
    putVector("the matrix", numbers);
    return takeRow(run(engine.pose_from_matrix));
  }
  if (numbers.length !== dimension) {
    throw new RangeError(`position has ${numbers.length} numbers, and needs ${dimension} in ${dimension}D`);
  }
  const turn = rotationNumbers(dimension, rotation);
  if (isOrdinary(numbers, turn)) {
    if (dimension === 2) return [numbers[0], numbers[1], turn[0], turn[1]];
    return [numbers[0], numbers[1], numbers[2], turn[0], turn[1], turn[2], turn[3]];
  }
  begin();
  putVector("position", numbers);
  putVector("rotation", turn);
  return takeRow(run(engine.pose_from_parts));
}

/**
 * Whether the engine is sure to take these as a row, so that it need not be asked.
 * @param {number[]} position
 * @param {number[]} turn
 */
function isOrdinary(position, turn) {
  return turn.length > 1 && Math.abs(squaredLength(turn) - 1) < 1e-6 && squaredLength(position) < 1e50;
}

/** @param {number[]} numbers */
function squaredLength(numbers) {
  let sum = 0;
  for (let at = 0; at < numbers.length; at++) sum += numbers[at] * numbers[at];
  return sum;
}

/**
 * @param {number} dimension
 * @param {Rotation | undefined} rotation
 */
function rotationNumbers(dimension, rotation) {
  if (rotation === undefined) return dimension === 2 ? [1, 0] : [0, 0, 0, 1];
  if (dimension === 2 && typeof rotation === "number") return [rotation];
  const numbers = typeof rotation === "object" ? vector("rotation", rotation) : [];
  if (numbers.length === poseWidth(dimension) - dimension) return numbers;
  throw mismatch("rotation", dimension === 2 ? "an angle or [cos, sin] in 2D" : "a quaternion of 4 numbers", rotation);
}

/**
 * @internal
 * @param {string} name
 * @param {any} given
 */
export function putPoses(name, given) {
  const areMatrices = given?.matrices !== undefined;
  if (areMatrices === (given?.poses !== undefined)) throw new TypeError(`${name} needs either poses or matrices`);
  put(Number(areMatrices));
  putList(flattened(areMatrices ? "matrices" : "poses", given.matrices ?? given.poses).numbers);
}
