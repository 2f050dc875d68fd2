// The witness's card, and the button that tampers with it.

import { byId, setText, typed } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { Pen } from "../shared/pen.js";
import { styleOf } from "./marks.js";

/** @import { Testimony } from "../protocol.js" */

const MARGIN = 8;
const RULINGS = { idle: "○ Idle", agrees: "✓ All agree", disagrees: "✕ Disagreement" };

/** @param {Testimony | null} testimony */
function account(testimony) {
  if (!testimony) return "Nothing is being checked.";
  const { checked, wrong, total } = testimony;
  if (wrong > 0) return `The oracle contradicts a test on ${wrong} of this frame's ${checked} pairs.`;
  return `On each frame a brute-force oracle checks the axis test and the engine’s verdict, on this pair and ${checked - 1} made to be hard.\n${count(total, "check")} so far.`;
}

export class Witness {
  #button = byId("tamper");

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#button.title = "Hand the witness a wrong test: a hit when any axis overlaps";
    this.#button.onclick = () => {
      this.isTampered = !this.isTampered;
      onChange();
    };
    this.show(null);
  }

  get isTampered() {
    return this.#button.ariaPressed === "true";
  }

  set isTampered(isTampered) {
    this.#button.ariaPressed = String(isTampered);
    setText(this.#button, isTampered ? "Undo tampering" : "Tamper");
  }

  /** @param {Testimony | null} testimony `null` where there has been no check. */
  show(testimony) {
    const state = !testimony ? "idle" : testimony.wrong > 0 ? "disagrees" : "agrees";
    byId("witness").dataset.state = state;
    setText(byId("witness-state"), RULINGS[state]);
    setText(byId("witness-text"), account(testimony));
    const offender = testimony?.offender;
    byId("offender").hidden = !offender;
    if (!offender) return;
    setText(byId("offender-text"), `On ${offender.name}, ${offender.finding}.`);
    setText(byId("offender-line"), offender.line);
    if (offender.outlines.length === 0) return;
    const picture = typed("offender-picture", SVGSVGElement);
    const pen = Pen.fitting(picture, offender.outlines.flat(), MARGIN);
    picture.replaceChildren(...offender.outlines.map((outline, body) => pen.polygon(outline, `body ${styleOf(body)}`)));
  }
}
