// Times contenders in turns, so that whatever else the machine does falls on all alike.

import { only } from "./options.js";

const ROUNDS = 7;
const LEAST_TURN_MICROSECONDS = 20_000;

/** The process's CPU time, which includes the collector's threads. */
function now() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Nanoseconds for a pass. */
function turn(pass) {
  const start = now();
  let passes = 0;
  do {
    pass();
    passes++;
  } while (now() - start < LEAST_TURN_MICROSECONDS);
  return (1000 * (now() - start)) / passes;
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function shown(nanoseconds) {
  const [unit, size] = nanoseconds < 1e3 ? ["ns", 1] : nanoseconds < 1e6 ? ["µs", 1e3] : ["ms", 1e6];
  return `${Number((nanoseconds / size).toPrecision(3))} ${unit}`;
}

export function printHeading() {
  console.log("| case | ours | fastest call of the peer | theirs | speed-up | answers that differ |");
  console.log("|---|--:|---|--:|--:|--:|");
}

/**
 * Prints a row for each of ours. A pass gives an answer for each question.
 * @param {Record<string, () => ArrayLike<number>>} ours
 * @param {Record<string, () => ArrayLike<number>>} peers
 * @param {number | null} tolerance How far two answers may differ, or null where there is nothing to compare.
 */
export function race(ours, peers, tolerance = 0) {
  if (!Object.keys(ours).some((name) => only.test(name))) return;
  const contenders = Object.entries({ ...ours, ...peers }).map(([name, pass]) => {
    return { name, pass, answers: Array.from(pass()), times: [] };
  });
  for (let round = 0; round < ROUNDS; round++) {
    for (const { pass, answers, times } of contenders) times.push(turn(pass) / answers.length);
  }
  const best = ({ times }) => Math.min(...times);
  const [peer] = contenders.filter(({ name }) => name in peers).sort((a, b) => best(a) - best(b));
  for (const own of contenders.filter(({ name }) => name in ours)) {
    const speedUp = median(own.times.map((time, round) => peer.times[round] / time)).toPrecision(3);
    const agrees = (answer, at) => answer === peer.answers[at] || Math.abs(answer - peer.answers[at]) <= tolerance;
    const { length } = own.answers;
    const differing = tolerance === null ? "" : `${length - own.answers.filter(agrees).length} of ${length}`;
    console.log(`| ${[own.name, shown(best(own)), peer.name, shown(best(peer)), speedUp, differing].join(" | ")} |`);
  }
}

/** A pass that asks about each item by a call of its own. */
export function each(items, ask) {
  const answers = new Float64Array(items.length);
  return () => {
    for (let at = 0; at < items.length; at++) answers[at] = ask(items[at]);
    return answers;
  };
}
