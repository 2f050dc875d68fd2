// Usage: node manual.js PAGE. Joins the page's examples into manual.js and manual.ts in the working folder, and runs
// the first. Each `console.log` must print what its comment says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const blocks = readFileSync(process.argv[2], "utf8").matchAll(/^```js\n(.*?)^```/gms);
const program = Array.from(blocks, ([, block]) => block).join("\n");
const claimed = Array.from(program.matchAll(/console\.log\(.*\); \/\/ (.*)/g), ([, comment]) => comment);
assert(claimed.length > 0, "the page has no example");
for (const file of ["manual.js", "manual.ts"]) writeFileSync(file, program);
const printed = execFileSync(process.execPath, ["manual.js"], {
  encoding: "utf8",
  env: { ...process.env, FORCE_COLOR: "0" },
});
assert.deepEqual(printed.trimEnd().split("\n"), claimed);
console.log(`the manual's ${claimed.length} printed lines are right`);
