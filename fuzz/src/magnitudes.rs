//! A mutator for text that scales its numbers. Changes of single bytes seldom make one body 1e20 times another.

/// Scales one number by a power of ten a third of the time, and otherwise leaves the change to libFuzzer.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    match (random.u8(..3) == 0).then(|| scaled(&data[..size], &mut random)).flatten() {
        Some(text) if text.len() <= max_size => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn scaled(text: &[u8], random: &mut fastrand::Rng) -> Option<Vec<u8>> {
    let is_part = |byte: &&u8| byte.is_ascii_digit() || **byte == b'.';
    let digit = (random.usize(..=text.len())..text.len()).find(|&at| text[at].is_ascii_digit())?;
    let start = digit - text[..digit].iter().rev().take_while(is_part).count();
    let end = digit + text[digit..].iter().take_while(is_part).count();
    let number: f64 = str::from_utf8(&text[start..end]).ok()?.parse().ok()?;
    let exponent = if random.u8(..5) == 0 { random.i32(-320..-30) } else { random.i32(-30..30) };
    let scaled = if number == 0.0 { 1.0 } else { number } * 10f64.powf(exponent.into());
    Some([&text[..start], format!("{scaled:e}").as_bytes(), &text[end..]].concat())
}
