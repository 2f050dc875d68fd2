// The check's picture: a camera that flies to a pair, a painter for the parts, and a ring on each finding.

import { FlatCamera, OrbitCamera } from "../shared/camera.js";
import { NO_WEBGL, blank, label, ring } from "../shared/canvas.js";
import { byId, typed } from "../shared/dom.js";
import { showFault } from "../shared/fault.js";
import { Notice } from "../shared/notice.js";
import { colour } from "../shared/palette.js";
import { add, between, boundsOf, length, minus } from "../shared/vector.js";
import { Viewport } from "../shared/viewport.js";
import { paintFlat } from "./flat.js";
import { looksOf } from "./looks.js";
import { boundsOfNumbers, diagonal, spatial } from "./model.js";

/** @import { Bounds, Finding, Findings, Point } from "../protocol.js" */
/** @import { Model } from "./model.js" */
/** @import { SolidPainter } from "./solid.js" */

const HINTS = [
  "Drag to pan, scroll to zoom. Click a ring or a finding to go there.",
  "Drag to turn, scroll to zoom, Shift-drag to pan. Click a ring or a finding to go there.",
];
/** Radii in pixels. More findings than `crowd` get small rings, or they would hide the parts. */
const RING = { drawn: 8, small: 2, crowd: 30, clicked: 16, end: 2.5 };
/** A flight ends with this many times the finding's size in sight, and at least this share of the smaller part. */
const CLOSE_UP = { finding: 2, part: 0.8 };

