// Paints a 2D world on a canvas.

import { slab } from "../shared/canvas.js";
import { bodyColour, colour } from "../shared/palette.js";
import { add } from "../shared/vector.js";

/** @import { Drawing, Point, Scene } from "../protocol.js" */
/** @import { FlatCamera } from "../shared/camera.js" */
/** @import { Poses, State } from "./poses.js" */

/** @type {State[]} From the bottom to the top. */
const LAYERS = ["fixed", "sensor", "driven", "asleep", "free"];
/** @type {Record<State, {fill: number, texture?: string}>} How strong the fill is, and a tile of lines laid over it. */
const LOOKS = {
  free: { fill: 0.85 },
  asleep: { fill: 0.3, texture: "M2 2.2v1.6M6 6.2v1.6" },
  fixed: { fill: 0.16, texture: "M0 8L8 0M-1 1l2-2M7 9l2-2" },
  driven: { fill: 0.4, texture: "M2 0v8M6 0v8" },
  sensor: { fill: 0.08 },
};
const TILE = 8;
/** Radii in pixels: no ball is drawn smaller, and smaller ones get no spoke to show their turn. */
const BALL = { smallest: 1.5, spoked: 6 };

export class FlatPainter {
  /** @type {Drawing[]} */
  #drawings = [];
  /** @type {Map<string, CanvasPattern | null>} */
  #patterns = new Map();
  #context;

  /** @param {CanvasRenderingContext2D} context */
  constructor(context) {
    this.#context = context;
  }

  /** @param {Scene} scene */
  load(scene) {
    this.#drawings = scene.drawings;
  }

  /** @param {string} texture */
  #pattern(texture) {
    const key = texture + colour("soft");
    if (!this.#patterns.has(key)) {
      const tile = new OffscreenCanvas(TILE, TILE);
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
      Object.assign(context, { strokeStyle: colour("soft"), globalAlpha: 0.55 });
      context.stroke(new Path2D(texture));
      this.#patterns.set(key, this.#context.createPattern(tile, "repeat"));
    }
    return this.#patterns.get(key) ?? "transparent";
  }

  /**
   * @param {FlatCamera} camera
   * @param {Poses} poses
   * @param {number | null} selected
   */
  paint(camera, poses, selected) {
    const context = this.#context;
    context.save();
    context.lineJoin = context.lineCap = "round";
    for (const layer of LAYERS) {
      const { fill, texture } = LOOKS[layer];
      context.setLineDash(layer === "sensor" ? [6, 5] : []);
      context.lineWidth = layer === "fixed" ? 1 : 1.5;
      poses.bodies.forEach((_, body) => {
        if (poses.state(body) !== layer) return;
        this.#trace(camera, poses, body);
        context.fillStyle = context.strokeStyle = bodyColour(body, layer);
        context.globalAlpha = fill;
        context.fill();
        context.globalAlpha = 1;
        if (texture) {
          context.fillStyle = this.#pattern(texture);
          context.fill();
        }
        context.stroke();
        if (layer === "free" || layer === "driven") this.#spoke(camera, poses, body);
      });
    }
    if (selected !== null) {
      this.#trace(camera, poses, selected);
      Object.assign(context, { strokeStyle: colour("ink"), lineWidth: 2.5 });
      context.stroke();
    }
    context.restore();
  }

  /**
   * Paths are made in pixels, in float64: a canvas's own transform is too coarse for a scene far from the origin.
   * @param {FlatCamera} camera
   * @param {Poses} poses
   * @param {number} body
   */
  #trace(camera, poses, body) {
    const context = this.#context;
    const { ball, half_spaces = [], vertices = [], outlines = [] } = this.#drawings[poses.bodies[body].drawing];
    const [[x, y], [cos, sin]] = [camera.project(poses.position(body)) ?? [0, 0], poses.rotation(body)];
    /** @type {(point: Point) => Point} */
    const turn = ([u, v]) => [cos * u - sin * v, -sin * u - cos * v];
    context.beginPath();
    if (ball !== undefined) return context.arc(x, y, Math.max(BALL.smallest, ball / camera.grain), 0, 2 * Math.PI);
    /** @type {(point: Point) => Point} */
    const place = (point) => add([x, y], turn(point), 1 / camera.grain);
    const rings = [
      ...half_spaces.map(([point, normal]) => slab(place(point), turn(normal), camera)),
      ...outlines.map((ring) => ring.map((index) => place(vertices[index]))),
    ];
    for (const ring of rings) {
      context.moveTo(ring[0][0], ring[0][1]);
      for (const [u, v] of ring) context.lineTo(u, v);
      if (ring.length === 1) context.arc(ring[0][0], ring[0][1], BALL.smallest, 0, 2 * Math.PI);
      context.closePath();
    }
  }

  /**
   * @param {FlatCamera} camera
   * @param {Poses} poses
   * @param {number} body
   */
  #spoke(camera, poses, body) {
    const radius = (this.#drawings[poses.bodies[body].drawing].ball ?? 0) / camera.grain;
    if (radius < BALL.spoked) return;
    const [context, [x, y], [cos, sin]] = [
      this.#context,
      camera.project(poses.position(body)) ?? [0, 0],
      poses.rotation(body),
    ];
    context.beginPath();
    for (const share of [0.35, 0.75]) context.lineTo(x + share * radius * cos, y - share * radius * sin);
    context.strokeStyle = colour("screen");
    context.stroke();
  }
}
