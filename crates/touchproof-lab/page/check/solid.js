// Paints 3D parts with three.js. What they share is drawn over everything, so that no part hides it.

import { FOCAL_LENGTH } from "../shared/camera.js";
import { colour } from "../shared/palette.js";
import { add, between, length, minus } from "../shared/vector.js";
import * as three from "../vendor/three.js";
import { boundsOfNumbers, diagonal, placed } from "./model.js";

/** @import { Bounds, Point } from "../protocol.js" */
/** @import { OrbitCamera } from "../shared/camera.js" */
/** @import { Look } from "./looks.js" */
/** @import { Model, Part } from "./model.js" */

/** Edges sharper than this get a line, as long as the model is small enough for them to be found at once. */
const EDGES = { degrees: 30, mostTriangles: 100_000, opacity: 0.3 };
const NEAREST = 0.02;
const POINT_PIXELS = 3;
/** A half-space is drawn as a square whose side is this many times the model's size. */
const PLANE = { size: 1.2, opacity: 0.3 };
const OUTWARD = new three.Vector3(0, 0, 1);

/** @type {(point: Point) => three.Vector3} */
const vector = (point) => new three.Vector3().fromArray(point);

/**
 * Vertices are float32, so they are given from their own middle.
 * @param {Float64Array} numbers
 */
function centred(numbers) {
  const { min, max } = boundsOfNumbers(numbers) ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const middle = between(min, max);
  const offsets = new Float32Array(numbers.map((value, at) => value - middle[at % 3]));
  return {
    middle,
    geometry: new three.BufferGeometry().setAttribute("position", new three.BufferAttribute(offsets, 3)),
  };
}

/** @param {three.Object3D} object */
function discard(object) {
  object.removeFromParent();
  object.traverse((child) => {
    const { geometry, material } = /** @type {Partial<three.Mesh<three.BufferGeometry, three.Material>>} */ (child);
    geometry?.dispose();
    material?.dispose();
  });
}

class Figure {
  /** It follows the part. The planes stand in the world. */
  #body = new three.Group();
  #surface = new three.MeshLambertMaterial({
    flatShading: true,
    side: three.DoubleSide,
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 1,
  });
  #edges = new three.LineBasicMaterial({ transparent: true });
  #points = new three.PointsMaterial({ size: POINT_PIXELS, sizeAttenuation: false });
  #sheet = new three.MeshBasicMaterial({ side: three.DoubleSide, transparent: true, depthWrite: false });
  #planes;
  #middle;

  /**
   * @param {three.Group} parent
   * @param {Part} part
   * @param {boolean} hasEdges
   */
  constructor(parent, { vertices, triangles, outlines, half_spaces }, hasEdges) {
    const { middle, geometry } = centred(vertices);
    if (triangles.length === 0) this.#body.add(new three.Points(geometry, this.#points));
    else
      this.#body.add(
        new three.Mesh(geometry.setIndex(new three.BufferAttribute(new Uint32Array(triangles), 1)), this.#surface),
      );
    if (triangles.length > 0 && hasEdges) {
      this.#body.add(new three.LineSegments(new three.EdgesGeometry(geometry, EDGES.degrees), this.#edges));
    }
    const segments = outlines.filter((ring) => ring.length === 2).flat();
    if (segments.length > 0) this.#body.add(new three.LineSegments(geometry.clone().setIndex(segments), this.#edges));
    this.#planes = half_spaces.map(() => new three.Mesh(new three.PlaneGeometry(), this.#sheet));
    this.#middle = middle;
    parent.add(this.#body, ...this.#planes);
  }

  /**
   * @param {Model} model
   * @param {Part} part
   * @param {Bounds} whole
   * @param {Look} look
   */
  update(model, part, whole, { colour: own, opacity }) {
    this.#body.position.fromArray(placed(part, this.#middle));
    this.#body.quaternion.fromArray(part.rotation);
    model.planesOf(part, whole).forEach(({ foot, normal }, index) => {
      this.#planes[index].position.fromArray(foot);
      this.#planes[index].quaternion.setFromUnitVectors(OUTWARD, vector(normal));
      this.#planes[index].scale.setScalar(PLANE.size * diagonal(whole));
    });
    const transparent = opacity < 1;
    this.#surface.needsUpdate = transparent !== this.#surface.transparent;
    this.#surface.setValues({ color: own, opacity, transparent, depthWrite: !transparent });
    this.#edges.setValues({ color: colour("ink"), opacity: EDGES.opacity * Math.sqrt(opacity) });
    this.#points.setValues({ color: own });
    this.#sheet.setValues({ color: own, opacity: PLANE.opacity * opacity });
  }
}

