// Seeded inputs, from the generator of three.js.

import { MathUtils, Quaternion, Vector3 } from "three";

MathUtils.seededRandom(1);

export const uniform = (low, high) => low + (high - low) * MathUtils.seededRandom();

export const several = (length, make) => Array.from({ length }, make);

/** A uniform unit vector. */
function unit(dimension) {
  for (;;) {
    const numbers = several(dimension, () => uniform(-1, 1));
    const length = Math.hypot(...numbers);
    if (length > 0 && length <= 1) return numbers.map((number) => number / length);
  }
}

export const direction = () => new Vector3(...unit(3));

export const rotation = () => new Quaternion(...unit(4));
