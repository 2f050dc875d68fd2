// Connects to the engine, shows one view, and gives that one every animation frame and the engine's time.

import { CheckView } from "./check/view.js";
import { PairView } from "./pair/view.js";
import { Connection, Refusal } from "./shared/connection.js";
import { byId, setText, typed } from "./shared/dom.js";
import { clearFault, showFault } from "./shared/fault.js";
import { isCompanion, isRobot, isShapes, onDrop } from "./shared/files.js";
import { count } from "./shared/format.js";
import { onKey } from "./shared/keys.js";
import { pack, unpack } from "./shared/link.js";
import { keep, kept } from "./shared/storage.js";
import { WorldView } from "./world/view.js";

/** @import { Attachment, Hello } from "./protocol.js" */
/** @import { Linked } from "./shared/link.js" */

/**
 * The user's work is in the views. An engine holds only a copy, so it can be lost or given up at any time.
 * @typedef {object} View
 * @property {(hello: Hello) => void} connected There is a new engine, which holds nothing.
 * @property {() => Promise<void>} work Asks the engine for the next thing that is due, if any. Never runs twice at once.
 * @property {(elapsed: number) => void} tick
 * @property {(key: string) => boolean} press Gives whether it had a use for the key.
 * @property {object} state What a reload keeps.
 * @property {(state: any) => Promise<void> | void} restore
 * @property {Linked} linked What a link holds.
 * @property {(linked: Linked) => void} follow
 */

const connection = new Connection();
const views = { pair: new PairView(connection), world: new WorldView(connection), check: new CheckView(connection) };
const NAMES = /** @type {(keyof typeof views)[]} */ (Object.keys(views));

/** @type {keyof typeof views} */
let shown = "pair";
let isGreeted = false;
let isWorking = false;

/** @param {keyof typeof views} view */
function show(view) {
  if (view !== shown) connection.hurry();
  shown = view;
  clearFault();
  for (const name of NAMES) {
    byId(name).hidden = name !== shown;
    byId(`to-${name}`).setAttribute("aria-current", name === shown ? "page" : "false");
  }
}

/** A link's set-up is taken once and leaves the address, so that a reload keeps what was done with it since. */
async function route() {
  const [name, packed] = location.hash.slice(1).split("?");
  const view = NAMES.find((known) => known === name) ?? "pair";
  if (view !== shown || !packed) show(view);
  if (!packed) return;
  history.replaceState(null, "", `#${view}`);
  try {
    views[view].follow(await unpack(packed));
  } catch {
    showFault(new Refusal("This link is cut short or damaged, so nothing was changed."));
  }
}

async function offerLink() {
  const [view, field] = [shown, typed("address", HTMLInputElement)];
  field.value = new URL(`#${view}?${await pack(views[view].linked)}`, location.href).href;
  setText(byId("copy"), "Copy");
  typed("sharing", HTMLDialogElement).showModal();
  field.select();
}

async function copyLink() {
  const field = typed("address", HTMLInputElement);
  field.select();
  await navigator.clipboard.writeText(field.value);
}

/** @param {Attachment[]} files */
function takeDropped(files) {
  const areParts = files.some(isRobot) || files.every((file) => isShapes(file) || isCompanion(file));
  const view = shown === "check" || areParts ? "check" : "world";
  if (view !== shown) history.pushState(null, "", `#${view}`);
  show(view);
  views[view].open(files);
}

/**
 * @param {"live" | "waiting"} state
 * @param {string} text
 */
function showLink(state, text) {
  byId("link").dataset.state = state;
  setText(byId("link-text"), text);
  byId("offline").hidden = state === "live";
  document.body.classList.toggle("offline", state !== "live");
}

async function greet() {
  isGreeted = false;
  /** @type {Hello} */
  const hello = (await connection.ask({ type: "hello" })).value;
  showLink("live", `Live · self-check passed on ${count(hello.checked, "pair")}`);
  if (location.hash === "") {
    if (hello.given !== null) show("world");
    history.replaceState(null, "", `#${shown}`);
  }
  for (const name of NAMES) views[name].connected(hello);
  isGreeted = true;
}

let before = performance.now();
/** A browser gives no frames to a tab that is hidden, so the engine then has no work. */
function animate(/** @type {number} */ now) {
  requestAnimationFrame(animate);
  /** @type {View} */
  const view = views[shown];
  view.tick(Math.max(0, (now - before) / 1000));
  before = now;
  if (isWorking || !isGreeted || !connection.isOpen) return;
  isWorking = true;
  view
    .work()
    .catch(showFault)
    .finally(() => (isWorking = false));
}

function save() {
  for (const name of NAMES) keep(name, views[name].state);
}

/** @param {keyof typeof views} name */
async function restore(name) {
  try {
    const state = kept(name);
    if (state) await views[name].restore(state);
  } catch (error) {
    return new Refusal(`The browser did not keep the ${name} view as it was: ${error}`);
  }
}

const failure = (await Promise.all(NAMES.map(restore))).find(Boolean);
await route();
if (failure) showFault(failure);

connection.onOpen = () => void greet().catch(showFault);
connection.onLoss = () => {
  showLink("waiting", "Reconnecting…");
  views.pair.disconnected();
  views.world.disconnected();
};
connection.open();

byId("share").onclick = () => void offerLink().catch(showFault);
byId("copy").onclick = () =>
  void copyLink().then(
    () => setText(byId("copy"), "Copied"),
    () => setText(byId("copy"), "Copy it by hand"),
  );
onDrop(takeDropped);
onKey((key) => views[shown].press(key));
addEventListener("hashchange", () => void route());
addEventListener("pagehide", save);
document.addEventListener("visibilitychange", () => {
  before = performance.now();
  if (document.hidden) save();
});
requestAnimationFrame(animate);
