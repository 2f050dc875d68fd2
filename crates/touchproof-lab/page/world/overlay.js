// Marks over the world's picture in either dimension: a ring for each impact, and the inspected body's name.

import { label, ring } from "../shared/canvas.js";
import { colour } from "../shared/palette.js";

/** @import { Point, Progress } from "../protocol.js" */
/** @import { FlatCamera } from "../shared/camera.js" */

/** A frame with more impacts than `crowd` gets no rings, which would only hide the bodies. */
const RING = { seconds: 0.35, pixels: 11, crowd: 3, most: 12 };

export class Overlay {
  /** @type {{point: Point, age: number}[]} */
  #rings = [];
  /** @type {Point[]} The impacts that a step stopped at. They stay marked until the clock moves. */
  #held = [];
  #time = 0;
  #context;

  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.#context = context;
  }

  clear() {
    [this.#rings, this.#held] = [[], []];
  }

  /**
   * @param {Progress} progress
   * @param {boolean} isStep
   */
  add({ time, events }, isStep) {
    const points = events.flatMap(({ point }) => (point ? [point] : []));
    if (isStep || time !== this.#time) this.#held = isStep ? points : [];
    this.#time = time;
    if (points.length > RING.crowd) return;
    this.#rings = [...this.#rings, ...points.map((point) => ({ point, age: 0 }))].slice(-RING.most);
  }

  /**
   * Gives whether anything changed.
   * @param {number} elapsed
   */
  fade(elapsed) {
    const hadRings = this.#rings.length > 0;
    this.#rings = this.#rings.filter((ring) => (ring.age += elapsed) < RING.seconds);
    return hadRings;
  }

  /**
   * @param {FlatCamera} camera
   * @param {{center: Point, name: string} | null} inspected
   */
  paint(camera, inspected) {
    const context = this.#context;
    context.save();
    context.strokeStyle = colour("contact");
    context.lineWidth = 2;
    for (const point of this.#held) [2, RING.pixels].forEach((radius) => ring(context, camera.project(point), radius));
    context.lineWidth = 1.25;
    for (const { point, age } of this.#rings) {
      context.globalAlpha = 1 - age / RING.seconds;
      ring(context, camera.project(point), RING.pixels * Math.sqrt(age / RING.seconds));
    }
    context.restore();
    const pixel = inspected && camera.project(inspected.center);
    if (pixel) label(context, pixel, inspected.name);
  }
}
