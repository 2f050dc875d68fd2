use anyhow::Result;
use peers::{Contender, Workload};
use touchproof::{Batch, Vec3};

use super::Group;
use crate::ours;
use crate::report::Row;
use crate::run::{Contest, Run};
use crate::workloads::{self, Kind, Recipe};

pub const GROUP: Group = Group { name: "threads", about: "our batch of verdicts on two threads against one", run };

const RECIPES: [Recipe; 3] =
    [("boxes", 3, Kind::Boxes), ("16-point hulls", 3, Kind::Hulls(16)), ("Panda links", 3, Kind::Panda)];
/// The pairs are repeated this often, to make a batch that is worth sharing out.
const COPIES: usize = 64;

fn row(run: &Run, workload: &Workload) -> Row {
    let shapes = ours::shapes::<Vec3>(&workload.shapes);
    let pairs = &ours::placed(&shapes, workload).repeat(COPIES);
    let on = |name, threads| {
        let batch = Batch::new().threads(threads);
        Contender::new(name, move |answers| batch.touches(pairs, answers).expect(ours::SAME_LENGTH))
    };
    let (ours, peers) = (on(ours::NAME, 2), vec![on("ours on one thread", 1)]);
    let oracle = |index: usize, touching: &bool| pairs[index].0.touches(&pairs[index].1) == *touching;
    run.hold(Contest { case: workload.name, count: pairs.len(), ours, peers, agree: &bool::eq, oracle: Some(&oracle) })
        .0
}

fn run(run: &mut Run) -> Result<()> {
    workloads::wanted(run, &RECIPES)?.iter().try_for_each(|workload| run.report(row(run, workload)))
}
