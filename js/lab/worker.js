// The lab's engine and witness. It gets the module, and posts `{}` when it is ready. Then it gets the bytes of each
// request, and posts those of the reply. If it stops, it posts `{failure}`.

import { begin, engine, init, putText, run, takeBytes } from "../src/engine.js";

/** @param {WebAssembly.Module} module */
async function open(module) {
  await init(module);
  begin();
  run(engine.lab_open);
  postMessage({});
}

/** @param {ArrayBuffer} request */
async function reply(request) {
  begin();
  putText(new Uint8Array(request));
  run(engine.lab_answer);
  const { buffer } = takeBytes().slice();
  postMessage(buffer, { transfer: [buffer] });
}

addEventListener("message", ({ data }) => {
  (data instanceof ArrayBuffer ? reply(data) : open(data)).catch((error) => postMessage({ failure: error.message }));
});
