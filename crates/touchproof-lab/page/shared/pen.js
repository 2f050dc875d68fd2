// SVG marks at world points. They are laid out in pixels, so lines and text keep their size at any zoom.

import { svg } from "./dom.js";
import { add, between, boundsOf, length, minus, turned, unit } from "./vector.js";

/** @import { Point } from "../protocol.js" */

const ARROW_HEAD = { pixels: 9, angle: 0.5 };

/** @type {(pixels: Point[]) => string} */
const through = (pixels) => `M${pixels.map((pixel) => pixel.map((value) => value.toFixed(1))).join("L")}`;

export class Pen {
  /**
   * @param {(point: Point) => Point} toPixel
   * @param {number} scale Pixels in a unit of length.
   */
  constructor(toPixel, scale = 1) {
    this.toPixel = toPixel;
    this.scale = scale;
  }

  /**
   * The pen that fits these points into the middle of a picture, with y upwards.
   * @param {Element} picture
   * @param {Point[]} points
   * @param {number} margin In pixels.
   */
  static fitting(picture, points, margin) {
    const { min, max } = boundsOf(points);
    const size = [picture.clientWidth, picture.clientHeight];
    const room = minus(max, min).map((extent, axis) => Math.max(1, size[axis] - 2 * margin) / extent);
    const [scale, [x, y]] = [Math.min(...room, Number.MAX_VALUE), between(min, max)];
    return new Pen((point) => [size[0] / 2 + (point[0] - x) * scale, size[1] / 2 - (point[1] - y) * scale], scale);
  }

  /** @param {Point[]} points */
  outline(points) {
    return `${through(points.map(this.toPixel))}Z`;
  }

  /** @type {(points: Point[], style: string) => SVGElement} */
  path = (points, style) => svg("path", { class: style, d: through(points.map(this.toPixel)) });

  /** @type {(points: Point[], style: string) => SVGElement} */
  polygon = (points, style) => svg("path", { class: style, d: this.outline(points) });

  /** @type {(center: Point, pixels: number, style: string) => SVGElement} */
  circle = (center, pixels, style) => {
    const [cx, cy] = this.toPixel(center);
    return svg("circle", { class: style, cx, cy, r: pixels });
  };

  /** @type {(place: Point, text: string, style: string) => SVGElement} */
  text = (place, text, style) => {
    const [x, y] = this.toPixel(place);
    return svg("text", { class: style, x, y }, text);
  };

  /** @type {(from: Point, to: Point, style: string) => SVGElement} */
  arrow = (from, to, style) => {
    const [tail, tip] = [from, to].map(this.toPixel);
    const back = minus(tail, tip);
    const barb = (/** @type {number} */ side) =>
      add(tip, turned(unit(back), side * ARROW_HEAD.angle), Math.min(ARROW_HEAD.pixels, length(back)));
    return svg("path", { class: `arrow ${style}`, d: through([tail, tip]) + through([barb(-1), tip, barb(1)]) });
  };
}
