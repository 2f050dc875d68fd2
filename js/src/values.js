// Numbers, vectors and lists as users give them. Types are checked here, and ranges in the engine.

import { put, putRow } from "./engine.js";

/** @typedef {ArrayLike<number> | {x: number, y: number, z?: number}} Vector An array, or a vector of three.js. */

/**
 * @typedef {object} Attribute A `BufferAttribute` of three.js, which may be interleaved or normalised.
 * @property {number} count
 * @property {number} itemSize
 * @property {(index: number) => number} getX
 * @property {(index: number) => number} getY
 * @property {(index: number) => number} getZ
 */

/**
 * @typedef {object} Geometry A `BufferGeometry` of three.js.
 * @property {{position?: Attribute}} attributes
 * @property {{array: ArrayLike<number>} | null} index
 * @property {{start: number, count: number}} [drawRange]
 */

/** @typedef {ArrayLike<number> | ArrayLike<Vector> | Attribute | Geometry} Points Flat, or a vector for each. */

/**
 * @internal
 * @param {string} name
 * @param {string} wanted
 * @param {any} found
 */
export function mismatch(name, wanted, found) {
  const isObject = Object(found) === found;
  const shown = isObject ? `an instance of ${found.constructor?.name ?? "Object"}` : describe(found);
  return new TypeError(`${name} must be ${wanted}, not ${shown}`);
}

/**
 * @internal
 * @param {unknown} key
 */
export function describe(key) {
  if (typeof key === "string") return JSON.stringify(key);
  return Object(key) === key ? "(an object)" : String(key);
}

/**
 * @internal
 * @param {string} name
 * @param {unknown} value
 */
export function number(name, value) {
  if (typeof value !== "number") throw mismatch(name, "a number", value);
  return value;
}

/**
 * @internal
 * @param {unknown} dimension
 */
export function checkedDimension(dimension) {
  if (dimension !== 2 && dimension !== 3) throw mismatch("dimension", "2 or 3", dimension);
  return dimension;
}

/**
 * The numbers of a vector or a quaternion, in a new array.
 * @internal
 * @param {string} name
 * @param {any} given
 * @returns {number[]}
 */
export function vector(name, given) {
  let numbers;
  if (typeof given?.x === "number") {
    const { x, y, z, w } = given;
    numbers = z === undefined ? [x, y] : w === undefined ? [x, y, z] : [x, y, z, w];
  } else if (isList(given)) {
    numbers = new Array(given.length);
    for (let at = 0; at < numbers.length; at++) numbers[at] = given[at];
  } else {
    throw mismatch(name, "an array of numbers, or have x and y", given);
  }
  for (let at = 0; at < numbers.length; at++) {
    if (typeof numbers[at] !== "number") throw mismatch(`${name}[${at}]`, "a number", numbers[at]);
  }
  return numbers;
}

/**
 * @internal
 * @param {string} name
 * @param {unknown} given
 */
export function putVector(name, given) {
  const numbers = vector(name, given);
  put(numbers.length);
  putRow(numbers);
}

/**
 * @param {any} given
 * @returns {given is ArrayLike<any>}
 */
function isList(given) {
  return typeof given === "object" && typeof given?.length === "number";
}

/**
 * Rows of numbers as one flat list. A typed array is not copied.
 * @internal
 * @param {string} name
 * @param {any} given
 * @param {number} [width] That of the first row, if it is left out.
 * @returns {{numbers: ArrayLike<number>, width: number | undefined}}
 */
export function flattened(name, given, width) {
  if (given?.attributes) return flattened(`${name}.attributes.position`, given.attributes.position, width);
  if (typeof given?.getX === "function") return ofAttribute(name, given, width ?? given.itemSize);
  if (!isList(given)) throw mismatch(name, "an array", given);
  if (ArrayBuffer.isView(given)) return { numbers: given, width };
  if (typeof given[0] !== "object") return { numbers: vector(name, given), width };
  const columns = width ?? vector(`${name}[0]`, given[0]).length;
  const numbers = new Float64Array(given.length * columns);
  for (let at = 0; at < given.length; at++) {
    const row = vector(`${name}[${at}]`, given[at]);
    if (row.length !== columns) throw new RangeError(`${name}[${at}] has ${row.length} numbers, and needs ${columns}`);
    numbers.set(row, at * columns);
  }
  return { numbers, width: columns };
}

/**
 * @param {string} name
 * @param {Attribute} attribute
 * @param {number} width
 */
function ofAttribute(name, attribute, width) {
  if (attribute.itemSize !== width || width < 2 || width > 3) {
    throw new RangeError(`${name} has an itemSize of ${attribute.itemSize}, which does not fit the dimension`);
  }
  const numbers = new Float64Array(attribute.count * width);
  for (let at = 0; at < attribute.count; at++) {
    numbers[at * width] = attribute.getX(at);
    numbers[at * width + 1] = attribute.getY(at);
    if (width === 3) numbers[at * width + 2] = attribute.getZ(at);
  }
  return { numbers, width };
}

/**
 * A flat list as rows, for a description.
 * @internal
 * @param {ArrayLike<number>} numbers
 * @param {number} width
 */
export function nested(numbers, width) {
  const row = (/** @type {number} */ at) => Array.from({ length: width }, (_, column) => numbers[at * width + column]);
  return Array.from({ length: numbers.length / width }, (_, at) => row(at));
}

/**
 * Refuses an unknown option, so that a slip never passes for a default.
 * @internal
 * @param {any} options
 * @param {string[]} known
 */
export function checkOptions(options, known) {
  if (Object(options) !== options) throw mismatch("the options", "an object", options);
  for (const name in options) {
    if (!known.includes(name)) throw new TypeError(`there is no option "${name}"; there are ${known.join(", ")}`);
  }
}
