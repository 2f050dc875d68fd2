// The handles on a paused pair. Each says in its data attributes what dragging it does.

import { svg } from "../shared/dom.js";
import { add, between, length, turned } from "../shared/vector.js";
import { ARROW_SECONDS, styleOf } from "./marks.js";

/** @import { PairFrame, Point } from "../protocol.js" */
/** @import { Pen } from "../shared/pen.js" */

/** Lengths in pixels. A grip is larger than its knob, for fingers. */
const SIZES = { grip: 15, knob: 5, dot: 3, turn: 9, stalk: 18 };

/**
 * @param {Pen} pen
 * @param {PairFrame} frame
 * @param {boolean} editsVertices
 */
export function grips(pen, frame, editsVertices) {
  return frame.figures.map(({ outline, center, circle }, body) => {
    const { position, angle, velocity, pinned } = frame.setup.bodies[body];
    const group = svg("g", { class: styleOf(body) });
    /** @type {(kind: string, place: Point, pixels: number, index?: number) => void} */
    const offer = (kind, place, pixels, index = 0) => {
      const grip = pen.circle(place, SIZES.grip, "grip");
      Object.assign(grip.dataset, { grip: kind, body, index });
      group.append(grip, pen.circle(place, pixels, `knob ${kind}`));
    };
    if (editsVertices) {
      outline.forEach((point, index) =>
        offer("add", between(point, outline[(index + 1) % outline.length]), SIZES.dot, index),
      );
      outline.forEach((point, index) => offer("vertex", point, SIZES.knob, index));
      return group;
    }
    const top = add(position, turned([0, circle.radius + SIZES.stalk / pen.scale], angle));
    offer("turn", top, SIZES.turn);
    group.append(pen.text(top, "↻", "glyph"));
    // A shorter arrow's grip would cover the middle of the shape, where one grabs it.
    const isClear = length(velocity) * ARROW_SECONDS * pen.scale > 2 * SIZES.grip;
    if (isClear && !pinned) offer("aim", add(center, velocity, ARROW_SECONDS), SIZES.turn);
    return group;
  });
}
