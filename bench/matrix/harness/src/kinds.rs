//! The kinds of shape. An entry in [`KINDS`] gets every row of the matrix.

use std::array::from_fn;
use std::f64::consts::{PI, TAU};
use std::ops::Range;

use crate::Point;
use crate::random::{Random, add_scaled, length, scaled};

/// A shape in no library's types. It holds its own origin.
#[derive(Clone, Debug)]
pub enum Form {
    Ball(f64),
    /// Along y.
    Capsule {
        half_length: f64,
        radius: f64,
    },
    Cuboid(Point),
    RoundedCuboid(Point, f64),
    Hull(Vec<Point>),
    /// Along z.
    Cylinder {
        half_height: f64,
        radius: f64,
    },
    /// With its apex up z.
    Cone {
        half_height: f64,
        radius: f64,
    },
    Ellipsoid(Point),
    /// Everything at or below y = 0.
    HalfSpace,
    Polygon(Vec<Point>),
    Mesh {
        vertices: Vec<Point>,
        triangles: Vec<[u32; 3]>,
    },
    /// Parts, each with its position and rotation.
    Compound(Vec<(Form, Point, [f64; 4])>),
    Cloud {
        points: Vec<Point>,
        radius: f64,
    },
    /// A square about the origin, with y up. Its rows run along x, and follow each other along z.
    HeightField {
        heights: Vec<Vec<f64>>,
        side: f64,
        base: f64,
    },
    Voxels {
        cells: Vec<[i32; 3]>,
        size: f64,
    },
}

/// What decides whether two libraries answer the same question about a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Convex,
    Hull,
    HalfSpace,
    Polygon,
    Mesh,
    Compound,
    HeightField,
    Voxels,
}

pub struct Kind {
    pub name: &'static str,
    pub family: Family,
    pub dimensions: &'static [usize],
    /// Draws a shape whose half-lengths are at most the given size.
    pub draw: fn(&mut Random, f64) -> Form,
}

const BOTH: &[usize] = &[2, 3];

const fn kind(
    name: &'static str,
    family: Family,
    dimensions: &'static [usize],
    draw: fn(&mut Random, f64) -> Form,
) -> Kind {
    Kind { name, family, dimensions, draw }
}

pub static KINDS: &[Kind] = &[
    kind("ball", Family::Convex, BOTH, ball),
    kind("capsule", Family::Convex, BOTH, capsule),
    kind("box", Family::Convex, BOTH, cuboid),
    kind("rounded_box", Family::Convex, BOTH, rounded_cuboid),
    kind("hull4", Family::Hull, BOTH, hull::<4>),
    kind("hull12", Family::Hull, BOTH, hull::<12>),
    kind("hull48", Family::Hull, BOTH, hull::<48>),
    kind("hull250", Family::Hull, BOTH, hull::<250>),
    kind("hull1000", Family::Hull, BOTH, hull::<1000>),
    kind("cylinder", Family::Convex, &[3], cylinder),
    kind("cone", Family::Convex, &[3], cone),
    kind("ellipsoid", Family::Convex, BOTH, |random, size| Form::Ellipsoid(half_lengths(random, size))),
    kind("half_space", Family::HalfSpace, BOTH, |_, _| Form::HalfSpace),
    kind("polygon24", Family::Polygon, &[2], polygon::<24>),
    kind("polygon500", Family::Polygon, &[2], polygon::<500>),
    kind("mesh120", Family::Mesh, &[3], mesh::<10, 6>),
    kind("mesh3000", Family::Mesh, &[3], mesh::<50, 30>),
    kind("compound", Family::Compound, BOTH, compound),
    kind("cloud1000", Family::Compound, BOTH, cloud::<1000>),
    kind("height_field", Family::HeightField, &[3], height_field),
    kind("voxels", Family::Voxels, &[3], voxels),
];

/// The second party of a query about one shape: a point, or the origin of a ray.
pub static POINT: Kind = kind("point", Family::Convex, BOTH, |_, _| Form::Ball(0.0));

const HALF_LENGTHS: Range<f64> = 0.2..1.0;
/// A concave shape's dents take up to twice this share of its radius.
const DENT: f64 = 0.25;
const COMPOUND_PARTS: usize = 8;
/// The heights along each side of a height field.
const SAMPLES: usize = 33;
/// The voxels in a length of the size.
const CELLS: i32 = 10;

