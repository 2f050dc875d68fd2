// Paints 2D parts, and the outline of what they share.

import { slab } from "../shared/canvas.js";
import { colour } from "../shared/palette.js";
import { placed } from "./model.js";

/** @import { Bounds, Point } from "../protocol.js" */
/** @import { FlatCamera } from "../shared/camera.js" */
/** @import { Look } from "./looks.js" */
/** @import { Model } from "./model.js" */

/** Parts are never quite opaque, so that one under another shows. */
const FILL = 0.55;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {FlatCamera} camera
 * @param {Model} model
 * @param {Bounds} whole
 * @param {Look[]} looks
 * @param {Float64Array[]} regions
 */
export function paintFlat(context, camera, model, whole, looks, regions) {
  /** @type {(point: Point) => Point} */
  const pixel = (point) => camera.project(point) ?? point;
  /** @type {(numbers: Float64Array, index: number) => Point} */
  const pointAt = (numbers, index) => [numbers[3 * index], numbers[3 * index + 1]];
  context.save();
  context.lineJoin = context.lineCap = "round";
  model.parts.forEach((part, index) => {
    const rings = [
      ...part.outlines.map((ring) => ring.map((corner) => pixel(placed(part, pointAt(part.vertices, corner))))),
      ...model.planesOf(part, whole).map(({ foot, normal: [x, y] }) => slab(pixel(foot), [x, -y], camera)),
    ];
    context.beginPath();
    for (const ring of rings) {
      context.moveTo(ring[0][0], ring[0][1]);
      for (const [x, y] of ring) context.lineTo(x, y);
      context.closePath();
    }
    context.fillStyle = context.strokeStyle = looks[index].colour;
    context.globalAlpha = FILL * looks[index].opacity;
    context.fill();
    context.globalAlpha = 1;
    context.stroke();
  });

  // The segments come in no order. Triangles from one point to each add up to the region, as their windings cancel.
  const [inside, outline] = [new Path2D(), new Path2D()];
  for (const region of regions) {
    const [x, y] = pixel(pointAt(region, 0));
    for (let end = 0; 3 * end < region.length; end += 2) {
      const [from, to] = [end, end + 1].map((index) => pixel(pointAt(region, index)));
      inside.moveTo(x, y);
      inside.lineTo(from[0], from[1]);
      inside.lineTo(to[0], to[1]);
      outline.moveTo(from[0], from[1]);
      outline.lineTo(to[0], to[1]);
    }
  }
  Object.assign(context, { fillStyle: colour("contact"), strokeStyle: colour("contact"), lineWidth: 2 });
  context.fill(inside);
  context.stroke(outline);
  context.restore();
}
