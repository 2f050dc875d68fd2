// Dragging, turning, throwing and reshaping, by pointer and by keys.

import { isShortcut, pointerIn } from "../shared/dom.js";
import { add, clamp, length, minus, scaled, turned } from "../shared/vector.js";
import { ARROW_SECONDS } from "./marks.js";

/** @import { Piece, Point, Setup } from "../protocol.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @typedef {object} Pair What handling needs of the view.
 * @property {() => Setup} now
 * @property {(change: (setup: Setup) => void) => void} edit
 * @property {(playing: boolean) => void} play
 */

/** A throw takes its velocity from this last stretch of the drag. Anything slower just puts the shape down. */
const THROW = { milliseconds: 90, slowest: 1.5, fastest: 30 };
const STEPS = { move: 0.1, turn: Math.PI / 36, aim: 0.25 };
const FEWEST_VERTICES = 3;
const DOUBLE_PRESS_MILLISECONDS = 400;
/** @type {Record<string, Point>} */
const MOVES = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
/** @type {Record<string, Point>} */
const AIMS = { a: [-1, 0], d: [1, 0], w: [0, 1], s: [0, -1] };
/** @type {Record<string, number>} */
const TURNS = { q: 1, e: -1 };

/** @type {(point: Point) => Point} */
const tidy = (point) => point.map((value) => Number(value.toFixed(2)));
/** @type {(point: Point) => number} */
const bearing = ([x, y]) => Math.atan2(y, x);
/** @type {(piece: Piece, point: Point) => Point} */
const local = (piece, point) => tidy(turned(minus(point, piece.position), -piece.angle));

/**
 * What each grip makes of the piece as it was when grabbed, once the pointer has gone from one point to another.
 * @type {Record<string, (piece: Piece, from: Point, to: Point, index: number) => Partial<Piece>>}
 */
const DRAGS = {
  move: (piece, from, to) => ({ position: tidy(add(piece.position, minus(to, from))) }),
  turn: ({ angle, position }, from, to) => ({
    angle: angle + bearing(minus(to, position)) - bearing(minus(from, position)),
  }),
  aim: (piece, from, to) => ({ velocity: tidy(add(piece.velocity, minus(to, from), 1 / ARROW_SECONDS)) }),
  vertex: (piece, _, to, index) => ({ vertices: piece.vertices.with(index, local(piece, to)) }),
  add: (piece, _, to, index) => ({ vertices: piece.vertices.toSpliced(index + 1, 0, local(piece, to)) }),
};

/**
 * The velocity with which a pointer was let go, if that makes a throw.
 * @param {{time: number, point: Point}[]} trail
 * @param {number} now
 */
function thrown(trail, now) {
  const recent = trail.filter(({ time }) => now - time <= THROW.milliseconds);
  if (recent.length < 2) return null;
  const [first, last] = [recent[0], recent[recent.length - 1]];
  const velocity = scaled(minus(last.point, first.point), 1000 / Math.max(1, now - first.time));
  const speed = length(velocity);
  return speed < THROW.slowest ? null : tidy(scaled(velocity, Math.min(1, THROW.fastest / speed)));
}

/**
 * @param {Stage} stage
 * @param {Pair} pair
 */
export function handle(stage, pair) {
  const { element } = stage;
  /** @type {(body: number, fields: Partial<Piece>) => void} */
  const change = (body, fields) => pair.edit((setup) => Object.assign(setup.bodies[body], fields));
  /** @type {(point: Point) => Point} */
  const onStage = (point) => point.map((value, axis) => clamp(value, -stage.reach[axis], stage.reach[axis]));
  const pointOf = (/** @type {PointerEvent} */ event) => onStage(stage.toWorld(pointerIn(event, element)));
  let lastPress = { what: "", time: 0 };

  element.onpointerdown = (down) => {
    const data = down.target instanceof SVGElement ? down.target.dataset : {};
    if (!data.grip || !down.isPrimary || down.button !== 0) return;
    const [grip, body, index] = [data.grip, Number(data.body), Number(data.index)];
    const [piece, from] = [pair.now().bodies[body], pointOf(down)];
    pair.play(false);

    // Grips are drawn anew for each frame, so the browser cannot tell a double click on one.
    const press = { what: `${grip} ${body} ${index}`, time: down.timeStamp };
    const isDouble = press.what === lastPress.what && press.time - lastPress.time < DOUBLE_PRESS_MILLISECONDS;
    lastPress = isDouble ? { what: "", time: 0 } : press;
    if (isDouble && grip === "vertex" && piece.vertices.length > FEWEST_VERTICES) {
      change(body, { vertices: piece.vertices.toSpliced(index, 1) });
      return;
    }

    /** @type {{time: number, point: Point}[]} */
    const trail = [];
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (move) => {
      if (move.pointerId !== down.pointerId) return;
      trail.push({ time: move.timeStamp, point: pointOf(move) });
      change(body, DRAGS[grip](piece, from, pointOf(move), index));
    };
    element.onpointerup = element.onpointercancel = (up) => {
      if (up.pointerId !== down.pointerId) return;
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      const velocity = up.type === "pointerup" && grip === "move" && !piece.pinned && thrown(trail, up.timeStamp);
      if (!velocity) return;
      change(body, { velocity });
      pair.play(true);
    };
  };

  stage.bodies.forEach((path, body) => {
    path.onkeydown = (event) => {
      const [key, { position, velocity, angle }] = [event.key.toLowerCase(), pair.now().bodies[body]];
      if (isShortcut(event)) return;
      if (key in MOVES) change(body, { position: tidy(onStage(add(position, MOVES[key], STEPS.move))) });
      else if (key in AIMS) change(body, { velocity: tidy(add(velocity, AIMS[key], STEPS.aim)) });
      else if (key in TURNS) change(body, { angle: angle + TURNS[key] * STEPS.turn });
      else if (key !== "enter") return;
      event.preventDefault();
      pair.play(key === "enter");
    };
  });
}
