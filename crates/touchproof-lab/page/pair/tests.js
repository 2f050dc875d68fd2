// The three tests side by side, each with its picture and what it says.

import { byId, html, setText, svg } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Pen } from "../shared/pen.js";
import { add } from "../shared/vector.js";
import { boxMark, circleMark, styleOf } from "./marks.js";
import { strips } from "./shadows.js";

/** @import { PairFrame, Tests } from "../protocol.js" */

/**
 * At an impact, and in lasting contact, the engine counts the shapes as met though a hair may lie between them.
 * @typedef {"impact" | "contact" | "free"} Moment
 */

const MARGIN = 3;

/**
 * The tests, with such a hair not drawn as a gap.
 * @param {Tests} tests
 * @param {Moment} moment
 * @returns {Tests}
 */
export function asSeen(tests, moment) {
  if (moment === "free") return tests;
  return { ...tests, axes: tests.axes.map((axis) => ({ ...axis, separates: false, meets: axis.separates })) };
}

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
   * @param {boolean} touching Whether the shapes touch, or have met.
   * @param {string} why
   */
  say(hit, touching, why) {
    Object.assign(this.#element.dataset, { says: hit || touching ? "hit" : "apart", wrong: hit && !touching });
    setText(this.#says, hit ? (touching ? "● Hit" : "▲ False hit") : touching ? "◐ Just met" : "○ Apart");
    setText(this.#why, why);
  }
}

/** @type {(bounds: string, hit: boolean, touching: boolean) => string} */
const whyBounds = (bounds, hit, touching) => {
  if (!hit)
    return touching ? `The ${bounds} meet where the shapes do.` : `The ${bounds} are apart, so the shapes must be.`;
  return touching
    ? `The ${bounds} overlap, which alone proves nothing.`
    : `The ${bounds} overlap, but the shapes are apart.`;
};

/**
 * @param {Tests} tests
 * @param {Moment} moment
 */
function whyAxes({ axes, plain_axes, by_pieces, touching, distance }, moment) {
  if (moment !== "free" && !touching) return `The last gap has closed to ${number(distance, 2)}.`;
  const gaps = axes.filter((axis) => axis.separates).length;
  if (!plain_axes) return `A gap on ${gaps} of ${axes.length} axes. One is proof enough.`;
  if (by_pieces === null) return `No gap on any of the ${axes.length} axes, which proves it.`;
  return `No gap on any axis. By convex pieces: ${by_pieces ? "hit" : "apart"}, which is ${by_pieces === touching ? "right" : "wrong"}.`;
}

export class TestCards {
  #boxes = new Card("test-boxes");
  #circles = new Card("test-circles");
  #axes = new Card("test-axes");

  /**
   * @param {PairFrame} frame
   * @param {Moment} moment
   */
  show({ figures, tests }, moment) {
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
    this.#axes.picture.replaceChildren(...strips(this.#axes.picture, asSeen(tests, moment)));
    this.#boxes.picture.replaceChildren(...bounded(boxMark));
    this.#circles.picture.replaceChildren(...bounded(circleMark));
    const haveMet = tests.touching || moment !== "free";
    this.#boxes.say(tests.boxes, haveMet, whyBounds("boxes", tests.boxes, haveMet));
    this.#circles.say(tests.circles, haveMet, whyBounds("circles", tests.circles, haveMet));
    this.#axes.say(tests.plain_axes, haveMet, whyAxes(tests, moment));
  }
}