impl Form {
    /// A bound on the distance of its points from its origin, or zero for a half-space.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Ball(radius) => *radius,
            Self::Capsule { half_length, radius } => half_length + radius,
            Self::Cuboid(half_extents) => length(*half_extents),
            Self::RoundedCuboid(half_extents, radius) => length(*half_extents) + radius,
            Self::Cylinder { half_height, radius } | Self::Cone { half_height, radius } => half_height.hypot(*radius),
            Self::Ellipsoid(radii) => radii.iter().copied().fold(0.0, f64::max),
            Self::HalfSpace => 0.0,
            Self::Hull(vertices) | Self::Polygon(vertices) | Self::Mesh { vertices, .. } => {
                vertices.iter().copied().map(length).fold(0.0, f64::max)
            }
            Self::Compound(parts) => parts.iter().map(|(part, at, _)| length(*at) + part.reach()).fold(0.0, f64::max),
            Self::Cloud { points, radius } => points.iter().copied().map(length).fold(0.0, f64::max) + radius,
            Self::HeightField { heights, side, base } => {
                length([side / 2.0, heights.concat().into_iter().fold(-base, f64::max), side / 2.0])
            }
            Self::Voxels { cells, size } => {
                let corner = |cell: &[i32; 3]| length(cell.map(|index| (f64::from(index) + 0.5).abs() + 0.5));
                size * cells.iter().map(corner).fold(0.0, f64::max)
            }
        }
    }
}

fn half_length(random: &mut Random, size: f64) -> f64 {
    size * random.uniform(HALF_LENGTHS)
}

fn half_lengths(random: &mut Random, size: f64) -> Point {
    scaled(random.vector(HALF_LENGTHS), size)
}

fn stretched(unit: Point, radii: Point) -> Point {
    from_fn(|axis| unit[axis] * radii[axis])
}

fn ball(random: &mut Random, size: f64) -> Form {
    Form::Ball(half_length(random, size))
}

fn capsule(random: &mut Random, size: f64) -> Form {
    Form::Capsule { half_length: half_length(random, size), radius: half_length(random, size / 2.0) }
}

fn cuboid(random: &mut Random, size: f64) -> Form {
    Form::Cuboid(half_lengths(random, size))
}

fn rounded_cuboid(random: &mut Random, size: f64) -> Form {
    Form::RoundedCuboid(half_lengths(random, 0.8 * size), half_length(random, 0.2 * size))
}

fn cylinder(random: &mut Random, size: f64) -> Form {
    Form::Cylinder { half_height: half_length(random, size), radius: half_length(random, size) }
}

fn cone(random: &mut Random, size: f64) -> Form {
    Form::Cone { half_height: half_length(random, size), radius: half_length(random, size) }
}

/// A direction somewhere in the first half of the `index`th of `count` sectors.
fn in_sector(random: &mut Random, index: usize, count: usize) -> Point {
    let (sin, cos) = ((index as f64 + random.uniform(0.0..0.5)) * TAU / count as f64).sin_cos();
    [cos, sin, 0.0]
}

/// Points on an ellipse or ellipsoid, so that each is a vertex, about their mean.
fn hull<const COUNT: usize>(random: &mut Random, size: f64) -> Form {
    let radii = half_lengths(random, size);
    let unit = |index| if random.dimension == 2 { in_sector(random, index, COUNT) } else { random.direction() };
    let points: Vec<Point> = (0..COUNT).map(unit).map(|unit| stretched(unit, radii)).collect();
    let sum = points.iter().fold([0.0; 3], |sum, &point| add_scaled(sum, point, 1.0));
    Form::Hull(points.iter().map(|&point| add_scaled(point, sum, -1.0 / COUNT as f64)).collect())
}

/// Takes a direction to the surface of an ellipse or ellipsoid with smooth dents.
fn dented(random: &mut Random, size: f64) -> impl Fn(Point) -> Point + use<> {
    let radii = scaled(random.vector(0.5..1.0), size);
    let waves: [[f64; 2]; 3] = from_fn(|_| [random.uniform(3.0..6.0), random.uniform(0.0..TAU)]);
    let dimension = random.dimension;
    move |unit| {
        let wave: f64 = (0..dimension).map(|axis| (waves[axis][0] * unit[axis] + waves[axis][1]).sin()).product();
        scaled(stretched(unit, radii), 1.0 - DENT * (1.0 + wave))
    }
}

