// The pair view: holds the set-up, has the engine take each edit, and hands each frame to the parts that draw it.

import { Refusal } from "../shared/connection.js";
import { byId } from "../shared/dom.js";
import { clearFault, showFault } from "../shared/fault.js";
import { Transport } from "../shared/transport.js";
import { dot, minus } from "../shared/vector.js";
import { Books } from "./books.js";
import { Editor } from "./editor.js";
import { handle } from "./handling.js";
import { LESSONS } from "./lessons.js";
import { Menu } from "./menu.js";
import { Stage } from "./stage.js";
import { TestCards } from "./tests.js";
import { Witness } from "./witness.js";

/** @import { Checkpoint, PairFrame, Piece, Run, Setup } from "../protocol.js" */
/** @import { Connection } from "../shared/connection.js" */
/** @import { Linked } from "../shared/link.js" */
/** @import { Lesson } from "./lessons.js" */

/**
 * @typedef {object} Edit
 * @property {() => Setup} make The new start, from the set-up as the edits before it have left it.
 * @property {(error?: Error) => void} settle
 * @property {object} [gesture] A later edit of the same gesture takes this one's place.
 */

/** A run that has left the stage starts again, but not sooner than this. */
const SHORTEST_RUN = 1;

/** @type {(setup: Setup, change: (setup: Setup) => void) => Setup} */
function changed(setup, change) {
  const copy = structuredClone(setup);
  change(copy);
  return copy;
}

