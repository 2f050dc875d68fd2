// The line under a picture: a hint or, until it is dismissed or outdated, a notice.

import { html, setText } from "./dom.js";

export class Notice {
  #element;
  #words = html("span");
  #close = html("button", { type: "button", "aria-label": "Dismiss the notice" }, "✕");
  #hint = "";
  /** @type {string | null} */
  #text = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    element.append(this.#words, this.#close);
    this.#close.onclick = () => (this.text = null);
    this.text = null;
  }

  /** @param {string} hint */
  set hint(hint) {
    this.#hint = hint;
    setText(this.#words, this.#text ?? hint);
  }

  get text() {
    return this.#text;
  }

  set text(text) {
    this.#text = text;
    this.#element.classList.toggle("notice", text !== null);
    this.#close.hidden = text === null;
    setText(this.#words, text ?? this.#hint);
  }
}
