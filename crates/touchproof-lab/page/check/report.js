// The findings in words: the verdict, the list of pairs, and what the files leave to be said.

import { byId, choose, html, reveal, setText, setTexts } from "../shared/dom.js";
import { count } from "../shared/format.js";

/** @import { Finding, Findings } from "../protocol.js" */
/** @import { Model } from "./model.js" */

/** Findings that have been out of date for this long are shown as such. */
const STALE_SECONDS = 0.25;
const RULINGS = { clear: "✓ Clear", faulty: "✕ Not clear", none: "Nothing checked", refused: "✕ Not read" };

/** @type {(text: string) => (Node | string)[]} A flag is set as code, as it is beside its control. */
const withFlags = (text) => text.split(/(--[a-z]+)/).map((piece, at) => (at % 2 ? html("code", {}, piece) : piece));

export class Report {
  #list = byId("findings");
  /** @type {keyof typeof RULINGS} */
  #ruling = "none";
  #subject = "";
  #progress = "";
  #staleFor = 0;
  #select;

  /** @param {(pair: number | null) => void} select */
  constructor(select) {
    this.#select = select;
  }

  /**
   * @param {number | null} elapsed `null` while the findings are up to date.
   * @param {boolean} isOffline
   */
  pass(elapsed, isOffline) {
    this.#staleFor = elapsed === null ? 0 : this.#staleFor + elapsed;
    const isStale = this.#staleFor > STALE_SECONDS || (elapsed !== null && this.#subject === "");
    const waiting = isOffline ? "Waiting for the lab…" : "Checking…";
    byId("check").dataset.ruling = isStale ? "stale" : this.#ruling;
    setTexts(byId("check-title"), isStale ? [waiting, this.#progress] : [RULINGS[this.#ruling], this.#subject]);
  }

  /** @param {Model} model */
  begin({ assembly }) {
    this.#fill("none", "", [], assembly.notes);
    this.#subject = "";
  }

  /** @param {number[]} progress */
  showProgress([measured, listed]) {
    this.#progress = `${measured.toLocaleString("en")} of ${count(listed, "pair")}`;
  }

  /**
   * @param {string} reason
   * @param {boolean} hasFiles
   */
  refuse(reason, hasFiles) {
    this.#fill(hasFiles ? "refused" : "none", reason, [], []);
    this.#subject = hasFiles ? "The findings say why." : "There are no files.";
  }

  /**
   * @param {Model} model
   * @param {Findings} findings
   */
  show({ assembly, parts }, { clear, summary, advice, pairs, unlisted }) {
    const { robot, links = 0, unit, notes } = assembly;
    const rest = unlisted > 0 ? [`${count(unlisted, "more pair")} can be had from touchproof check.`] : [];
    const names = pairs.map((pair) => pair.parts.map((part) => parts[part].name));
    const rows = pairs.map((pair, index) => this.#row(index, names[index], pair));
    this.#fill(clear === null ? "none" : clear ? "clear" : "faulty", summary, rows, [...rest, ...advice, ...notes]);
    const members =
      robot === undefined
        ? [count(parts.length, "part")]
        : [robot, count(links, "link"), count(parts.length - links, "obstacle")];
    this.#subject = [...members, ...(unit ? [`lengths in ${unit}`] : [])].join(" · ");
  }

  /**
   * @param {keyof typeof RULINGS} ruling
   * @param {string} summary
   * @param {Element[]} rows
   * @param {string[]} notes
   */
  #fill(ruling, summary, rows, notes) {
    [this.#ruling, this.#progress] = [ruling, ""];
    setText(byId("summary"), summary);
    this.#list.replaceChildren(...rows);
    byId("notes").replaceChildren(...notes.map((note) => html("li", {}, ...withFlags(note))));
  }

  /**
   * @param {number} index
   * @param {string[]} names
   * @param {Finding} finding
   */
  #row(index, [first, second], { offends, state, amount, excuse }) {
    const name = (/** @type {string} */ key, /** @type {string} */ text) =>
      html("b", {}, html("i", { class: `key ${key}` }), text);
    const facts = [amount, excuse ? `the files' ${excuse} may explain it` : ""]
      .filter(Boolean)
      .map((fact) => ` · ${fact}`);
    const button = html(
      "button",
      { type: "button", "data-offends": String(offends) },
      name("square", first),
      name("diamond", second),
      html("small", {}, html("em", {}, state), ...facts),
    );
    button.onclick = () => this.#select(button.ariaPressed === "true" ? null : index);
    return button;
  }

  /** @param {number | null} pair */
  mark(pair) {
    const row = pair === null ? null : this.#list.children[pair];
    choose(this.#list, row);
    if (row) reveal(this.#list, row);
  }
}
