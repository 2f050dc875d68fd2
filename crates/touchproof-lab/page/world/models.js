// Turns drawings into the triangles and lines that the 3D painter uploads.

import { add, cross, length, scaled, unit } from "../shared/vector.js";
import { shade } from "./shading.js";

/** @import { Drawing, Point } from "../protocol.js" */

/**
 * Six numbers a corner: its position, within the unit ball, and its normal.
 * @typedef {{faces: Float32Array, lines: Float32Array}} Model
 */

const SPHERE = { around: 28, bands: 14 };
const GRID_CELLS = 12;
const NO_NORMAL = [0, 0, 0];

/** @type {(corners: Point[]) => Float32Array} */
const linesThrough = (corners) => new Float32Array(corners.flatMap((corner) => [...corner, ...NO_NORMAL]));

/** @param {Drawing} drawing */
export function reachOf({ ball, vertices = [] }) {
  return ball ?? vertices.reduce((reach, vertex) => Math.max(reach, length(vertex)), 0);
}

/**
 * @param {Drawing} drawing
 * @returns {Model}
 */
export function modelOf(drawing) {
  const { triangles = [], outlines = [] } = drawing;
  const reach = reachOf(drawing) || 1;
  const vertices = (drawing.vertices ?? []).map((vertex) => scaled(vertex, 1 / reach));
  const { faces, edges } = shade(vertices, triangles);
  const rims = outlines.flatMap((ring) => ring.flatMap((index, at) => [index, ring[(at + 1) % ring.length]]));
  return { faces, lines: linesThrough([...edges, ...rims].map((index) => vertices[index])) };
}

/** @returns {Model} */
export function sphere() {
  const { around, bands } = SPHERE;
  /** @type {(step: number, band: number) => Point} */
  const at = (step, band) => {
    const [turn, tilt] = [(2 * Math.PI * step) / around, (Math.PI * band) / bands];
    return [Math.sin(tilt) * Math.cos(turn), Math.sin(tilt) * Math.sin(turn), Math.cos(tilt)];
  };
  const steps = [...Array(around).keys()];
  const quad = [
    [0, 0],
    [0, 1],
    [1, 1],
    [0, 0],
    [1, 1],
    [1, 0],
  ];
  const corners = [...Array(bands).keys()].flatMap((band) =>
    steps.flatMap((step) => quad.map(([u, v]) => at(step + u, band + v))),
  );
  const equator = steps.flatMap((step) => [at(step, bands / 2), at(step + 1, bands / 2)]);
  return { faces: new Float32Array(corners.flatMap((corner) => [...corner, ...corner])), lines: linesThrough(equator) };
}

/**
 * A ruled square about the origin, for a half-space or the ground.
 * @param {Point} normal
 * @returns {Model}
 */
export function sheet(normal) {
  const sizes = normal.map(Math.abs);
  const up = unit(normal);
  const east = unit(cross(up, NO_NORMAL.with(sizes.indexOf(Math.min(...sizes)), 1)));
  /** @type {(place: Point) => Point} */
  const at = ([u, v]) => add(scaled(east, u), cross(up, east), v);
  const rules = Array.from({ length: GRID_CELLS + 1 }, (_, cell) => (2 * cell) / GRID_CELLS - 1);
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ];
  return {
    faces: new Float32Array(corners.flatMap((corner) => [...at(corner), ...up])),
    lines: linesThrough(
      rules
        .flatMap((rule) => [
          [rule, -1],
          [rule, 1],
          [-1, rule],
          [1, rule],
        ])
        .map(at),
    ),
  };
}
