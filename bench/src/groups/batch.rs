use anyhow::Result;
use peers::{Contender, Workload};
use touchproof::Batch;

use super::Group;
use crate::ours::{self, Space, in_dimension};
use crate::report::Row;
use crate::run::Run;
use crate::{verdicts, workloads};

pub const GROUP: Group =
    Group { name: "batch", about: "verdicts from one call on one thread, packing into lanes included", run };

fn row<V: Space>(run: &Run, workload: &Workload) -> Row {
    let shapes = ours::shapes::<V>(&workload.shapes);
    let (pairs, batch) = (ours::placed(&shapes, workload), Batch::new().threads(1));
    verdicts::row(
        run,
        workload,
        Contender::new(ours::NAME, |answers| batch.touches(&pairs, answers).expect(ours::SAME_LENGTH)),
    )
}

fn run(run: &mut Run) -> Result<()> {
    for workload in workloads::nine(run)? {
        run.report(in_dimension!(workload, row(run, &workload)))?;
    }
    Ok(())
}
