// Objects that own memory in the engine.

import { begin, isUsable, put, run } from "./engine.js";

const FREED = -1;

/** @param {[() => number, number]} owned The export that frees it, and its handle. */
function release([free, handle]) {
  if (!isUsable()) return;
  begin();
  put(handle);
  run(free);
}

const registry = new FinalizationRegistry(release);

export class Resource {
  #free;
  /** @internal */
  _handle;

  /**
   * @internal
   * @param {() => number} free
   * @param {number} handle
   * @param {number} dimension
   */
  constructor(free, handle, dimension) {
    this.#free = free;
    this._handle = handle;
    /**
     * 2 or 3.
     * @readonly
     */
    this.dimension = dimension;
    registry.register(this, [free, handle], this);
  }

  /** Gives its memory back now, rather than when it is collected. Any later use of it throws. */
  free() {
    if (registry.unregister(this)) release([this.#free, this._handle]);
    this._handle = FREED;
  }
}
