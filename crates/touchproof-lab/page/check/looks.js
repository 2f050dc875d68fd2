// How each part is painted, in either dimension.

import { colour } from "../shared/palette.js";

/** @import { Findings } from "../protocol.js" */
/** @import { Model } from "./model.js" */

/** @typedef {{colour: string, opacity: number}} Look */

/** Beside a chosen pair the other parts are ghosts, and the pair itself is glass so that its overlap shows. */
const OPACITY = { chosen: 0.5, ghost: 0.07, sheet: 0.1 };
/** No part is red, which is too like an overlap. */
const COLOURS = ["body-0", "body-1", "body-2", "body-4"];
const PAIR = ["square", "diamond-fill"];

/**
 * A robot is blue and its obstacles grey, but for what collides. Other parts differ in colour, so that one sees where each ends.
 * @param {Model} model
 * @param {Findings | null} findings
 * @param {number | null} selected
 * @returns {Look[]}
 */
export function looksOf({ parts, assembly: { sheet, links } }, findings, selected) {
  const chosen = selected === null ? null : findings?.pairs[selected].parts;
  const offenders = new Set(findings?.pairs.flatMap(({ parts, offends }) => (offends ? parts : [])));
  return parts.map((_, part) => {
    if (part === sheet) return { colour: colour("fixed"), opacity: OPACITY.sheet };
    if (chosen?.includes(part)) return { colour: colour(PAIR[chosen.indexOf(part)]), opacity: OPACITY.chosen };
    if (chosen) return { colour: colour("fixed"), opacity: OPACITY.ghost };
    const ofRobot = offenders.has(part) ? "body-1" : part < (links ?? 0) ? "body-0" : "fixed";
    return { colour: colour(links === undefined ? COLOURS[part % COLOURS.length] : ofRobot), opacity: 1 };
  });
}
