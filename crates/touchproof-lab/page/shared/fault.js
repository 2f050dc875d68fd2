// The banner that says what was refused. It lasts until the user does something else.

import { Disconnected, Refusal } from "./connection.js";
import { byId, setText } from "./dom.js";

/** @param {unknown} error */
export function showFault(error) {
  if (error instanceof Disconnected) return;
  if (!(error instanceof Refusal)) reportError(error);
  setText(byId("fault-text"), error instanceof Error ? error.message : String(error));
  byId("fault").hidden = false;
  byId("fault").scrollIntoView({ block: "nearest" });
}

export function clearFault() {
  byId("fault").hidden = true;
}

byId("fault-close").addEventListener("click", clearFault);
