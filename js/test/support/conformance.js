// Usage: node conformance.js query | simulate --duration SECONDS
// Stands in for `touchproof query -` and `touchproof simulate - --json`, so that their suites can judge the package.

import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";

import { World, init, query } from "../../src/index.js";

const { positionals, values } = parseArgs({ allowPositionals: true, options: { duration: { type: "string" } } });
const [input] = await Promise.all([text(process.stdin), init()]);

function answer(line) {
  const { a, b, ...options } = JSON.parse(line);
  try {
    return query(a, b, options);
  } catch (error) {
    process.exitCode = 2;
    return { id: options.id, error: error.message };
  }
}

/** The suites read a float's text exactly, and JavaScript writes a large one as the nearest short integer. */
function print(value) {
  const MARK = "\0";
  const marked = (_, item) =>
    Math.abs(item) > 2 ** 53 && typeof item === "number" ? MARK + item.toExponential() : item;
  console.log(JSON.stringify(value, marked).replace(/"\\u0000([^"]*)"/g, "$1"));
}

if (positionals[0] === "query") {
  for (const line of input.split("\n")) if (line.trim()) print(answer(line));
} else {
  const world = new World(JSON.parse(input));
  world.advance(Number(values.duration));
  print(world);
}