/** @param {Float64Array} corners */
function regionMesh(corners) {
  const { middle, geometry } = centred(corners);
  const material = new three.MeshLambertMaterial({ flatShading: true, transparent: true });
  const mesh = new three.Mesh(geometry, material);
  mesh.position.fromArray(middle);
  mesh.renderOrder = 1;
  mesh.onBeforeRender = (renderer) => renderer.clearDepth();
  return mesh;
}

export class SolidPainter {
  #renderer;
  #scene = new three.Scene();
  #eye = new three.PerspectiveCamera();
  /** @type {{model: Model, group: three.Group, figures: Figure[]} | null} */
  #built = null;
  /** @type {Map<Float64Array, ReturnType<typeof regionMesh>>} */
  #regions = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} context
   * @param {() => void} onRestored
   */
  constructor(canvas, context, onRestored) {
    this.#renderer = new three.WebGLRenderer({ canvas, context, alpha: true });
    this.#renderer.setClearAlpha(0);
    canvas.addEventListener("webglcontextrestored", onRestored);
    // The lamp goes with the eye, above its left shoulder.
    const lamp = new three.DirectionalLight("white", 1.9);
    lamp.position.set(-0.45, 0.7, 1);
    this.#eye.add(lamp, lamp.target);
    this.#scene.add(this.#eye, new three.AmbientLight("white", 1.25));
  }

  /** @param {Model} model */
  #figuresOf(model) {
    if (this.#built?.model === model) return this.#built.figures;
    if (this.#built) discard(this.#built.group);
    const group = new three.Group();
    const hasEdges = model.parts.reduce((sum, { triangles }) => sum + triangles.length / 3, 0) <= EDGES.mostTriangles;
    this.#scene.add(group);
    this.#built = { model, group, figures: model.parts.map((part) => new Figure(group, part, hasEdges)) };
    return this.#built.figures;
  }

  /** @param {Float64Array[]} regions */
  #mark(regions) {
    for (const [region, mesh] of this.#regions)
      if (!regions.includes(region) && this.#regions.delete(region)) discard(mesh);
    for (const region of regions) {
      const mesh = this.#regions.get(region) ?? regionMesh(region);
      mesh.material.setValues({ color: colour("contact") });
      this.#regions.set(region, mesh);
      this.#scene.add(mesh);
    }
  }

  /**
   * Gives three.js the page's own camera, so that the marks over the picture fall in place.
   * @param {OrbitCamera} camera
   * @param {Bounds} whole
   */
  #aim({ size: [width, height], middle, target, distance, axes: [right, up, back] }, whole) {
    const eye = add(target, back, distance);
    this.#eye.position.fromArray(eye);
    this.#eye.setRotationFromMatrix(new three.Matrix4().makeBasis(vector(right), vector(up), vector(back)));
    this.#eye.fov = (360 / Math.PI) * Math.atan(height / (FOCAL_LENGTH * Math.min(width, height)));
    this.#eye.near = NEAREST * distance;
    this.#eye.far = distance + length(minus(eye, between(whole.min, whole.max))) + PLANE.size * diagonal(whole);
    this.#eye.setViewOffset(width, height, 0, height / 2 - middle[1], width, height);
    const { domElement: canvas } = this.#renderer;
    const pixels = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (pixels[0] !== canvas.width || pixels[1] !== canvas.height) this.#renderer.setSize(pixels[0], pixels[1], false);
  }

  /**
   * @param {OrbitCamera} camera
   * @param {Model} model
   * @param {Bounds} whole
   * @param {Look[]} looks
   * @param {Float64Array[]} regions
   */
  paint(camera, model, whole, looks, regions) {
    this.#figuresOf(model).forEach((figure, part) => figure.update(model, model.parts[part], whole, looks[part]));
    this.#mark(regions);
    this.#aim(camera, whole);
    this.#renderer.render(this.#scene, this.#eye);
  }
}
