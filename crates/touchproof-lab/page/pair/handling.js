// Dragging, turning, throwing and reshaping, by pointer and by keys.

import { isShortcut, pointerIn } from "../shared/dom.js";
import { add, clamp, length, minus, scaled, turned } from "../shared/vector.js";
import { ARROW_SECONDS } from "./marks.js";

/** @import { Piece, Point, Setup } from "../protocol.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @typedef {object} Pair What handling needs of the view.
 * @property {() => Setup} now
 * @property {(change: (setup: Setup) => void, gesture?: object) => void} edit
 * @property {(playing: boolean) => void} play
 */

/** A throw takes its velocity from this last stretch of the drag. Under the slowest, in pixels a second, it is none. */
const THROW = { milliseconds: 90, slowest: 90, fastest: 2000 };
const STEPS = { move: 0.1, turn: Math.PI / 36, aim: 0.25 };
const FEWEST_VERTICES = 3;
const DOUBLE_PRESS_MILLISECONDS = 400;
/** @type {Record<string, Point>} */
const MOVES = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
/** @type {Record<string, Point>} */
const AIMS = { a: [-1, 0], d: [1, 0], w: [0, 1], s: [0, -1] };
/** @type {Record<string, number>} */
const TURNS = { q: 1, e: -1 };

/** @type {(point: Point, scale?: number) => Point} To the decimals that a pixel shows at this scale. */
const tidy = (point, scale = 1e9) =>
  point.map((value) => Number(value.toFixed(clamp(Math.ceil(Math.log10(scale)), 0, 20))));
/** @type {(point: Point) => number} */
const bearing = ([x, y]) => Math.atan2(y, x);
/** @type {(piece: Piece, point: Point) => Point} */
const local = (piece, point) => turned(minus(point, piece.position), -piece.angle);

/**
 * What each grip makes of the piece as it was when grabbed, once the pointer has gone from one point to another.
 * @type {Record<string, (piece: Piece, from: Point, to: Point, scale: number, index: number) => Partial<Piece>>}
 */
const DRAGS = {
  move: (piece, from, to, scale) => ({ position: tidy(add(piece.position, minus(to, from)), scale) }),
  turn: ({ angle, position }, from, to) => ({
    angle: angle + bearing(minus(to, position)) - bearing(minus(from, position)),
  }),
  aim: (piece, from, to, scale) => ({ velocity: tidy(add(piece.velocity, minus(to, from), 1 / ARROW_SECONDS), scale) }),
  vertex: (piece, _, to, scale, index) => ({ vertices: piece.vertices.with(index, tidy(local(piece, to), scale)) }),
  add: (piece, _, to, scale, index) => ({
    vertices: piece.vertices.toSpliced(index + 1, 0, tidy(local(piece, to), scale)),
  }),
};

/**
 * The velocity with which a pointer was let go, if that makes a throw.
 * @param {{time: number, point: Point}[]} trail
 * @param {number} now
 * @param {number} scale
 */
function thrown(trail, now, scale) {
  const recent = trail.filter(({ time }) => now - time <= THROW.milliseconds);
  if (recent.length < 2) return null;
  const [first, last] = [recent[0], recent[recent.length - 1]];
  const velocity = scaled(minus(last.point, first.point), 1000 / Math.max(1, now - first.time));
  const speed = length(velocity) * scale;
  return speed < THROW.slowest ? null : tidy(scaled(velocity, Math.min(1, THROW.fastest / speed)), scale);
}

/**
 * @param {Stage} stage
 * @param {Pair} pair
 */
export function handle(stage, pair) {
  const { element } = stage;
  /** @type {(body: number, fields: (piece: Piece) => Partial<Piece>, gesture?: object) => void} */
  const change = (body, fields, gesture) =>
    pair.edit(({ bodies }) => Object.assign(bodies[body], fields(bodies[body])), gesture);
  const pointOf = (/** @type {PointerEvent} */ event) => {
    const { camera } = stage.viewport;
    return camera.under(pointerIn(event, element).map((pixel, axis) => clamp(pixel, 0, camera.size[axis])));
  };
  let lastPress = { what: "", time: 0 };

  /** @param {PointerEvent} down */
  const grab = (down) => {
    const data = down.target instanceof SVGElement ? down.target.dataset : {};
    if (!data.grip || !down.isPrimary || down.button !== 0) return;
    // Otherwise the view would pan.
    down.stopImmediatePropagation();
    const [grip, body, index] = [data.grip, Number(data.body), Number(data.index)];
    const [piece, from, { scale }] = [pair.now().bodies[body], pointOf(down), stage.pen];
    pair.play(false);

    // Grips are drawn anew for each frame, so the browser cannot tell a double click on one.
    const press = { what: `${grip} ${body} ${index}`, time: down.timeStamp };
    const isDouble = press.what === lastPress.what && press.time - lastPress.time < DOUBLE_PRESS_MILLISECONDS;
    lastPress = isDouble ? { what: "", time: 0 } : press;
    if (isDouble && grip === "vertex" && piece.vertices.length > FEWEST_VERTICES) {
      change(body, () => ({ vertices: piece.vertices.toSpliced(index, 1) }));
      return;
    }

    /** @type {{time: number, point: Point}[]} */
    const trail = [];
    const dragging = new AbortController();
    /** @type {(type: "pointermove" | "pointerup" | "pointercancel", act: (event: PointerEvent) => void) => void} */
    const on = (type, act) =>
      element.addEventListener(type, (event) => event.pointerId === down.pointerId && act(event), {
        signal: dragging.signal,
      });
    const letGo = () => {
      dragging.abort();
      stage.isHandled = false;
    };
    stage.isHandled = true;
    element.setPointerCapture(down.pointerId);
    on("pointermove", (move) => {
      const to = pointOf(move);
      trail.push({ time: move.timeStamp, point: to });
      change(body, () => DRAGS[grip](piece, from, to, scale, index), trail);
    });
    on("pointercancel", letGo);
    on("pointerup", (up) => {
      letGo();
      const velocity = grip === "move" && !piece.pinned && thrown(trail, up.timeStamp, scale);
      if (!velocity) return;
      change(body, () => ({ velocity }));
      pair.play(true);
    });
  };
  element.addEventListener("pointerdown", grab, true);

  stage.bodies.forEach((path, body) => {
    path.onkeydown = (event) => {
      const key = event.key.toLowerCase();
      if (isShortcut(event)) return;
      if (key in MOVES) change(body, ({ position }) => ({ position: tidy(add(position, MOVES[key], STEPS.move)) }));
      else if (key in TURNS) change(body, ({ angle }) => ({ angle: angle + TURNS[key] * STEPS.turn }));
      else if (key in AIMS && pair.now().bodies[body].pinned) stage.notice.text = "A pinned shape cannot be aimed.";
      else if (key in AIMS) change(body, ({ velocity }) => ({ velocity: tidy(add(velocity, AIMS[key], STEPS.aim)) }));
      else if (key !== "enter") return;
      event.preventDefault();
      pair.play(key === "enter");
    };
  });
}
