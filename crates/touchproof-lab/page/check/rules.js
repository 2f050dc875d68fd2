// The controls that stand for the flags of `touchproof check`.

import { Refusal } from "../shared/connection.js";
import { byId, typed } from "../shared/dom.js";
import { Field } from "../shared/field.js";
import { given, readNumber } from "../shared/format.js";

/** @import { CheckOptions } from "../protocol.js" */

const SWITCHES = /** @type {const} */ (["mate", "shells", "hulls"]);
const LENGTHS = /** @type {const} */ (["clearance", "tolerance"]);
const LONGEST = 1e30;

export class Rules {
  /** @type {CheckOptions} */
  #options = {};
  #unit = typed("unit", HTMLSelectElement);
  #fields;

  /** @param {() => void} onChange */
  constructor(onChange) {
    /** @param {CheckOptions} options */
    const set = (options) => {
      this.state = { ...this.#options, ...options };
      onChange();
    };
    for (const name of SWITCHES) {
      const box = typed(name, HTMLInputElement);
      box.onchange = () => set({ [name]: box.checked });
    }
    this.#unit.onchange = () => set({ unit: this.#unit.value || null });
    this.#fields = LENGTHS.map((name) => {
      const field = new Field(typed(name, HTMLInputElement), (text) => {
        const length = text.trim() === "" ? null : readNumber(text);
        if (length !== null && !(0 <= length && length <= LONGEST)) throw new Refusal("A length is from 0 to 1e30.");
        set({ [name]: length });
      });
      field.input.parentElement?.after(field.refusal);
      return field;
    });
    this.state = {};
  }

  /** @param {boolean} isRobot */
  showFor(isRobot) {
    byId("rules").dataset.for = isRobot ? "robot" : "parts";
  }

  get state() {
    return this.#options;
  }

  set state(options) {
    const lengths = LENGTHS.map((name) => options[name] ?? null).map((length) =>
      length === null ? "" : given(length),
    );
    this.#options = options;
    for (const name of SWITCHES) typed(name, HTMLInputElement).checked = options[name] ?? false;
    this.#fields.forEach((field, index) => field.show(lengths[index]));
    this.#unit.value = options.unit ?? "";
  }

  get drafts() {
    return this.#fields.map((field) => field.draft);
  }

  set drafts(drafts) {
    this.#fields.forEach((field, index) => (field.draft = drafts[index]));
  }
}
