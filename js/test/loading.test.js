import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";

import { Shape, init } from "touchproof";

test("it says when it is not loaded, and can be loaded from bytes after a failure", async () => {
  assert.throws(() => Shape.ball(1), /await init\(\)/);
  await assert.rejects(init(new URL("absent.wasm", import.meta.url)), /cannot load its WebAssembly.*absent\.wasm/);
  await init(readFileSync(new URL(import.meta.resolve("touchproof/touchproof.wasm"))));
  const ball = Shape.ball(1).at();
  await init();
  assert(ball.touches(ball));
});

test("a shape that is collected gives its place in the engine back", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const latest = Math.max(...Array.from({ length: 100 }, () => Shape.ball(1)._handle));
  for (let round = 0; round < 5; round++) await setImmediate(collect());
  assert(Shape.ball(1)._handle <= latest);
});

test("it runs in a worker", async () => {
  const source = `import { parentPort } from "node:worker_threads";
    import { Shape, init } from "${import.meta.resolve("touchproof")}";
    await init();
    parentPort.postMessage(Shape.ball(1).at().separation(Shape.ball(1).at([5, 0, 0])).distance);`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(source)}`));
  assert.deepEqual(await once(worker, "message"), [3]);
});
