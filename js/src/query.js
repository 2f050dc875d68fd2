import { begin, engine, putText, run, takeText } from "./engine.js";
import { description, jsonText } from "./json.js";

/** @import { Description } from "./json.js" */
/** @import { Placed } from "./placed.js" */

/**
 * Answers a pair as `touchproof query` does, with the verdict's proof. Its fields are named as in that format.
 * @param {Description | Placed} a A shape or a body.
 * @param {Description | Placed} b
 * @param {{relate?: boolean, restitution?: number, dimension?: 2 | 3, id?: unknown}} [options] The pair's other fields.
 * @returns {{touching: boolean, distance: number, normal: number[], point_a: number[], point_b: number[],
 *   proof: Description | null} & Description}
 */
export function query(a, b, options = {}) {
  const text = jsonText({ ...description("the options", options), a, b });
  begin();
  putText(text);
  run(engine.pair_query);
  const answer = JSON.parse(takeText());
  if (options.id === undefined) delete answer.id;
  return answer;
}
