// Which keys belong to the page as a whole, and which to the control that has the focus.

import { isShortcut } from "./dom.js";

const TAKES_LETTERS = "textarea, select, input[type=text], dialog";
const TAKES_SPACE = "button, summary, input[type=checkbox]";

/** @param {(key: string) => boolean} press Gives whether it had a use for the key. */
export function onKey(press) {
  // A control that was clicked gives up the focus, or Space would press it again.
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = true), true);
  const release = (/** @type {string} */ selector) => () => {
    const control = document.activeElement;
    if (isPointing && control instanceof HTMLElement && control.matches(selector)) control.blur();
  };
  addEventListener("click", release(TAKES_SPACE));
  addEventListener("change", release("select"));

  addEventListener("keydown", (event) => {
    const { key, target } = event;
    isPointing = false;
    const takers = key === " " ? `${TAKES_LETTERS}, ${TAKES_SPACE}` : TAKES_LETTERS;
    const isBracket = key === "[" || key === "]";
    // Many keyboards reach the brackets only through AltGr or Option.
    const isTaken = (isShortcut(event) && !(isBracket && event.altKey)) || event.defaultPrevented;
    if (isTaken || (target instanceof Element && target.closest(takers))) return;
    if (press(key.toLowerCase())) event.preventDefault();
  });
}
