// A camera on a picture. It keeps what matters in sight until the user steers it, and again after "Fit".

import { FlatCamera, OrbitCamera } from "./camera.js";
import { wantsLessMotion } from "./dom.js";
import { listen } from "./gestures.js";
import { darkness } from "./palette.js";
import { clamp, length, minus } from "./vector.js";

/** @import { Bounds, Point } from "../protocol.js" */

const FLIGHT_SECONDS = 0.45;
/** After bodies that fly off, the view first widens to this many times its size at the start, and then travels. */
const MOST_GROWTH = 3;
/** A point that is kept in sight stays this share of the picture from its edges. */
const BORDER = 0.15;

/**
 * What a view that has held one box is to hold, now that the bodies are in another.
 * @param {Bounds} held
 * @param {Bounds} bodies
 * @param {Bounds} start
 * @returns {Bounds}
 */
export function following(held, bodies, start) {
  const most = MOST_GROWTH * length(minus(start.max, start.min));
  return {
    min: held.min.map((low, axis) => Math.min(bodies.min[axis], Math.max(low, bodies.max[axis] - most))),
    max: held.max.map((high, axis) => Math.max(bodies.max[axis], Math.min(high, bodies.min[axis] + most))),
  };
}

export class Viewport {
  camera = new FlatCamera();
  #element;
  #fit;
  /** @type {Bounds | null} */
  #held = null;
  #follows = true;
  /** The seconds that are left of a flight. */
  #flight = 0;
  #isDue = true;

  /**
   * @param {HTMLElement | SVGElement} element
   * @param {HTMLElement} fit The button.
   * @param {{fit: () => void, tap?: (pixel: Point) => void}} on
   */
  constructor(element, fit, on) {
    this.#element = element;
    this.#fit = fit;
    listen(element, {
      drag: (by, pans) => {
        const orbits = !pans && this.camera instanceof OrbitCamera;
        if (pans) this.camera.pan(by);
        else this.camera.drag(by);
        this.#setFollowing(this.#follows && orbits);
      },
      zoom: (factor, at) => {
        this.camera.zoom(factor, at);
        this.#setFollowing(false);
      },
      tap: (at) => on.tap?.(at),
    });
    fit.onclick = () => {
      on.fit();
      this.fly();
    };
    darkness.addEventListener("change", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(element.parentElement ?? element);
    this.follow();
  }

  /** @param {boolean} follows */
  #setFollowing(follows) {
    [this.#follows, this.#isDue] = [follows, true];
    this.#fit.ariaPressed = String(follows);
  }

  follow() {
    this.#setFollowing(true);
  }

  /** Follows again, after a flight to what is held. */
  fly() {
    this.follow();
    this.#flight = wantsLessMotion() ? 0 : FLIGHT_SECONDS;
  }

  /**
   * @param {FlatCamera} camera
   * @param {boolean} keepsView Whether it shows the same thing as the last one did.
   */
  use(camera, keepsView) {
    this.camera = keepsView ? Object.assign(camera, this.camera) : camera;
    this.#held = null;
    this.#setFollowing(this.#follows || !keepsView);
  }

  /** @param {Bounds} bounds */
  hold(bounds) {
    [this.#held, this.#isDue] = [bounds, true];
  }

  /**
   * Pans as little as keeps a point in sight, where the view does not follow by itself.
   * @param {Point} point
   */
  keepInSight(point) {
    if (this.#follows) return;
    const [pixel, { size }] = [this.camera.project(point), this.camera];
    if (!pixel) return void (this.camera.target = point);
    this.camera.pan(pixel.map((at, axis) => clamp(at, BORDER * size[axis], (1 - BORDER) * size[axis]) - at));
  }

  redraw() {
    this.#isDue = true;
  }

  /**
   * Moves the camera for a frame, and gives whether the picture must be drawn again.
   * @param {number} elapsed
   */
  advance(elapsed) {
    if (!this.#held || !this.#isDue) return false;
    const { width, height } = this.#element.getBoundingClientRect();
    this.camera.size = [Math.max(1, width), Math.max(1, height)];
    const left = Math.max(0, this.#flight - elapsed);
    const share = this.#flight > 0 ? 1 - (left / this.#flight) ** 3 : 1;
    this.camera.approach(this.#held, this.#follows ? share : 0);
    [this.#flight, this.#isDue] = [left, left > 0];
    return true;
  }

  get state() {
    return { follows: this.#follows, camera: { ...this.camera } };
  }

  set state({ follows, camera }) {
    Object.assign(this.camera, camera);
    this.#setFollowing(follows);
  }
}
