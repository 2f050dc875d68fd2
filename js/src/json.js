// Descriptions in the format of scene files, on their way to the engine.

import { putText } from "./engine.js";
import { mismatch, vector } from "./values.js";

/** @typedef {Record<string, any>} Description A shape, body, joint or scene, with the fields of a scene file. */

/** No description nests so deeply, so this is one that holds itself. */
const MOST_LEVELS = 100;

/**
 * `JSON.stringify` would write NaN as null, which counts as left out, and would lose the sign of a zero.
 * @param {any} value
 * @param {(string | number)[]} path
 * @returns {string}
 */
function written(value, path) {
  if (typeof value === "number") {
    if (Number.isFinite(value)) return Object.is(value, -0) ? "-0.0" : String(value);
    if (path.at(-2) === "limits" && value === (path.at(-1) === 0 ? -Infinity : Infinity)) return "null";
    throw new RangeError(`${place(path)} is ${value}, and must be a finite number`);
  }
  if (value === null || value === undefined) return "null";
  if (typeof value === "string" || typeof value === "boolean") return JSON.stringify(value);
  if (typeof value !== "object") throw mismatch(place(path), "plain data", value);
  if (path.length > MOST_LEVELS) throw new RangeError(`${place(path.slice(0, 4))} nests too deeply, or holds itself`);

  const within = (/** @type {unknown} */ item, /** @type {string | number} */ step) => {
    path.push(step);
    const text = written(item, path);
    path.pop();
    return text;
  };
  if (typeof value.toJSON === "function") return written(value.toJSON(), path);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(/** @type {any} */ (value), within)}]`;
  if (typeof value.x === "number" && value.type === undefined && path.length > 0) {
    return written(vector(place(path), value), path);
  }
  return `{${Object.entries(value).map(([name, field]) => `${JSON.stringify(name)}:${within(field, name)}`)}}`;
}

/** @param {(string | number)[]} path */
function place(path) {
  return path.map((step, at) => (typeof step === "number" ? `[${step}]` : at > 0 ? `.${step}` : step)).join("");
}

/**
 * @internal
 * @param {string} name
 * @param {unknown} value
 * @returns {Description}
 */
export function description(name, value) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw mismatch(name, "an object", value);
  return value;
}

/**
 * @internal
 * @param {Description} value
 */
export function jsonText(value) {
  return written(value, []);
}

/**
 * @internal
 * @param {Description} value
 */
export function putJson(value) {
  putText(jsonText(value));
}
