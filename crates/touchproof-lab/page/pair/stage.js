// The large picture of the pair.

import { byId, setHint, setTexts, svg, typed } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Pen } from "../shared/pen.js";
import { scaled } from "../shared/vector.js";
import { grips } from "./grips.js";
import { NAMES } from "./lessons.js";
import { bodyMarks, boxMark, circleMark, contactMarks } from "./marks.js";
import { rulers } from "./shadows.js";

/** @import { PairFrame, Point } from "../protocol.js" */

/** The stage shows at least this much on either side of the origin. */
const REACH = [5.1, 3.7];
const GRID_STEP = 0.5;
const FLASH = { seconds: 0.5, pixels: 34 };
const HINTS = {
  move: "Drag a shape to move it, let go at speed to throw it. Pause to turn it or aim it by its handles.",
  vertices: "Drag a corner to move it, or a dot to add one. Double-click a corner to remove it.",
};

export class Stage {
  element = typed("stage", SVGSVGElement);
  /** The bodies' paths last from frame to frame, so that they can hold the keyboard's focus. */
  bodies = NAMES.map((name, body) =>
    svg("path", {
      id: name,
      class: `body of-${name}`,
      tabindex: 0,
      role: "application",
      "aria-label": `The ${name}. Arrows move it, Q and E turn it, W, A, S and D aim it, Enter throws it.`,
      "data-body": body,
      "data-grip": "move",
    }),
  );
  #grid = svg("path", { class: "dots" });
  #under = svg("g", { class: "marks" });
  #over = svg("g", { class: "marks" });
  #flash = svg("g", { class: "marks" });
  #grips = svg("g");
  #buttons = [...byId("layers").querySelectorAll("button")];
  #pen = new Pen((point) => point);
  #size = "";
  #isPlaying = false;
  /** @type {PairFrame | null} */
  #frame = null;
  /** @type {{point: Point, age: number} | null} */
  #impact = null;
  /** @type {number | undefined} */
  #impactTime;

  constructor() {
    this.element.append(this.#grid, this.#under, ...this.bodies.toReversed(), this.#over, this.#flash, this.#grips);
    for (const button of this.#buttons) {
      button.onclick = () => {
        button.ariaPressed = String(!this.#has(button.value));
        this.#draw();
      };
    }
  }

  /** @param {string[]} layers */
  setLayers(layers) {
    for (const button of this.#buttons) button.ariaPressed = String(layers.includes(button.value));
  }

  /** @param {string} layer */
  #has(layer) {
    return this.#buttons.some((button) => button.value === layer && button.ariaPressed === "true");
  }

  /** How far the stage reaches from the origin. */
  get reach() {
    return scaled([this.element.clientWidth, this.element.clientHeight], 0.5 / this.#pen.scale);
  }

  /** @param {Point} point */
  shows(point) {
    return this.reach.every((reach, axis) => Math.abs(point[axis]) <= reach);
  }

  /** @param {Point} pixel */
  toWorld([x, y]) {
    return [x / this.#pen.scale - this.reach[0], this.reach[1] - y / this.#pen.scale];
  }

  /** @param {PairFrame} frame */
  show(frame) {
    const { point, time } = frame.progress.events.findLast((event) => event.point) ?? {};
    if (point && frame !== this.#frame) [this.#impact, this.#impactTime] = [{ point, age: 0 }, time];
    if (frame.ledger.collisions === 0) this.#impactTime = undefined;
    this.#frame = frame;
    this.#fit();
    this.#draw();
  }

  /**
   * Lets the ring around the last impact spread and fade, and shows the handles only while paused.
   * @param {number} elapsed
   * @param {boolean} isPlaying
   */
  fade(elapsed, isPlaying) {
    if (isPlaying !== this.#isPlaying) {
      this.#isPlaying = isPlaying;
      this.#draw();
    }
    if (!this.#impact) return;
    const share = Math.min(1, (this.#impact.age += elapsed) / FLASH.seconds);
    this.#flash.replaceChildren(this.#pen.circle(this.#impact.point, FLASH.pixels * Math.sqrt(share), "flash"));
    this.#flash.setAttribute("opacity", String(1 - share));
    if (share === 1) this.#impact = null;
  }

  #fit() {
    const size = `${this.element.clientWidth} ${this.element.clientHeight}`;
    if (size === this.#size || this.element.clientWidth === 0) return;
    this.#size = size;
    this.#pen = Pen.fitting(this.element, [REACH, scaled(REACH, -1)], 0);
    const [columns, rows] = this.reach.map((reach) => {
      const steps = Math.floor(reach / GRID_STEP);
      return Array.from({ length: 2 * steps + 1 }, (_, step) => (step - steps) * GRID_STEP);
    });
    this.#grid.setAttribute("d", columns.flatMap((x) => rows.map((y) => `M${this.#pen.toPixel([x, y])}h0`)).join(""));
  }

  #draw() {
    const [frame, pen] = [this.#frame, this.#pen];
    if (!frame) return;
    const { figures, tests } = frame;
    figures.forEach((figure, body) => this.bodies[body].setAttribute("d", pen.outline(figure.outline)));
    this.#under.replaceChildren(
      ...(this.#has("axes") ? rulers(pen, frame) : []),
      ...(this.#has("circles") ? figures.map((figure, body) => circleMark(pen, figure, body)) : []),
      ...(this.#has("boxes") ? figures.map((figure, body) => boxMark(pen, figure, body)) : []),
    );
    this.#over.replaceChildren(...figures.map((_, body) => bodyMarks(pen, frame, body)), contactMarks(pen, tests));
    const editsVertices = this.#has("vertices");
    this.#grips.replaceChildren(...(this.#isPlaying && !editsVertices ? [] : grips(pen, frame, editsVertices)));

    byId("verdict").dataset.touching = String(tests.touching);
    const atImpact = frame.progress.time === this.#impactTime;
    const depth = tests.by_pieces === null ? "depth" : "depth at least";
    const measure = `${tests.touching ? depth : "gap"} ${number(Math.abs(tests.distance), atImpact ? 2 : 4)}`;
    const aside = atImpact && !tests.touching ? ", as the engine stops just short of overlap" : "";
    setTexts(byId("verdict"), [atImpact ? "Impact" : tests.touching ? "Touching" : "Apart", measure + aside]);
    setHint(byId("pair-hint"), frame.progress.halt, editsVertices ? HINTS.vertices : HINTS.move);
  }
}