fn polygon<const COUNT: usize>(random: &mut Random, size: f64) -> Form {
    let surface = dented(random, size);
    Form::Polygon((0..COUNT).map(|index| surface(in_sector(random, index, COUNT))).collect())
}

/// A closed globe of `2 * AROUND * RINGS` triangles, which face outwards.
fn mesh<const AROUND: u32, const RINGS: u32>(random: &mut Random, size: f64) -> Form {
    let surface = dented(random, size);
    let on_ring = |index: u32| {
        let (out, height) = (PI * f64::from(index / AROUND + 1) / f64::from(RINGS + 1)).sin_cos();
        let (sin, cos) = (TAU * f64::from(index % AROUND) / f64::from(AROUND)).sin_cos();
        [out * cos, out * sin, height]
    };
    let (north, south) = (AROUND * RINGS, AROUND * RINGS + 1);
    let vertices = (0..north).map(on_ring).chain([[0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]).map(surface).collect();
    let halves = |here: u32| {
        let next = here - here % AROUND + (here + 1) % AROUND;
        let above = |index: u32| index.checked_sub(AROUND).unwrap_or(north);
        let below = if here + AROUND < north { here + AROUND } else { south };
        [[here, next, above(next)], [next, here, below]]
    };
    Form::Mesh { vertices, triangles: (0..north).flat_map(halves).collect() }
}

/// Boxes, capsules and balls about a box at the origin.
fn compound(random: &mut Random, size: f64) -> Form {
    let part = |index: usize| {
        let position = scaled(random.direction(), if index == 0 { 0.0 } else { 0.6 * size });
        ([cuboid, capsule, ball][index % 3](random, 0.4 * size), position, random.rotation())
    };
    Form::Compound((0..COMPOUND_PARTS).map(part).collect())
}

/// Points all through a dented ellipse or ellipsoid, whose balls fill most of it.
fn cloud<const COUNT: usize>(random: &mut Random, size: f64) -> Form {
    let (surface, root) = (dented(random, size), (random.dimension as f64).recip());
    let point = |index: usize| scaled(surface(random.direction()), (index as f64 / COUNT as f64).powf(root));
    Form::Cloud { points: (0..COUNT).map(point).collect(), radius: 0.7 * size / (COUNT as f64).powf(root) }
}

/// Smooth hills. It is wider than the other kinds, so that they meet it from above.
fn height_field(random: &mut Random, size: f64) -> Form {
    let waves: [[f64; 2]; 2] = from_fn(|_| [random.uniform(0.2..0.6), random.uniform(0.0..TAU)]);
    let wave = |axis: usize, index: usize| (waves[axis][0] * index as f64 + waves[axis][1]).sin();
    let row = |row: usize| (0..SAMPLES).map(|column| size * DENT * (1.0 + wave(0, column) * wave(1, row))).collect();
    Form::HeightField { heights: (0..SAMPLES).map(row).collect(), side: 4.0 * size, base: -size }
}

/// The cells whose middles are in a dented ellipsoid.
fn voxels(random: &mut Random, size: f64) -> Form {
    let (surface, size) = (dented(random, size), size / f64::from(CELLS));
    let is_inside = |cell: &[i32; 3]| {
        let middle = cell.map(|index| (f64::from(index) + 0.5) * size);
        length(middle) <= length(surface(scaled(middle, length(middle).recip())))
    };
    let indices = || -CELLS..CELLS;
    let cells = indices().flat_map(|i| indices().flat_map(move |j| indices().map(move |k| [i, j, k])));
    Form::Voxels { cells: cells.filter(is_inside).collect(), size }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_mesh_is_closed_and_faces_outwards() {
        let Form::Mesh { vertices, triangles } = mesh::<10, 6>(&mut Random::new(1, 3, ()), 1.0) else { unreachable!() };
        let edges: HashSet<[u32; 2]> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        assert_eq!(edges.len(), 3 * 120);
        assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])));
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize]);
            let term = |i: usize| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3]);
            assert!((0..3).map(term).sum::<f64>() > 0.0);
        }
    }
}
