import { takeHit, takeSeparation } from "./answers.js";
import { CAST_OPTIONS, RAY_OPTIONS, putCast, putMotion, putRay } from "./casts.js";
import { begin, engine, put, putPosed, run, take, takeRow } from "./engine.js";
import { checkOptions, mismatch, number, putVector } from "./values.js";

/** @import { Hit, Separation } from "./answers.js" */
/** @import { CastOptions, RayOptions } from "./casts.js" */
/** @import { Description } from "./json.js" */
/** @import { Shape } from "./shape.js" */
/** @import { Vector } from "./values.js" */

const IMPACT_OPTIONS = [...CAST_OPTIONS, "otherVelocity", "otherSpin"];

/** A shape at a pose, from `shape.at(...)`. It is cheap to make, and needs no freeing. */
export class Placed {
  /** @internal */
  _row;

  /**
   * @internal
   * @param {Shape} shape
   * @param {number[]} row
   */
  constructor(shape, row) {
    /**
     * @readonly
     * @type {Shape}
     */
    this.shape = shape;
    this._row = row;
  }

  /** @returns {number[]} */
  get position() {
    return this._row.slice(0, this.shape.dimension);
  }

  /**
   * A quaternion `[x, y, z, w]`, or in 2D `[cos, sin]`.
   * @returns {number[]}
   */
  get rotation() {
    return this._row.slice(this.shape.dimension);
  }

  /** @param {Placed} other */
  #beginPair(other) {
    this.#begin();
    putPlaced("the other shape", other);
  }

  #begin() {
    begin();
    putPosed(this.shape._handle, this._row);
  }

  /**
   * Whether they share a point. It is exact.
   * @param {Placed} other
   */
  touches(other) {
    this.#beginPair(other);
    return verdict(engine.pair_touches);
  }

  /**
   * Whether their gap is at most `distance`.
   * @param {Placed} other
   * @param {number} distance
   */
  within(other, distance) {
    this.#beginPair(other);
    put(number("distance", distance));
    return verdict(engine.pair_within);
  }

  /**
   * Whether their interiors meet. Shapes that only mate touch, but do not overlap.
   * @param {Placed} other
   */
  overlaps(other) {
    this.#beginPair(other);
    return verdict(engine.pair_overlaps);
  }

  /**
   * Whether the other lies wholly within this one.
   * @param {Placed} other
   */
  covers(other) {
    this.#beginPair(other);
    return verdict(engine.pair_covers);
  }

  /**
   * The signed distance, with the normal and a point on each.
   * @param {Placed} other
   * @returns {Separation}
   */
  separation(other) {
    this.#beginPair(other);
    run(engine.pair_separation);
    return takeSeparation(this.shape.dimension);
  }

  /**
   * The same if they are apart, and null if they touch. It spends no time on a depth.
   * @param {Placed} other
   * @returns {Separation | null}
   */
  clearance(other) {
    this.#beginPair(other);
    return run(engine.pair_clearance) > 0 ? takeSeparation(this.shape.dimension) : null;
  }

  /**
   * When they first meet within `duration`, as both move steadily.
   * @param {Placed} other
   * @param {number} duration
   * @param {CastOptions & {otherVelocity?: Vector, otherSpin?: Vector | number}} [options]
   * @returns {Hit | null}
   */
  timeOfImpact(other, duration, options = {}) {
    checkOptions(options, IMPACT_OPTIONS);
    this.#beginPair(other);
    putMotion(options.velocity, options.spin);
    putMotion(options.otherVelocity, options.otherSpin);
    putCast(duration, options);
    run(engine.pair_time_of_impact);
    return takeHit(this.shape.dimension);
  }

  /**
   * Whether it holds a world point.
   * @param {Vector} point
   */
  contains(point) {
    this.#begin();
    putVector("point", point);
    return verdict(engine.placed_contains);
  }

  /**
   * The point of its surface that is nearest to a world point. From inside, the distance is negative.
   * @param {Vector} point
   * @returns {{distance: number} & Omit<Hit, "time">}
   */
  nearestPoint(point) {
    this.#begin();
    putVector("point", point);
    run(engine.placed_nearest_point);
    const { dimension } = this.shape;
    return { distance: take(), point: takeRow(dimension), normal: takeRow(dimension), part: take(), triangle: take() };
  }

  /**
   * Where `origin + time * direction` first meets it. A ray that starts inside hits at time 0.
   * @param {Vector} origin
   * @param {Vector} direction
   * @param {RayOptions} [options]
   * @returns {Hit | null}
   */
  castRay(origin, direction, options = {}) {
    checkOptions(options, RAY_OPTIONS);
    this.#begin();
    putRay(origin, direction, options);
    run(engine.placed_cast_ray);
    return takeHit(this.shape.dimension);
  }

  /**
   * The box around it, along the world's axes.
   * @returns {{min: number[], max: number[]}}
   */
  boundingBox() {
    this.#begin();
    run(engine.placed_bounding_box);
    return { min: takeRow(this.shape.dimension), max: takeRow(this.shape.dimension) };
  }

  /**
   * The shape and its place, as in a scene file.
   * @returns {Description}
   */
  toJSON() {
    return { ...this.shape.toJSON(), position: this.position, rotation: this.rotation };
  }
}

/** @param {() => number} exported */
function verdict(exported) {
  run(exported);
  return take() === 1;
}

/**
 * @internal
 * @param {string} name
 * @param {Placed} placed
 */
export function putPlaced(name, placed) {
  if (!(placed instanceof Placed)) throw mismatch(name, "a Placed, as from `shape.at()`", placed);
  putPosed(placed.shape._handle, placed._row);
}
