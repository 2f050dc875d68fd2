//! Sums and products of floats, with the part that rounding drops.

/// The rounded sum and its error, which add up to the true sum (Knuth).
#[inline(always)]
pub(crate) fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}
