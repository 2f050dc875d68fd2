// What the pictures on a canvas share.

import { colour } from "./palette.js";
import { add, clamp, dot, length, minus, perpendicular, scaled } from "./vector.js";

/** @import { Point } from "../protocol.js" */
/** @import { FlatCamera } from "./camera.js" */

export const NO_WEBGL = "This browser offers no WebGL 2, which the 3D picture needs.";
const LABEL = { rise: 26, height: 20, padding: 7, letters: 40 };

/**
 * Clears a canvas, and has it draw in CSS pixels at the screen's own sharpness.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} size
 */
export function blank(context, size) {
  const [{ canvas }, [width, height]] = [context, size.map((side) => Math.round(side * devicePixelRatio))];
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width / devicePixelRatio, height / devicePixelRatio);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point | null} pixel
 * @param {number} radius
 */
export function ring(context, pixel, radius) {
  if (!pixel) return;
  context.beginPath();
  context.arc(pixel[0], pixel[1], radius, 0, 2 * Math.PI);
  context.stroke();
}

/**
 * A tag on a stalk above a pixel. At the picture's side it slides along, so that it is not cut off.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} pixel
 * @param {string} words
 */
export function label(context, [x, y], words) {
  const text = words.length > LABEL.letters ? `${words.slice(0, LABEL.letters)}…` : words;
  Object.assign(context, {
    font: "600 12px Inter, system-ui, sans-serif",
    textAlign: "center",
    textBaseline: "middle",
  });
  const width = context.measureText(text).width + 2 * LABEL.padding;
  const inside = clamp(x, width / 2, context.canvas.clientWidth - width / 2);
  const middle = clamp(inside, x - width / 2, x + width / 2);
  context.fillStyle = colour("ink");
  context.beginPath();
  context.roundRect(middle - width / 2, y - LABEL.rise - LABEL.height, width, LABEL.height, LABEL.padding);
  context.rect(x - 0.5, y - LABEL.rise, 1, LABEL.rise);
  context.fill();
  context.fillStyle = colour("card");
  context.fillText(text, middle, y - LABEL.rise - LABEL.height / 2);
}

/**
 * As much of a half-plane as covers the picture, in pixels.
 * @param {Point} origin
 * @param {Point} normal
 * @param {FlatCamera} camera
 */
export function slab(origin, normal, camera) {
  const reach = length(camera.size);
  const height = clamp(dot(minus(origin, camera.middle), normal), -reach, reach);
  const [foot, along] = [add(camera.middle, normal, height), scaled(perpendicular(normal), reach)];
  const edge = [add(foot, along), minus(foot, along)];
  return [...edge, ...edge.toReversed().map((point) => add(point, normal, -2 * reach))];
}
