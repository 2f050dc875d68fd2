use std::cell::RefCell;
use std::time::Instant;

use anyhow::Result;
use touchproof::{Mobility, Vec2, Vec3, Vector, World};

use super::Group;
use crate::report::Row;
use crate::run::Run;
use crate::stages;

pub const GROUP: Group = Group { name: "resting", about: "ten seconds of 1,000 boxes falling into a pile", run };

/// How much longer a pile is given to fall asleep, and for how long it is then timed.
const SECONDS_MORE: f64 = 50.0;
const FRAMES_A_SECOND: f64 = 60.0;

fn awake<V: Vector>(world: &World<V>) -> usize {
    world.bodies().filter(|(id, body)| body.mobility() == Mobility::Free && !world.is_asleep(*id)).count()
}

fn row<V: Vector>(run: &Run, case: &str, cells: [usize; 3]) -> Result<Row> {
    let stage = &stages::pile(V::DIM, cells);
    let (ours, theirs) = (RefCell::new(World::default()), RefCell::new(Vec::new()));
    let mut row = stages::race::<V>(
        run,
        case,
        stage,
        |world| ours.borrow_mut().clone_from(world),
        |outcome| theirs.borrow_mut().clone_from(&outcome.places),
    );
    let mut world = ours.into_inner();
    let poses: Vec<_> = world.bodies().map(|(_, body)| body.pose()).collect();
    row.notes.push(("overlap", stages::deepest_overlap(stage, &poses)?));
    row.notes.push(("peer_overlap", stages::deepest_overlap::<V>(stage, &stages::poses(&theirs.into_inner())?)?));
    row.notes.push(("awake", awake(&world) as f64));

    stages::advance(&mut world, SECONDS_MORE)?;
    let start = Instant::now();
    stages::advance(&mut world, SECONDS_MORE)?;
    row.notes.push(("later_ns_a_frame", start.elapsed().as_nanos() as f64 / (SECONDS_MORE * FRAMES_A_SECOND)));
    Ok(row)
}

fn run(run: &mut Run) -> Result<()> {
    if run.wants("2D") {
        run.report(row::<Vec2>(run, "2D, 40 wide", [40, 25, 1])?)?;
    }
    if run.wants("3D") {
        run.report(row::<Vec3>(run, "3D, 10 by 10", [10, 10, 10])?)?;
    }
    Ok(())
}
