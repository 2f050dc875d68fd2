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
 * Shows a hint or, more loudly, a notice.
 * @param {Element} element
 * @param {string | null} notice
 * @param {string} hint
 */
export function setHint(element, notice, hint) {
  element.classList.toggle("notice", notice !== null);
  setText(element, notice ?? hint);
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
