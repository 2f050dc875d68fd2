// Numbers as text, and text as numbers.

import { Refusal } from "./connection.js";

const PLAIN_FROM = 1e-3;
const PLAIN_BELOW = 1e9;
/** Places are written out further, as a map's coordinates are large and their last digits matter. */
const PLAIN_PLACE_BELOW = 1e12;
/** A number of no more digits than this was most likely typed. Its last bits may be off from a change of unit. */
const TYPED = { digits: 12, noise: 4 * Number.EPSILON };
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** @type {(text: string) => string} */
const typeset = (text) => text.replaceAll("-", "−").replace("+", "");

/**
 * A number to so many significant digits, but with all of those before its point.
 * @param {number} value
 */
export function number(value, digits = 4) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < PLAIN_FROM || size >= PLAIN_BELOW) return typeset(value.toExponential(digits - 1));
  return typeset(size >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits));
}

/**
 * A number as it was typed or, if it was computed, to a few digits.
 * @param {number} value
 */
export function given(value) {
  const short = Number(value.toPrecision(TYPED.digits));
  return Math.abs(short - value) <= TYPED.noise * Math.abs(value) ? typeset(String(short)) : number(value);
}

/** @param {number} value */
export function coordinate(value) {
  return Math.abs(value) >= 1 && Math.abs(value) < PLAIN_PLACE_BELOW ? typeset(value.toFixed(3)) : number(value);
}

/** @param {number[]} values */
export function vector(values) {
  return values.map((value) => number(value, 3)).join(", ");
}

/** @param {number} time */
export function seconds(time) {
  return `${Math.abs(time) < PLAIN_BELOW ? time.toFixed(3) : number(time)} s`;
}

/**
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun, plural = `${noun}s`) {
  return `${amount.toLocaleString("en")} ${amount === 1 ? noun : plural}`;
}

/**
 * A comma is a decimal mark, unless it could as well part thousands.
 * @param {string} text
 */
export function readNumber(text) {
  const word = text.trim().replaceAll("−", "-");
  const plain = word.replace(",", ".");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(word)) throw new Refusal(`Write ${plain} or ${word.replace(",", "")}.`);
  if (!DECIMAL.test(plain)) throw new Refusal("Write a number, such as 1.5.");
  if (!Number.isFinite(Number(plain))) throw new Refusal("That number is too large.");
  return Number(plain);
}
