import { edited, parted } from "./bodies.js";
import { GROUP_OPTIONS, putGroups } from "./casts.js";
import { Collection } from "./collection.js";
import { begin, engine, put, putRow, putText, run, take, takeRow, takeText, takeView } from "./engine.js";
import { takeEvents } from "./events.js";
import { description, jsonText, putJson } from "./json.js";
import { putPlaced } from "./placed.js";
import { poseRow, poseWidth } from "./pose.js";
import { mismatch, number, putVector } from "./values.js";

/** @import { Groups } from "./casts.js" */
/** @import { Kind } from "./collection.js" */
/** @import { WorldEvent } from "./events.js" */
/** @import { Description } from "./json.js" */
/** @import { Placed } from "./placed.js" */
/** @import { Vector } from "./values.js" */

/**
 * @typedef {object} BodyState A body as it stands now.
 * @property {number[]} position
 * @property {number[]} rotation A quaternion `[x, y, z, w]`, or in 2D `[cos, sin]`.
 * @property {number[]} velocity Of its centre of mass.
 * @property {number[]} center Its centre of mass, in the world.
 * @property {number[] | number} spin Radians a second: a number in 2D.
 * @property {number} mass
 * @property {boolean} asleep
 */

/**
 * @template Key
 * @typedef {Groups & {sensors?: boolean, exclude?: Key[]}} Filter
 */

/** The id of a joint that has never been there. */
const NO_JOINT = -1;

/** @returns {Kind} */
const kind = () => ({
  member: "body",
  exports: {
    free: engine.world_free,
    remove: engine.world_remove,
    touching: engine.world_touching,
    castRay: engine.world_cast_ray,
    castRays: engine.world_cast_rays,
    castShape: engine.world_cast_shape,
  },
  filterOptions: [...GROUP_OPTIONS, "sensors", "exclude"],
  putFilter(world, filter) {
    const { sensors, exclude = [] } = filter;
    if (!Array.isArray(exclude)) throw mismatch("exclude", "an array of keys", exclude);
    putGroups(filter);
    put(sensors ? 1 : 0);
    put(exclude.length);
    for (const key of exclude) put(world._id(key));
  },
});

/**
 * Rigid bodies in motion and their joints, under keys of any kind. Nothing tunnels, and elastic bounces conserve.
 * Questions see `sensors` only if asked to, and leave out the keys in `exclude`.
 * @template [Key=any]
 * @extends {Collection<Key, Filter<Key>>}
 */
export class World extends Collection {
  /** @type {Map<Key, {shape: Description, fields: Description}>} */
  #described = new Map();
  /**
   * Bodies that were deleted keep their keys until the events of their leaving have been given.
   * @type {number[]}
   */
  #deleted = [];
  /** @type {Map<Key, number>} */
  #jointIds = new Map();
  /** @type {Map<number, Key>} */
  #jointKeys = new Map();

  /**
   * @param {Description} scene As in a scene file, such as `{gravity: [0, -9.81], restitution: 0.5}`. The keys of its
   *   `bodies` and `joints` are their names, or else their places, as in `"bodies[3]"`.
   */
  constructor(scene) {
    const text = jsonText(scene instanceof World ? scene : { bodies: [], ...description("scene", scene) });
    begin();
    putText(text);
    run(engine.world_new);
    super(kind(), take(), take());
    const { bodies, joints, bodyFields } = JSON.parse(takeText());
    JSON.parse(text).bodies.forEach((/** @type {Description} */ body, /** @type {number} */ at) => {
      this._enter(bodies[at], take());
      this.#described.set(bodies[at], parted(body, bodyFields));
    });
    joints.forEach((/** @type {any} */ label, /** @type {number} */ at) => {
      this.#enterJoint(this.#jointIds.has(label) ? `joints[${at}]` : label, take());
    });
  }

  /**
   * What its clock shows.
   * @returns {number}
   */
  get time() {
    this._begin();
    run(engine.world_laws);
    return take();
  }

  /**
   * Setting it wakes every body.
   * @returns {number[]}
   */
  get gravity() {
    this._begin();
    return takeRow(run(engine.world_laws)).slice(1);
  }

  /** @param {Vector} gravity */
  set gravity(gravity) {
    this._begin();
    putVector("gravity", gravity);
    run(engine.world_set_gravity);
  }

  /**
   * The books of energy and momentum, as in a scene that a run wrote.
   * @returns {Description}
   */
  ledger() {
    this._begin();
    run(engine.world_ledger);
    return JSON.parse(takeText());
  }

  /**
   * Adds a body, or puts it in another's place.
   * @param {Key} key
   * @param {Placed} placed
   * @param {Description} [fields] Those of a body in a scene file, such as `mass`, `velocity` and `fixed`.
   * @returns {this}
   */
  set(key, placed, fields = {}) {
    const text = jsonText({ ...nameOf(key), ...description("fields", fields) });
    this._begin();
    putPlaced("the shape", placed);
    this._putReplaced(key);
    putText(text);
    run(engine.world_set);
    this._enter(key, take());
    this.#described.set(key, { shape: placed.shape, fields: JSON.parse(text) });
    return this;
  }

