// The descriptions that a world keeps of its bodies, to edit them and to write them out.

/** @import { Description } from "./json.js" */

const POSE_FIELDS = ["position", "rotation", "degrees", "axis"];

/**
 * Parts a body of a scene file into its shape and its other fields. Its pose is left out.
 * @internal
 * @param {Description} body
 * @param {string[]} bodyFields
 * @returns {{shape: Description, fields: Description}}
 */
export function parted(body, bodyFields) {
  const entries = Object.entries(body).filter(([name]) => !POSE_FIELDS.includes(name));
  const isOfBody = (/** @type {string} */ name) => name === "name" || bodyFields.includes(name);
  return {
    shape: Object.fromEntries(entries.filter(([name]) => !isOfBody(name))),
    fields: Object.fromEntries(entries.filter(([name]) => isOfBody(name))),
  };
}

/**
 * A body's fields after an edit. Those that the changes contradict give way, unless they are changed too.
 * @internal
 * @param {Description} fields
 * @param {Description} changes
 * @returns {Description}
 */
export function edited(fields, changes) {
  const { mass, density, fixed, driven, rotation_locked } = changes;
  const displaced = [
    mass ? ["density"] : [],
    density ? ["mass"] : [],
    fixed ? ["velocity", "spin", "driven"] : [],
    driven ? ["fixed"] : [],
    fixed || driven ? ["force", "torque", "linear_damping", "angular_damping"] : [],
    rotation_locked ? ["spin"] : [],
  ].flat();
  const kept = Object.entries(fields).filter(([name]) => !displaced.includes(name));
  return Object.fromEntries([...kept, ...Object.entries(changes).filter(([, value]) => value !== undefined)]);
}
