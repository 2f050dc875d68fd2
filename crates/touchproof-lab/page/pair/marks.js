// What is drawn on and around the pair's shapes.

import { svg } from "../shared/dom.js";
import { add, length, perpendicular } from "../shared/vector.js";
import { NAMES } from "./lessons.js";

/** @import { Figure, PairFrame, Tests } from "../protocol.js" */
/** @import { Pen } from "../shared/pen.js" */

/** A velocity's arrow ends where the body will be in this many seconds. */
export const ARROW_SECONDS = 0.75;
/** Lengths in pixels. */
const SIZES = { normal: 42, label: 17, name: 14, point: 4.5, center: 2.5, pin: 6 };

/** @type {(body: number) => string} */
export const styleOf = (body) => `of-${NAMES[body]}`;

/** @type {(pen: Pen, figure: Figure, body: number) => SVGElement} */
export const boxMark = (pen, { box: { min, max } }, body) =>
  pen.polygon([min, [max[0], min[1]], max, [min[0], max[1]]], `bound ${styleOf(body)}`);

/** @type {(pen: Pen, figure: Figure, body: number) => SVGElement} */
export const circleMark = (pen, { circle }, body) =>
  pen.circle(circle.center, circle.radius * pen.scale, `bound ${styleOf(body)}`);

/**
 * A body's name, velocity and pin and, if it is concave, its hull and convex pieces.
 * @param {Pen} pen
 * @param {PairFrame} frame
 * @param {number} body
 */
export function bodyMarks(pen, frame, body) {
  const [{ center, pieces, hull }, { velocity, pinned }] = [frame.figures[body], frame.setup.bodies[body]];
  const marks = svg("g", { class: styleOf(body) });
  const isConcave = pieces.length > 1;
  if (isConcave) marks.append(pen.polygon(hull, "hull"), ...pieces.map((piece) => pen.polygon(piece, "piece")));
  if (length(velocity) > 0) marks.append(pen.arrow(center, add(center, velocity, ARROW_SECONDS), ""));
  marks.append(pinned ? pen.circle(center, SIZES.pin, "pin") : pen.circle(center, SIZES.center, "center"));
  const name = pinned ? "pinned" : NAMES[body];
  // At a contact, the normal needs the room.
  if (!isConcave && frame.tests.contacts.length === 0)
    marks.append(pen.text(add(center, [0, (velocity[1] < 0 ? SIZES.name : -SIZES.name) / pen.scale]), name, "name"));
  return marks;
}

/**
 * The normal, the depth or gap along it, and the contact points.
 * @param {Pen} pen
 * @param {Tests} tests
 */
export function contactMarks(pen, { nearest, normal, contacts, touching }) {
  if (contacts.length === 0) {
    const ends = nearest.map((point) => pen.circle(point, SIZES.point - 1, "point"));
    return svg("g", { class: "normal far" }, pen.path(nearest, "span"), ...ends);
  }
  const tip = add(nearest[0], normal, SIZES.normal / pen.scale);
  const above = perpendicular(normal)[1] < 0 ? -1 : 1;
  return svg(
    "g",
    { class: "normal" },
    pen.path(nearest, touching ? "depth" : "span"),
    pen.arrow(nearest[0], tip, ""),
    pen.text(add(tip, perpendicular(normal), (above * SIZES.label) / pen.scale), "normal", "note"),
    ...contacts.map((point) => pen.circle(point, SIZES.point, "point")),
  );
}
