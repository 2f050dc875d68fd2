// The check view: holds the files, the rules and a robot's configuration, and asks what `check` finds in them.

import { Refusal } from "../shared/connection.js";
import { byId } from "../shared/dom.js";
import { clearFault } from "../shared/fault.js";
import { Inputs } from "./inputs.js";
import { Model } from "./model.js";
import { Report } from "./report.js";
import { Rules } from "./rules.js";
import { Screen } from "./screen.js";
import { Sliders } from "./sliders.js";

/** @import { Attachment, Findings } from "../protocol.js" */
/** @import { Connection } from "../shared/connection.js" */
/** @import { Linked } from "../shared/link.js" */

/** The regions of this many of the worst overlaps are marked at once, and any other when it is chosen. */
const MOST_MARKED = 40;

export class CheckView {
  #connection;
  #inputs = new Inputs((isAnother) => this.#change(isAnother));
  #rules = new Rules(() => this.#change(false));
  #sliders = new Sliders(() => this.#move());
  #report = new Report((pair) => this.#select(pair));
  #screen = new Screen((pair) => this.#select(pair));
  /** @type {Model | null} */
  #model = null;
  /** @type {Findings | null} */
  #findings = null;
  /** @type {string | null} The chosen pair, by its parts' names, which outlast a change of rules or of pose. */
  #chosen = null;
  /** These count the user's changes, and say at which count the page and the engine stand. */
  #edition = { wanted: 1, shown: 0, loaded: 0 };
  #posture = { wanted: 1, shown: 0, loaded: 0 };
  #keepsView = false;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
  }

  connected() {
    this.#edition.loaded = this.#posture.loaded = 0;
  }

  /** @param {Attachment[]} files */
  open(files) {
    this.#inputs.add(files);
  }

  /** @param {boolean} isAnother Whether these are other files altogether. */
  #change(isAnother) {
    clearFault();
    if (isAnother) {
      [this.#chosen, this.#keepsView, this.#sliders.state] = [null, false, this.#inputs.joints];
      byId("check-screen").scrollIntoView({ block: "nearest" });
    }
    this.#edition.wanted++;
    this.#posture.wanted++;
    this.#connection.hurry();
  }

  /** Only a region is not worth waiting for: another engine would have to read the files again. */
  #move() {
    if (this.#posture.loaded === this.#posture.wanted) this.#connection.hurry();
    this.#posture.wanted++;
  }

  /** @type {(pair: number) => string} */
  #keyOf = (pair) => JSON.stringify(this.#findings?.pairs[pair].parts.map((part) => this.#model?.parts[part].name));

  get #selected() {
    const pair = this.#findings?.pairs.findIndex((_, pair) => this.#keyOf(pair) === this.#chosen) ?? -1;
    return pair < 0 ? null : pair;
  }

  /** @param {number | null} pair */
  #select(pair) {
    this.#chosen = pair === null ? null : this.#keyOf(pair);
    this.#report.mark(pair);
    this.#screen.flyTo(pair);
  }

  /** @param {string} key */
  press(key) {
    const [step, pairs] = [{ "[": -1, "]": 1 }[key], this.#findings?.pairs.length];
    if (key === "escape") this.#select(null);
    else if (step && pairs) this.#select(((this.#selected ?? (step > 0 ? -1 : 0)) + step + pairs) % pairs);
    else return false;
    return true;
  }

  /** @param {number} elapsed */
  tick(elapsed) {
    const isBehind = this.#posture.shown !== this.#posture.wanted;
    this.#report.pass(isBehind ? elapsed : null, this.#connection.isLost);
    this.#screen.draw(elapsed);
  }

  /** The next overlap whose region is to be asked for. */
  get #unmarked() {
    const [pairs, selected] = [this.#findings?.pairs ?? [], this.#selected];
    const wanted = [...(selected === null ? [] : [selected]), ...pairs.slice(0, MOST_MARKED).keys()];
    return wanted.find((pair) => pairs[pair].overlaps && !this.#screen.regions.has(pair));
  }

  async work() {
    const [edition, posture, unmarked] = [this.#edition.wanted, this.#posture.wanted, this.#unmarked];
    if (this.#posture.shown === posture && unmarked === undefined) return;
    try {
      if (this.#edition.loaded !== edition) await this.#read(edition);
      else if (this.#posture.loaded !== posture) await this.#find(posture);
      else if (unmarked !== undefined) await this.#markRegion(unmarked);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      [this.#model, this.#findings, this.#posture.shown] = [null, null, posture];
      this.#screen.load(null, false);
      this.#sliders.offer(null);
      this.#report.refuse(error.message, this.#inputs.files.length > 0);
    }
  }

  /** @param {number} edition */
  async #read(edition) {
    const { files, robot } = this.#inputs;
    this.#rules.showFor(robot !== null);
    if (files.length === 0) throw new Refusal("Drop part files, a robot's URDF with its meshes, or a folder.");
    const options = { ...this.#rules.state, robot };
    const { value, numbers } = await this.#connection.ask({ type: "check", options }, files);
    if (edition !== this.#edition.wanted) return;
    [this.#edition.loaded, this.#posture.loaded] = [edition, 0];
    if (this.#edition.shown === edition) return;
    [this.#edition.shown, this.#model, this.#findings] = [edition, new Model(value, numbers), null];
    this.#screen.load(this.#model, this.#keepsView);
    this.#keepsView = true;
    this.#sliders.offer(value);
    this.#report.begin(this.#model);
  }

  /** @param {number} posture */
  async #find(posture) {
    const { value } = await this.#connection.ask({ type: "findings", configuration: this.#sliders.configuration });
    if (value.progress) return this.#report.showProgress(value.progress);
    this.#posture.loaded = posture;
    if (this.#posture.shown === posture || !this.#model) return;
    [this.#posture.shown, this.#findings] = [posture, value];
    this.#report.show(this.#model, value);
    this.#report.mark(this.#selected);
    this.#screen.show(value, this.#selected);
  }

  /** @param {number} pair */
  async #markRegion(pair) {
    this.#screen.mark(pair, (await this.#connection.ask({ type: "region", pair })).numbers);
  }

  get state() {
    return {
      inputs: this.#inputs.state,
      rules: this.#rules.state,
      drafts: this.#rules.drafts,
      joints: this.#sliders.state,
      chosen: this.#chosen,
      viewport: this.#keepsView ? this.#screen.viewport.state : null,
    };
  }

  /** @param {CheckView["state"]} state */
  async restore(state) {
    [this.#rules.state, this.#rules.drafts] = [state.rules, state.drafts];
    [this.#sliders.state, this.#chosen, this.#keepsView] = [state.joints, state.chosen, state.viewport !== null];
    if (state.viewport) this.#screen.viewport.state = state.viewport;
    await this.#inputs.restore(state.inputs);
  }

  get linked() {
    const { files, robot } = this.#inputs;
    return { files, robot, rules: this.#rules.state, joints: this.#sliders.state, chosen: this.#chosen };
  }

  /** @param {Linked} linked */
  follow({ files, robot, rules, joints, chosen }) {
    if (!files) throw new TypeError("the link holds no files");
    this.#rules.state = rules;
    this.#inputs.replace(files, robot);
    [this.#sliders.state, this.#chosen] = [{ ...joints }, chosen];
  }
}
