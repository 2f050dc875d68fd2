// The axes of the separating axis test, each with both shadows: around the shapes, and as a list.

import { svg } from "../shared/dom.js";
import { Pen } from "../shared/pen.js";
import { add, dot, perpendicular, scaled } from "../shared/vector.js";
import { styleOf } from "./marks.js";

/** @import { Axis, Figure, Point, Tests } from "../protocol.js" */

/** Lengths in pixels. */
const RULER = { clearance: 34, overhang: 16, label: 26, bar: 5 };
const STRIP = { label: 18, word: 52, edge: 4, tallest: 30, lowestLabelled: 11, narrowestWorded: 150 };
const FAR_PIXELS = 5000;

/** The stretch between the shadows. Where they overlap, it runs backwards. */
const gapOf = (/** @type {Axis} */ { shadows: [a, b] }) => [Math.min(a[1], b[1]), Math.max(a[0], b[0])];

/**
 * One axis: a line, the first shape's shadow solid on one side of it and the second's hollow on the other.
 * @param {Pen} pen
 * @param {Tests} tests
 * @param {number} index
 * @param {(along: number, across: number) => Point} at `across` is in pixels.
 * @param {number[]} ends
 */
function axisMark(pen, tests, index, at, ends, bar = RULER.bar) {
  const axis = tests.axes[index];
  const shadow = (/** @type {number[]} */ [low, high], /** @type {number} */ body) => {
    const [near, far] = [1, 1 + bar].map((across) => (body === 0 ? -across : across));
    return pen.polygon([at(low, near), at(high, near), at(high, far), at(low, far)], `shadow ${styleOf(body)}`);
  };
  return svg(
    "g",
    { class: `axis ${axis.separates ? "parts" : ""} ${index === tests.best_axis ? "best" : ""}` },
    pen.path(
      ends.map((along) => at(along, 0)),
      "ruler",
    ),
    ...axis.shadows.map(shadow),
    ...(axis.separates
      ? [
          pen.path(
            gapOf(axis).map((along) => at(along, 0)),
            "gap",
          ),
        ]
      : []),
  );
}

/**
 * Every axis as a ruler that just clears both shapes. The one that decides also gets the rays that cast its shadows.
 * @param {Pen} pen
 * @param {Figure[]} figures
 * @param {Tests} tests
 */
export function rulers(pen, figures, tests) {
  return tests.axes.map((axis, index) => {
    // The two shapes' axes go to opposite sides, where they cross each other less.
    const side = index < tests.axes.length / 2 ? -1 : 1;
    const [direction, outward] = [axis.direction, scaled(perpendicular(axis.direction), side)];
    const height = Math.max(...figures.flatMap(({ hull }) => hull.map((point) => dot(point, outward))));
    /** @type {(along: number, across: number) => Point} */
    const at = (along, across) =>
      add(scaled(direction, along), outward, height + (RULER.clearance + across) / pen.scale);
    const [low, high] = [Math.min(...axis.shadows.flat()), Math.max(...axis.shadows.flat())];
    const mark = axisMark(pen, tests, index, at, [low - RULER.overhang / pen.scale, high + RULER.overhang / pen.scale]);
    mark.append(pen.text(at(high + RULER.label / pen.scale, 0), String(index + 1), "note"));
    if (index !== tests.best_axis) return mark;

    figures.forEach(({ hull }, body) => {
      const sorted = hull.toSorted((a, b) => dot(a, direction) - dot(b, direction));
      for (const point of [sorted[0], sorted[sorted.length - 1]]) {
        mark.append(pen.path([point, at(dot(point, direction), 0)], `ray ${styleOf(body)}`));
      }
    });
    if (axis.separates) {
      const [[from, to], far] = [gapOf(axis), FAR_PIXELS];
      mark.prepend(pen.polygon([at(from, -far), at(to, -far), at(to, far), at(from, far)], "corridor"));
      const aside = RULER.label * (1 + Math.abs(outward[0]) / 2) - RULER.bar;
      mark.append(pen.text(at((from + to) / 2, aside), "separates", "note"));
    }
    return mark;
  });
}

/**
 * Every axis laid flat, one under the other, to one scale.
 * @param {Element} picture
 * @param {Tests} tests
 */
export function strips(picture, tests) {
  const { clientWidth: width, clientHeight: height } = picture;
  const pitch = Math.min(STRIP.tallest, height / tests.axes.length);
  const isLabelled = pitch >= STRIP.lowestLabelled;
  const isWorded = isLabelled && width >= STRIP.narrowestWorded;
  const [left, right] = [STRIP.label, width - (isWorded ? STRIP.word : STRIP.edge)];
  const ranges = tests.axes.map(({ shadows }) => [Math.min(...shadows.flat()), Math.max(...shadows.flat())]);
  const span = Math.max(...ranges.map(([low, high]) => high - low));
  const pen = new Pen((pixel) => pixel);
  return tests.axes.map((axis, index) => {
    const y = height / 2 + (index + 0.5 - tests.axes.length / 2) * pitch;
    const middle = (ranges[index][0] + ranges[index][1]) / 2;
    /** @type {(along: number, across: number) => Point} */
    const at = (along, across) => [left + (0.5 + (along - middle) / span) * (right - left), y + across];
    const mark = axisMark(
      pen,
      tests,
      index,
      at,
      [middle - span / 2, middle + span / 2],
      Math.min(RULER.bar, pitch / 4),
    );
    const row = { class: "strip", y: y - pitch / 2 + 1, width, height: Math.max(1, pitch - 2), rx: 5 };
    if (axis.separates) mark.prepend(svg("rect", row));
    if (isLabelled) mark.append(pen.text([4, y + 4], String(index + 1), ""));
    const word = axis.separates ? "gap" : axis.meets ? "meet" : "overlap";
    if (isWorded) mark.append(pen.text([width - 5, y + 4], word, "tick"));
    return mark;
  });
}
