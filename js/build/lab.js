// Usage: node build/lab.js FOLDER. Writes the lab as static files: the program's own page, with the engine in a worker.

import { cpSync, existsSync, readdirSync } from "node:fs";
import path from "node:path";

import { ROOT, buildModule } from "./cargo.js";

const MODULE = "touchproof/dist/touchproof.wasm";

if (process.argv.length !== 3 || process.argv[2].startsWith("-")) {
  console.error("usage: npm run lab -- FOLDER");
  process.exit(2);
}
// npm runs a script in the package's folder, and tells where the user stood.
const folder = path.resolve(process.env.INIT_CWD ?? "", process.argv[2]);
if (existsSync(folder) && readdirSync(folder).length > 0 && !existsSync(path.join(folder, MODULE))) {
  console.error(`${folder} holds other files; name a new or empty folder, or an earlier build of the lab`);
  process.exit(2);
}

const module = buildModule("touchproof_wasm", ["--features", "lab"]);
cpSync(module, path.join(folder, MODULE));
for (const [from, to] of [
  ["crates/touchproof-lab/page", ""],
  ["js/lab/channel.js", "shared/channel.js"],
  ["js/lab/worker.js", "touchproof/lab/worker.js"],
  ["js/src/engine.js", "touchproof/src/engine.js"],
  ["LICENSE-APACHE", "LICENSE-APACHE"],
  ["LICENSE-MIT", "LICENSE-MIT"],
]) {
  cpSync(path.join(ROOT, from), path.join(folder, to), { recursive: true });
}
console.log(`The lab is in ${folder}. Any web host can serve it.`);
