// One process, so that all tests share a browser and a server.

import { share } from "./harness.js";

share();
await import("./pair.js");
await import("./world.js");
await import("./work.js");
await import("./load.js");
await import("./check.js");
await import("./phone.js");
await import("./shading.js");
