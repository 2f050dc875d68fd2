import { takeSeparation } from "./answers.js";
import { GROUP_OPTIONS, putGroups } from "./casts.js";
import { Collection } from "./collection.js";
import { begin, engine, put, putRow, run, take, takeRow } from "./engine.js";
import { Placed, putPlaced } from "./placed.js";
import { poseRow, putPoses } from "./pose.js";
import { checkOptions, checkedDimension, number } from "./values.js";

/** @import { Separation } from "./answers.js" */
/** @import { Groups } from "./casts.js" */
/** @import { Kind } from "./collection.js" */
/** @import { Matrix, Poses, Rotation } from "./pose.js" */
/** @import { Shape } from "./shape.js" */
/** @import { Vector } from "./values.js" */

/** @returns {Kind} */
const kind = () => ({
  member: "shape",
  exports: {
    free: engine.scene_free,
    remove: engine.scene_remove,
    touching: engine.scene_touching,
    castRay: engine.scene_cast_ray,
    castRays: engine.scene_cast_rays,
    castShape: engine.scene_cast_shape,
  },
  filterOptions: GROUP_OPTIONS,
  putFilter: (_, filter) => putGroups(filter),
});

/**
 * Placed shapes under keys of any kind, which answers who touches whom.
 * @template [Key=any]
 * @extends {Collection<Key, Groups>}
 */
export class Scene extends Collection {
  /** @type {Map<Key, Shape>} */
  #shapes = new Map();

  /** @param {2 | 3} [dimension] */
  constructor(dimension = 3) {
    begin();
    put(checkedDimension(dimension));
    run(engine.scene_new);
    super(kind(), take(), dimension);
  }

  /**
   * Adds a shape, or replaces one. A replacement keeps the ignored pairs, and the groups unless it is given others.
   * @param {Key} key
   * @param {Placed} placed
   * @param {Groups} [groups]
   * @returns {this}
   */
  set(key, placed, groups) {
    this._begin();
    putPlaced("the shape", placed);
    this._putReplaced(key);
    put(Number(groups !== undefined));
    if (groups !== undefined) {
      checkOptions(groups, GROUP_OPTIONS);
      putGroups(groups);
    }
    run(engine.scene_set);
    this._enter(key, take());
    this.#shapes.set(key, placed.shape);
    return this;
  }

  /**
   * @param {Key} key
   * @returns {Placed | undefined}
   */
  get(key) {
    const shape = this.#shapes.get(key);
    if (shape === undefined) return undefined;
    this._begin(key);
    return new Placed(shape, takeRow(run(engine.scene_pose)));
  }

  /**
   * Gives whether it was there.
   * @param {Key} key
   * @returns {boolean}
   */
  delete(key) {
    if (this.has(key)) this._keys.delete(this._remove(key));
    return this.#shapes.delete(key);
  }

  /**
   * Moves one shape, to a pose as for `shape.at`.
   * @param {Key} key
   * @param {Vector | Matrix} place
   * @param {Rotation} [rotation]
   */
  move(key, place, rotation) {
    const row = poseRow(this.dimension, place, rotation);
    this._begin(key);
    putRow(row);
    run(engine.scene_move);
  }

  /**
   * Moves every shape, given a pose for each in the order of `keys()`.
   * @param {Poses} poses
   */
  moveAll(poses) {
    this._begin();
    this._putEveryId();
    putPoses("moveAll", poses);
    run(engine.scene_move_all);
  }

  /**
   * Sets whether two shapes take no notice of each other.
   * @param {Key} a
   * @param {Key} b
   * @param {boolean} [ignored]
   */
  ignore(a, b, ignored = true) {
    this._begin(a, b);
    put(ignored ? 1 : 0);
    run(engine.scene_ignore);
  }

  /**
   * @param {number} count
   * @returns {[Key, Key][]}
   */
  #takePairs(count) {
    return Array.from({ length: count / 2 }, () => [this._key(take()), this._key(take())]);
  }

  /**
   * Every pair that touches, or is `within` a distance.
   * @param {{within?: number}} [options]
   * @returns {[Key, Key][]}
   */
  touchingPairs(options = {}) {
    checkOptions(options, ["within"]);
    this._begin();
    put(number("within", options.within ?? 0));
    return this.#takePairs(run(engine.scene_pairs_within));
  }

  /**
   * Every pair whose interiors meet. Pairs that only mate are left out.
   * @returns {[Key, Key][]}
   */
  overlappingPairs() {
    this._begin();
    return this.#takePairs(run(engine.scene_overlapping_pairs));
  }

  /**
   * The deepest overlap if there is one, or else the smallest gap. It is null if there is no pair.
   * @returns {(Separation & {a: Key, b: Key}) | null}
   */
  clearance() {
    this._begin();
    if (run(engine.scene_clearance) === 0) return null;
    return { ...takeSeparation(this.dimension), a: this._key(take()), b: this._key(take()) };
  }
}
