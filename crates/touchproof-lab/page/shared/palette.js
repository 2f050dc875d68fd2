// The theme's colours, for canvases, which cannot use CSS.

/** @import { State } from "../world/poses.js" */

const BODY_COLOURS = 5;
/** @type {Map<string, string>} */
const known = new Map();

export const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.addEventListener("change", () => known.clear());

/** @param {string} name A custom property of the theme, without its dashes. */
export function colour(name) {
  const value = known.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  known.set(name, value);
  return value;
}

/**
 * @param {number} body
 * @param {State} state
 */
export function bodyColour(body, state) {
  const own = `body-${body % BODY_COLOURS}`;
  return colour({ free: own, asleep: own, fixed: "fixed", driven: "violet", sensor: "good" }[state]);
}

/**
 * Red, green and blue, from 0 to 1.
 * @param {string} hex
 */
export function channels(hex) {
  return [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16) / 255);
}
