// The large picture of the pair.

import { byId, setTexts, svg, typed } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Notice } from "../shared/notice.js";
import { Pen } from "../shared/pen.js";
import { add, boundsOf, scaled, turned } from "../shared/vector.js";
import { Viewport, following } from "../shared/viewport.js";
import { grips } from "./grips.js";
import { NAMES } from "./lessons.js";
import { bodyMarks, boxMark, circleMark, contactMarks } from "./marks.js";
import { rulers } from "./shadows.js";
import { asSeen } from "./tests.js";

/** @import { Bounds, PairFrame, Point, Setup, Tests } from "../protocol.js" */
/** @import { Moment } from "./tests.js" */

/** The stage shows at least this much on either side of the origin. */
const REACH = [4.6, 3.1];
/** The dots are a power of two apart, and at least this many pixels. */
const GRID_PIXELS = 22;
const FLASH = { seconds: 0.5, pixels: 34 };
const HINTS = {
  move: "Drag a shape to move or throw it, and pause for its handles. Drag elsewhere to pan, scroll to zoom.",
  vertices: "Drag a corner to move it, or a dot to add one. Double-click a corner to remove it.",
};

/** @type {(frame: PairFrame) => Bounds} */
const boundsOfShapes = ({ figures }) => boundsOf(figures.flatMap(({ box }) => [box.min, box.max]));

/** @type {(tests: Tests, moment: Moment) => string[]} */
function headline({ touching, distance, by_pieces }, moment) {
  const depth = by_pieces === null ? "depth" : "depth at least";
  const measure = `${touching ? depth : "gap"} ${number(Math.abs(distance), moment === "free" ? 4 : 2)}`;
  if (moment === "contact") return ["Sliding", measure, "Lasting contact is solved in steps, so it is not exact."];
  if (moment === "impact") return ["Impact", measure, touching ? "" : "The engine stops just short of overlap."];
  return [touching ? "Touching" : "Apart", measure, ""];
}

export class Stage {
  element = typed("stage", SVGSVGElement);
  notice = new Notice(byId("pair-hint"));
  viewport = new Viewport(this.element, byId("pair-fit"), { fit: () => this.#fit() });
  /** The view holds still under a pointer that drags a shape. */
  isHandled = false;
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
  /** The origin's surroundings and the shapes at their start. */
  #home = { min: scaled(REACH, -1), max: REACH };
  #held = this.#home;
  #gridFor = "";
  #isPlaying = false;
  /** @type {{frame: PairFrame, moment: Moment} | null} */
  #shown = null;
  /** @type {{point: Point, age: number} | null} */
  #impact = null;

  constructor() {
    this.element.append(this.#grid, this.#under, ...this.bodies.toReversed(), this.#over, this.#flash, this.#grips);
    for (const button of this.#buttons) {
      button.onclick = () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        this.viewport.redraw();
      };
    }
  }

  get layers() {
    return this.#buttons.filter((button) => button.ariaPressed === "true").map((button) => button.value);
  }

  set layers(layers) {
    for (const button of this.#buttons) button.ariaPressed = String(layers.includes(button.value));
    this.viewport.redraw();
  }

  get pen() {
    const { camera } = this.viewport;
    return new Pen((point) => camera.project(point) ?? point, 1 / camera.grain);
  }

  /** @param {Setup} setup */
  begin({ bodies }) {
    const corners = bodies.flatMap((body) => body.vertices.map((at) => add(body.position, turned(at, body.angle))));
    this.#held = this.#home = boundsOf([REACH, scaled(REACH, -1), ...corners]);
  }

  #fit() {
    if (this.#shown) this.#held = following(this.#home, boundsOfShapes(this.#shown.frame), this.#home);
    this.viewport.hold(this.#held);
  }

  /** @param {Point} point */
  holds(point) {
    return point.every((value, axis) => this.#home.min[axis] <= value && value <= this.#home.max[axis]);
  }

  /**
   * @param {PairFrame} frame
   * @param {Moment} moment
   */
  show(frame, moment) {
    const point = frame.progress.events.findLast((event) => event.point)?.point;
    if (point) this.#impact = { point, age: 0 };
    if (point && moment === "impact") this.viewport.keepInSight(point);
    this.#shown = { frame, moment };
    this.#held = following(this.#held, boundsOfShapes(frame), this.#home);
    if (this.isHandled) this.viewport.redraw();
    else this.viewport.hold(this.#held);
  }

  /**
   * Shows the handles only while paused. Gives whether the picture has changed.
   * @param {number} elapsed
   * @param {boolean} isPlaying
   */
  draw(elapsed, isPlaying) {
    if (isPlaying !== this.#isPlaying) this.viewport.redraw();
    this.#isPlaying = isPlaying;
    const isDue = this.viewport.advance(elapsed);
    if (isDue && this.#shown) this.#paint(this.#shown.frame, this.#shown.moment);
    this.#fade(elapsed);
    return isDue;
  }

  /**
   * Lets the ring around the last impact spread and fade.
   * @param {number} elapsed
   */
  #fade(elapsed) {
    if (!this.#impact) return;
    const share = Math.min(1, (this.#impact.age += elapsed) / FLASH.seconds);
    this.#flash.replaceChildren(this.pen.circle(this.#impact.point, FLASH.pixels * Math.sqrt(share), "flash"));
    this.#flash.setAttribute("opacity", String(1 - share));
    if (share === 1) this.#impact = null;
  }

  #paintGrid() {
    const { target, grain, size } = this.viewport.camera;
    if (this.#gridFor === String([target, grain, size])) return;
    this.#gridFor = String([target, grain, size]);
    const pitch = 2 ** Math.ceil(Math.log2(GRID_PIXELS * grain)) / grain;
    const [columns, rows] = this.pen
      .toPixel([0, 0])
      .map((origin, axis) => Array.from({ length: size[axis] / pitch + 2 }, (_, at) => (origin % pitch) + at * pitch));
    this.#grid.setAttribute(
      "d",
      columns.flatMap((x) => rows.map((y) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`)).join(""),
    );
  }

  /**
   * @param {PairFrame} frame
   * @param {Moment} moment
   */
  #paint(frame, moment) {
    const [{ figures, tests }, { pen, layers }] = [frame, this];
    this.#paintGrid();
    figures.forEach((figure, body) => this.bodies[body].setAttribute("d", pen.outline(figure.outline)));
    this.#under.replaceChildren(
      ...(layers.includes("axes") ? rulers(pen, figures, asSeen(tests, moment)) : []),
      ...(layers.includes("circles") ? figures.map((figure, body) => circleMark(pen, figure, body)) : []),
      ...(layers.includes("boxes") ? figures.map((figure, body) => boxMark(pen, figure, body)) : []),
    );
    this.#over.replaceChildren(...figures.map((_, body) => bodyMarks(pen, frame, body)), contactMarks(pen, tests));
    const editsVertices = layers.includes("vertices");
    this.#grips.replaceChildren(...(this.#isPlaying && !editsVertices ? [] : grips(pen, frame, editsVertices)));
    byId("verdict").dataset.touching = String(tests.touching || moment !== "free");
    setTexts(byId("verdict"), headline(tests, moment));
    this.notice.hint = editsVertices ? HINTS.vertices : HINTS.move;
  }
}
