// The world's books, plotted and printed.

import { byId, setFacts } from "../shared/dom.js";
import { number } from "../shared/format.js";
import { Plots } from "../shared/plot.js";
import { add, length, minus } from "../shared/vector.js";

/** @import * as Protocol from "../protocol.js" */

/** @type {("momentum" | "angular_momentum")[]} */
const MOMENTA = ["momentum", "angular_momentum"];

/** @typedef {[string, Extract<keyof Protocol.Ledger, `${string}_${"loss" | "work"}`>, boolean?]} Line */

/** @type {Line[]} */
const GAINS = [
  ["+ from motors", "motor_work"],
  ["+ from springs", "spring_work"],
];
/** @type {Line[]} Those that few scenes have are shown only where they are not zero. */
const LOSSES = [
  ["− lost to restitution", "restitution_loss", true],
  ["− lost to friction", "friction_loss", true],
  ["− lost to rolling and spinning", "rolling_loss"],
  ["− lost to damping", "damping_loss"],
  ["− lost in joints", "joint_loss"],
];

export class Ledger {
  plots = new Plots(byId("world-plots"), ["Energy", "Momentum, in size", "Angular momentum, in size"]);

  /**
   * Each plot's first curve is what the bodies have, plus what they lost, less what they were given. It should be flat.
   * @param {number} time
   * @param {Protocol.Ledger} ledger
   */
  add(time, ledger) {
    const { now, start, gravity, fixed, drivers, solver } = ledger;
    const lost = LOSSES.reduce((sum, [, entry]) => sum + ledger[entry], 0);
    const driven = gravity.energy + fixed.energy + drivers.energy;
    const [energyPlot, ...momentumPlots] = this.plots.all;
    energyPlot.add(time, [
      ["Balance", now.energy + lost - driven - ledger.motor_work - ledger.spring_work],
      ["Kinetic", ledger.kinetic_energy],
      ["Potential", now.energy - ledger.kinetic_energy],
      ["Lost", lost],
    ]);
    MOMENTA.forEach((kind, index) => {
      const [held, ...gifts] = [now, gravity, fixed, drivers].map((totals) => [totals[kind]].flat());
      const given = gifts.reduce((sum, gift) => add(sum, gift));
      momentumPlots[index].add(time, [
        ["Balance", length(minus(held, given))],
        ["Bodies", length(held)],
        ["Given", length(given)],
      ]);
    });
    setFacts(byId("ledger"), [
      ["Energy at the start", number(start.energy, 6)],
      ["+ from drivers and forces", number(driven, 6)],
      ...[...GAINS, ...LOSSES].flatMap(([words, entry, isAlwaysShown]) =>
        isAlwaysShown || ledger[entry] !== 0
          ? [/** @type {[string, string]} */ ([words, number(ledger[entry], 6)])]
          : [],
      ),
      ["+ the solver's error", number(solver.energy, 6)],
      ["= energy now", number(now.energy, 6)],
      ["Not accounted for", number(ledger.imbalance.energy, 2)],
    ]);
  }
}
