//! Numbers and names for people to read.

use touchproof::Vector;

/// Six significant digits, without trailing zeros. JSON and CSV have them all.
pub fn number(value: f64) -> String {
    const PLAIN: std::ops::Range<f64> = 1e-4..1e9;
    let rounded = format!("{value:.5e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || PLAIN.contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

pub fn tuple(parts: impl IntoIterator<Item = String>) -> String {
    format!("({})", parts.into_iter().collect::<Vec<_>>().join(", "))
}

/// A coordinate that is mere round-off beside the others shows as 0.
pub fn vector<V: Vector>(vector: V) -> String {
    let noise = 4.0 * f64::EPSILON * vector.length();
    tuple((0..V::DIM).map(|axis| number(if vector[axis].abs() > noise { vector[axis] } else { 0.0 })))
}

/// A user's text, with nothing in it that a terminal would obey.
pub fn text(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// "1 pair", "2 pairs".
pub fn count(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
