// The pair view: holds the set-up, asks for frames, and hands each to the parts that draw it.

import { byId, choose, html, setText } from "../shared/dom.js";
import { clearFault, showFault } from "../shared/fault.js";
import { Transport } from "../shared/transport.js";
import { Books } from "./books.js";
import { Editor } from "./editor.js";
import { handle } from "./handling.js";
import { LESSONS } from "./lessons.js";
import { Stage } from "./stage.js";
import { TestCards } from "./tests.js";
import { Witness } from "./witness.js";

/** @import { PairFrame, Run, Setup } from "../protocol.js" */
/** @import { Connection } from "../shared/connection.js" */

/** A run that has left the stage starts again, but not sooner than this. */
const SHORTEST_RUN = 1;

export class PairView {
  transport = new Transport(byId("pair-transport"), () => this.#begin(this.#start));
  #stage = new Stage();
  #cards = new TestCards();
  #books = new Books();
  #witness = new Witness(() => (this.#isStale = true));
  #editor = new Editor((change) => this.#edit(this.#start, change));
  #connection;
  /** Where a reset goes back to. */
  #start = LESSONS[0].setup;
  /** The last start that the server took. */
  #accepted = this.#start;
  /** @type {Setup | null} A set-up that the server has yet to take. */
  #unsent = null;
  /** @type {PairFrame | null} */
  #frame = null;
  #isStale = false;
  #isWaiting = false;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    const menu = byId("lessons");
    const buttons = LESSONS.map((lesson) => {
      const button = html("button", { type: "button" }, lesson.title);
      button.onclick = () => {
        choose(menu, button);
        setText(byId("lesson-text"), lesson.text);
        this.#stage.setLayers(lesson.layers);
        this.transport.playing = false;
        if (lesson.plays) this.transport.autoplay();
        this.#begin(lesson.setup);
      };
      return button;
    });
    menu.append(...buttons);
    buttons[0].click();
    handle(this.#stage, {
      now: () => this.#now,
      edit: (change) => this.#edit(this.#now, change),
      play: (playing) => (this.transport.playing = playing),
    });
    new ResizeObserver(() => this.#draw()).observe(this.#stage.element);
  }

  get #now() {
    return this.#unsent ?? this.#frame?.setup ?? this.#start;
  }

  /**
   * @param {Setup} base
   * @param {(setup: Setup) => void} change
   */
  #edit(base, change) {
    const setup = structuredClone(base);
    change(setup);
    clearFault();
    this.#begin(setup);
  }

  /** @param {Setup} setup */
  #begin(setup) {
    this.#start = this.#unsent = setup;
    this.#editor.show(setup);
  }

  /** A new connection has a new, empty world, so the pair is sent again as it stood. */
  connected() {
    this.#unsent = this.#now;
  }

  disconnected() {
    this.#witness.show(null);
  }

  /** @param {number} elapsed */
  tick(elapsed) {
    this.transport.pass(elapsed);
    this.#stage.fade(elapsed, this.transport.playing);
    if (this.#isWaiting || !this.#connection.isOpen) return;
    const run = this.#unsent ? null : this.transport.take();
    if (run || this.#unsent || this.#isStale) void this.#request(run);
  }

  /** @param {Run | null} run */
  async #request(run) {
    const [setup, start] = [this.#unsent, this.#start];
    [this.#isWaiting, this.#isStale] = [true, false];
    try {
      const reply = await this.#connection.ask({ type: "pair", setup, run, tampered: this.#witness.isTampered });
      if (setup) {
        this.#accepted = start;
        this.#books.clear();
      }
      if (this.#unsent === setup) this.#unsent = null;
      this.#receive(reply.value);
    } catch (error) {
      showFault(error);
      if (this.#unsent === setup && this.#connection.isOpen) {
        [this.#start, this.#unsent] = [this.#accepted, null];
        this.#editor.show(this.#start);
      }
    } finally {
      this.#isWaiting = false;
    }
  }

  /** @param {PairFrame} frame */
  #receive(frame) {
    this.#frame = frame;
    this.transport.show(frame.progress);
    this.#draw();
    this.#books.add(frame);
    this.#witness.show(frame.witness);
    const hasLeft =
      frame.progress.time > SHORTEST_RUN && !frame.figures.every(({ center }) => this.#stage.shows(center));
    if (hasLeft && this.transport.playing) this.#unsent ??= this.#start;
  }

  #draw() {
    if (!this.#frame) return;
    this.#stage.show(this.#frame);
    this.#cards.show(this.#frame);
  }
}
