// Usage: node run.js [--data DATA] [--only PATTERN]. Times the package in js/, once it is built, and prints a table.

import { init } from "../../js/src/index.js";
import { raceConvex } from "./convex.js";
import { raceMeshes } from "./meshes.js";
import { data } from "./options.js";
import { printHeading } from "./race.js";

await init();
printHeading();
if (data) raceMeshes(data);
else console.error("The meshes are left out, since there is no --data.");
await raceConvex();
