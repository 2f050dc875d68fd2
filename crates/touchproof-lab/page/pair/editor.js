// The fields that show and change where a run starts.

import { Refusal } from "../shared/connection.js";
import { byId, html, setText, typed } from "../shared/dom.js";
import { showFault } from "../shared/fault.js";
import { Field } from "../shared/field.js";
import { given, readNumber } from "../shared/format.js";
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

/** @param {string} text */
function readVertices(text) {
  return text.split("\n").flatMap((line, index) => {
    const words = line.split(/[\s,;()[\]]+/).filter((word) => word !== "");
    const point = words.map((word) => Number(word.replaceAll("−", "-")));
    if (point.length === 0) return [];
    if (point.length === 2 && point.every(Number.isFinite)) return [point];
    throw new Refusal(`Line ${index + 1}: write x and y, like "1.5, -2", with a point for decimals.`);
  });
}

export class Editor {
  #restitution = typed("restitution", HTMLInputElement);
  #pinned = typed("pinned", HTMLInputElement);
  #lists;
  #numbers;
  #fields;

  /** @param {(change: (setup: Setup) => void) => Promise<void>} edit Rejects if the engine refuses the change. */
  constructor(edit) {
    this.#restitution.oninput = () => {
      const restitution = this.#restitution.valueAsNumber;
      setText(byId("restitution-value"), given(restitution));
      edit((setup) => (setup.restitution = restitution)).catch(showFault);
    };
    this.#pinned.onchange = () => {
      const pinned = this.#pinned.checked;
      edit((setup) => (setup.bodies[1].pinned = pinned)).catch(showFault);
    };
    this.#numbers = ROWS.map(({ label, step, set }) => {
      const fields = NAMES.map((name, body) =>
        Field.number(`${label} of the ${name}`, step, (text) => {
          const value = readNumber(text);
          return edit((setup) => set(setup.bodies[body], value));
        }),
      );
      byId("numbers").append(
        html("tr", {}, html("th", { scope: "row" }, label), ...fields.map(({ input }) => html("td", {}, input))),
        html("tr", { class: "refusals" }, html("td", { colspan: 3 }, ...fields.map(({ refusal }) => refusal))),
      );
      return fields;
    });
    this.#lists = NAMES.map((name, body) => {
      const list = new Field(html("textarea", { rows: 5, "aria-label": `Vertices of the ${name}` }), (text) => {
        const vertices = readVertices(text);
        return edit((setup) => (setup.bodies[body].vertices = vertices));
      });
      byId("vertex-lists").append(html("label", {}, html("i", { class: `key ${name}` }), name, list.input));
      byId("vertex-lists").after(list.refusal);
      return list;
    });
    this.#fields = [...this.#numbers.flat(), ...this.#lists];
  }

  /**
   * Leaves alone whatever the user has typed and the engine has not taken.
   * @param {Setup} setup
   */
  show({ restitution, bodies }) {
    this.#restitution.valueAsNumber = restitution;
    setText(byId("restitution-value"), given(restitution));
    this.#pinned.checked = bodies[1].pinned;
    bodies.forEach((piece, body) => {
      this.#lists[body].show(piece.vertices.map((vertex) => vertex.join(", ")).join("\n"));
      ROWS.forEach((row, index) => {
        const [field, isMoot] = [this.#numbers[index][body], piece.pinned && !row.evenPinned];
        field.show(isMoot ? "" : given(row.get(piece)));
        field.input.disabled = isMoot;
        if (isMoot) field.revert();
      });
    });
  }

  /**
   * Shows another set-up altogether. A list of vertices is too much work to throw away, so one that is refused stays.
   * @param {Setup} setup
   */
  replace(setup) {
    for (const field of this.#numbers.flat()) field.revert();
    this.show(setup);
  }

  get drafts() {
    return this.#fields.map((field) => field.draft);
  }

  set drafts(drafts) {
    this.#fields.forEach((field, index) => (field.draft = drafts[index]));
  }
}
