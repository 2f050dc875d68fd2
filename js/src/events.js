// What happens while a world runs.

import { take, takeRow } from "./engine.js";

/**
 * The normal points from `a` to `b`, and the impulse is the one that `b` receives. A sensor is `a`.
 * @template Key
 * @typedef {{type: "impact", time: number, a: Key, b: Key, point: number[], normal: number[], impulse: number[]}
 *   | {type: "contact_began" | "contact_ended" | "sensor_entered" | "sensor_left", time: number, a: Key, b: Key}
 *   | {type: "joint_broke", time: number, joint: Key}} WorldEvent
 */

/** In the engine's order. */
const TYPES = /** @type {const} */ ([
  "impact",
  "contact_began",
  "contact_ended",
  "sensor_entered",
  "sensor_left",
  "joint_broke",
]);

/**
 * @internal
 * @template Key
 * @param {number} count The answer's numbers.
 * @param {number} dimension
 * @param {(id: number) => Key} bodyKey
 * @param {(id: number) => Key} brokenJointKey
 * @returns {WorldEvent<Key>[]}
 */
export function takeEvents(count, dimension, bodyKey, brokenJointKey) {
  return Array.from({ length: count / (5 + 3 * dimension) }, () => {
    const [type, time, a, b, joint] = [TYPES[take()], take(), bodyKey(take()), bodyKey(take()), take()];
    const [point, normal, impulse] = [takeRow(dimension), takeRow(dimension), takeRow(dimension)];
    if (type === "joint_broke") return { type, time, joint: brokenJointKey(joint) };
    return type === "impact" ? { type, time, a, b, point, normal, impulse } : { type, time, a, b };
  });
}
