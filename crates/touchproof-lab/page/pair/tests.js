// The three tests side by side, each with its picture and what it says.

import { byId, html, setText, svg } from "../shared/dom.js";
import { Pen } from "../shared/pen.js";
import { add } from "../shared/vector.js";
import { boxMark, circleMark, styleOf } from "./marks.js";
import { strips } from "./shadows.js";

/** @import { PairFrame, Tests } from "../protocol.js" */

const MARGIN = 3;

class Card {
  picture = svg("svg", { "aria-hidden": "true" });
  #says = html("p", { class: "says" });
  #why = html("p", { class: "small" });
  #element;

  /** @param {string} id */
  constructor(id) {
    this.#element = byId(id);
    this.#element.append(this.picture, this.#says, this.#why);
  }

  /**
   * @param {boolean} hit What the test says.
   * @param {boolean} touching What is so.
   * @param {string} why
   */
  say(hit, touching, why) {
    Object.assign(this.#element.dataset, { says: hit ? "hit" : "apart", wrong: hit !== touching });
    setText(this.#says, !hit ? "○ Apart" : touching ? "● Hit" : "▲ False hit");
    setText(this.#why, why);
  }
}

/** @type {(bounds: string, hit: boolean, touching: boolean) => string} */
const whyBounds = (bounds, hit, touching) => {
  if (!hit) return `The ${bounds} are apart, so the shapes must be.`;
  return touching
    ? `The ${bounds} overlap, which alone proves nothing.`
    : `The ${bounds} overlap, but the shapes are apart.`;
};

/** @param {Tests} tests */
function whyAxes({ axes, plain_axes, by_pieces, touching }) {
  const gaps = axes.filter((axis) => axis.separates).length;
  if (!plain_axes) return `A gap on ${gaps} of ${axes.length} axes. One is proof enough.`;
  if (by_pieces === null) return `No gap on any of the ${axes.length} axes, which proves it.`;
  return `No gap on any axis. By convex pieces: ${by_pieces ? "hit" : "apart"}, which is ${by_pieces === touching ? "right" : "wrong"}.`;
}

export class TestCards {
  #boxes = new Card("test-boxes");
  #circles = new Card("test-circles");
  #axes = new Card("test-axes");

  /** @param {PairFrame} frame */
  show({ figures, tests }) {
    const corners = figures.flatMap(({ circle }) =>
      [-1, 1].map((side) => add(circle.center, [side, side], circle.radius)),
    );
    const pen = Pen.fitting(this.#boxes.picture, corners, MARGIN);
    /** @type {(mark: typeof boxMark) => SVGElement[]} */
    const bounded = (mark) =>
      figures.flatMap((figure, body) => [
        mark(pen, figure, body),
        pen.polygon(figure.outline, `body ${styleOf(body)}`),
      ]);
    this.#axes.picture.replaceChildren(...strips(this.#axes.picture, tests));
    this.#boxes.picture.replaceChildren(...bounded(boxMark));
    this.#circles.picture.replaceChildren(...bounded(circleMark));
    this.#boxes.say(tests.boxes, tests.touching, whyBounds("boxes", tests.boxes, tests.touching));
    this.#circles.say(tests.circles, tests.touching, whyBounds("circles", tests.circles, tests.touching));
    this.#axes.say(tests.plain_axes, tests.touching, whyAxes(tests));
  }
}
