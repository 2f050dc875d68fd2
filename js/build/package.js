// Usage: node build/package.js. Fills dist/ with the module, and with types made from the JSDoc.

import { execSync } from "node:child_process";
import { chmodSync, cpSync, rmSync } from "node:fs";
import path from "node:path";

import { ROOT, buildModule } from "./cargo.js";

const folder = path.join(ROOT, "js");
const module = buildModule("touchproof_wasm", []);
const copy = path.join(folder, "dist/touchproof.wasm");
rmSync(path.dirname(copy), { recursive: true, force: true });
cpSync(module, copy);
chmodSync(copy, 0o644);
execSync("npx --no-install tsc --project build", { cwd: folder, stdio: "inherit" });
