// A slider and a box for each value of a robot's configuration, and its named states.

import { Refusal } from "../shared/connection.js";
import { byId, html } from "../shared/dom.js";
import { Field } from "../shared/field.js";
import { given, readNumber } from "../shared/format.js";
import { clamp } from "../shared/vector.js";

/** @import { Assembly, RobotJoint } from "../protocol.js" */

/** A slider has at least this many steps, each a power of ten. */
const FEWEST_STEPS = 200;

/** @type {(joint: RobotJoint) => number[]} */
const limitsOf = ({ limits: [low, high] }) => [low ?? -Infinity, high ?? Infinity];

export class Sliders {
  /** @type {Map<string, number>} By the joints' names, so that they outlast an edit to the URDF. */
  #values = new Map();
  /** @type {{joint: RobotJoint, slider: HTMLInputElement, field: Field}[]} */
  #rows = [];
  #onMove;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.#onMove = onMove;
  }

  /** @param {Assembly | null} assembly */
  offer(assembly) {
    const { joints = [], states = {} } = assembly ?? {};
    byId("joints").hidden = joints.length === 0;
    this.#rows = joints.map((joint) => this.#row(joint));
    const element = (/** @type {{joint: RobotJoint, slider: HTMLInputElement, field: Field}} */ row) =>
      html("div", { class: "joint" }, html("span", {}, row.joint.name), row.field.input, row.slider, row.field.refusal);
    byId("sliders").replaceChildren(...this.#rows.map(element));
    const buttons = Object.entries(states).map(([name, values]) => {
      const button = html("button", { type: "button" }, name);
      button.onclick = () => this.#set(values);
      return button;
    });
    byId("states").replaceChildren(...buttons);
    this.#show();
  }

  /** @param {RobotJoint} joint */
  #row(joint) {
    const [{ name, limits }, [low, high]] = [joint, limitsOf(joint)];
    // A joint without limits gets a whole turn.
    const [min, max] = [limits[0] ?? Math.min(high, 0) - Math.PI, limits[1] ?? Math.max(low, 0) + Math.PI];
    const step = 10 ** Math.floor(Math.log10((max - min || 1) / FEWEST_STEPS));
    const ends = { min: Math.floor(min / step) * step, max: Math.ceil(max / step) * step };
    const slider = html("input", { type: "range", ...ends, step, "aria-label": name });
    slider.oninput = () => this.#set({ [name]: Math.round(slider.valueAsNumber / step) * step });
    const field = Field.number(`Value of ${name}`, step, (text) => {
      const value = readNumber(text);
      if (value < low || value > high) throw new Refusal(`Its limits are ${given(low)} and ${given(high)}.`);
      this.#set({ [name]: value });
    });
    return { joint, slider, field };
  }

  /** @param {Record<string, number>} values */
  #set(values) {
    for (const [name, value] of Object.entries(values)) this.#values.set(name, value);
    this.#show();
    this.#onMove();
  }

  #show() {
    this.configuration.forEach((value, index) => {
      const { slider, field } = this.#rows[index];
      slider.valueAsNumber = value;
      field.show(given(value));
    });
  }

  /** A value that was never set is 0, or the limit nearest to that. */
  get configuration() {
    return this.#rows.map(({ joint }) => {
      const [low, high] = limitsOf(joint);
      return clamp(Number(this.#values.get(joint.name)) || 0, low, high);
    });
  }

  get state() {
    return Object.fromEntries(this.#values);
  }

  set state(values) {
    this.#values = new Map(Object.entries(values));
  }
}
