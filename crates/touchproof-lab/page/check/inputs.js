// The files that are checked: an example's, or the user's own.

import { Refusal } from "../shared/connection.js";
import { byId, choose, html, setText, typed } from "../shared/dom.js";
import { isRobot, onPick, refuseTooLarge } from "../shared/files.js";
import { count } from "../shared/format.js";
import { Shelf } from "../shared/storage.js";
import { EXAMPLES } from "./examples.js";

/** @import { Attachment } from "../protocol.js" */

export class Inputs {
  /** @type {number | null} The example that is showing in place of the user's files. */
  #example = 0;
  /** @type {Attachment[]} */
  #own = [];
  /** @type {Shelf<Attachment[]>} */
  #shelf = new Shelf("check files");
  #robots = typed("robots", HTMLSelectElement);
  #onChange;

  /** @param {(isAnother: boolean) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    [...EXAMPLES, { title: "Your files" }].forEach(({ title }, index) => {
      const button = html("button", { type: "button" }, title);
      button.onclick = () => this.#choose(index < EXAMPLES.length ? index : null, true);
      byId("examples").append(button);
    });
    for (const id of ["part-files", "part-folder"]) onPick(id, (files) => this.add(files));
    byId("clear-files").onclick = () => this.replace([]);
    this.#robots.onchange = () => onChange(true);
    this.#show();
  }

  get files() {
    return this.#example === null ? this.#own : EXAMPLES[this.#example].files;
  }

  /** Where an example's robot begins. */
  get joints() {
    return (this.#example !== null && EXAMPLES[this.#example].joints) || {};
  }

  /** The URDF in use, if there is one. */
  get robot() {
    return this.#robots.value || null;
  }

  /**
   * A file takes the place of one of its name, and a new robot that of all that came with the last.
   * @param {Attachment[]} files
   */
  add(files) {
    const isKept = (/** @type {Attachment} */ old) => !files.some(({ name }) => name === old.name);
    const isNewRobot = files.some(isRobot) && this.#own.filter(isKept).some(isRobot);
    if (this.#example !== null || isNewRobot) return this.replace(files);
    const all = [...this.#own.filter(isKept), ...files];
    refuseTooLarge(all.map(({ bytes }) => bytes.length));
    this.#keep(all, this.#own.length === 0);
  }

  /**
   * @param {Attachment[]} files
   * @param {string} [robot]
   */
  replace(files, robot) {
    this.#keep(files, true);
    this.#show(robot);
  }

  /**
   * @param {Attachment[]} files
   * @param {boolean} isAnother
   */
  #keep(files, isAnother) {
    void this.#shelf.put((this.#own = files));
    this.#choose(null, isAnother);
  }

  /**
   * @param {number | null} example
   * @param {boolean} isAnother
   */
  #choose(example, isAnother) {
    this.#example = example;
    this.#show();
    this.#onChange(isAnother);
  }

  /** @param {string | null} robot */
  #show(robot = this.robot) {
    const [menu, example, files] = [byId("examples"), this.#example, this.files];
    choose(menu, menu.children[example ?? EXAMPLES.length]);
    setText(byId("example-text"), example === null ? "" : EXAMPLES[example].text);
    const robots = files.filter(isRobot).map(({ name }) => new Option(name, name, false, name === robot));
    this.#robots.replaceChildren(...robots);
    this.#robots.hidden = robots.length < 2;
    byId("own-files").hidden = example !== null || files.length === 0;
    setText(byId("file-count"), count(files.length, "file"));
    byId("file-list").replaceChildren(...this.#own.map((file) => this.#item(file)));
  }

  /** @param {Attachment} file */
  #item(file) {
    const remove = html("button", { type: "button", "aria-label": `Remove ${file.name}` }, "✕");
    remove.onclick = () => this.#keep(this.#own.toSpliced(this.#own.indexOf(file), 1), false);
    return html("li", {}, html("span", {}, file.name), remove);
  }

  get state() {
    return { example: this.#example, robot: this.robot, hasOwn: this.#own.length > 0 };
  }

  /** @param {Inputs["state"]} state */
  async restore({ example, robot, hasOwn }) {
    [this.#example, this.#own] = [example, (await this.#shelf.get()) ?? []];
    this.#show(robot);
    if (hasOwn && this.#own.length === 0) throw new Refusal("its files must be opened again");
  }
}
