// Play, pause, speed, step and reset: turns presses and passing time into runs for the engine.

import { html, setText, svg, wantsLessMotion } from "./dom.js";
import { clearFault } from "./fault.js";
import { seconds } from "./format.js";

/** @import { Progress, Run } from "../protocol.js" */
/** @import { Connection } from "./connection.js" */

const SPEEDS = [0.01, 0.05, 0.25, 0.5, 1, 2, 4];
/** How far ahead a step looks for an impact, in the scene's seconds. */
const HORIZON = 60;
/** Time that a slow engine has not used is dropped beyond this, so the scene slows down instead of jumping. */
const MOST_OWED = 0.1;
/** A wait is mentioned once it is this long, and a slow frame for this long after it. */
const SECONDS = { wait: 0.3, slowed: 0.6 };
const ICONS = {
  play: "M3 1l10 6-10 6z",
  pause: "M2.5 1.5h3v11h-3zm6 0h3v11h-3z",
  step: "M1 1.5l8.5 5.5L1 12.5zm9.5 0H13v11h-2.5z",
  reset: "M13 1.5L4.5 7l8.5 5.5zM1 1.5h2.5v11H1z",
};

/** @type {(icon: keyof typeof ICONS, label: string) => Element[]} */
const face = (icon, label) => [
  svg("svg", { viewBox: "0 0 14 14", "aria-hidden": "true" }, svg("path", { d: ICONS[icon] })),
  html("span", {}, label),
];

export class Transport {
  #playing = false;
  #wantsStep = false;
  #owed = 0;
  /** For how many more seconds the clock says that it is slowed. */
  #slowed = 0;
  #connection;
  #play = html("button", { type: "button", class: "play" });
  #step = html(
    "button",
    { type: "button", class: "step", "aria-label": "Next impact" },
    ...face("step", "Next impact"),
  );
  #reset = html("button", { type: "button", class: "reset", "aria-label": "Reset" }, ...face("reset", "Reset"));
  #speed = html("select", { "aria-label": "Speed" }, ...SPEEDS.map((value) => html("option", { value }, `${value}×`)));
  #pace = html("small", { role: "status" });
  #clock = html("time");

  /**
   * @param {HTMLElement} bar
   * @param {Connection} connection
   * @param {() => void} onReset
   */
  constructor(bar, connection, onReset) {
    this.#connection = connection;
    bar.append(
      this.#play,
      this.#step,
      this.#reset,
      this.#speed,
      html("p", { class: "clock" }, this.#pace, this.#clock),
    );
    bar.addEventListener("click", clearFault);
    this.#speed.value = "1";
    this.#play.onclick = () => {
      if (this.playing) connection.hurry();
      this.playing = !this.playing;
    };
    this.#step.onclick = () => {
      this.playing = false;
      this.#wantsStep = true;
    };
    this.#reset.onclick = onReset;
    this.playing = false;
  }

  get playing() {
    return this.#playing;
  }

  set playing(playing) {
    this.#playing = playing;
    [this.#owed, this.#slowed, this.#wantsStep] = [0, 0, false];
    this.#play.replaceChildren(...(playing ? face("pause", "Pause") : face("play", "Play")));
    this.#play.ariaLabel = playing ? "Pause" : "Play";
  }

  /** Plays, unless the user has asked their system for less motion. */
  autoplay() {
    this.playing = !wantsLessMotion();
  }

  /**
   * @param {number} elapsed Seconds on the wall clock.
   * @param {boolean} isCatchingUp Whether the engine is on its way back to where it was.
   */
  pass(elapsed, isCatchingUp = false) {
    const owed = this.#playing ? this.#owed + elapsed : 0;
    this.#owed = Math.min(owed, MOST_OWED);
    this.#slowed = owed > MOST_OWED ? SECONDS.slowed : this.#slowed - elapsed;
    const { isLost, waited } = this.#connection;
    const isSlowed = this.#playing && this.#slowed > 0;
    const isWorking = isCatchingUp || waited > SECONDS.wait;
    setText(this.#pace, isLost ? "offline" : isSlowed ? "slowed" : isWorking ? "working" : "");
  }

  /** Whether a run is due. */
  get isDue() {
    return this.#wantsStep || this.#owed > 0;
  }

  /** @returns {Run | null} The run that is due, if any. */
  take() {
    const [owed, wantsStep] = [this.#owed, this.#wantsStep];
    [this.#owed, this.#wantsStep] = [0, false];
    if (wantsStep) return { seconds: HORIZON, to_impact: true };
    return owed > 0 ? { seconds: owed * Number(this.#speed.value), to_impact: false } : null;
  }

  /** @param {Progress} progress */
  show(progress) {
    setText(this.#clock, seconds(progress.time));
    if (progress.behind) this.#slowed = SECONDS.slowed;
    if (progress.halt !== null && this.#playing) this.playing = false;
  }

  /**
   * Gives whether the key is one of the transport's.
   * @param {string} key
   */
  press(key) {
    const button = { " ": this.#play, n: this.#step, r: this.#reset }[key];
    button?.click();
    return button !== undefined;
  }

  get state() {
    return { playing: this.#playing, speed: this.#speed.value };
  }

  set state({ playing, speed }) {
    [this.playing, this.#speed.value] = [playing, speed];
  }
}
