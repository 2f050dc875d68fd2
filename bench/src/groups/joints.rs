use anyhow::Result;
use engines::{Actor, Form, Hinge, Linkage, Stage, game_engines};
use touchproof::Vec2;

use super::Group;
use crate::measures::{Measure, STRETCH, SWING_DRIFT};
use crate::run::{Rounds, Run};
use crate::stages::{self, wall};

pub const GROUP: Group = Group { name: "joints", about: "a whole run of a mechanism in the plane", run };

/// The peers' steps in a second, in the rows that ask them for accuracy.
const FINE: f64 = 7680.0;

fn stage(actors: Vec<Actor>, hinges: Vec<Hinge>, seconds: f64) -> Stage {
    let linkage = Linkage { hinges, ..Linkage::default() };
    Stage { dimension: 2, gravity: [0.0, -10.0, 0.0], restitution: 0.0, friction: 0.5, actors, seconds, linkage }
}

/// Links of unit length in a level row from the origin. What they hang from stands out of their way.
fn chain(count: usize, form: &Form, last_mass: f64, seconds: f64) -> Stage {
    let link = |i: usize| Actor {
        form: form.clone(),
        mass: Some(if i + 1 == count { last_mass } else { 1.0 }),
        ..wall([0.0; 3], [i as f64 + 0.5, 0.0, 0.0])
    };
    let actors = [wall([0.1; 3], [0.0, 3.0, 0.0])].into_iter().chain((0..count).map(link)).collect();
    let hinge = |i: usize| Hinge { actors: [i, i + 1], anchor: [i as f64, 0.0, 0.0], limit: None };
    stage(actors, (0..count).map(hinge).collect(), seconds)
}

/// Dolls of ten boxes, side by side, that are thrown onto a floor.
fn rag_dolls(count: usize) -> Stage {
    // A part's centre, its half-extents, the part that it hangs from, and where.
    type Part = ([f64; 2], [f64; 2], usize, [f64; 2]);
    let mut parts: Vec<Part> = vec![([0.0, 1.2], [0.15, 0.3], 0, [0.0; 2]), ([0.0, 1.63], [0.1, 0.11], 0, [0.0, 1.5])];
    for side in [-1.0, 1.0] {
        let first = parts.len();
        parts.push(([0.32 * side, 1.43], [0.15, 0.045], 0, [0.16 * side, 1.43]));
        parts.push(([0.63 * side, 1.43], [0.15, 0.04], first, [0.475 * side, 1.43]));
        parts.push(([0.09 * side, 0.68], [0.06, 0.2], 0, [0.09 * side, 0.89]));
        parts.push(([0.09 * side, 0.26], [0.05, 0.2], first + 2, [0.09 * side, 0.47]));
    }
    let (mut actors, mut hinges) = (vec![wall([3.0 * count as f64, 1.0, 0.0], [0.0, -1.0, 0.0])], Vec::new());
    for doll in 0..count {
        let (first, place) =
            (actors.len(), |[x, y]: [f64; 2]| [x + 4.0 * (doll as f64 - count as f64 / 2.0), y + 1.0, 0.0]);
        let velocity = [0.5 + (doll % 7) as f64 / 4.0, (doll % 5) as f64 / 2.0, 0.0];
        for (i, &(center, [x, y], parent, anchor)) in parts.iter().enumerate() {
            actors.push(Actor { mass: Some(400.0 * x * y), velocity, ..wall([x, y, 0.0], place(center)) });
            hinges.extend((i > 0).then(|| Hinge {
                actors: [first + parent, first + i],
                anchor: place(anchor),
                limit: Some(1.0),
            }));
        }
    }
    stage(actors, hinges, 5.0)
}

fn run(run: &mut Run) -> Result<()> {
    let pendulum = chain(2, &Form::Cuboid([0.5, 0.05, 0.0]), 1.0, 100.0);
    let heavy = |links| chain(links, &Form::Ball(0.2), 1000.0, 2.2);
    let with = |mut stage: Stage, accuracy, steps_a_second| {
        (stage.linkage.accuracy, stage.linkage.steps_a_second) = (accuracy, steps_a_second);
        stage
    };
    let swings: &[Measure] = &[SWING_DRIFT, STRETCH];
    let rows = [
        ("double pendulum", pendulum.clone(), swings),
        ("double pendulum, coarse", with(pendulum.clone(), Some(1e-2), None), swings),
        ("double pendulum, fine peers", with(pendulum, None, Some(FINE)), swings),
        ("chain of 20", heavy(20), swings),
        ("chain of 20, fine peers", with(heavy(20), None, Some(FINE)), swings),
        ("chain of 200", heavy(200), swings),
        ("10 rag dolls", with(rag_dolls(10), Some(1e-2), None), &[STRETCH]),
        ("100 rag dolls", with(rag_dolls(100), Some(1e-2), None), &[STRETCH]),
    ];
    for (case, stage, measures) in rows {
        if run.wants(case) {
            run.report(stages::race::<Vec2>(run, case, &stage, game_engines(&stage), Rounds::One, measures)?.0)?;
        }
    }
    Ok(())
}
