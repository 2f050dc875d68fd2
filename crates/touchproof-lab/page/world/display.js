// All that shows a scene's frames: the picture, its title and notice, the ledger, the inspector and the events.

import { byId, setText, setTexts } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { Notice } from "../shared/notice.js";
import { Ledger } from "./ledger.js";
import { EventLog, showInspection, showLegend } from "./panels.js";
import { Poses } from "./poses.js";
import { Screen } from "./screen.js";

/** @import { Run, Scene, WorldFrame } from "../protocol.js" */
/** @import { Picks } from "./screen.js" */

const HINTS = ["Drag to pan, scroll to zoom.", "Drag to orbit, scroll to zoom, Shift-drag to pan."];

export class Display {
  notice = new Notice(byId("world-hint"));
  #ledger = new Ledger();
  #log = new EventLog();
  #screen;
  /** @type {string | null} The next run takes this notice away, but leaves any other. */
  #halt = null;

  /** @param {Picks} picks */
  constructor(picks) {
    this.#screen = new Screen(picks);
  }

  /**
   * @param {Scene} scene
   * @param {boolean} keepsView
   */
  load(scene, keepsView) {
    this.#screen.load(scene, keepsView);
    setText(byId("scene-text"), scene.description);
    this.notice.hint = this.#screen.trouble ?? HINTS[scene.dimension - 2];
  }

  /** @param {string | null} notice */
  restart(notice) {
    this.#ledger.plots.clear();
    this.#log.clear();
    this.#screen.restart();
    this.notice.text = this.#screen.trouble ?? notice;
  }

  /**
   * @param {Scene} scene
   * @param {WorldFrame} frame
   * @param {Float64Array} numbers
   * @param {Run | null} run What led to it.
   */
  show(scene, frame, numbers, run) {
    const [{ progress, ledger }, poses] = [frame, new Poses(scene, numbers)];
    if (run && (progress.halt !== null || this.notice.text === this.#halt)) this.notice.text = progress.halt;
    if (run) this.#halt = progress.halt;
    this.#screen.show(scene, frame, poses, run?.to_impact ?? false);
    this.#ledger.add(progress.time, ledger);
    this.#log.add(scene, progress.events);
    showInspection(scene, poses, frame.inspection);
    showLegend(poses);
    const facts = [
      `${scene.dimension}D`,
      count(scene.bodies.length, "body", "bodies"),
      ...(frame.joints.length > 0 ? [count(frame.joints.length, "joint")] : []),
      count(ledger.collisions, "collision"),
    ];
    setTexts(byId("scene-title"), [scene.title, facts.join(" · ")]);
  }

  /** @param {number} elapsed */
  draw(elapsed) {
    this.#screen.draw(elapsed);
  }

  get state() {
    return { plots: this.#ledger.plots.state, log: this.#log.state, screen: this.#screen.state };
  }

  set state({ plots, log, screen }) {
    [this.#ledger.plots.state, this.#log.state, this.#screen.state] = [plots, log, screen];
  }
}
