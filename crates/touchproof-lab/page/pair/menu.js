// The list of lessons. A set-up that the user has changed joins it when they leave it.

import { byId, choose, html, setText } from "../shared/dom.js";
import { LESSONS } from "./lessons.js";

/** @import { Setup } from "../protocol.js" */
/** @import { Lesson } from "./lessons.js" */

const OWN = { title: "Your last set-up", text: "The pair as you last set it up.", layers: ["axes"] };
const LINKED = "This set-up came with a link.";

export class Menu {
  #list = byId("lessons");
  /** @type {number | null} */
  #chosen = 0;
  /** @type {Setup | null} */
  #own = null;
  /** Whether the user's own is in the list. */
  #hasLeftOwn = false;

  /** @param {(lesson: Lesson) => void} teach */
  constructor(teach) {
    [...LESSONS, OWN].forEach(({ title }, index) => {
      const button = html("button", { type: "button" }, title);
      button.onclick = () => {
        teach(LESSONS[index] ?? { ...OWN, setup: this.#own });
        this.#choose(index);
      };
      this.#list.append(button);
    });
    this.#choose(0);
  }

  /** @param {number | null} chosen */
  #choose(chosen, hasLeftOwn = this.#own !== null) {
    [this.#chosen, this.#hasLeftOwn] = [chosen, hasLeftOwn];
    this.#list.children[LESSONS.length].toggleAttribute("hidden", !hasLeftOwn);
    choose(this.#list, chosen === null ? null : this.#list.children[chosen]);
    setText(byId("lesson-text"), chosen === null ? LINKED : (LESSONS[chosen] ?? OWN).text);
  }

  /** @param {Setup} setup */
  edited(setup) {
    this.#own = setup;
  }

  linked() {
    this.#choose(null);
  }

  get state() {
    return { chosen: this.#chosen, own: this.#own, hasLeftOwn: this.#hasLeftOwn };
  }

  set state({ chosen, own, hasLeftOwn }) {
    this.#own = own;
    this.#choose(chosen, hasLeftOwn);
  }
}
