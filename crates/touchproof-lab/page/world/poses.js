// Reads the numbers of a frame: where each body stands, and whether it sleeps.

/** @import { Role, Scene } from "../protocol.js" */

/** @typedef {Role | "asleep"} State */

export class Poses {
  #numbers;
  #dimension;
  #stride;

  /**
   * @param {Scene} scene
   * @param {Float64Array} numbers
   */
  constructor(scene, numbers) {
    this.bodies = scene.bodies;
    this.#numbers = numbers;
    this.#dimension = scene.dimension;
    this.#stride = numbers.length / scene.bodies.length;
  }

  /** @param {number} body */
  position(body) {
    const start = body * this.#stride;
    return [...this.#numbers.subarray(start, start + this.#dimension)];
  }

  /**
   * Cosine and sine in 2D, a quaternion of any length in 3D.
   * @param {number} body
   */
  rotation(body) {
    const start = body * this.#stride;
    return [...this.#numbers.subarray(start + this.#dimension, start + this.#stride - 1)];
  }

  /**
   * @param {number} body
   * @returns {State}
   */
  state(body) {
    const { role } = this.bodies[body];
    return role === "free" && this.#numbers[(body + 1) * this.#stride - 1] === 1 ? "asleep" : role;
  }
}
