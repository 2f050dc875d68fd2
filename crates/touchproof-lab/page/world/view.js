// The world view: holds the scene and its place, asks for frames, and has them shown.

import { Refusal } from "../shared/connection.js";
import { byId, typed } from "../shared/dom.js";
import { clearFault } from "../shared/fault.js";
import { download, onPick } from "../shared/files.js";
import { Transport } from "../shared/transport.js";
import { Bookmark } from "./bookmark.js";
import { Display } from "./display.js";
import { Sources, downloadName, load, sourceOf } from "./sources.js";

/** @import { Attachment, Hello, Point, Progress, Run, Scene, Selection } from "../protocol.js" */
/** @import { Connection } from "../shared/connection.js" */
/** @import { Linked } from "../shared/link.js" */
/** @import { Source } from "./sources.js" */

/**
 * @typedef {object} Opening
 * @property {Source} source
 * @property {number} [time] Where to take it. Its start, unless a link says otherwise.
 * @property {string} [notice]
 * @property {() => void} [onOpen]
 */

/** @type {Record<string, number>} */
const CYCLES = { "[": -1, "]": 1 };

export class WorldView {
  #connection;
  #transport;
  #sources = new Sources((source) => this.#choose(source));
  #display = new Display({
    pickBody: (ends, radius) => this.#order(() => this.#pick(ends, radius)),
    pickJoint: (index) => this.#select({ kind: "joint", index }),
  });
  #download = typed("download", HTMLButtonElement);
  #bookmark = new Bookmark();
  /** @type {Source | null} */
  #source = null;
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Opening | null} The running scene goes on until the engine has taken this one. */
  #opening = null;
  /** @type {(() => Promise<void>)[]} What waits for the engine to be at the bookmark. */
  #orders = [];
  /** @type {Selection | null} */
  #selected = null;
  /** @type {"empty" | "behind" | "there"} Where the engine is, beside the bookmark. */
  #engine = "empty";
  #engineTime = 0;
  #isStale = false;
  /** Whether the way to the bookmark has been shown before, as it has not for a link. */
  #isReplay = false;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#transport = new Transport(byId("world-transport"), connection, () => this.#reset());
    this.#download.onclick = () => this.#order(() => this.#save());
    onPick("file", (files) => this.open(files));
  }

  /** @param {Hello} hello */
  connected(hello) {
    this.#sources.offer(hello);
    [this.#engine, this.#download.disabled] = ["empty", false];
    const { first, given } = this.#sources;
    if (this.#source?.kind === "given" && this.#source.name !== given?.name) {
      this.#opening ??= { source: first, notice: `The lab was restarted without ${this.#source.name}.` };
    }
    if (this.#opening?.source.kind === "given") this.#opening.source = first;
    // With nothing to go on from, the first scene is due.
    this.#isStale ||= this.#source === null;
  }

  /** A scene's file may be edited while the lab is away, so the scene is asked for again. */
  disconnected() {
    [this.#isStale, this.#download.disabled] = [true, true];
  }

  /** @param {Attachment[]} files */
  open(files) {
    this.#choose(sourceOf(files));
  }

  /** @param {Source} source */
  #choose(source) {
    const onOpen = () => {
      this.#transport.autoplay();
      byId("world-screen").scrollIntoView({ block: "nearest" });
    };
    this.#wish({ source, onOpen });
    if (this.#connection.isLost) this.#display.notice.text = `${source.name} will open when the lab is back.`;
  }

  /** The scene is loaded again, so that an edit to its file shows. */
  #reset() {
    if (this.#source && !this.#opening) this.#wish({ source: this.#source });
  }

  /** @param {Opening} opening */
  #wish(opening) {
    clearFault();
    this.#opening = opening;
    this.#connection.hurry();
  }

  /** @param {() => Promise<void>} order */
  #order(order) {
    clearFault();
    this.#orders.push(order);
    if (this.#engine === "there") this.#connection.hurry();
  }

  /** @param {Selection | null} selection */
  #select(selection) {
    [this.#selected, this.#isStale] = [selection, true];
  }

  /** @param {number} elapsed */
  tick(elapsed) {
    this.#transport.pass(elapsed, this.#engine === "behind");
    this.#display.draw(elapsed);
  }

  /** @param {string} key */
  press(key) {
    if (!(key in CYCLES) || !this.#scene) return this.#transport.press(key);
    const [{ bodies, joints }, selected] = [this.#scene, this.#selected];
    const total = bodies.length + joints.length;
    const from = selected ? selected.index + (selected.kind === "joint" ? bodies.length : 0) : key === "]" ? -1 : 0;
    const to = (from + CYCLES[key] + total) % total;
    if (total > 0)
      this.#select(to < bodies.length ? { kind: "body", index: to } : { kind: "joint", index: to - bodies.length });
    return true;
  }

  async work() {
    const opening = this.#opening;
    try {
      await (opening ? this.#open(opening) : this.#goOn());
    } catch (error) {
      if (error instanceof Refusal) this.#abandon(opening);
      throw error;
    }
  }

  async #goOn() {
    const isDue = this.#isStale || this.#transport.isDue || this.#orders.length > 0;
    if (this.#engine === "empty" && !isDue) return;
    if (!this.#source) await this.#open({ source: this.#sources.first, onOpen: () => this.#transport.autoplay() });
    else if (this.#engine === "empty") await this.#resume(this.#source);
    else if (this.#bookmark.isDue(this.#transport.playing || this.#engine === "behind")) await this.#mark();
    else if (this.#engine === "behind") await this.#catchUp();
    else if (this.#orders.length > 0) await this.#orders[0]().then(() => this.#orders.shift());
    else if (isDue) await this.#run(this.#isStale ? null : this.#transport.take());
  }

  /**
   * What was refused is not asked for again. A scene that is refused leaves the running one as it is.
   * @param {Opening | null} opening
   */
  #abandon(opening) {
    if (!opening) [this.#orders, this.#isStale, this.#transport.playing] = [[], false, false];
    else if (opening === this.#opening) [this.#opening, this.#display.notice.text] = [null, null];
  }

  /**
   * @param {Source} source
   * @returns {Promise<Scene>}
   */
  async #load(source) {
    const scene = (await load(this.#connection, source)).value;
    if (scene.fingerprint !== this.#scene?.fingerprint) {
      const isSame = scene.fingerprint === this.#bookmark.fingerprint;
      this.#display.load(scene, isSame);
      if (!isSame) this.#selected = null;
    }
    [this.#scene, this.#source] = [scene, source];
    this.#sources.mark(source);
    return scene;
  }

  /** @param {Opening} opening */
  async #open(opening) {
    this.#begin(await this.#load(opening.source), opening.time, opening.notice);
    if (this.#opening === opening) this.#opening = null;
    opening.onOpen?.();
  }

  /**
   * @param {Scene} scene
   * @param {number} [time]
   * @param {string} [notice]
   */
  #begin(scene, time = scene.time, notice) {
    this.#bookmark.begin(scene.fingerprint, time);
    this.#display.restart(notice ?? scene.warning);
    [this.#orders, this.#isReplay] = [[], false];
    this.#arrive(scene.time);
  }

  /** @param {Source} source */
  async #resume(source) {
    const scene = await this.#load(source);
    if (scene.fingerprint === this.#bookmark.fingerprint) {
      this.#isReplay = true;
      this.#arrive((await this.#bookmark.resume(this.#connection)) ?? scene.time);
    } else this.#begin(scene, scene.time, `${source.name} has changed, so it starts again.`);
  }

  /** @param {number} time The engine's. */
  #arrive(time) {
    [this.#engine, this.#engineTime] = [time < this.#bookmark.time ? "behind" : "there", time];
    this.#isStale = true;
  }

  #mark() {
    return this.#bookmark.save(this.#connection, this.#engineTime);
  }

  async #catchUp() {
    const run = { seconds: this.#bookmark.time - this.#engineTime, to_impact: false };
    const { time, behind } = await this.#advance(run, !this.#isReplay);
    if (!behind) this.#bookmark.time = time;
    this.#arrive(time);
  }

  /**
   * @param {Point[]} ends
   * @param {number} radius
   */
  async #pick([from, to], radius) {
    const { body } = (await this.#connection.ask({ type: "pick", from, to, radius })).value;
    this.#select(body === null ? null : { kind: "body", index: body });
  }

  async #save() {
    const { text } = (await this.#connection.ask({ type: "save" })).value;
    if (this.#source) download(text, downloadName(this.#source));
  }

  /** @param {Run | null} run */
  async #run(run) {
    const selected = this.#selected;
    this.#bookmark.time = (await this.#advance(run, true)).time;
    this.#isStale = selected !== this.#selected;
  }

  /**
   * @param {Run | null} run
   * @param {boolean} isShown
   * @returns {Promise<Progress>}
   */
  async #advance(run, isShown) {
    const began = performance.now();
    const { value, numbers } = await this.#connection.ask({ type: "world", run, selected: this.#selected });
    if (run) this.#bookmark.spend(performance.now() - began);
    this.#engineTime = value.progress.time;
    if (isShown && this.#scene) {
      this.#transport.show(value.progress);
      this.#display.show(this.#scene, value, numbers, run);
    }
    return value.progress;
  }

  get state() {
    return {
      source: this.#source && { kind: this.#source.kind, name: this.#source.name },
      selected: this.#selected,
      bookmark: this.#bookmark.state,
      display: this.#display.state,
      transport: this.#transport.state,
    };
  }

  /** @param {WorldView["state"]} state */
  async restore(state) {
    await Promise.all([this.#sources.restore(), this.#bookmark.restore(state.bookmark)]);
    this.#source = state.source?.kind === "own" ? this.#sources.own : state.source;
    if (state.source && !this.#source) throw new Refusal(`${state.source.name} must be opened again`);
    [this.#selected, this.#isStale] = [state.selected, true];
    this.#display.state = state.display;
    this.#transport.state = state.transport;
  }

  get linked() {
    return { ...this.#source, time: this.#bookmark.time };
  }

  /** @param {Linked} linked */
  follow({ kind, name, files, time }) {
    if (!Number.isFinite(time) || typeof name !== "string") throw new TypeError("the link holds no scene");
    /** @type {Source} */
    const source = files ? sourceOf(files) : { kind: kind === "given" ? kind : "shipped", name };
    this.#wish({ source, time, onOpen: () => (this.#transport.playing = false) });
  }
}
