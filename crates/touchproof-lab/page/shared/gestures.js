// Drags, pinches, the wheel and keys on a picture.

import { isShortcut, pointerIn } from "./dom.js";
import { between, length, minus } from "./vector.js";

/** @import { Point } from "../protocol.js" */

/**
 * @typedef {object} Gestures All in pixels.
 * @property {(by: Point, pans: boolean) => void} drag
 * @property {(factor: number, at: Point) => void} zoom
 * @property {(at: Point) => void} tap
 */

/** A press that strays less than this is a tap. */
const TAP_PIXELS = 5;
const ZOOM_A_PIXEL = 0.0015;
const PIXELS_A_LINE = 30;
/** @type {Record<string, Point>} */
const DRAGS = { ArrowLeft: [24, 0], ArrowRight: [-24, 0], ArrowUp: [0, 24], ArrowDown: [0, -24] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Gestures} on
 */
export function listen(element, on) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let isTap = false;

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointerIn(event, element));
    isTap = pointers.size === 1 && event.button === 0;
  };
  element.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointerIn(event, element)];
    if (!from || (isTap && length(minus(to, from)) < TAP_PIXELS)) return;
    isTap = false;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    if (!other) return on.drag(minus(to, from), event.shiftKey || event.buttons > 1);
    on.drag(minus(between(to, other), between(from, other)), true);
    on.zoom(Math.max(1, length(minus(to, other))) / Math.max(1, length(minus(from, other))), between(to, other));
  };
  element.onpointerup = element.onpointercancel = (event) => {
    if (pointers.delete(event.pointerId) && isTap && event.type === "pointerup") on.tap(pointerIn(event, element));
  };
  element.oncontextmenu = (event) => event.preventDefault();
  element.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE);
    on.zoom(Math.exp(-pixels * ZOOM_A_PIXEL), pointerIn(event, element));
  };
  element.onkeydown = (event) => {
    const { key } = event;
    if (isShortcut(event) || event.defaultPrevented) return;
    if (key in DRAGS) on.drag(DRAGS[key], event.shiftKey);
    else if (key in ZOOMS) on.zoom(ZOOMS[key], [element.clientWidth / 2, element.clientHeight / 2]);
    else return;
    event.preventDefault();
  };
}
