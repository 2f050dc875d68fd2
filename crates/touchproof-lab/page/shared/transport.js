// Play, pause, speed, step and reset: turns presses and passing time into runs for the server.

import { html, isShortcut, setText, svg } from "./dom.js";
import { seconds } from "./format.js";

/** @import { Progress, Run } from "../protocol.js" */

const SPEEDS = [0.01, 0.05, 0.25, 0.5, 1, 2, 4];
/** How far ahead a step looks for an impact, in the scene's seconds. */
const HORIZON = 60;
/** Time that a slow server has not used is dropped beyond this, so the scene slows down instead of jumping. */
const MOST_OWED = 0.1;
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
  #play = html("button", { type: "button", class: "play" });
  #step = html("button", { type: "button" }, ...face("step", "Next impact"));
  #reset = html("button", { type: "button", class: "reset", "aria-label": "Reset" }, ...face("reset", "Reset"));
  #speed = html("select", { "aria-label": "Speed" }, ...SPEEDS.map((value) => html("option", { value }, `${value}×`)));
  #clock = html("time");

  /**
   * @param {HTMLElement} bar
   * @param {() => void} onReset
   */
  constructor(bar, onReset) {
    bar.append(this.#play, this.#step, this.#reset, this.#speed, this.#clock);
    this.#speed.value = "1";
    this.#play.onclick = () => (this.playing = !this.playing);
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
    this.#owed = 0;
    this.#play.replaceChildren(...(playing ? face("pause", "Pause") : face("play", "Play")));
    this.#play.ariaLabel = playing ? "Pause" : "Play";
  }

  /** Plays, unless the user has asked their system for less motion. */
  autoplay() {
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  }

  /** @param {number} elapsed Seconds on the wall clock. */
  pass(elapsed) {
    if (this.#playing) this.#owed = Math.min(this.#owed + elapsed, MOST_OWED);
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
    setText(this.#clock, `${progress.behind ? "slowed · " : ""}${seconds(progress.time)}`);
    if (progress.halt !== null && this.#playing) this.playing = false;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const takesKeys = event.key === " " ? "input, textarea, select, button, summary" : "input, textarea, select";
    if (isShortcut(event) || (event.target instanceof Element && event.target.closest(takesKeys))) return;
    const button = { " ": this.#play, n: this.#step, r: this.#reset }[event.key.toLowerCase()];
    if (button) event.preventDefault();
    button?.click();
  }
}
