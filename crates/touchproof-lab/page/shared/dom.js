// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

/** @typedef {Record<string, string | number>} Attributes */

/** @param {string} id */
export function byId(id) {
  return typed(id, HTMLElement);
}

/**
 * The element with this id, which is of this class.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function typed(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${kind.name} #${id}`);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Leaves unchanged text alone, so that it can be selected and is not announced again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets the texts of an element's children, in order.
 * @param {Element} element
 * @param {string[]} texts
 */
export function setTexts(element, texts) {
  texts.forEach((text, index) => setText(element.children[index], text));
}

/**
 * Fills a description list.
 * @param {Element} list
 * @param {[string, string][]} facts
 */
export function setFacts(list, facts) {
  if (list.children.length !== 2 * facts.length) list.replaceChildren(...facts.flatMap(() => [html("dt"), html("dd")]));
  setTexts(list, facts.flat());
}

/**
 * Marks one button of a menu as the chosen one.
 * @param {Element} menu
 * @param {Element | null} chosen
 */
export function choose(menu, chosen) {
  for (const button of menu.children) button.setAttribute("aria-pressed", String(button === chosen));
}

/**
 * Where a pointer is within an element, in pixels.
 * @param {MouseEvent} event
 * @param {Element} element
 */
export function pointerIn(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * Whether a key is meant for the browser.
 * @param {KeyboardEvent} event
 */
export function isShortcut(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

export function wantsLessMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * Fills a table's body. A row has a heading, and then its cells.
 * @param {Element} body
 * @param {string[][]} rows
 */
export function setRows(body, rows) {
  const fits = (/** @type {string[]} */ row, /** @type {number} */ at) =>
    body.children[at].children.length === row.length;
  if (body.children.length !== rows.length || !rows.every(fits)) {
    const cell = (/** @type {string} */ _, /** @type {number} */ at) =>
      at > 0 ? html("td") : html("th", { scope: "row" });
    body.replaceChildren(...rows.map((row) => html("tr", {}, ...row.map(cell))));
  }
  rows.forEach((row, at) => setTexts(body.children[at], row));
}

/**
 * Scrolls a menu to a button that is out of sight. `scrollIntoView` would move the page as well.
 * @param {Element} menu
 * @param {Element} button
 */
export function reveal(menu, button) {
  const [outer, inner] = [menu.getBoundingClientRect(), button.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) menu.scrollLeft += inner.left - outer.left - inner.height;
  if (inner.top < outer.top || inner.bottom > outer.bottom) menu.scrollTop += inner.top - outer.top - inner.height;
}