export class PairView {
  #connection;
  #transport;
  #stage = new Stage();
  #cards = new TestCards();
  #books = new Books();
  #witness = new Witness(() => (this.#isStale = true));
  #editor = new Editor((change) => this.#edit(() => changed(this.#start, change)));
  #menu = new Menu((lesson) => this.#teach(lesson));
  /** Where a reset goes back to: the last set-up that the engine took. */
  #start = LESSONS[0].setup;
  /** @type {Checkpoint | null} Where the run from there stands. */
  #checkpoint = null;
  /** @type {number | null} */
  #impactTime = null;
  /** @type {Edit[]} The engine judges them one by one, so a bad one costs no other. */
  #edits = [];
  /** @type {PairFrame | null} */
  #frame = null;
  #isLoaded = false;
  #isStale = false;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    this.#transport = new Transport(byId("pair-transport"), connection, () => this.#restart());
    handle(this.#stage, {
      now: () => this.#now,
      edit: (change, gesture) => this.#handle(change, gesture),
      play: (playing) => (this.#transport.playing = playing),
    });
    this.#teach(LESSONS[0]);
  }

  get #now() {
    return this.#frame?.setup ?? this.#start;
  }

  /**
   * @param {Edit["make"]} make
   * @param {object} [gesture]
   * @returns {Promise<void>} Rejected if the engine refuses it.
   */
  #queue(make, gesture) {
    if (gesture && this.#edits.at(-1)?.gesture === gesture) this.#edits.pop()?.settle();
    return new Promise((resolve, reject) =>
      this.#edits.push({ make, gesture, settle: (error) => (error ? reject(error) : resolve()) }),
    );
  }

  /**
   * @param {Edit["make"]} make
   * @param {object} [gesture]
   */
  async #edit(make, gesture) {
    clearFault();
    await this.#queue(make, gesture);
    this.#menu.edited(this.#start);
  }

  /**
   * Handling a shape makes the present moment the new start.
   * @param {(setup: Setup) => void} change
   * @param {object} [gesture]
   */
  #handle(change, gesture) {
    this.#edit(() => changed(this.#now, change), gesture).catch((error) => (this.#stage.notice.text = error.message));
  }

  #restart() {
    this.#queue(() => this.#start).catch(showFault);
  }

  /** @param {Lesson} lesson */
  #teach({ setup, layers, plays }) {
    clearFault();
    this.#stage.layers = layers;
    this.#stage.viewport.follow();
    this.#transport.playing = false;
    if (plays) this.#transport.autoplay();
    this.#editor.replace(setup);
    this.#queue(() => setup).catch(showFault);
  }

  connected() {
    this.#isLoaded = false;
  }

  disconnected() {
    this.#witness.show(null);
  }

  /** @param {number} elapsed */
  tick(elapsed) {
    this.#transport.pass(elapsed);
    if (this.#stage.draw(elapsed, this.#transport.playing) && this.#frame) this.#cards.show(this.#frame, this.#moment);
  }

  /** @param {string} key */
  press(key) {
    return this.#transport.press(key);
  }

  async work() {
    if (!this.#isLoaded) await this.#resume();
    else if (this.#edits.length > 0) await this.#applyEdits();
    else if (this.#isStale || this.#transport.isDue) await this.#run(this.#transport.take());
  }

  /**
   * @param {{setup?: Setup, checkpoint?: Checkpoint | null, run?: Run | null}} request
   * @returns {Promise<PairFrame>}
   */
  async #ask(request) {
    this.#isStale = false;
    return (await this.#connection.ask({ type: "pair", tampered: this.#witness.isTampered, ...request })).value;
  }

  async #resume() {
    try {
      this.#receive(await this.#ask({ setup: this.#start, checkpoint: this.#checkpoint }));
      this.#isLoaded = true;
    } catch (error) {
      // Only another version of the engine refuses what it once took.
      if (error instanceof Refusal && !this.#checkpoint) this.#start = LESSONS[0].setup;
      if (error instanceof Refusal) this.#checkpoint = null;
      throw error;
    }
  }

  async #applyEdits() {
    for (let edit; (edit = this.#edits[0]);) {
      const [setup, { settle }] = [edit.make(), edit];
      delete edit.gesture;
      try {
        const frame = await this.#ask({ setup });
        [this.#start, this.#impactTime, this.#stage.notice.text] = [setup, null, null];
        this.#stage.begin(setup);
        this.#books.plots.clear();
        this.#receive(frame);
        settle();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        settle(error);
      }
      this.#edits.shift();
    }
    this.#editor.show(this.#start);
  }

  /** @param {Run | null} run */
  async #run(run) {
    const frame = await this.#ask({ run: run && { ...run, or_parting: true } });
    if (run) this.#stage.notice.text = frame.progress.halt;
    this.#receive(frame);
    if (this.#transport.playing && this.#isOver(frame)) this.#restart();
  }

  /**
   * Whether a shape has left the stage, and no impact can follow.
   * @param {PairFrame} frame
   */
  #isOver({ progress, figures, setup: { bodies }, tests }) {
    const closing = dot(minus(figures[1].center, figures[0].center), minus(bodies[0].velocity, bodies[1].velocity));
    const hasLeft = !figures.every(({ center }) => this.#stage.holds(center));
    return progress.time > SHORTEST_RUN && hasLeft && closing <= 0 && !tests.circles;
  }

  /** @returns {import("./tests.js").Moment} */
  get #moment() {
    if (this.#frame?.progress.time === this.#impactTime) return "impact";
    return this.#frame?.in_contact ? "contact" : "free";
  }

  /** @param {PairFrame} frame */
  #receive(frame) {
    [this.#frame, this.#checkpoint] = [frame, frame.checkpoint];
    this.#impactTime = frame.progress.events.findLast(({ kind }) => kind === "impact")?.time ?? this.#impactTime;
    this.#transport.show(frame.progress);
    this.#stage.show(frame, this.#moment);
    this.#books.add(frame);
    this.#witness.show(frame.witness);
  }

  get state() {
    return {
      start: this.#start,
      checkpoint: this.#checkpoint,
      impactTime: this.#impactTime,
      isTampered: this.#witness.isTampered,
      layers: this.#stage.layers,
      drafts: this.#editor.drafts,
      menu: this.#menu.state,
      plots: this.#books.plots.state,
      viewport: this.#stage.viewport.state,
      transport: this.#transport.state,
    };
  }

  /** @param {PairView["state"]} state */
  restore(state) {
    this.#edits = [];
    [this.#start, this.#checkpoint, this.#impactTime] = [state.start, state.checkpoint, state.impactTime];
    this.#witness.isTampered = state.isTampered;
    this.#stage.layers = state.layers;
    this.#stage.begin(state.start);
    this.#editor.replace(state.start);
    this.#editor.drafts = state.drafts;
    this.#menu.state = state.menu;
    this.#books.plots.state = state.plots;
    this.#stage.viewport.state = state.viewport;
    this.#transport.state = state.transport;
  }

  get linked() {
    return { ...this.#start, layers: this.#stage.layers };
  }

  /** @param {Linked} linked Only the engine can tell whether it holds a set-up. */
  follow({ restitution, bodies, layers }) {
    const setup = { restitution, bodies: bodies.map((/** @type {Piece} */ piece) => ({ ...piece })) };
    const drawn = [...layers];
    this.#transport.playing = false;
    this.#queue(() => setup).then(() => {
      this.#menu.linked();
      this.#editor.replace(setup);
      this.#stage.layers = drawn;
      this.#stage.viewport.follow();
    }, showFault);
  }
}
