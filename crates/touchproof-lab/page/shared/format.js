// Numbers as text.

const PLAIN_FROM = 1e-3;
const PLAIN_BELOW = 1e6;

/**
 * A number to so many significant digits.
 * @param {number} value
 */
export function number(value, digits = 4) {
  const size = Math.abs(value);
  if (size === 0) return "0";
  const isPlain = size >= PLAIN_FROM && size < PLAIN_BELOW;
  const plain = () => (size >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits));
  return (isPlain ? plain() : value.toExponential(digits - 1)).replaceAll("-", "−").replace("+", "");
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
