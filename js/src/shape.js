import { begin, engine, put, putList, putText, run, take, takeView } from "./engine.js";
import { Placed, putPlaced } from "./placed.js";
import { poseRow } from "./pose.js";
import { Resource } from "./resource.js";
import { checkOptions, checkedDimension, flattened, mismatch, nested, number, vector } from "./values.js";

/** @import { Description } from "./json.js" */
/** @import { Matrix, Rotation } from "./pose.js" */
/** @import { Geometry, Points, Vector } from "./values.js" */

/** A solid in its own frame. It never changes, and it keeps no reference to the arrays that it was built from. */
export class Shape extends Resource {
  #describe;

  /**
   * Takes the engine's answer.
   * @private
   * @param {() => Description} describe
   */
  constructor(describe) {
    super(engine.shape_free, take(), take());
    /**
     * The edges that leave a mesh open. An open mesh is only a surface, with no inside.
     * @readonly
     * @type {number}
     */
    this.openEdges = take();
    this.#describe = describe;
  }

  /**
   * @param {string} type
   * @param {(number | ArrayLike<number> | Placed)[]} fields As the engine reads them.
   * @param {() => Description} describe As a scene file has them.
   */
  static #built(type, fields, describe) {
    begin();
    putText(type);
    for (const field of fields) {
      if (typeof field === "number") put(field);
      else if (field instanceof Placed) putPlaced("a part", field);
      else putList(field);
    }
    run(engine.shape_new);
    return new Shape(() => ({ type, ...describe() }));
  }

  /**
   * A ball, or in 2D a disc.
   * @param {number} radius
   * @param {2 | 3} [dimension]
   */
  static ball(radius, dimension = 3) {
    return Shape.#built("ball", [checkedDimension(dimension), number("radius", radius)], () => ({ radius, dimension }));
  }

  /**
   * Every point within `radius` of the segment from `a` to `b`.
   * @param {Vector} a
   * @param {Vector} b
   * @param {number} radius
   */
  static capsule(a, b, radius) {
    const [from, to] = [vector("a", a), vector("b", b)];
    return Shape.#built("capsule", [from, to, number("radius", radius)], () => ({ a: [...from], b: [...to], radius }));
  }

  /**
   * A box about the origin.
   * @param {Vector} halfExtents **Half** its length along each axis.
   */
  static box(halfExtents) {
    const halves = vector("halfExtents", halfExtents);
    return Shape.#built("box", [halves], () => ({ half_extents: [...halves] }));
  }

  /**
   * The convex hull of points.
   * @param {Points} points
   * @param {2 | 3} [dimension] For a flat list. The default is 3.
   */
  static convex(points, dimension) {
    const [numbers, width] = copied("points", points, dimension);
    return Shape.#built("convex", [width, numbers], () => ({ vertices: nested(numbers, width) }));
  }

  /**
   * A cylinder along **z**.
   * @param {number} halfHeight
   * @param {number} radius
   */
  static cylinder(halfHeight, radius) {
    const fields = [number("halfHeight", halfHeight), number("radius", radius)];
    return Shape.#built("cylinder", fields, () => ({ half_height: halfHeight, radius }));
  }

  /**
   * A cone with its base at `z = -halfHeight` and its apex at `z = halfHeight`.
   * @param {number} halfHeight
   * @param {number} radius
   */
  static cone(halfHeight, radius) {
    const fields = [number("halfHeight", halfHeight), number("radius", radius)];
    return Shape.#built("cone", fields, () => ({ half_height: halfHeight, radius }));
  }

  /**
   * An ellipsoid, or in 2D an ellipse.
   * @param {Vector} radii
   */
  static ellipsoid(radii) {
    const numbers = vector("radii", radii);
    return Shape.#built("ellipsoid", [numbers], () => ({ radii: [...numbers] }));
  }

  /**
   * Everything behind a plane through the origin.
   * @param {Vector} normal It points out of the shape.
   */
  static halfSpace(normal) {
    const numbers = vector("normal", normal);
    return Shape.#built("half_space", [numbers], () => ({ normal: [...numbers] }));
  }

  /**
   * A polygon, which may be concave. A ring winds either way, and must not cross itself.
   * @param {Points} outer
   * @param {Points[]} [holes]
   */
  static polygon(outer, holes = []) {
    if (!Array.isArray(holes)) throw mismatch("holes", "an array of rings", holes);
    const [outline] = copied("outer", outer, 2);
    const rings = holes.map((hole, at) => copied(`holes[${at}]`, hole, 2)[0]);
    const describe = () => ({ outer: nested(outline, 2), holes: rings.map((ring) => nested(ring, 2)) });
    return Shape.#built("polygon", [outline, rings.length, ...rings], describe);
  }

  /**
   * A triangle mesh, which is a solid if it is closed. A `BufferGeometry` gives the triangles that it draws, and has
   * its hairline cracks closed, such as the seam of a sphere.
   * @param {Points} vertices
   * @param {ArrayLike<number> | ArrayLike<ArrayLike<number>>} [triangles] Without them, every three vertices are one.
   */
  static mesh(vertices, triangles) {
    const geometry = /** @type {any} */ (vertices)?.attributes && /** @type {Geometry} */ (vertices);
    const [given] = copied("vertices", vertices, 3);
    const points = geometry ? welded(given) : given;
    const [corners] = copied("triangles", triangles ?? drawnCorners(Math.floor(points.length / 3), geometry), 3);
    const describe = () => ({ vertices: nested(points, 3), triangles: nested(corners, 3) });
    return Shape.#built("mesh", [points, corners], describe);
  }

  /**
   * A ball about each point. A point with a NaN or an infinity is missing. An answer's `part` is a point's index.
   * @param {Points} points
   * @param {number} [radius]
   * @param {2 | 3} [dimension] For a flat list. The default is 3.
   */
  static pointCloud(points, radius = 0, dimension) {
    const [numbers, width] = copied("points", points, dimension);
    const describe = () => ({
      points: nested(numbers, width).map((point) => (point.every(Number.isFinite) ? point : null)),
      radius,
    });
    return Shape.#built("point_cloud", [width, numbers, number("radius", radius)], describe);
  }

  /**
   * The solid under a grid, with **z** up. A height stands at `x = column * spacing[0]` and `y = row * spacing[1]`, and
   * the cells around one that is NaN are holes.
   * @param {ArrayLike<number> | ArrayLike<ArrayLike<number>>} heights Rows, or a flat list of them.
   * @param {number | Vector} spacing One number serves for both.
   * @param {{columns?: number, base?: number}} [options] A flat list needs `columns`. The solid ends at the height
   *   `base`, or else a tenth of its longer side below its lowest point.
   */
  static heightField(heights, spacing, options = {}) {
    checkOptions(options, ["columns", "base"]);
    const { columns, base } = options;
    if (columns !== undefined && !(Number.isInteger(columns) && columns > 0)) {
      throw mismatch("columns", "a whole number above 0", columns);
    }
    const { numbers, width } = flattened("heights", heights, columns);
    if (width === undefined) throw new TypeError("a flat list of heights needs the option columns");
    const steps = typeof spacing === "number" ? [spacing, spacing] : vector("spacing", spacing);
    if (steps.length !== 2) throw new RangeError(`spacing has ${steps.length} numbers, and needs 2`);
    const own = new Float64Array(numbers);
    const describe = () => ({
      heights: nested(own, width).map((row) => row.map((height) => (Number.isNaN(height) ? null : height))),
      spacing: [...steps],
      ...(base === undefined ? {} : { base }),
    });
    const bases = base === undefined ? [] : [number("base", base)];
    return Shape.#built("height_field", [own, width, ...steps, bases], describe);
  }

  /**
   * Cubes on a grid, as one solid. A cell reaches from `size` times its indices to `size` times the next ones.
   * @param {Points} cells Three whole numbers for each.
   * @param {number} size
   */
  static voxels(cells, size) {
    const [indices] = copied("cells", cells, 3);
    return Shape.#built("voxels", [indices, number("size", size)], () => ({ cells: nested(indices, 3), size }));
  }

  /**
   * The union of shapes, each placed in the compound's frame.
   * @param {Placed[]} parts
   */
  static compound(parts) {
    if (!Array.isArray(parts)) throw mismatch("parts", "an array", parts);
    const own = Array.from(parts, (part, at) => {
      if (part instanceof Placed) return part;
      throw mismatch(`parts[${at}]`, "a Placed, as from `shape.at()`", part);
    });
    return Shape.#built("compound", [own.length, ...own], () => ({ parts: own.map((part) => part.toJSON()) }));
  }

  /**
   * The same ball, capsule, box or hull, widened by this radius in place of the one that it had.
   * @param {number} radius
   */
  rounded(radius) {
    const describe = this.#describe;
    return Shape.#built("rounded", [this._handle, number("radius", radius)], () => ({ ...describe(), radius }));
  }

  /**
   * Stands the shape somewhere. The numbers are copied, so the result stays where it is when they change.
   * @param {Vector | Matrix} [place] A position or a whole matrix. The default is the origin.
   * @param {Rotation} [rotation]
   */
  at(place, rotation) {
    return new Placed(this, poseRow(this.dimension, place, rotation));
  }

  /**
   * The shape as in a scene file.
   * @returns {Description}
   */
  toJSON() {
    return this.#describe();
  }
}

/**
 * @param {string} name
 * @param {unknown} points
 * @param {number} [dimension]
 * @returns {[Float64Array, number]} A flat copy, and the numbers in a row.
 */
function copied(name, points, dimension) {
  const { numbers, width = 3 } = flattened(
    name,
    points,
    dimension === undefined ? undefined : checkedDimension(dimension),
  );
  return [new Float64Array(numbers), width];
}

/** @param {Float64Array} vertices */
function welded(vertices) {
  begin();
  putList(vertices);
  return takeView(run(engine.mesh_weld)).slice();
}

/**
 * @param {number} vertexCount
 * @param {Geometry | undefined} geometry
 */
function drawnCorners(vertexCount, geometry) {
  const corners = new Uint32Array(geometry?.index?.array ?? new Uint32Array(vertexCount).map((_, at) => at));
  const { start, count } = geometry?.drawRange ?? { start: 0, count: Infinity };
  return corners.subarray(start, start + count);
}
