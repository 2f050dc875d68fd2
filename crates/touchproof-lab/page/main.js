// Connects to the server, and gives every animation frame to the view that is showing.

import { PairView } from "./pair/view.js";
import { Connection } from "./shared/connection.js";
import { byId, setText } from "./shared/dom.js";
import { showFault } from "./shared/fault.js";
import { count } from "./shared/format.js";
import { WorldView } from "./world/view.js";

/** After a longer pause, as in a hidden tab, the clock goes on where it was. */
const LONGEST_FRAME = 0.1;

const connection = new Connection();
const views = { pair: new PairView(connection), world: new WorldView(connection) };
const shown = () => (location.hash === "#world" ? "world" : "pair");

function route() {
  for (const name of Object.keys(views)) {
    byId(name).hidden = name !== shown();
    byId(`to-${name}`).setAttribute("aria-current", name === shown() ? "page" : "false");
  }
}

/**
 * @param {"live" | "waiting"} state
 * @param {string} text
 */
function showLink(state, text) {
  byId("link").dataset.state = state;
  setText(byId("link"), text);
  document.body.classList.toggle("offline", state !== "live");
}

async function greet() {
  /** @type {import("./protocol.js").Hello} */
  const hello = (await connection.ask({ type: "hello" })).value;
  showLink("live", `Live · self-check passed on ${count(hello.checked, "pair")}`);
  views.pair.connected();
  await views.world.connected(hello);
}

connection.onOpen = () => void greet().catch(showFault);
connection.onClose = () => {
  showLink("waiting", "Reconnecting…");
  views.pair.disconnected();
  views.world.disconnected();
};

let before = performance.now();
/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  views[shown()].tick(Math.max(0, Math.min((now - before) / 1000, LONGEST_FRAME)));
  before = now;
}

addEventListener("hashchange", route);
addEventListener("keydown", (event) => views[shown()].transport.press(event));
route();
requestAnimationFrame(animate);
