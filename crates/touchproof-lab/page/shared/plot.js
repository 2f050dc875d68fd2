// Quantities against time, with their present values printed underneath.

import { html, setText, svg } from "./dom.js";
import { number } from "./format.js";
import { Pen } from "./pen.js";

/** Each curve has its own dashes as well as its own colour. The first is the sum, which should be flat. */
const STYLES = ["total", "first", "second", "third"];
/** Past this, every other sample is dropped, so a plot's memory is bounded however long it runs. */
const MOST_SAMPLES = 600;
const SHORTEST_SPAN = 4;
const TIP_PIXELS = 2.5;
const MARGIN = { top: 19, bottom: 6, side: 5 };
/** Beside the plot's largest value, anything this small is round-off: it is neither magnified nor printed. */
const ROUND_OFF = 1e-12;

export class Plots {
  /**
   * @param {HTMLElement} parent
   * @param {string[]} titles
   * @param {boolean} jumps Whether the values hold still between samples, and change in an instant.
   */
  constructor(parent, titles, jumps = false) {
    this.all = titles.map((title) => new Plot(parent, title, jumps));
  }

  clear() {
    for (const plot of this.all) plot.state = { samples: [], spacing: 0 };
  }

  get state() {
    return this.all.map((plot) => plot.state);
  }

  set state(states) {
    this.all.forEach((plot, index) => (plot.state = states[index]));
  }
}

class Plot {
  /** @type {{time: number, values: number[]}[]} */
  #samples = [];
  /** The least time between two kept samples. */
  #spacing = 0;
  #jumps;
  #paper = svg("svg", { "aria-hidden": "true" });
  #list = html("ul", { class: "series" });

  /**
   * @param {HTMLElement} parent
   * @param {string} title
   * @param {boolean} jumps
   */
  constructor(parent, title, jumps) {
    this.#jumps = jumps;
    const paper = html("div", { class: "paper" }, this.#paper);
    parent.append(html("figure", { class: "plot", "aria-label": title }, html("h3", {}, title), paper, this.#list));
    new ResizeObserver(() => this.#draw()).observe(paper);
  }

  get state() {
    return { samples: this.#samples, spacing: this.#spacing };
  }

  set state({ samples, spacing }) {
    [this.#samples, this.#spacing] = [samples, spacing];
  }

  /**
   * @param {number} time
   * @param {[string, number][]} series Each curve's name and value.
   * @param {number} scale A size that the values are to be seen against, for those that should be zero.
   */
  add(time, series, scale = 0) {
    const largest = Math.max(scale, ...series.map(([, value]) => Math.abs(value)));
    const values = series.map(([, value]) => (Math.abs(value) < ROUND_OFF * largest ? 0 : value));
    const [beforeLast, last] = [this.#samples.at(-2), this.#samples.at(-1)];
    if (beforeLast && last && last.time - beforeLast.time <= this.#spacing) this.#samples.pop();
    this.#samples.push({ time, values });
    if (this.#samples.length > MOST_SAMPLES) {
      this.#samples = this.#samples.filter((_, index) => index % 2 === 0);
      this.#spacing = (time - this.#samples[0].time) / this.#samples.length;
    }
    this.#print(
      series.map(([name]) => name),
      values,
    );
    this.#draw();
  }

  /**
   * @param {string[]} names
   * @param {number[]} values
   */
  #print(names, values) {
    const swatch = (/** @type {number} */ index) =>
      svg("svg", {}, svg("path", { class: `curve ${STYLES[index]}`, d: "M0 3h16" }));
    if (this.#list.children.length !== names.length) {
      this.#list.replaceChildren(...names.map((_, index) => html("li", {}, swatch(index), html("span"), html("b"))));
    }
    [...this.#list.children].forEach((item, index) => {
      setText(item.children[1], names[index]);
      setText(item.children[2], number(values[index]));
    });
  }

  #draw() {
    const samples = this.#samples;
    if (samples.length === 0) return;
    const { clientWidth: width, clientHeight: height } = this.#paper;
    const all = samples.flatMap((sample) => sample.values);
    const [low, high] = [Math.min(0, ...all), Math.max(0, ...all)];
    const start = samples[0].time;
    const span = Math.max(SHORTEST_SPAN, samples[samples.length - 1].time - start);
    const pen = new Pen(([time, value]) => [
      MARGIN.side + ((time - start) / span) * (width - 2 * MARGIN.side),
      MARGIN.top + (high > low ? (high - value) / (high - low) : 0.5) * (height - MARGIN.top - MARGIN.bottom),
    ]);
    const curve = (/** @type {number} */ index) => {
      const points = samples.map(({ time, values }) => [time, values[index]]);
      const steps = () => points.flatMap((point, at) => [point, [points[at + 1]?.[0] ?? point[0], point[1]]]);
      const [style, last] = [`curve ${STYLES[index]}`, points[points.length - 1]];
      return svg(
        "g",
        {},
        pen.path(this.#jumps ? steps() : points, style),
        pen.circle(last, TIP_PIXELS, `${style} tip`),
      );
    };
    this.#paper.replaceChildren(
      pen.path(
        [
          [start, 0],
          [start + span, 0],
        ],
        "zero",
      ),
      ...samples[samples.length - 1].values.map((_, index) => curve(index)).reverse(),
      svg("text", { x: MARGIN.side, y: 11 }, high > low ? `${number(low, 3)} to ${number(high, 3)}` : ""),
      svg("text", { x: width - MARGIN.side, y: 11, class: "tick" }, `${number(span, 2)} s`),
    );
  }
}
