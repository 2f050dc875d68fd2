//! Times contenders in turns, so that whatever else the machine does falls on all of them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use peers::Contender;

/// A quick pass is repeated until a turn is this long, so that the clock's own cost does not count.
const SHORTEST_TURN: Duration = Duration::from_micros(500);
const FEWEST_ROUNDS: usize = 5;

/// Nanoseconds for one answer.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub best: f64,
    pub median: f64,
}

impl Timing {
    /// How far the median turn lies above the best, as a share of the best.
    pub fn spread(self) -> f64 {
        self.median / self.best - 1.0
    }
}

struct Lane<Answer> {
    answers: Vec<Answer>,
    passes_a_turn: u32,
    samples: Vec<f64>,
}

fn turn<Answer>(contender: &mut Contender<Answer>, answers: &mut [Answer], passes: u32) -> Duration {
    let start = Instant::now();
    (0..passes).for_each(|_| (contender.pass)(black_box(answers)));
    start.elapsed()
}

/// Each contender's timing, and its `count` answers.
pub fn race<Answer: Clone + Default>(
    contenders: &mut [Contender<Answer>],
    count: usize,
    duration: Duration,
) -> Vec<(Timing, Vec<Answer>)> {
    let warm_up = |contender: &mut Contender<Answer>| {
        let (mut answers, mut passes_a_turn) = (vec![Answer::default(); count], 1);
        while turn(contender, &mut answers, passes_a_turn) < SHORTEST_TURN {
            passes_a_turn *= 2;
        }
        Lane { answers, passes_a_turn, samples: Vec::new() }
    };
    let mut lanes: Vec<Lane<Answer>> = contenders.iter_mut().map(warm_up).collect();
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < FEWEST_ROUNDS || start.elapsed() < duration {
        for (contender, lane) in contenders.iter_mut().zip(&mut lanes) {
            let time = turn(contender, &mut lane.answers, lane.passes_a_turn);
            lane.samples.push(time.as_nanos() as f64 / (f64::from(lane.passes_a_turn) * count as f64));
        }
        rounds += 1;
    }
    let result = |mut lane: Lane<Answer>| {
        lane.samples.sort_by(f64::total_cmp);
        (Timing { best: lane.samples[0], median: lane.samples[rounds / 2] }, lane.answers)
    };
    lanes.into_iter().map(result).collect()
}
