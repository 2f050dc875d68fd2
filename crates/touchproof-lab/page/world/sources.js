// Where scenes come from: the menu of shipped ones, the command line, and the user's files.

import { byId, choose, html, reveal } from "../shared/dom.js";
import { isScene } from "../shared/files.js";
import { Shelf } from "../shared/storage.js";

/** @import { Attachment, Hello } from "../protocol.js" */
/** @import { Connection } from "../shared/connection.js" */

/** @typedef {{kind: "shipped" | "given" | "own", name: string, files?: Attachment[]}} Source */

const FIRST_SCENE = "gas-polygons";

/**
 * @param {Attachment[]} files A scene, and any that it names.
 * @returns {Source}
 */
export function sourceOf(files) {
  const scene = files.find(isScene) ?? files[0];
  return {
    kind: "own",
    name: scene.name.replace(/.*\//, ""),
    files: [scene, ...files.filter((file) => file !== scene)],
  };
}

/** @type {(connection: Connection, source: Source) => ReturnType<Connection["ask"]>} */
export function load(connection, { kind, name, files }) {
  if (kind === "shipped") return connection.ask({ type: "load", name });
  return kind === "given" ? connection.ask({ type: "load_given" }) : connection.ask({ type: "load_files" }, files);
}

/** @param {Source} source */
export function downloadName({ name }) {
  return `${name.replace(/(-state)?\.json[c5]?$/i, "")}-state.json`;
}

export class Sources {
  /** @type {Source | null} The scene on the command line. */
  given = null;
  /** @type {Source | null} The last that the user opened. It stays in the menu while others run. */
  own = null;
  /** @type {Hello["scenes"]} */
  #shipped = [];
  /** @type {Source | null} */
  #running = null;
  /** @type {Shelf<Source>} */
  #shelf = new Shelf("scene files");
  #open;

  /** @param {(source: Source) => void} open */
  constructor(open) {
    this.#open = open;
  }

  /** @returns {Source} */
  get first() {
    return this.given ?? { kind: "shipped", name: FIRST_SCENE };
  }

  /** @param {Hello} hello */
  offer({ scenes, given }) {
    [this.#shipped, this.given] = [scenes, given === null ? null : { kind: "given", name: given }];
    this.#fill();
  }

  /** @param {Source} source The scene that is running. */
  mark(source) {
    if (source === this.#running) return;
    if (source.kind === "own" && source !== this.own) void this.#shelf.put((this.own = source));
    this.#running = source;
    this.#fill();
    const [menu, chosen] = [byId("scenes"), byId("scenes").querySelector("[aria-pressed=true]")];
    if (chosen) reveal(menu, chosen);
  }

  async restore() {
    this.own = await this.#shelf.get();
  }

  #fill() {
    const menu = byId("scenes");
    /** @type {{source: Source, title: string, note: string}[]} */
    const entries = [
      ...[this.own, this.given].flatMap((source) => (source ? [{ source, title: source.name, note: "yours" }] : [])),
      ...this.#shipped.map(({ name, title, dimension }) => ({
        source: /** @type {Source} */ ({ kind: "shipped", name }),
        title,
        note: `${dimension}D`,
      })),
    ];
    // The buttons last, so that they keep the keyboard's focus.
    while (menu.children.length < entries.length) menu.prepend(html("button", { type: "button" }));
    while (menu.children.length > entries.length) menu.children[0].remove();
    [...menu.querySelectorAll("button")].forEach((button, index) => {
      const { source, title, note } = entries[index];
      button.replaceChildren(title, html("small", {}, note));
      button.onclick = () => this.#open(source);
    });
    const { kind, name } = this.#running ?? {};
    choose(menu, menu.children[entries.findIndex(({ source }) => source.kind === kind && source.name === name)]);
  }
}