export class Screen {
  #canvas = typed("check-marks", HTMLCanvasElement);
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #notice = new Notice(byId("check-hint"));
  viewport = new Viewport(this.#canvas, byId("check-fit"), { fit: () => this.#fit(), tap: (at) => this.#tap(at) });
  /** @type {Map<number, Float64Array>} What each pair shares, as far as that has been asked for. */
  regions = new Map();
  /** @type {SolidPainter | null} */
  #solid = null;
  #hasFetched = false;
  /** @type {Model | null} */
  #model = null;
  /** @type {Findings | null} */
  #findings = null;
  /** @type {number | null} */
  #selected = null;
  /** @type {Bounds | null} All that the parts have taken up, so that the view holds still while a robot moves. */
  #whole = null;
  /** Whether the view is yet to be taken to the chosen pair's region, once that is known. */
  #awaitsRegion = false;
  #select;

  /** @param {(pair: number | null) => void} select */
  constructor(select) {
    this.#select = select;
  }

  /**
   * @param {Model | null} model
   * @param {boolean} keepsView
   */
  load(model, keepsView) {
    const dimension = model?.assembly.dimension ?? 2;
    const isAlike = this.viewport.camera.target.length === dimension;
    [this.#model, this.#findings, this.#selected, this.#whole] = [model, null, null, null];
    this.regions.clear();
    this.viewport.use(dimension === 3 ? new OrbitCamera([0, 0, -1]) : new FlatCamera(), keepsView && isAlike);
    byId("check-solid").hidden = dimension !== 3;
    this.#notice.hint = model ? HINTS[dimension - 2] : "";
    if (dimension === 3 && !this.#hasFetched) this.#fetchPainter().catch(showFault);
    if (model?.isPlaced) this.#fit();
    else blank(this.#context, this.viewport.camera.size);
  }

  /** three.js is large, so it is fetched only when it is needed. */
  async #fetchPainter() {
    this.#hasFetched = true;
    const canvas = typed("check-solid", HTMLCanvasElement);
    const context = canvas.getContext("webgl2", { antialias: true });
    if (!context) return void (this.#notice.text = NO_WEBGL);
    const { SolidPainter } = await import("./solid.js");
    this.#solid = new SolidPainter(canvas, context, () => this.viewport.redraw());
    this.viewport.redraw();
  }

  /**
   * @param {Findings} findings
   * @param {number | null} selected
   */
  show(findings, selected) {
    if (!this.#model) return;
    if (findings.poses) this.#model.place(findings.poses);
    const [isFirst, { min, max }] = [this.#findings === null, this.#model.boundsOf()];
    [this.#findings, this.#selected, this.#awaitsRegion] = [findings, selected, isFirst];
    this.regions.clear();
    this.#whole = boundsOf([min, max, ...Object.values(this.#whole ?? {})]);
    if (isFirst || selected === null) this.#hold();
    this.viewport.redraw();
  }

  /**
   * @param {number} pair
   * @param {Float64Array} corners Of the triangles, or in 2D the segments, around what it shares.
   */
  mark(pair, corners) {
    this.regions.set(pair, corners);
    if (pair === this.#selected && this.#awaitsRegion) this.#hold();
    this.viewport.redraw();
  }

  /** @param {number | null} pair `null` for the whole. */
  flyTo(pair) {
    [this.#selected, this.#awaitsRegion] = [pair, true];
    this.#hold();
    this.viewport.fly();
    byId("check-screen").scrollIntoView({ block: "nearest" });
  }

  #fit() {
    if (!this.#model?.isPlaced) return;
    this.#whole = this.#model.boundsOf();
    if (this.#selected === null) this.#hold();
    else this.#select(null);
  }

  #hold() {
    const [model, whole] = [this.#model, this.#whole];
    if (!model || !whole) return;
    const { min, max } = this.#selected === null ? whole : this.#closeUp(model, this.#selected);
    const { dimension } = model.assembly;
    this.viewport.hold({ min: min.slice(0, dimension), max: max.slice(0, dimension) });
  }

  /**
   * @param {Model} model
   * @param {number} pair
   */
  #closeUp(model, pair) {
    const { parts, ends } = /** @type {Findings} */ (this.#findings).pairs[pair];
    const found = boundsOfNumbers(this.regions.get(pair) ?? new Float64Array()) ?? boundsOf(ends.map(spatial));
    const sizes = parts.flatMap((part) => model.parts[part].bounds ?? []).map(diagonal);
    const least = CLOSE_UP.part * Math.min(diagonal(model.boundsOf()), ...sizes.filter((size) => size > 0));
    const reach = Math.max(least, CLOSE_UP.finding * diagonal(found)) / 2 / Math.sqrt(model.assembly.dimension);
    return boundsOf([-reach, reach].map((side) => add(between(found.min, found.max), [1, 1, 1], side)));
  }

  /** @type {(finding: Finding) => Point | null} */
  #pixelOf = ({ ends }) => this.viewport.camera.project(between(ends[0], ends[1]));

  /** @param {Point} at */
  #tap(at) {
    const distances = (this.#findings?.pairs ?? []).map((finding) => {
      const pixel = finding.offends && this.#pixelOf(finding);
      return pixel ? length(minus(pixel, at)) : Infinity;
    });
    const nearest = Math.min(...distances);
    if (nearest <= RING.clicked) this.#select(distances.indexOf(nearest));
  }

  /** @param {number} elapsed */
  draw(elapsed) {
    const [model, whole] = [this.#model, this.#whole];
    if (!model || !whole || !this.viewport.advance(elapsed)) return;
    const [{ camera }, looks] = [this.viewport, looksOf(model, this.#findings, this.#selected)];
    const regions = [...this.regions].flatMap(([pair, region]) => ((this.#selected ?? pair) === pair ? [region] : []));
    blank(this.#context, camera.size);
    if (camera instanceof OrbitCamera) this.#solid?.paint(camera, model, whole, looks, regions);
    else paintFlat(this.#context, camera, model, whole, looks, regions);
    this.#paintFindings(this.#findings?.pairs ?? []);
  }

  /** @param {Finding[]} pairs */
  #paintFindings(pairs) {
    const [context, { camera }] = [this.#context, this.viewport];
    context.save();
    if (this.#selected === null) {
      const pixels = pairs.filter(({ offends }) => offends).map(this.#pixelOf);
      for (const stroke of [
        { strokeStyle: colour("card"), lineWidth: 4.5 },
        { strokeStyle: colour("contact"), lineWidth: 2 },
      ]) {
        Object.assign(context, stroke);
        for (const pixel of pixels) ring(context, pixel, pixels.length > RING.crowd ? RING.small : RING.drawn);
      }
    } else {
      const finding = pairs[this.#selected];
      const [ends, middle] = [finding.ends.map((end) => camera.project(end)), this.#pixelOf(finding)];
      Object.assign(context, { strokeStyle: colour("ink"), lineWidth: 2 });
      for (const end of ends) ring(context, end, RING.end);
      context.beginPath();
      for (const end of ends) if (end) context.lineTo(end[0], end[1]);
      context.stroke();
      if (middle) label(context, middle, finding.amount || finding.state);
    }
    context.restore();
  }
}
