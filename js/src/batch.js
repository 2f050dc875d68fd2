// Many questions in one call, on typed arrays. What is given once serves for every row.

import { RAY_OPTIONS, putRays } from "./casts.js";
import { Collection } from "./collection.js";
import { begin, engine, put, putList, run, takeView } from "./engine.js";
import { Placed, putPlaced } from "./placed.js";
import { putPoses } from "./pose.js";
import { Shape } from "./shape.js";
import { checkOptions, flattened, mismatch } from "./values.js";

/** @import { Groups, RayOptions } from "./casts.js" */
/** @import { Poses } from "./pose.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Points, Vector } from "./values.js" */
/** @import { World } from "./world.js" */

/** @typedef {Placed | ({shape: Shape} & Poses)} Side One shape, at one pose or at many. */

/**
 * Whether each pair touches, as 0 or 1.
 * @param {Side} a
 * @param {Side} b
 * @returns {Uint8Array}
 */
export function touches(a, b) {
  beginPairs(a, b);
  return new Uint8Array(takeView(run(engine.batch_touches)));
}

/**
 * The separation of each pair, with an array for each field. A vector takes 2 or 3 numbers of its array.
 * @param {Side} a
 * @param {Side} b
 * @returns {Record<"distance" | "normal" | "pointA" | "pointB", Float64Array>
 *   & Record<"partA" | "triangleA" | "partB" | "triangleB", Int32Array>}
 */
export function separations(a, b) {
  beginPairs(a, b);
  const { dimension } = a.shape;
  const table = new Table(run(engine.batch_separations), 5 + 3 * dimension);
  return {
    distance: table.numbers(1),
    normal: table.numbers(dimension),
    pointA: table.numbers(dimension),
    pointB: table.numbers(dimension),
    partA: table.indices(),
    triangleA: table.indices(),
    partB: table.indices(),
    triangleB: table.indices(),
  };
}

/**
 * Whether a shape holds each point, as 0 or 1.
 * @param {Placed} placed
 * @param {Points} points
 * @returns {Uint8Array}
 */
export function contains(placed, points) {
  begin();
  putPlaced("the shape", placed);
  putList(flattened("points", points, placed.shape.dimension).numbers);
  return new Uint8Array(takeView(run(engine.batch_contains)));
}

/**
 * Where each ray first meets a shape, scene or world, with an array for each field. A miss has an infinite `time`.
 * Rays from one origin are quickest with neighbours next to each other.
 * @template [Key=any]
 * @param {Placed | Scene<Key> | World<Key>} target
 * @param {Points | Vector} origins
 * @param {Points | Vector} directions
 * @param {RayOptions & Groups & {sensors?: boolean, exclude?: Key[]}} [options] Those of the target's `castRay`.
 * @returns {Record<"time" | "point" | "normal", Float64Array> & Record<"part" | "triangle", Int32Array>
 *   & {key?: (Key | undefined)[]}} A scene or a world also gives each `key`.
 */
export function castRays(target, origins, directions, options = {}) {
  if (target instanceof Collection) {
    const table = new Table(target._castRays(origins, directions, options), 4 + 2 * target.dimension);
    return { ...hits(table, target.dimension), key: Array.from(table.numbers(1), (id) => target._key(id)) };
  }
  checkOptions(options, RAY_OPTIONS);
  begin();
  putPlaced("target", target);
  const { dimension } = target.shape;
  putRays(dimension, origins, directions, options);
  return hits(new Table(run(engine.batch_cast_rays), 3 + 2 * dimension), dimension);
}

/**
 * @param {Side} a
 * @param {Side} b
 */
function beginPairs(a, b) {
  begin();
  for (const [name, side] of Object.entries({ a, b })) {
    if (!(side?.shape instanceof Shape)) throw mismatch(name, "a Placed, or have a shape and its poses", side);
    put(side.shape._handle);
    putPoses(name, side instanceof Placed ? { poses: side._row } : side);
  }
}

/**
 * @param {Table} table
 * @param {number} dimension
 */
function hits(table, dimension) {
  const [time, point, normal] = [1, dimension, dimension].map((width) => table.numbers(width));
  return { time, point, normal, part: table.indices(), triangle: table.indices() };
}

/** The engine's rows, read a column at a time. */
class Table {
  #column = 0;

  /**
   * @param {number} count All of its numbers.
   * @param {number} width
   */
  constructor(count, width) {
    this.view = takeView(count);
    this.width = width;
  }

  /** @param {number} columns */
  numbers(columns) {
    const { view, width } = this;
    const out = new Float64Array((view.length / width) * columns);
    for (let from = this.#column, to = 0; to < out.length; from += width) {
      for (let column = 0; column < columns; column++) out[to++] = view[from + column];
    }
    this.#column += columns;
    return out;
  }

  indices() {
    return new Int32Array(this.numbers(1));
  }
}
