use anyhow::Result;

use super::Group;
use crate::ours::{in_dimension, touches};
use crate::run::Run;
use crate::{verdicts, workloads};

pub const GROUP: Group = Group { name: "touches", about: "the verdict, one cold call for each pair", run };

fn run(run: &mut Run) -> Result<()> {
    for workload in workloads::nine(run)? {
        run.report(verdicts::row(run, &workload, in_dimension!(workload, touches(&workload))))?;
    }
    Ok(())
}
