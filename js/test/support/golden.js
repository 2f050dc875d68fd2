// Runs the library's own golden tests in WebAssembly, so their hashes are kept in one place.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { buildModule } from "../../build/cargo.js";

const module = new WebAssembly.Module(readFileSync(buildModule("golden", ["--test", "golden"])));
let hasFinished = false;
const { exports } = new WebAssembly.Instance(module, {
  host: {
    panicked: (address, length) => console.error(Buffer.from(exports.memory.buffer, address, length).toString()),
    finished: () => (hasFinished = true),
  },
});
assert.equal(exports.main(0, 0), 0);
assert(hasFinished, "the tests did not run");
console.log("the golden hashes hold in WebAssembly");
