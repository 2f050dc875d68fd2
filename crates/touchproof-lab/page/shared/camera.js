// How the world is seen: from straight above in 2D, and from an orbit in 3D.

import { add, between, clamp, cross, dot, length, minus, scaled } from "./vector.js";

/** @import { Bounds, Point } from "../protocol.js" */

/** Room for the title above the scene and the hint under it, in pixels. A picture under `height` gives less. */
const MARGIN = { side: 18, above: 60, below: 34, height: 420 };
/** How far one may zoom from the fitted view, either way. */
const MOST_ZOOM = 1e4;
/** A scene that is one point has no size to fit, and a grain must have a reciprocal. */
const FINEST_GRAIN = 1e-290;
const PICK_PIXELS = 4;
const RADIANS_A_PIXEL = 0.008;
const STEEPEST = 1.55;
/** The distance to the target over half the picture's shorter side there. */
export const FOCAL_LENGTH = 3.4;

export class FlatCamera {
  /** @type {Point} */
  target = [0, 0];
  /** The length that one pixel covers at the target. */
  grain = 1;
  fittedGrain = 1;
  size = [1, 1];

  get #marginShare() {
    return Math.min(1, this.size[1] / MARGIN.height);
  }

  /** The pixel at which the target is seen. */
  get middle() {
    return [this.size[0] / 2, (this.size[1] + (MARGIN.above - MARGIN.below) * this.#marginShare) / 2];
  }

  /**
   * The width and height that a box of this size takes up.
   * @param {Point} extent
   */
  footprint(extent) {
    return extent;
  }

  /**
   * Goes this share of the way to the view that just holds the bounds.
   * @param {Bounds} bounds
   * @param {number} share
   */
  approach({ min, max }, share) {
    const room = add(this.size, [2 * MARGIN.side, MARGIN.above + MARGIN.below], -this.#marginShare);
    const grains = this.footprint(minus(max, min)).map((extent, axis) => extent / Math.max(1, room[axis]));
    const [target, grain] = [between(min, max), Math.max(...grains, FINEST_GRAIN)];
    this.fittedGrain = grain;
    this.target = share < 1 ? between(this.target, target, share) : target;
    this.grain = share < 1 ? this.grain + (grain - this.grain) * share : grain;
  }

  /** The world's directions that point right and up in the picture. */
  get axes() {
    return [
      [1, 0],
      [0, 1],
    ];
  }

  /** @param {Point} pixels */
  pan([x, y]) {
    const [right, up] = this.axes;
    this.target = add(add(this.target, right, -x * this.grain), up, y * this.grain);
  }

  /** @param {Point} pixels */
  drag(pixels) {
    this.pan(pixels);
  }

  /**
   * @param {number} factor
   * @param {Point} pixel Stays where it is.
   */
  zoom(factor, pixel) {
    const offset = minus(pixel, this.middle);
    this.pan(scaled(offset, -1));
    this.grain = clamp(this.grain / factor, this.fittedGrain / MOST_ZOOM, this.fittedGrain * MOST_ZOOM);
    this.pan(offset);
  }

  /**
   * @param {Point} point
   * @returns {Point | null} Its pixel, unless it is behind the camera.
   */
  project([x, y]) {
    return add(this.middle, [x - this.target[0], this.target[1] - y], 1 / this.grain);
  }

  /**
   * The point under a pixel, at the depth of the target.
   * @param {Point} pixel
   */
  under(pixel) {
    const [[x, y], [right, up]] = [minus(pixel, this.middle), this.axes];
    return add(add(this.target, right, x * this.grain), up, -y * this.grain);
  }

  /**
   * The ends and radius of the capsule that a click on this pixel reaches.
   * @param {Point} pixel
   */
  probe(pixel) {
    return { ends: [this.under(pixel), this.under(pixel)], radius: PICK_PIXELS * this.grain };
  }
}

/** Everything further than this many times the target's distance is cut off. */
export const FARTHEST = 50;

export class OrbitCamera extends FlatCamera {
  /** @override */
  target = [0, 0, 0];
  yaw = -1.05;
  pitch = 0.42;

  /** @param {Point} gravity Up is against it, or else z. */
  constructor(gravity) {
    super();
    const sizes = gravity.map(Math.abs);
    const upright = sizes.lastIndexOf(Math.max(...sizes));
    const along = (/** @type {number} */ axis) => [0, 0, 0].with(axis % 3, 1);
    const up = scaled(along(upright), gravity[upright] > 0 ? -1 : 1);
    /** Two level directions and the upright one. */
    this.ground = [along(upright + 1), cross(up, along(upright + 1)), up];
  }

  /**
   * Right, up, and towards the eye.
   * @override
   */
  get axes() {
    const [east, north, up] = this.ground;
    const level = add(scaled(east, Math.cos(this.yaw)), north, Math.sin(this.yaw));
    const back = add(scaled(level, Math.cos(this.pitch)), up, Math.sin(this.pitch));
    const right = cross(up, level);
    return [right, cross(back, right), back];
  }

  /** From the eye to the target. */
  get distance() {
    return (FOCAL_LENGTH * this.grain * Math.min(...this.size)) / 2;
  }

  /**
   * The same from every side, so that orbiting does not zoom.
   * @override
   * @param {Point} extent
   */
  footprint(extent) {
    return [length(extent), length(extent)];
  }

  /**
   * @override
   * @param {Point} pixels
   */
  drag([x, y]) {
    this.yaw -= x * RADIANS_A_PIXEL;
    this.pitch = clamp(this.pitch + y * RADIANS_A_PIXEL, -STEEPEST, STEEPEST);
  }

  /**
   * @override
   * @param {Point} point
   */
  project(point) {
    const [x, y, z] = this.axes.map((axis) => dot(axis, minus(point, this.target)));
    const depth = 1 - z / this.distance;
    return depth > 0 ? add(this.middle, [x, -y], 1 / (this.grain * depth)) : null;
  }

  /**
   * @override
   * @param {Point} pixel
   */
  probe(pixel) {
    const eye = add(this.target, this.axes[2], this.distance);
    return { ends: [eye, between(eye, this.under(pixel), FARTHEST)], radius: this.grain };
  }
}
