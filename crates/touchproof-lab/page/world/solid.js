// Paints a 3D world with WebGL. Fixed bodies and sensors are glass, so that one can see into a room.

import { add, between, dot, length, minus, rotate, scaled, unit } from "../shared/vector.js";
import { FOCAL_LENGTH } from "../shared/camera.js";
import { modelOf, reachOf, sheet, sphere } from "./models.js";
import { bodyColour, channels, colour } from "../shared/palette.js";
import { INSTANCE, TEXTURES, compile } from "./shaders.js";

/** @import { Bounds, Drawing, Point, Scene } from "../protocol.js" */
/** @import { OrbitCamera } from "../shared/camera.js" */
/** @import { Model } from "./models.js" */
/** @import { Poses } from "./poses.js" */

/** @typedef {{faces: WebGLBuffer, lines: WebGLBuffer, corners: number, ends: number}} Uploaded */
/** @typedef {Map<Uploaded, number[]>} Batches The instances of each model. */

/** Opacities. A fixed body on the near side of the scene is fainter than one behind it. */
const GLASS = { near: 0.04, far: 0.13, sensor: 0.16, ground: 0.05 };
const SELECTED_TINT = 0.45;
/** A sheet reaches this share of the scene's diagonal from its middle. */
const SHEET_REACH = 0.6;
const SMALLEST_PIXELS = 1.5;
const CORNER_BYTES = 24;
const INSTANCE_NUMBERS = INSTANCE.reduce((sum, size) => sum + size);
const UNTURNED = [0, 0, 0, 1];

