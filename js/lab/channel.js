// The way to the engine where there is no server: a worker. This takes the place of the page's own shared/channel.js.

import { showFault } from "./fault.js";

/** @import { Channel, Listeners } from "./connection.js" */

/**
 * Every worker gets the same module, so one that replaces another starts with the code that is optimised already.
 * @type {Promise<WebAssembly.Module> | undefined}
 */
let compiled;

async function compile() {
  const response = await fetch(new URL("../touchproof/dist/touchproof.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * @param {Listeners} listeners
 * @returns {Channel}
 */
export function openChannel({ onOpen, onMessage, onClose }) {
  const worker = new Worker(new URL("../touchproof/lab/worker.js", import.meta.url), { type: "module" });
  let isOpen = false;

  function close() {
    worker.terminate();
    worker.onmessage = worker.onerror = null;
  }

  /** @param {string} cause */
  function fail(cause) {
    close();
    showFault(new Error(isOpen ? cause : `The engine could not start: ${cause}`));
    // One that could not start would fail again, so the page is not told to try.
    if (isOpen) onClose();
  }

  worker.onerror = (event) => fail(event.message ?? "its files could not be loaded");
  worker.onmessage = ({ data }) => {
    if (data instanceof ArrayBuffer) return onMessage(data);
    if (data.failure) return fail(data.failure);
    isOpen = true;
    onOpen();
  };
  (compiled ??= compile()).then(
    (module) => worker.postMessage(module),
    (error) => fail(error.message),
  );
  return { send: (message) => worker.postMessage(message, [message]), close };
}
