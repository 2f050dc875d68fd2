//! The nine workloads: random shapes of one kind, placed so that bounding balls settle nothing.

use std::array::from_fn;
use std::f64::consts::TAU;
use std::fs::File;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use peers::{Placement, Shapes, Workload};

use crate::run::Run;

const SEED: u64 = 1;
pub const SHAPES: usize = 16;
pub const PAIRS: usize = 2048;
pub const HALF_LENGTHS: Range<f64> = 0.2..1.0;
/// The distance between centres, over the sum of the bounding radii.
const SPACING: Range<f64> = 0.4..1.0;
const BALL_SPACING: Range<f64> = 0.5..1.5;
/// The first shape stands this far from the origin at most, along each axis.
const FIELD: f64 = 2.0;
/// A polygon's corner strays by up to this share of an even step. Box2D merges corners that come closer.
const CORNER_JITTER: f64 = 0.5;
const PANDA_MESHES: [&str; 10] =
    ["link0", "link1", "link2", "link3", "link4", "link5", "link6", "link7", "hand", "finger"];

/// What the shapes of a workload are.
#[derive(Clone, Copy)]
pub enum Kind {
    Balls,
    Capsules,
    Boxes,
    /// This many points on an ellipse or ellipsoid.
    Hulls(usize),
    Panda,
}

/// A workload's name, dimension and shapes.
pub type Recipe = (&'static str, usize, Kind);

const NINE: [Recipe; 9] = [
    ("discs", 2, Kind::Balls),
    ("rectangles", 2, Kind::Boxes),
    ("8-gons", 2, Kind::Hulls(8)),
    ("balls", 3, Kind::Balls),
    ("capsules", 3, Kind::Capsules),
    ("boxes", 3, Kind::Boxes),
    ("16-point hulls", 3, Kind::Hulls(16)),
    ("Panda links", 3, Kind::Panda),
    ("1,024-point hulls", 3, Kind::Hulls(1024)),
];

/// Those of the nine that are wanted and have their data.
pub fn nine(run: &Run) -> Result<Vec<Workload>> {
    wanted(run, &NINE)
}

/// The workloads of those recipes that are wanted and have their data.
pub fn wanted(run: &Run, recipes: &[Recipe]) -> Result<Vec<Workload>> {
    let mut workloads = Vec::new();
    for &(name, dimension, kind) in recipes.iter().filter(|recipe| run.wants(recipe.0)) {
        let rng = &mut seeded();
        let shapes = match (kind, run.data()) {
            (Kind::Balls, _) => Shapes::Balls(several(|| uniform(rng, HALF_LENGTHS))),
            (Kind::Capsules, _) => Shapes::Capsules(several(|| from_fn(|_| uniform(rng, HALF_LENGTHS)))),
            (Kind::Boxes, _) => Shapes::Boxes(several(|| vector(rng, dimension, HALF_LENGTHS))),
            (Kind::Hulls(points), _) => Shapes::Hulls(several(|| on_ellipsoid(rng, dimension, points))),
            (Kind::Panda, Some(data)) => Shapes::Hulls(panda_links(data)?),
            (Kind::Panda, None) => continue,
        };
        workloads.push(Workload { name, dimension, pairs: scattered(rng, dimension, &shapes), shapes });
    }
    Ok(workloads)
}

/// Each workload starts from the same seed, so it is the same whichever others are run.
pub fn seeded() -> Rng {
    Rng::with_seed(SEED)
}

fn several<T>(make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(SHAPES).collect()
}

pub fn uniform(rng: &mut Rng, range: Range<f64>) -> f64 {
    range.start + (range.end - range.start) * rng.f64()
}

fn vector<const N: usize>(rng: &mut Rng, dimension: usize, range: Range<f64>) -> [f64; N] {
    from_fn(|axis| if axis < dimension { uniform(rng, range.clone()) } else { 0.0 })
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|value| value * value).sum::<f64>().sqrt()
}

/// A uniform unit vector in the first `dimension` coordinates.
pub fn direction<const N: usize>(rng: &mut Rng, dimension: usize) -> [f64; N] {
    loop {
        let candidate: [f64; N] = vector(rng, dimension, -1.0..1.0);
        let size = length(&candidate);
        if size > 0.0 && size <= 1.0 {
            return candidate.map(|value| value / size);
        }
    }
}

/// A uniform rotation.
pub fn rotation(rng: &mut Rng, dimension: usize) -> [f64; 4] {
    direction(rng, if dimension == 2 { 2 } else { 4 })
}

fn on_ellipsoid(rng: &mut Rng, dimension: usize, count: usize) -> Vec<[f64; 3]> {
    let radii: [f64; 3] = vector(rng, dimension, HALF_LENGTHS);
    let point = |index: usize| {
        let unit = if dimension == 2 {
            let angle = (index as f64 + uniform(rng, 0.0..CORNER_JITTER)) * TAU / count as f64;
            [angle.cos(), angle.sin(), 0.0]
        } else {
            direction(rng, dimension)
        };
        from_fn(|axis| unit[axis] * radii[axis])
    };
    (0..count).map(point).collect()
}

/// The vertices of each collision mesh, centred on their mean.
fn panda_links(data: &Path) -> Result<Vec<Vec<[f64; 3]>>> {
    let link = |name: &&str| {
        let path = data.join("robots/panda/meshes").join(name).with_extension("stl");
        let mesh = File::open(&path).and_then(|mut file| stl_io::read_stl(&mut file));
        let vertices = mesh.with_context(|| format!("cannot read {}", path.display()))?.vertices;
        let points: Vec<[f64; 3]> = vertices.iter().map(|vertex| vertex.0.map(f64::from)).collect();
        let mean: [f64; 3] = from_fn(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
        Ok(points.iter().map(|point| from_fn(|axis| point[axis] - mean[axis])).collect())
    };
    PANDA_MESHES.iter().map(link).collect()
}

pub fn bounding_radii(shapes: &Shapes) -> Vec<f64> {
    match shapes {
        Shapes::Balls(radii) => radii.clone(),
        Shapes::Capsules(all) => all.iter().map(|[half_length, radius]| half_length + radius).collect(),
        Shapes::Boxes(all) => all.iter().map(|half_extents| length(half_extents)).collect(),
        Shapes::Hulls(all) => {
            all.iter().map(|hull| hull.iter().map(|point| length(point)).fold(0.0, f64::max)).collect()
        }
    }
}

fn scattered(rng: &mut Rng, dimension: usize, shapes: &Shapes) -> Vec<[Placement; 2]> {
    let radii = bounding_radii(shapes);
    let spacing = if matches!(shapes, Shapes::Balls(_)) { BALL_SPACING } else { SPACING };
    let pair = |_| {
        let position = vector(rng, dimension, -FIELD..FIELD);
        let [a, mut b] =
            from_fn(|_| Placement { shape: rng.usize(..radii.len()), position, rotation: rotation(rng, dimension) });
        let distance = uniform(rng, spacing.clone()) * (radii[a.shape] + radii[b.shape]);
        let towards: [f64; 3] = direction(rng, dimension);
        b.position = from_fn(|axis| position[axis] + towards[axis] * distance);
        [a, b]
    };
    (0..PAIRS).map(pair).collect()
}
