// The parts as the engine drew them, and where they stand. All points have three numbers, also in 2D.

import { add, between, boundsOf, dot, length, minus, rotate, unit } from "../shared/vector.js";

/** @import { Assembly, Bounds, Point, Pose } from "../protocol.js" */

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {Float64Array} vertices
 * @property {Float64Array} triangles
 * @property {number[][]} outlines
 * @property {Point[][]} half_spaces
 * @property {Bounds | null} bounds Of its vertices, in its own frame.
 * @property {Point} position
 * @property {Point} rotation A unit quaternion.
 */

const CORNERS = Array.from({ length: 8 }, (_, corner) => [corner & 1, corner & 2, corner & 4]);

/** @type {(point: Point) => Point} */
export const spatial = ([x, y, z = 0]) => [x, y, z];

/** @type {(part: Part, point: Point) => Point} */
export const placed = ({ position, rotation }, point) => add(position, rotate(rotation, spatial(point)));

/** @type {(bounds: Bounds) => number} */
export const diagonal = ({ min, max }) => length(minus(max, min));

/**
 * @param {Float64Array} numbers Three for each point.
 * @returns {Bounds | null}
 */
export function boundsOfNumbers(numbers) {
  const [min, max] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  numbers.forEach((value, at) => {
    min[at % 3] = Math.min(min[at % 3], value);
    max[at % 3] = Math.max(max[at % 3], value);
  });
  return numbers.length > 0 ? { min, max } : null;
}

/** @type {(rotation: Point) => Point} */
function quaternion(rotation) {
  if (rotation.length === 4) return unit(rotation);
  const half = Math.atan2(rotation[1], rotation[0]) / 2;
  return [0, 0, Math.sin(half), Math.cos(half)];
}

export class Model {
  /** Whether the parts have their poses yet. */
  isPlaced = false;

  /**
   * @param {Assembly} assembly
   * @param {Float64Array} numbers
   */
  constructor(assembly, numbers) {
    let offset = 0;
    const take = (/** @type {number} */ points) => numbers.subarray(offset, (offset += 3 * points));
    this.assembly = assembly;
    /** @type {Part[]} */
    this.parts = assembly.parts.map((part) => {
      const [vertices, triangles] = [take(part.vertices), take(part.triangles)];
      return { ...part, vertices, triangles, bounds: boundsOfNumbers(vertices), position: [], rotation: [] };
    });
    if (assembly.poses) this.place(assembly.poses);
  }

  /** @param {Pose[]} poses */
  place(poses) {
    this.parts.forEach((part, index) => {
      [part.position, part.rotation] = [spatial(poses[index].position), quaternion(poses[index].rotation)];
    });
    this.isPlaced = true;
  }

  /**
   * A box around these parts as they stand, but for their half-spaces.
   * @param {Part[]} parts
   */
  boundsOf(parts = this.parts) {
    const corners = parts.flatMap((part) => {
      const { min, max } = part.bounds ?? { min: [], max: [] };
      return part.bounds
        ? CORNERS.map((sides) =>
            placed(
              part,
              sides.map((side, axis) => (side ? max : min)[axis]),
            ),
          )
        : [];
    });
    return boundsOf(corners.length > 0 ? corners : [-1, 1].map((side) => [side, side, side]));
  }

  /**
   * Each of a part's half-spaces, as its outward normal and the point of its boundary that is nearest to the parts.
   * @param {Part} part
   * @param {Bounds} bounds
   */
  planesOf(part, { min, max }) {
    return part.half_spaces.map(([point, ownNormal]) => {
      const [middle, normal] = [between(min, max), rotate(part.rotation, spatial(ownNormal))];
      return { normal, foot: add(middle, normal, dot(minus(placed(part, point), middle), normal)) };
    });
  }
}
