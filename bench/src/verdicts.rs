//! Rows whose answers are verdicts. The witness decides every pair on which a peer differs from us.

use std::array::from_fn;

use peers::{Contender, Placement, Shapes, Workload};
use touchproof_witness::{Pair, Shape};

use crate::report::Row;
use crate::run::{Contest, Run};

fn oracle<const D: usize>(workload: &Workload, index: usize) -> Option<bool> {
    let vector = |coordinates: [f64; 3]| -> [f64; D] { from_fn(|axis| coordinates[axis]) };
    let [a, b] = workload.pairs[index].map(|Placement { shape, position, rotation }| {
        let unplaced = match &workload.shapes {
            Shapes::Balls(radii) => Shape::ball(radii[shape]),
            Shapes::Capsules(all) => {
                let [half, radius] = all[shape];
                Shape::capsule(vector([0.0, -half, 0.0]), vector([0.0, half, 0.0]), radius)
            }
            Shapes::Boxes(all) => Shape::cuboid(vector(all[shape])),
            Shapes::Hulls(all) => Shape::convex(&all[shape].iter().copied().map(vector).collect::<Vec<_>>()),
        };
        unplaced.at(vector(position)).turned(if D == 2 { &rotation[..2] } else { &rotation })
    });
    Pair::new(workload.name, a, b).touches().ok()
}

/// Times `ours` against every peer's test for contact.
pub fn row(run: &Run, workload: &Workload, ours: Contender<bool>) -> Row {
    let oracle = if workload.dimension == 2 { oracle::<2> } else { oracle::<3> };
    let (mut row, verdicts) = run.hold(Contest {
        case: workload.name,
        count: workload.pairs.len(),
        ours,
        peers: peers::touches(workload),
        agree: &bool::eq,
        oracle: Some(&|index, &touching| oracle(workload, index) == Some(touching)),
    });
    let touching = verdicts.iter().filter(|&&touching| touching).count();
    row.notes.push(("touching_share", touching as f64 / verdicts.len() as f64));
    row
}
