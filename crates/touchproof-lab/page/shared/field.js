// A box to type in. What the user has typed stays there, with the reason beside it, until it is taken.

import { Refusal } from "./connection.js";
import { html, setText } from "./dom.js";
import { given, readNumber } from "./format.js";

/** @typedef {{text: string, refusal: string} | null} Draft */

let fieldCount = 0;

export class Field {
  refusal = html("p", { id: `refusal-${fieldCount++}`, class: "refusal", role: "alert" });
  /** The text of the value in force. */
  #shown = "";
  /** @type {string | null} */
  #submitted = null;
  #take;

  /**
   * @param {HTMLInputElement | HTMLTextAreaElement} input
   * @param {(text: string) => Promise<void> | void} take Puts the value in force, or throws a refusal.
   */
  constructor(input, take) {
    this.input = input;
    this.#take = take;
    Object.assign(input, { autocomplete: "off", spellcheck: false });
    input.setAttribute("aria-describedby", this.refusal.id);
    input.onblur = () => void this.submit();
    input.oninput = () => input.value === this.#shown && this.revert();
    input.onkeydown = ({ key }) => {
      if (key === "Escape") this.revert();
      else if (key === "Enter" && input instanceof HTMLInputElement) void this.submit();
    };
  }

  /**
   * A box for a number, which the arrow keys step.
   * @param {string} label
   * @param {number} step
   * @param {(text: string) => Promise<void> | void} take
   */
  static number(label, step, take) {
    const input = html("input", { type: "text", "aria-label": label });
    const field = new Field(input, take);
    input.addEventListener("keydown", (event) => {
      const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (!sign) return;
      event.preventDefault();
      void field.#attempt(() => take((input.value = given(readNumber(input.value) + sign * step))));
    });
    return field;
  }

  async submit() {
    const text = this.input.value;
    if (text === this.#shown || text === this.#submitted) return;
    this.#submitted = text;
    await this.#attempt(() => this.#take(text));
  }

  /** @param {() => Promise<void> | void} act */
  async #attempt(act) {
    try {
      const [taken, text] = [act(), this.input.value];
      await taken;
      if (this.input.value === text) this.revert();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#refuse(error.message);
    }
  }

  /** @param {string} reason */
  #refuse(reason) {
    setText(this.refusal, reason);
    this.input.ariaInvalid = String(reason !== "");
  }

  /** @param {string} text */
  show(text) {
    if (this.input.value === this.#shown) this.input.value = text;
    this.#shown = text;
  }

  revert() {
    [this.input.value, this.#submitted] = [this.#shown, null];
    this.#refuse("");
  }

  /** @returns {Draft} */
  get draft() {
    return this.input.value === this.#shown ? null : { text: this.input.value, refusal: this.refusal.textContent };
  }

  set draft(draft) {
    if (!draft) return;
    this.input.value = draft.text;
    this.#refuse(draft.refusal);
    this.input.closest("details")?.setAttribute("open", "");
  }
}