  /**
   * Changes some of a body's fields, or its `position` or `rotation`, and keeps the rest as they are now.
   * @param {Key} key
   * @param {Description} changes A field that is null goes back to its default.
   */
  update(key, changes) {
    const now = this.#state(key);
    const { position = now.position, rotation = now.rotation, ...others } = description("changes", changes);
    const entry = /** @type {{fields: Description}} */ (this.#described.get(key));
    const text = jsonText(edited({ ...entry.fields, velocity: now.velocity, spin: now.spin }, others));
    const row = poseRow(this.dimension, position ?? undefined, rotation ?? undefined);
    this._begin(key);
    putRow(row);
    putText(text);
    run(engine.world_update);
    entry.fields = JSON.parse(text);
  }

  /**
   * @param {Key} key
   * @returns {BodyState}
   */
  #state(key) {
    const { dimension } = this;
    this._begin(key);
    run(engine.world_body);
    return {
      position: takeRow(dimension),
      rotation: takeRow(poseWidth(dimension) - dimension),
      velocity: takeRow(dimension),
      center: takeRow(dimension),
      spin: dimension === 2 ? take() : takeRow(dimension),
      mass: take(),
      asleep: take() === 1,
    };
  }

  /**
   * @param {Key} key
   * @returns {BodyState | undefined}
   */
  get(key) {
    return this.has(key) ? this.#state(key) : undefined;
  }

  /**
   * Takes a body out with its joints, and gives whether it was there.
   * @param {Key} key
   * @returns {boolean}
   */
  delete(key) {
    if (this.has(key)) this.#deleted.push(this._remove(key));
    return this.#described.delete(key);
  }

  /**
   * The position and rotation of every body, in the order of `keys()`: 7 numbers each, or 4 in 2D.
   * @returns {Float64Array}
   */
  poses() {
    this._begin();
    this._putEveryId();
    return takeView(run(engine.world_poses)).slice();
  }

  /**
   * Gives a free body this momentum, at a world point or else at its centre of mass.
   * @param {Key} key
   * @param {Vector} impulse
   * @param {Vector} [point]
   */
  applyImpulse(key, impulse, point = this.#state(key).center) {
    this._begin(key);
    putVector("impulse", impulse);
    putVector("point", point);
    run(engine.world_apply_impulse);
  }

  /**
   * The points at which a body rests, slides or rolls on others, with the force that it gets at each.
   * @param {Key} key
   * @returns {{other: Key, point: number[], normal: number[], force: number[]}[]}
   */
  contacts(key) {
    const vector = () => takeRow(this.dimension);
    this._begin(key);
    const length = run(engine.world_contacts) / (1 + 3 * this.dimension);
    return Array.from({ length }, () => ({
      other: this._key(take()),
      point: vector(),
      normal: vector(),
      force: vector(),
    }));
  }

  /**
   * Moves on, and gives what happened in order. After a `StallError`, the next call gives the events before it.
   * @param {number} duration In seconds.
   * @returns {WorldEvent<Key>[]}
   */
  advance(duration) {
    this._begin();
    put(number("duration", duration));
    const count = run(engine.world_advance);
    const jointKey = (/** @type {number} */ id) => /** @type {Key} */ (this.#jointKeys.get(id));
    const events = takeEvents(count, this.dimension, (id) => this._key(id), jointKey);
    if (duration > 0) this.#deleted.splice(0).forEach((id) => this._keys.delete(id));
    return events;
  }

  /**
   * @param {Key} key
   * @param {number} id
   */
  #enterJoint(key, id) {
    this.#forgetJoint(key);
    this.#jointIds.set(key, id);
    this.#jointKeys.set(id, key);
  }

  /** @param {Key} key */
  #forgetJoint(key) {
    this.#jointKeys.delete(this.#jointIds.get(key) ?? NO_JOINT);
    this.#jointIds.delete(key);
  }

  /** @param {Key} key */
  #beginJoint(key) {
    this._begin();
    put(this.#jointIds.get(key) ?? NO_JOINT);
  }

  /**
   * Adds a joint, or puts it in another's place.
   * @param {Key} key
   * @param {{type: string, a: Key, b?: Key} & Description} joint As in a scene file, with the keys of its bodies.
   * @returns {this}
   */
  setJoint(key, joint) {
    const { a, b = null, ...fields } = description("joint", joint);
    const text = jsonText({ ...fields, a: "a", b: b === null ? null : "b" });
    this.#beginJoint(key);
    put(this._id(a));
    put(Number(b !== null));
    if (b !== null) put(this._id(b));
    putText(text);
    run(engine.joint_set);
    this.#enterJoint(key, take());
    return this;
  }

  /**
   * A joint as it stands now, with its `reaction`. One that broke, or lost a body, is gone.
   * @param {Key} key
   * @returns {({type: string, a: Key, b?: Key} & Description) | undefined}
   */
  getJoint(key) {
    this.#beginJoint(key);
    if (run(engine.joint_get) === 0) return undefined;
    const joint = { ...JSON.parse(takeText()), a: this._key(take()) };
    return "b" in joint ? { ...joint, b: this._key(take()) } : joint;
  }

  /**
   * Gives whether it was there.
   * @param {Key} key
   * @returns {boolean}
   */
  deleteJoint(key) {
    this.#beginJoint(key);
    run(engine.joint_remove);
    this.#forgetJoint(key);
    return take() === 1;
  }

  /**
   * The world as `touchproof simulate --json` prints it. A new one from that goes on bit for bit.
   * @returns {Description}
   */
  toJSON() {
    const named = [...this.#jointIds].filter(([key]) => "name" in nameOf(key));
    const shapes = Array.from(this.keys(), (key) => this.#described.get(key)?.shape);
    this._begin();
    this._putEveryId();
    named.forEach(([, id]) => put(id));
    putJson({ shapes, names: named.map(([key]) => key) });
    run(engine.world_json);
    return JSON.parse(takeText());
  }
}

/**
 * A key that is text is also the name in messages and scene files, unless it is only a place in a scene's list.
 * @param {unknown} key
 */
function nameOf(key) {
  return typeof key === "string" && !/^(bodies|joints)\[\d+\]$/.test(key) ? { name: key } : {};
}
