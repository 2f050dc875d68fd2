// The pair's motion, energy and momentum, plotted and printed.

import { byId, setRows, setText } from "../shared/dom.js";
import { count, number, vector } from "../shared/format.js";
import { Plots } from "../shared/plot.js";
import { length, minus, scaled } from "../shared/vector.js";

/** @import { PairFrame } from "../protocol.js" */

export class Books {
  plots = new Plots(byId("pair-plots"), ["Kinetic energy", "Momentum along x", "Momentum along y"], true);

  /** @param {PairFrame} frame */
  add({ progress: { time }, figures: [square, diamond], ledger, setup }) {
    setRows(byId("motion"), [
      ["Velocity", ...setup.bodies.map(({ velocity }) => vector(velocity))],
      ["Spin, rad/s", ...setup.bodies.map(({ spin }) => number(spin, 3))],
    ]);
    const isPinned = setup.bodies.some((body) => body.pinned);
    const taken = scaled(ledger.fixed.momentum, -1);
    const total = minus(ledger.now.momentum, ledger.fixed.momentum);
    const [energyPlot, ...momentumPlots] = this.plots.all;
    energyPlot.add(time, [
      ["Total", ledger.kinetic_energy],
      ["Square", square.energy],
      ["Diamond", diamond.energy],
      ["Lost", ledger.restitution_loss],
    ]);
    momentumPlots.forEach((plot, axis) => {
      /** @type {[string, number]} */
      const second = isPinned ? ["Pin took", taken[axis]] : ["Diamond", diamond.momentum[axis]];
      plot.add(time, [["Total", total[axis]], ["Square", square.momentum[axis]], second], length(total));
    });
    const energy = number(ledger.now.energy - ledger.start.energy, 2);
    const momentum = number(length(minus(total, ledger.start.momentum)), 2);
    const pin = isPinned ? ` The pin took (${vector(taken)}).` : "";
    const changes = `the total energy has changed by ${energy} and momentum by ${momentum}`;
    const account = `After ${count(ledger.collisions, "impact")}, ${changes}.${pin}`;
    setText(byId("pair-books"), ledger.collisions > 0 ? account : "No impact yet.");
  }
}