export class SolidPainter {
  #canvas;
  /** @type {{gl: WebGL2RenderingContext, program: WebGLProgram, instances: WebGLBuffer} | null} */
  #device = null;
  /** @type {Map<Drawing | Point | "ball" | "ground", Uploaded>} */
  #uploaded = new Map();
  /** @type {{drawing: Drawing, reach: number}[]} */
  #shapes = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onRestored
   */
  constructor(canvas, onRestored) {
    this.#canvas = canvas;
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#device = null;
      this.#uploaded.clear();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.#start();
      onRestored();
    });
  }

  get works() {
    return this.#device !== null;
  }

  #start() {
    const gl = this.#canvas.getContext("webgl2");
    if (gl && !gl.isContextLost()) this.#device = { gl, program: compile(gl), instances: gl.createBuffer() };
  }

  /** @param {Scene} scene */
  load(scene) {
    if (!this.#device) this.#start();
    for (const { faces, lines } of this.#uploaded.values())
      [faces, lines].forEach((buffer) => this.#device?.gl.deleteBuffer(buffer));
    this.#uploaded.clear();
    this.#shapes = scene.drawings.map((drawing) => ({ drawing, reach: reachOf(drawing) }));
  }

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Drawing | Point | "ball" | "ground"} key
   * @param {() => Model} make
   */
  #model(gl, key, make) {
    const known = this.#uploaded.get(key);
    if (known) return known;
    const model = make();
    const [faces, lines] = [model.faces, model.lines].map((numbers) => {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
      return buffer;
    });
    const uploaded = {
      faces,
      lines,
      corners: model.faces.byteLength / CORNER_BYTES,
      ends: model.lines.byteLength / CORNER_BYTES,
    };
    this.#uploaded.set(key, uploaded);
    return uploaded;
  }

  /**
   * Sorts the bodies by model, into those that hide what is behind them and those that do not.
   * @param {WebGL2RenderingContext} gl
   * @param {OrbitCamera} camera
   * @param {Poses} poses
   * @param {number | null} selected
   * @param {Bounds} bounds
   */
  #batches(gl, camera, poses, selected, { min, max }) {
    /** @type {Batches[]} */
    const [opaque, glass] = [new Map(), new Map()];
    const [middle, sheetReach, { distance, target }] = [
      between(min, max),
      SHEET_REACH * length(minus(max, min)),
      camera,
    ];
    const eye = add(target, camera.axes[2], distance);
    /** @type {(model: Uploaded, position: Point, size: number, rest: number[], opacity: number) => void} */
    const place = (model, position, size, rest, opacity) => {
      const batches = opacity < 1 ? glass : opaque;
      const numbers = batches.get(model) ?? [];
      numbers.push(
        ...scaled([...minus(position, target), Math.max(size, SMALLEST_PIXELS * camera.grain)], 1 / distance),
        ...rest,
      );
      batches.set(model, numbers);
    };
    poses.bodies.forEach((body, index) => {
      const [{ drawing, reach }, state] = [this.#shapes[body.drawing], poses.state(index)];
      const [position, rotation] = [poses.position(index), unit(poses.rotation(index))];
      const isNear = !drawing.half_spaces?.length && dot(minus(position, middle), minus(eye, middle)) > 0;
      const opacity = state === "sensor" ? GLASS.sensor : state !== "fixed" ? 1 : isNear ? GLASS.near : GLASS.far;
      const tint = between(
        channels(bodyColour(index, state)),
        channels(colour("ink")),
        index === selected ? SELECTED_TINT : 0,
      );
      const rest = [...rotation, ...tint, opacity, TEXTURES[state]];
      for (const [point, normal] of drawing.half_spaces ?? []) {
        const up = rotate(rotation, normal);
        const foot = add(middle, up, dot(minus(add(position, rotate(rotation, point)), middle), up));
        place(
          this.#model(gl, normal, () => sheet(normal)),
          foot,
          sheetReach,
          rest,
          opacity,
        );
      }
      if (drawing.vertices?.length === 0) return;
      const isRound = (drawing.vertices?.length ?? 1) === 1;
      const model = isRound ? this.#model(gl, "ball", sphere) : this.#model(gl, drawing, () => modelOf(drawing));
      const lone = drawing.vertices?.length === 1 ? drawing.vertices[0] : null;
      place(model, lone ? add(position, rotate(rotation, lone)) : position, lone ? 0 : reach, rest, opacity);
    });
    // With nothing fixed in sight, a faint floor shows which way the camera has turned.
    if (poses.bodies.every(({ role }) => role !== "fixed")) {
      const up = camera.ground[2];
      const rest = [...UNTURNED, ...channels(colour("fixed")), GLASS.ground, TEXTURES.free];
      place(
        this.#model(gl, "ground", () => sheet(up)),
        add(middle, up, -sheetReach),
        sheetReach,
        rest,
        GLASS.ground,
      );
    }
    return [opaque, glass];
  }

  /**
   * @param {OrbitCamera} camera
   * @param {Poses} poses
   * @param {number | null} selected
   * @param {Bounds} bounds
   */
  paint(camera, poses, selected, bounds) {
    if (!this.#device) return;
    const { gl, program, instances } = this.#device;
    const uniform = (/** @type {string} */ name) => gl.getUniformLocation(program, name);
    const [width, height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    if (width !== this.#canvas.width || height !== this.#canvas.height) Object.assign(this.#canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.useProgram(program);
    gl.uniformMatrix3fv(uniform("view"), true, camera.axes.flat());
    const zoom = camera.size.map((side) => (FOCAL_LENGTH * Math.min(...camera.size)) / side);
    gl.uniform4fv(uniform("lens"), [...zoom, 0, 1 - (2 * camera.middle[1]) / camera.size[1]]);
    gl.uniform1f(uniform("pixelRatio"), devicePixelRatio);
    for (const feature of [gl.DEPTH_TEST, gl.BLEND, gl.POLYGON_OFFSET_FILL]) gl.enable(feature);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.polygonOffset(1, 1);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    const isLine = uniform("isLine");
    this.#batches(gl, camera, poses, selected, bounds).forEach((batches, isGlass) => {
      gl.depthMask(!isGlass);
      for (const [model, numbers] of batches) {
        const count = numbers.length / INSTANCE_NUMBERS;
        gl.bindBuffer(gl.ARRAY_BUFFER, instances);
        gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(numbers), gl.STREAM_DRAW);
        describe(gl, instances, 2, INSTANCE, 1);
        describe(gl, model.faces, 0, [3, 3], 0);
        gl.uniform1i(isLine, 0);
        if (model.corners > 0) gl.drawArraysInstanced(gl.TRIANGLES, 0, model.corners, count);
        describe(gl, model.lines, 0, [3, 3], 0);
        gl.uniform1i(isLine, 1);
        if (model.ends > 0) gl.drawArraysInstanced(gl.LINES, 0, model.ends, count);
      }
    });
  }
}

/**
 * Feeds consecutive attributes, of these sizes, from one buffer of float32.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLBuffer} buffer
 * @param {number} first
 * @param {number[]} sizes
 * @param {number} divisor 1 to step by instance, 0 by corner.
 */
function describe(gl, buffer, first, sizes, divisor) {
  const bytes = (/** @type {number[]} */ some) =>
    some.reduce((sum, size) => sum + size * Float32Array.BYTES_PER_ELEMENT, 0);
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  sizes.forEach((size, index) => {
    gl.enableVertexAttribArray(first + index);
    gl.vertexAttribPointer(first + index, size, gl.FLOAT, false, bytes(sizes), bytes(sizes.slice(0, index)));
    gl.vertexAttribDivisor(first + index, divisor);
  });
}
