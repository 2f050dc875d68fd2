// What scenes and worlds share: keys, and the questions that a probe asks.

import { takeHit } from "./answers.js";
import { CAST_OPTIONS, RAY_OPTIONS, putCast, putMotion, putRay, putRays } from "./casts.js";
import { begin, put, run, take, takeRow } from "./engine.js";
import { putPlaced } from "./placed.js";
import { Resource } from "./resource.js";
import { checkOptions, describe, number } from "./values.js";

/** @import { Hit } from "./answers.js" */
/** @import { CastOptions, RayOptions } from "./casts.js" */
/** @import { Placed } from "./placed.js" */
/** @import { Points, Vector } from "./values.js" */

/**
 * @typedef {object} Kind What tells a scene from a world.
 * @property {string} member What it calls one of its own.
 * @property {Record<"free" | "remove" | "touching" | "castRay" | "castRays" | "castShape", () => number>} exports
 * @property {string[]} filterOptions
 * @property {(collection: any, filter: any) => void} putFilter
 */

/**
 * Things under keys, in the order that they came, as in a `Map`.
 * @template Key
 * @template Filter
 */
export class Collection extends Resource {
  #kind;
  #options;
  /**
   * @internal
   * @type {Map<Key, number>}
   */
  _ids = new Map();
  /**
   * @internal
   * @type {Map<number, Key>}
   */
  _keys = new Map();

  /**
   * @internal
   * @param {Kind} kind
   * @param {number} handle
   * @param {number} dimension
   */
  constructor(kind, handle, dimension) {
    super(kind.exports.free, handle, dimension);
    const known = (/** @type {string[]} */ own) => [...own, ...kind.filterOptions];
    this.#kind = kind;
    this.#options = { touching: known(["within"]), ray: known(RAY_OPTIONS), cast: known(CAST_OPTIONS) };
  }

  /**
   * @internal
   * @param {Key} key
   */
  _id(key) {
    const id = this._ids.get(key);
    if (id === undefined) throw new RangeError(`no ${this.#kind.member} has the key ${describe(key)}`);
    return id;
  }

  /**
   * @internal
   * @param {number} id
   */
  _key(id) {
    return /** @type {Key} */ (this._keys.get(id));
  }

  /**
   * Starts a call about this collection, and about these of its own.
   * @internal
   * @param {Key[]} keys
   */
  _begin(...keys) {
    begin();
    put(this._handle);
    for (const key of keys) put(this._id(key));
  }

  /** @internal */
  _putEveryId() {
    put(this._ids.size);
    this._ids.forEach((id) => put(id));
  }

  /**
   * A flag, and the id of what has this key, if anything does.
   * @internal
   * @param {Key} key
   */
  _putReplaced(key) {
    put(Number(this.has(key)));
    if (this.has(key)) put(this._id(key));
  }

  /**
   * @internal
   * @param {Key} key
   * @param {number} id
   */
  _enter(key, id) {
    if (this.has(key)) this._keys.delete(this._id(key));
    this._ids.set(key, id);
    this._keys.set(id, key);
  }

  /**
   * Gives the id that it had.
   * @internal
   * @param {Key} key
   */
  _remove(key) {
    const id = this._id(key);
    this._begin(key);
    run(this.#kind.exports.remove);
    this._ids.delete(key);
    return id;
  }

  /**
   * @param {object} options
   * @param {string[]} known
   */
  #beginQuestion(options, known) {
    checkOptions(options, known);
    this._begin();
    this.#kind.putFilter(this, options);
  }

  /** @returns {(Hit & {key: Key}) | null} */
  #takeHit() {
    const hit = takeHit(this.dimension);
    return hit && Object.assign(hit, { key: this._key(take()) });
  }

  /** @returns {number} */
  get size() {
    return this._ids.size;
  }

  /**
   * @param {Key} key
   * @returns {boolean}
   */
  has(key) {
    return this._ids.has(key);
  }

  /** @returns {IterableIterator<Key>} */
  keys() {
    return this._ids.keys();
  }

  /**
   * Whatever touches a probe, or is `within` a distance of it.
   * @param {Placed} probe
   * @param {{within?: number} & Filter} [options]
   * @returns {Key[]}
   */
  touching(probe, options = /** @type {any} */ ({})) {
    this.#beginQuestion(/** @type {object} */ (options), this.#options.touching);
    putPlaced("probe", probe);
    put(number("within", options.within ?? 0));
    return takeRow(run(this.#kind.exports.touching)).map((id) => this._key(id));
  }

  /**
   * The first that `origin + time * direction` meets.
   * @param {Vector} origin
   * @param {Vector} direction
   * @param {RayOptions & Filter} [options]
   * @returns {(Hit & {key: Key}) | null}
   */
  castRay(origin, direction, options = /** @type {any} */ ({})) {
    this.#beginQuestion(options, this.#options.ray);
    putRay(origin, direction, options);
    run(this.#kind.exports.castRay);
    return this.#takeHit();
  }

  /**
   * Gives the count of the answer's numbers.
   * @internal
   * @param {Points | Vector} origins
   * @param {Points | Vector} directions
   * @param {RayOptions} options
   */
  _castRays(origins, directions, options) {
    this.#beginQuestion(options, this.#options.ray);
    putRays(this.dimension, origins, directions, options);
    return run(this.#kind.exports.castRays);
  }

  /**
   * The first that a moving probe meets within `duration`, while all else stands still.
   * @param {Placed} probe
   * @param {number} duration
   * @param {CastOptions & Filter} [options]
   * @returns {(Hit & {key: Key}) | null}
   */
  castShape(probe, duration, options = /** @type {any} */ ({})) {
    this.#beginQuestion(options, this.#options.cast);
    putPlaced("probe", probe);
    putMotion(options.velocity, options.spin);
    putCast(duration, options);
    run(this.#kind.exports.castShape);
    return this.#takeHit();
  }
}
