use std::hint::black_box;

use anyhow::Result;
use peers::{Contender, UNKNOWN_GAP, Workload};

use super::Group;
use crate::ours::{self, Space, in_dimension};
use crate::run::{Contest, Run};
use crate::workloads;

pub const GROUP: Group =
    Group { name: "separation", about: "signed distance, normal and points, one cold call for each pair", run };

/// Distances agree to this share of the largest shape's radius, which leaves room for peers that work in f32.
const TOLERANCE: f64 = 1e-4;

fn separation<V: Space>(workload: &Workload) -> Contender<'static, f64> {
    ours::pairwise::<V, _>(workload, |a, b| black_box(a.separation(b)).distance)
}

fn run(run: &mut Run) -> Result<()> {
    for workload in workloads::nine(run)? {
        let slack = TOLERANCE * workloads::bounding_radii(&workload.shapes).into_iter().fold(0.0, f64::max);
        let (row, _) = run.hold(Contest {
            case: workload.name,
            count: workload.pairs.len(),
            ours: in_dimension!(workload, separation(&workload)),
            peers: peers::separation(&workload),
            agree: &|&ours, &theirs| if theirs == UNKNOWN_GAP { ours > 0.0 } else { (ours - theirs).abs() <= slack },
            oracle: None,
        });
        run.report(row)?;
    }
    Ok(())
}
