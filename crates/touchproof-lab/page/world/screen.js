// The world's picture: a camera, a painter for the scene's dimension, and the marks laid over both.

import { FlatCamera, OrbitCamera } from "../shared/camera.js";
import { NO_WEBGL, blank } from "../shared/canvas.js";
import { byId, typed } from "../shared/dom.js";
import { length, minus } from "../shared/vector.js";
import { Viewport, following } from "../shared/viewport.js";
import { FlatPainter } from "./flat.js";
import { paintJoints } from "./joints.js";
import { Overlay } from "./overlay.js";
import { nameOf } from "./panels.js";
import { SolidPainter } from "./solid.js";

/** @import { Bounds, Point, Scene, WorldFrame } from "../protocol.js" */
/** @import { Poses } from "./poses.js" */

/** @typedef {{pickBody: (ends: Point[], radius: number) => void, pickJoint: (index: number) => void}} Picks */

/** A click this near to a joint's pin means the joint. */
const PIN_PIXELS = 5;

export class Screen {
  #canvas = typed("flat", HTMLCanvasElement);
  #context = /** @type {CanvasRenderingContext2D} */ (this.#canvas.getContext("2d"));
  #viewport = new Viewport(this.#canvas, byId("world-fit"), { fit: () => this.#fit(), tap: (at) => this.#tap(at) });
  #overlay = new Overlay(this.#context);
  #flat = new FlatPainter(this.#context);
  #solid = new SolidPainter(typed("solid", HTMLCanvasElement), () => this.#viewport.redraw());
  /** @type {{scene: Scene, frame: WorldFrame, poses: Poses} | null} */
  #shown = null;
  /** @type {{start: Bounds, held: Bounds} | null} Where the bodies began, and all that the view is to hold. */
  #extent = null;
  #picks;

  /** @param {Picks} picks */
  constructor(picks) {
    this.#picks = picks;
  }

  get #isSolid() {
    return this.#viewport.camera instanceof OrbitCamera;
  }

  /** Why the scene cannot be drawn, if it cannot. */
  get trouble() {
    return this.#isSolid && !this.#solid.works ? NO_WEBGL : null;
  }

  /**
   * @param {Scene} scene
   * @param {boolean} keepsView
   */
  load(scene, keepsView) {
    this.#viewport.use(scene.dimension === 3 ? new OrbitCamera(scene.gravity) : new FlatCamera(), keepsView);
    byId("solid").hidden = !this.#isSolid;
    (this.#isSolid ? this.#solid : this.#flat).load(scene);
    this.#shown = null;
  }

  restart() {
    this.#overlay.clear();
    this.#extent = null;
  }

  #fit() {
    if (this.#shown && this.#extent) this.#viewport.hold((this.#extent.held = this.#shown.frame.bounds));
  }

  /** @param {Point} at */
  #tap(at) {
    const { camera } = this.#viewport;
    const isHit = (/** @type {Point | null} */ pixel) => pixel && length(minus(pixel, at)) <= PIN_PIXELS;
    const joint = this.#shown?.frame.joints.find(({ points }) =>
      points.slice(1, 3).some((pin) => isHit(camera.project(pin))),
    );
    const { ends, radius } = camera.probe(at);
    if (joint) this.#picks.pickJoint(joint.index);
    else this.#picks.pickBody(ends, radius);
  }

  /**
   * @param {Scene} scene
   * @param {WorldFrame} frame
   * @param {Poses} poses
   * @param {boolean} isStep Whether the run stopped at an impact.
   */
  show(scene, frame, poses, isStep) {
    const { bounds, progress, inspection } = frame;
    const { start, held } = this.#extent ?? { start: bounds, held: bounds };
    this.#extent = { start, held: following(held, bounds, start) };
    this.#viewport.hold(this.#extent.held);
    const wanted = inspection?.center ?? (isStep ? progress.events.findLast(({ point }) => point)?.point : null);
    if (wanted && progress.time !== this.#shown?.frame.progress.time) this.#viewport.keepInSight(wanted);
    this.#overlay.add(progress, isStep);
    this.#shown = { scene, frame, poses };
  }

  /** @param {number} elapsed */
  draw(elapsed) {
    if (this.#overlay.fade(elapsed)) this.#viewport.redraw();
    if (!this.#shown || !this.#extent || !this.#viewport.advance(elapsed)) return;
    const [{ camera }, { scene, frame, poses }] = [this.#viewport, this.#shown];
    const { inspection } = frame;
    const selected = inspection?.kind === "body" ? inspection.index : null;
    blank(this.#context, camera.size);
    if (camera instanceof OrbitCamera) this.#solid.paint(camera, poses, selected, this.#extent.start);
    else this.#flat.paint(camera, poses, selected);
    paintJoints(this.#context, camera, frame.joints);
    this.#overlay.paint(camera, inspection && { center: inspection.center, name: nameOf(scene, inspection) });
  }

  get state() {
    return { extent: this.#extent, viewport: this.#viewport.state };
  }

  set state({ extent, viewport }) {
    [this.#extent, this.#viewport.state] = [extent, viewport];
  }
}
