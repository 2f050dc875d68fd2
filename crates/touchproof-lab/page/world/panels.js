// The text around the world's picture: the inspector, the legend and the latest events.

import { byId, html, setFacts, setRows, setText } from "../shared/dom.js";
import { coordinate, count, given, number, seconds } from "../shared/format.js";

/** @import { BodyInspection, Happening, Inspection, JointInspection, Point, Scene, Selection } from "../protocol.js" */
/** @import { Poses, State } from "./poses.js" */

/** @typedef {{vectors: string[][], facts: [string, string][]}} Inspected */

/** @type {Record<State, string>} */
const STATES = { free: "free", asleep: "asleep", driven: "driven", sensor: "sensor", fixed: "fixed" };
/** @type {Record<Happening["kind"], (first: string, second: string) => string>} */
const SENTENCES = {
  impact: (first, second) => `${first} hits ${second}`,
  contact_began: (first, second) => `${first} rests against ${second}`,
  contact_ended: (first, second) => `${first} parts from ${second}`,
  sensor_entered: (sensor, body) => `${body} enters ${sensor}`,
  sensor_left: (sensor, body) => `${body} leaves ${sensor}`,
  joint_broke: (joint) => `${joint} breaks`,
};
const LINES = 12;
/** A coordinate this small beside the others is shown as 0. */
const ROUND_OFF = 1e-15;

/** @type {(scene: Scene, selection: Selection) => string} */
export const nameOf = (scene, { kind, index }) => (kind === "body" ? scene.bodies[index].name : scene.joints[index]);

/** @type {(name: string, values: Point | number, write?: (value: number) => string) => string[]} */
function row(name, values, write = number) {
  const parts = [values].flat();
  const noise = ROUND_OFF * Math.hypot(...parts);
  return [name, ...parts.map((value) => write(Math.abs(value) < noise ? 0 : value))];
}

/** @type {(scene: Scene, poses: Poses, body: BodyInspection) => Inspected} */
function ofBody(scene, poses, body) {
  const hasMass = body.mass > 0;
  return {
    vectors: [row("Velocity", body.velocity), row("Spin", body.spin)],
    facts: [
      ["Shape", scene.bodies[body.index].type],
      ["State", STATES[poses.state(body.index)]],
      ["Mass", hasMass ? given(body.mass) : "none"],
      ["Energy", hasMass ? number(body.energy) : "none"],
      ["Restitution", given(body.restitution)],
      ["Friction", given(body.friction)],
      ["Against", count(body.touching, "other")],
    ],
  };
}

/** @type {(scene: Scene, joint: JointInspection) => Inspected} */
function ofJoint(scene, { bodies, fields: { type, angle, travel, limits, reaction } }) {
  const [first, second] = bodies.map((body) => (body === null ? "the world" : scene.bodies[body].name));
  const position = angle ?? travel;
  return {
    vectors: [row("Force", reaction.force), row("Torque", reaction.torque)],
    facts: [
      ["Joint", type],
      [travel === undefined ? "Angle, rad" : "Travel", position === undefined ? "none" : number(position)],
      ["Holds", first],
      ["To", second],
      ["Limits", limits?.map((limit) => (limit === null ? "none" : given(limit))).join(" to ") ?? "none"],
    ],
  };
}

/**
 * @param {Scene} scene
 * @param {Poses} poses
 * @param {Inspection | null} one
 */
export function showInspection(scene, poses, one) {
  byId("inspector-hint").hidden = one !== null;
  byId("inspector").hidden = one === null;
  byId("inspected").classList.toggle("named", one !== null);
  setText(byId("inspected"), one ? nameOf(scene, one) : "Inspector");
  if (!one) return;
  const { vectors, facts } = one.kind === "body" ? ofBody(scene, poses, one) : ofJoint(scene, one);
  setRows(byId("inspected-vectors"), [row("Centre", one.center, coordinate), ...vectors]);
  setFacts(byId("inspected-facts"), facts);
}

/** @param {Poses} poses */
export function showLegend(poses) {
  const states = poses.bodies.map((_, body) => poses.state(body));
  const items = Object.entries(STATES).flatMap(([state, word]) => {
    const amount = states.filter((other) => other === state).length;
    return amount > 0 ? [html("li", {}, html("i", { class: state }), `${amount.toLocaleString("en")} ${word}`)] : [];
  });
  byId("legend").replaceChildren(...items);
}

/** @type {(texts: string[]) => Element} */
const line = ([time, sentence]) => html("li", {}, html("time", {}, time), html("span", {}, sentence));

export class EventLog {
  #list = byId("events");

  clear() {
    this.#list.replaceChildren();
  }

  get state() {
    return [...this.#list.children].map(({ children }) => [...children].map((part) => part.textContent));
  }

  set state(lines) {
    this.#list.replaceChildren(...lines.map(line));
  }

  /**
   * @param {Scene} scene
   * @param {Happening[]} events
   */
  add(scene, events) {
    for (const { kind, time, bodies, joint } of events.slice(-LINES)) {
      const [first, second] =
        joint === undefined ? bodies.map((body) => scene.bodies[body].name) : [scene.joints[joint]];
      this.#list.prepend(line([seconds(time), SENTENCES[kind](first, second)]));
    }
    for (const old of [...this.#list.children].slice(LINES)) old.remove();
  }
}
