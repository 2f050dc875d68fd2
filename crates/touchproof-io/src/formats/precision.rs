//! How finely a file's numbers were written, judged from the numbers themselves.

/// Numbers that are all shorter than this are taken as meant, and not as rounded.
const FEWEST_DIGITS: usize = 6;
/// Nine digits tell any two `f32` apart, so that is the most that a program which computes in them prints.
const SINGLE_DIGITS: usize = 9;
const MOST_SAMPLES: usize = 1000;

/// How far any of these numbers may be from the value that its writer rounded.
pub(super) fn rounding_of(numbers: &[f64]) -> f64 {
    let largest =
        numbers.iter().filter(|number| number.is_finite()).fold(0.0, |largest: f64, number| largest.max(number.abs()));
    let (mut most_digits, mut coarsest, mut all_single) = (0, i32::MIN, true);
    // A stride that shares no factor with 2 or 3 visits every axis.
    let samples = numbers.iter().step_by(numbers.len() / MOST_SAMPLES / 6 * 6 + 1);
    for &number in samples.filter(|number| number.is_normal() && number.abs() > largest * 1e-9) {
        all_single &= f64::from(number as f32) == number;
        let text = format!("{:e}", number.abs());
        let Some((mantissa, exponent)) = text.split_once('e') else { continue };
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).count();
        let last_place = exponent.parse::<i32>().unwrap_or(0) + 1 - digits as i32;
        (most_digits, coarsest) = (most_digits, coarsest).max((digits, last_place));
    }
    let single = largest * f64::from(f32::EPSILON) / 2.0;
    let decimal = libm::exp10(coarsest.into()) / 2.0;
    let rounding = match most_digits {
        ..FEWEST_DIGITS => 0.0,
        FEWEST_DIGITS..=SINGLE_DIGITS => decimal.max(single),
        _ if all_single => single,
        _ => decimal,
    };
    rounding.max(largest * f64::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::rounding_of;

    #[test]
    fn digits_tell_the_rounding() {
        let near = |found: f64, expected: f64| assert!((found / expected - 1.0).abs() < 1e-6, "{found} for {expected}");
        near(rounding_of(&[0.0, 10.0, 2.5]), 10.0 * f64::EPSILON);
        near(rounding_of(&[1.0, 0.965926, 0.258819]), 5e-7);
        near(rounding_of(&[141.421, 0.965926]), 5e-4);
        near(rounding_of(&[64.0, f64::from(0.1_f32)]), 64.0 / 16_777_216.0);
    }
}
