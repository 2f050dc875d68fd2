// The fields that show and change where a run starts.

import { Refusal } from "../shared/connection.js";
import { byId, html, setText, typed } from "../shared/dom.js";
import { showFault } from "../shared/fault.js";
import { NAMES } from "./lessons.js";

/** @import { Piece, Setup } from "../protocol.js" */

const DEGREE = Math.PI / 180;

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {number} step
 * @property {boolean} [evenPinned] Whether it means anything for a pinned shape.
 * @property {(piece: Piece) => number} get
 * @property {(piece: Piece, value: number) => void} set
 */

/** @type {Row[]} */
const ROWS = [
  { label: "Mass", step: 0.5, get: (piece) => piece.mass, set: (piece, value) => (piece.mass = value) },
  {
    label: "Velocity x",
    step: 0.25,
    get: (piece) => piece.velocity[0],
    set: (piece, value) => (piece.velocity = piece.velocity.with(0, value)),
  },
  {
    label: "Velocity y",
    step: 0.25,
    get: (piece) => piece.velocity[1],
    set: (piece, value) => (piece.velocity = piece.velocity.with(1, value)),
  },
  { label: "Spin, rad/s", step: 0.25, get: (piece) => piece.spin, set: (piece, value) => (piece.spin = value) },
  {
    label: "Angle, °",
    step: 5,
    evenPinned: true,
    get: (piece) => piece.angle / DEGREE,
    set: (piece, value) => (piece.angle = value * DEGREE),
  },
];

/** @type {(value: number) => string} */
const short = (value) => String(Number(value.toPrecision(4)));

/**
 * @param {string} text
 * @param {string} name
 */
function readVertices(text, name) {
  return text.split("\n").flatMap((line, index) => {
    const words = line
      .replaceAll("−", "-")
      .split(/[\s,;()[\]]+/)
      .filter((word) => word !== "");
    const point = words.map(Number);
    if (point.length === 0) return [];
    if (point.length === 2 && point.every(Number.isFinite)) return [point];
    throw new Refusal(
      `The ${name}'s vertices, line ${index + 1}: expected x and y, like "1.5, -2", with a point for decimals`,
    );
  });
}

export class Editor {
  #restitution = typed("restitution", HTMLInputElement);
  #pinned = typed("pinned", HTMLInputElement);
  #lists = NAMES.map((name) =>
    html("textarea", { rows: 5, spellcheck: "false", "aria-label": `Vertices of the ${name}` }),
  );
  #fields = ROWS.map(({ label, step }) =>
    NAMES.map((name) => html("input", { type: "number", step, "aria-label": `${label} of the ${name}` })),
  );

  /** @param {(change: (setup: Setup) => void) => void} edit */
  constructor(edit) {
    this.#restitution.oninput = () => edit((setup) => (setup.restitution = this.#restitution.valueAsNumber));
    this.#pinned.onchange = () => edit((setup) => (setup.bodies[1].pinned = this.#pinned.checked));
    ROWS.forEach((row, index) => {
      const cells = this.#fields[index].map((field, body) => {
        field.onchange = () => {
          if (Number.isFinite(field.valueAsNumber)) edit((setup) => row.set(setup.bodies[body], field.valueAsNumber));
          else showFault(new Refusal(`${field.ariaLabel} must be a number`));
        };
        return html("td", {}, field);
      });
      byId("numbers").append(html("tr", {}, html("th", { scope: "row" }, row.label), ...cells));
    });
    this.#lists.forEach((list, body) => {
      list.onchange = () => {
        try {
          edit((setup) => (setup.bodies[body].vertices = readVertices(list.value, NAMES[body])));
        } catch (error) {
          showFault(error);
        }
      };
      byId("vertex-lists").append(html("label", {}, html("i", { class: `key ${NAMES[body]}` }), NAMES[body], list));
    });
  }

  /** @param {Setup} setup */
  show({ restitution, bodies }) {
    this.#restitution.valueAsNumber = restitution;
    setText(byId("restitution-value"), restitution.toFixed(2));
    this.#pinned.checked = bodies[1].pinned;
    bodies.forEach((piece, body) => {
      this.#lists[body].value = piece.vertices.map((vertex) => vertex.join(", ")).join("\n");
      ROWS.forEach((row, index) => {
        this.#fields[index][body].value = short(row.get(piece));
        this.#fields[index][body].disabled = piece.pinned && !row.evenPinned;
      });
    });
  }
}
