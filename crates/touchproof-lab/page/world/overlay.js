// Marks over the world's picture in either dimension: a ring for each impact, and the inspected body's name.

import { colour } from "./palette.js";

/** @import { Inspection, Point, Progress } from "../protocol.js" */
/** @import { FlatCamera } from "./camera.js" */
/** @import { Poses } from "./poses.js" */

/** A frame with more impacts than `crowd` gets no rings, which would only hide the bodies. */
const RING = { seconds: 0.35, pixels: 11, crowd: 3, most: 12 };
const LABEL = { rise: 26, height: 20, padding: 7, letters: 32 };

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
   * @param {Poses} poses
   * @param {Inspection | null} inspection
   */
  paint(camera, poses, inspection) {
    const context = this.#context;
    context.save();
    context.strokeStyle = colour("contact");
    context.lineWidth = 2;
    for (const point of this.#held) [2, RING.pixels].forEach((radius) => this.#ring(camera.project(point), radius));
    context.lineWidth = 1.25;
    for (const { point, age } of this.#rings) {
      context.globalAlpha = 1 - age / RING.seconds;
      this.#ring(camera.project(point), RING.pixels * Math.sqrt(age / RING.seconds));
    }
    context.restore();
    const pixel = inspection && camera.project(inspection.center);
    if (pixel) this.#label(pixel, poses.bodies[inspection.index].name);
  }

  /**
   * @param {Point | null} pixel
   * @param {number} radius
   */
  #ring(pixel, radius) {
    if (!pixel) return;
    this.#context.beginPath();
    this.#context.arc(pixel[0], pixel[1], radius, 0, 2 * Math.PI);
    this.#context.stroke();
  }

  /**
   * @param {Point} pixel
   * @param {string} name
   */
  #label([x, y], name) {
    const context = this.#context;
    const text = name.length > LABEL.letters ? `${name.slice(0, LABEL.letters)}…` : name;
    Object.assign(context, {
      font: "600 12px Inter, system-ui, sans-serif",
      textAlign: "center",
      textBaseline: "middle",
    });
    const width = context.measureText(text).width + 2 * LABEL.padding;
    context.fillStyle = colour("ink");
    context.beginPath();
    context.roundRect(x - width / 2, y - LABEL.rise - LABEL.height, width, LABEL.height, LABEL.padding);
    context.rect(x - 0.5, y - LABEL.rise, 1, LABEL.rise);
    context.fill();
    context.fillStyle = colour("card");
    context.fillText(text, x, y - LABEL.rise - LABEL.height / 2);
  }
}
