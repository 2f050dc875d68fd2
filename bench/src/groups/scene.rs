use std::array::from_fn;
use std::cell::Cell;

use anyhow::Result;
use peers::{Crowd, Placement, tally};
use touchproof::{Pose, Scene, Shape, Vec3};
use touchproof_witness as witness;

use super::Group;
use crate::ours::{self, Space};
use crate::report::Row;
use crate::run::{Contest, Run};
use crate::workloads::{self, uniform};

pub const GROUP: Group =
    Group { name: "scene", about: "moving every box and listing all touching pairs, for each box and frame", run };

const CASES: [(&str, usize); 2] = [("10,000 boxes", 10_000), ("100,000 boxes", 100_000)];
/// At this much room for each box, it touches about one other.
const ROOM: f64 = 20.0;
/// The furthest that a box goes along an axis in a frame.
const STEP: f64 = 0.1;
/// A pass is long enough for our tree to wear out and be built anew, so that the best pass pays for that too.
const FRAMES: usize = 24;

fn crowd(count: usize) -> Crowd {
    let (rng, wall) = (&mut workloads::seeded(), (ROOM * count as f64).cbrt() / 2.0);
    let half_extents: Vec<_> =
        (0..workloads::SHAPES).map(|_| from_fn(|_| uniform(rng, workloads::HALF_LENGTHS))).collect();
    let member = |_| {
        let (shape, position) = (rng.usize(..half_extents.len()), from_fn(|_| uniform(rng, -wall..wall)));
        (Placement { shape, position, rotation: workloads::rotation(rng, 3) }, from_fn(|_| uniform(rng, -STEP..STEP)))
    };
    Crowd { members: (0..count).map(member).collect(), half_extents, wall }
}

/// One box's tally, from the witness and no tree.
fn true_tally(crowd: &Crowd, member: usize, frame: usize) -> u32 {
    let solid =
        |at: &Placement| witness::Shape::cuboid(crowd.half_extents[at.shape]).at(at.position).turned(at.rotation);
    let placement = |member| Placement { position: crowd.position(member, frame), ..crowd.members[member].0 };
    let (own, mut tallies) = (placement(member), vec![0; crowd.members.len()]);
    let furthest = 2.0 * 3f64.sqrt() * workloads::HALF_LENGTHS.end;
    for other in (0..crowd.members.len()).filter(|&other| other != member) {
        let at = placement(other);
        let is_near = (0..3).all(|axis| (at.position[axis] - own.position[axis]).abs() <= furthest);
        if is_near && witness::Pair::new("", solid(&own), solid(&at)).touches().is_ok_and(|touches| touches) {
            tally(&mut tallies, member, other);
        }
    }
    tallies[member]
}

fn row(run: &Run, case: &str, count: usize) -> Result<Row> {
    let crowd = &crowd(count);
    let shapes = crowd.half_extents.iter().copied().map(Shape::cuboid).collect::<Result<Vec<_>, _>>()?;
    let (mut scene, last_frame, last_pairs) = (Scene::<Vec3>::new(), Cell::new(0), Cell::new(0));
    for (start, _) in &crowd.members {
        scene.add(shapes[start.shape].clone(), Vec3::pose(start));
    }
    let ours = crowd.contender(ours::NAME, |frame, tallies| {
        scene
            .set_poses(|id, pose| Pose::from_parts(crowd.position(id.index(), frame), pose.rotation()).unwrap_or(pose));
        let pairs = scene.touching_pairs();
        pairs.iter().for_each(|[a, b]| tally(tallies, a.index(), b.index()));
        last_frame.set(frame);
        last_pairs.set(pairs.len());
    });
    let oracle = |index: usize, answer: &u32| {
        true_tally(crowd, index % count, last_frame.get() + 1 - FRAMES + index / count) == *answer
    };
    let contest =
        Contest { case, count: FRAMES * count, ours, peers: crowd.peers(), agree: &u32::eq, oracle: Some(&oracle) };
    let (mut row, _) = run.hold(contest);
    row.notes.push(("pairs_a_box", last_pairs.get() as f64 / count as f64));
    Ok(row)
}

fn run(run: &mut Run) -> Result<()> {
    let mut smaller = None;
    for (case, count) in CASES {
        if run.wants(case) {
            let mut row = row(run, case, count)?;
            let frame_time = row.ours.best * count as f64;
            row.notes.extend(smaller.replace(frame_time).map(|smaller| ("growth", frame_time / smaller)));
            run.report(row)?;
        }
    }
    Ok(())
}
