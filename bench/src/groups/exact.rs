//! The inputs that are worst for us: floats cannot settle a tie, so these reach exact arithmetic.

use std::array::from_fn;

use anyhow::Result;
use fastrand::Rng;
use peers::{Placement, Shapes, Workload};

use super::Group;
use crate::ours::{self, Space, in_dimension};
use crate::report::Row;
use crate::run::Run;
use crate::verdicts;
use crate::workloads::{self, Kind, Recipe};

pub const GROUP: Group =
    Group { name: "exact", about: "verdicts on pairs that touch exactly, or graze within rounding", run };

const ON_A_GRID: [Recipe; 4] = [
    ("grid rectangles", 2, Kind::Boxes),
    ("grid 8-gons", 2, Kind::Hulls(8)),
    ("grid boxes", 3, Kind::Boxes),
    ("grid 16-point hulls", 3, Kind::Hulls(16)),
];
const GRAZING: [Recipe; 4] = [
    ("grazing 8-gons", 2, Kind::Hulls(8)),
    ("grazing capsules", 3, Kind::Capsules),
    ("grazing boxes", 3, Kind::Boxes),
    ("grazing 16-point hulls", 3, Kind::Hulls(16)),
];
/// A power of two, so that sums of grid points are exact in f32 too.
const GRID_STEP: f64 = 1.0 / 16.0;

fn snapped(point: [f64; 3]) -> [f64; 3] {
    point.map(|value| (value / GRID_STEP).round() * GRID_STEP)
}

/// A rotation that maps the grid to itself: one, two or four parts of equal size.
fn quarter_turns(rng: &mut Rng, dimension: usize) -> [f64; 4] {
    let (slots, used) = if dimension == 2 { (2, 1) } else { (4, 1 << rng.usize(..=2)) };
    let size = (1.0 / used as f64).sqrt();
    let mut rotation = from_fn(|part| if part >= used { 0.0 } else { size.copysign(rng.f64() - rng.f64()) });
    rng.shuffle(&mut rotation[..slots]);
    rotation
}

/// A point of the turned shape's face, edge or corner that lies furthest along `sign` times an axis.
fn outermost<V: Space>(rng: &mut Rng, shapes: &Shapes, placement: &Placement, axis: usize, sign: f64) -> [f64; 3] {
    let corners: Vec<[f64; 3]> = match shapes {
        Shapes::Hulls(all) => all[placement.shape].clone(),
        Shapes::Boxes(all) => {
            let half = all[placement.shape];
            (0..1 << V::DIM).map(|signs| from_fn(|i| if signs >> i & 1 == 0 { half[i] } else { -half[i] })).collect()
        }
        Shapes::Balls(_) | Shapes::Capsules(_) => unreachable!("the grid's recipes are of boxes and hulls"),
    };
    let turn = V::pose(&Placement { position: [0.0; 3], ..*placement });
    let mut turned: Vec<[f64; 3]> =
        corners.iter().map(|&local| snapped(turn.apply(V::of(local)).to_3d().into())).collect();
    let top = turned.iter().map(|point| sign * point[axis]).fold(f64::MIN, f64::max);
    turned.retain(|point| sign * point[axis] == top);
    let [from, to] = from_fn(|_| turned[rng.usize(..turned.len())]);
    from_fn(|axis| from[axis].midpoint(to[axis]))
}

/// Snaps shapes and poses to the grid, and stands each second shape against the first.
fn tile<V: Space>(workload: &mut Workload) {
    match &mut workload.shapes {
        Shapes::Boxes(all) => all.iter_mut().for_each(|half| *half = snapped(*half)),
        Shapes::Hulls(all) => all.iter_mut().flatten().for_each(|point| *point = snapped(*point)),
        Shapes::Balls(_) | Shapes::Capsules(_) => {}
    }
    let rng = &mut workloads::seeded();
    for [a, b] in &mut workload.pairs {
        (a.position, a.rotation, b.rotation) =
            (snapped(a.position), quarter_turns(rng, V::DIM), quarter_turns(rng, V::DIM));
        let (axis, sign) = (rng.usize(..V::DIM), if rng.bool() { 1.0 } else { -1.0 });
        let on_a = outermost::<V>(rng, &workload.shapes, a, axis, sign);
        let on_b = outermost::<V>(rng, &workload.shapes, b, axis, -sign);
        b.position = from_fn(|axis| a.position[axis] + on_a[axis] - on_b[axis]);
    }
}

/// Moves each second shape along the normal until the distance is zero but for rounding.
fn graze<V: Space>(workload: &mut Workload) {
    let shapes = ours::shapes::<V>(&workload.shapes);
    for ((a, b), [_, moved]) in ours::placed(&shapes, workload).iter().zip(&mut workload.pairs) {
        let separation = a.separation(b);
        moved.position = (b.pose().position() - separation.normal * separation.distance).to_3d().into();
    }
}

fn row<V: Space>(run: &Run, workload: &Workload) -> Row {
    let mut row = verdicts::row(run, workload, ours::touches::<V>(workload));
    let shapes = ours::shapes::<V>(&workload.shapes);
    let stages: Vec<_> = ours::placed(&shapes, workload).iter().map(|(a, b)| a.deciding_stage(b)).collect();
    for key in ["machine_words_share", "long_integers_share"] {
        let count = stages.iter().filter(|&&stage| stage == key.strip_suffix("_share")).count();
        row.notes.push((key, count as f64 / stages.len() as f64));
    }
    row
}

fn run(run: &mut Run) -> Result<()> {
    for mut workload in workloads::wanted(run, &ON_A_GRID)? {
        in_dimension!(workload, tile(&mut workload));
        run.report(in_dimension!(workload, row(run, &workload)))?;
    }
    for mut workload in workloads::wanted(run, &GRAZING)? {
        in_dimension!(workload, graze(&mut workload));
        run.report(in_dimension!(workload, row(run, &workload)))?;
    }
    Ok(())
}
