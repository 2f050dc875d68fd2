// The package, loaded, and what its tests share.

import assert from "node:assert/strict";

import { init } from "touchproof";

await init();

export * from "touchproof";

export function assertNear(found, wanted, tolerance = 1e-9) {
  const [left, right] = [found, wanted].map((numbers) =>
    typeof numbers === "number" ? [numbers] : Array.from(numbers),
  );
  const isNear = left.length === right.length && left.every((number, at) => Math.abs(number - right[at]) <= tolerance);
  assert(isNear, `${left} is not ${right}`);
}

/** Seeded numbers from -1 to 1. */
export function random(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2 ** 30 - 1;
}
