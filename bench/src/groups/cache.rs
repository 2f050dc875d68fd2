use anyhow::Result;
use peers::{Contender, Placement, Workload};
use touchproof::d3::{PairCache, Pose, Rot3, Vec3};
use touchproof::{Rotation, Shape};

use super::Group;
use crate::ours::{self, Space};
use crate::report::Row;
use crate::run::{Contest, Run};
use crate::workloads::{self, Kind, Recipe};

pub const GROUP: Group = Group { name: "cache", about: "our cached verdict on moving pairs against our cold one", run };

const RECIPES: [Recipe; 3] = [
    ("16-point hulls", 3, Kind::Hulls(16)),
    ("Panda links", 3, Kind::Panda),
    ("1,024-point hulls", 3, Kind::Hulls(1024)),
];
const PAIRS: usize = 256;
/// Every pair goes this many steps out and as many back, so that one pass leads into the next.
const STEPS: usize = 16;
/// In a step each shape turns by this many radians, and moves by this share of its reach.
const STEP: f64 = 0.01;

fn row(run: &Run, workload: &Workload) -> Row {
    let (shapes, rng) = (ours::shapes::<Vec3>(&workload.shapes), &mut workloads::seeded());
    let mut path = |placement: Placement| -> Vec<Pose> {
        let [velocity, spin] = [(); 2].map(|()| Vec3::from(workloads::direction(rng, 3)) * STEP);
        let (start, velocity) = (Vec3::pose(&placement), velocity * shapes[placement.shape].reach());
        let pose = |time: f64| {
            Pose::from_parts(start.position() + velocity * time, Rot3::from_angle(spin * time)? * start.rotation())
        };
        (0..2 * STEPS).map(|step| pose(step.abs_diff(STEPS) as f64).expect("the path stays in range")).collect()
    };
    let paths: Vec<[Vec<Pose>; 2]> = workload.pairs[..PAIRS].iter().map(|pair| pair.map(&mut path)).collect();
    let poses: &Vec<[Pose; 2]> =
        &(0..2 * STEPS).flat_map(|step| paths.iter().map(move |[a, b]| [a[step], b[step]])).collect();
    let pairs: &Vec<[&Shape<Vec3>; 2]> =
        &workload.pairs[..PAIRS].iter().map(|pair| pair.map(|placement| &shapes[placement.shape])).collect();
    let mut caches: Vec<PairCache> = pairs.iter().map(|[a, b]| PairCache::new(a, b)).collect();
    let cached = Contender::new(ours::NAME, move |answers| {
        for (poses, answers) in poses.chunks(PAIRS).zip(answers.chunks_mut(PAIRS)) {
            for ((cache, &[a, b]), answer) in caches.iter_mut().zip(poses).zip(answers) {
                *answer = cache.touches(a, b);
            }
        }
    });
    let cold = |i: usize| pairs[i % PAIRS][0].at(poses[i][0]).touches(&pairs[i % PAIRS][1].at(poses[i][1]));
    let peer = Contender::new("our cold query", |answers| {
        answers.iter_mut().enumerate().for_each(|(i, answer)| *answer = cold(i));
    });
    let oracle = |i: usize, touching: &bool| cold(i) == *touching;
    let (case, count) = (workload.name, poses.len());
    run.hold(Contest { case, count, ours: cached, peers: vec![peer], agree: &bool::eq, oracle: Some(&oracle) }).0
}

fn run(run: &mut Run) -> Result<()> {
    workloads::wanted(run, &RECIPES)?.iter().try_for_each(|workload| run.report(row(run, workload)))
}
