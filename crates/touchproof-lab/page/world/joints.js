// Joints over the world's picture in either dimension: a pin at each anchor, and lines to the bodies and between them.

import { colour } from "../shared/palette.js";

/** @import { JointSketch, Point } from "../protocol.js" */
/** @import { FlatCamera } from "../shared/camera.js" */

const PIN_RADIUS = 2.25;
/** A spring is a zigzag of this many corners, each this many pixels from its axis. */
const COIL = { corners: 12, width: 5 };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {FlatCamera} camera
 * @param {JointSketch[]} joints
 */
export function paintJoints(context, camera, joints) {
  const [lines, pins] = [new Path2D(), new Path2D()];
  for (const { points, is_spring } of joints) {
    const [first, start, end, last] = points.map((point) => camera.project(point));
    if (!first || !start || !end || !last) continue;
    lines.moveTo(first[0], first[1]);
    for (const [x, y] of [start, ...(is_spring ? zigzag(start, end) : []), end, last]) lines.lineTo(x, y);
    for (const [x, y] of [start, end]) {
      pins.moveTo(x + PIN_RADIUS, y);
      pins.arc(x, y, PIN_RADIUS, 0, 2 * Math.PI);
    }
  }
  context.save();
  Object.assign(context, { strokeStyle: colour("ink"), fillStyle: colour("card"), lineWidth: 1.2, lineJoin: "round" });
  context.stroke(lines);
  context.fill(pins);
  context.stroke(pins);
  context.restore();
}

/**
 * @param {Point} start
 * @param {Point} end
 */
function zigzag(start, end) {
  const [x, y] = [end[0] - start[0], end[1] - start[1]];
  const width = COIL.width / Math.max(1, Math.hypot(x, y));
  return Array.from({ length: COIL.corners }, (_, corner) => {
    const [along, across] = [(corner + 0.5) / COIL.corners, corner % 2 ? -width : width];
    return [start[0] + along * x - across * y, start[1] + along * y + across * x];
  });
}
