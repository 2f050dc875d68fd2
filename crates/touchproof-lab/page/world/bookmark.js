// Where a scene stands, so that another engine can go on from there. A run has the same bits however its time is
// sliced. So a checkpoint now and then is enough: the rest of the way is run again.

import { Refusal } from "../shared/connection.js";
import { Shelf } from "../shared/storage.js";

/** @import { Checkpoint } from "../protocol.js" */
/** @import { Connection } from "../shared/connection.js" */

/** @typedef {{fingerprint: string, time: number, checkpoint: Checkpoint}} Saved */

/** The most work that would be done again, unless checkpoints would then take over this share of the engine's time. */
const MOST_REPEATED = { milliseconds: 250, share: 0.05 };

export class Bookmark {
  fingerprint = "";
  time = 0;
  /** @type {Saved | null} */
  #saved = null;
  /** @type {Shelf<Saved>} */
  #shelf = new Shelf("checkpoint");
  /** How many milliseconds the runs since the last checkpoint took, and that one itself. */
  #spent = { running: 0, saving: 0 };

  /**
   * @param {string} fingerprint
   * @param {number} time
   */
  begin(fingerprint, time) {
    [this.fingerprint, this.time, this.#saved] = [fingerprint, time, null];
    this.#spent = { running: 0, saving: 0 };
  }

  /** @param {number} milliseconds What a run took. */
  spend(milliseconds) {
    // A browser's clock may be too coarse to see a quick one.
    this.#spent.running += Math.max(milliseconds, 0.1);
  }

  /** @param {boolean} isPlaying */
  isDue(isPlaying) {
    const most = isPlaying ? Math.max(MOST_REPEATED.milliseconds, this.#spent.saving / MOST_REPEATED.share) : 0;
    return this.#spent.running > most;
  }

  /**
   * @param {Connection} connection
   * @param {number} time The engine's.
   */
  async save(connection, time) {
    const began = performance.now();
    const checkpoint = (await connection.ask({ type: "checkpoint" })).value;
    void this.#shelf.put((this.#saved = { fingerprint: this.fingerprint, time, checkpoint }));
    this.#spent = { running: 0, saving: performance.now() - began };
  }

  /**
   * Takes a scene that has just been loaded to the checkpoint, and gives the time there.
   * @param {Connection} connection
   */
  async resume(connection) {
    this.#spent.running = 0;
    if (this.#saved?.fingerprint !== this.fingerprint || this.#saved.time > this.time) return null;
    try {
      await connection.ask({ type: "restore", checkpoint: this.#saved.checkpoint });
      return this.#saved.time;
    } catch (error) {
      // It is too large, or of another version. The whole way is run again.
      if (error instanceof Refusal) return null;
      throw error;
    }
  }

  get state() {
    return { fingerprint: this.fingerprint, time: this.time };
  }

  /** @param {Bookmark["state"]} state */
  async restore({ fingerprint, time }) {
    this.begin(fingerprint, time);
    this.#saved = await this.#shelf.get();
  }
}
