//! One turn of `call_cost.c`, in Rust. Usage: `calls_in_rust SHAPE QUERY < POSES`
//!
//! It prints the nanoseconds of a call in the quickest pass, and the sum of the answers.

use std::error::Error;
use std::hint::black_box;
use std::io::{read_to_string, stdin};
use std::time::Instant;

use touchproof::d3::{Placed, Pose, Shape};

const PASSES: usize = 20;

fn turn(placed: &[Placed], ask: impl Fn(&Placed, &Placed) -> f64) {
    let (mut least, mut sum) = (f64::INFINITY, 0.0);
    for _ in 0..PASSES {
        let start = Instant::now();
        sum = black_box(placed).chunks_exact(2).map(|pair| ask(&pair[0], &pair[1])).sum();
        least = least.min(black_box((start.elapsed(), sum)).0.as_secs_f64());
    }
    println!("{} {sum}", 1e9 * least / (placed.len() / 2) as f64);
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, shape, query] = &std::env::args().collect::<Vec<_>>()[..] else { return Err("give two arguments".into()) };
    let shape = if shape == "balls" { Shape::ball(0.7)? } else { Shape::cuboid([0.4, 0.6, 0.8])? };
    let numbers = read_to_string(stdin())?.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    let place = |&[x, y, z, turn @ ..]: &[f64; 7]| Pose::new([x, y, z], turn).map(|pose| shape.at(pose));
    let placed = numbers.as_chunks().0.iter().map(place).collect::<Result<Vec<_>, _>>()?;
    match query.as_str() {
        "touches" => turn(&placed, |a, b| a.touches(b).into()),
        _ => turn(&placed, |a, b| black_box(a.separation(b)).distance),
    }
    Ok(())
}
