//! Concave shapes to test with.

use std::any::Any;
use std::f64::consts::TAU;

use fastrand::Rng;
use touchproof::{Pose, Shape, Vec3, Vector, d2, d3};
use touchproof_witness::{self as witness, Form};

use crate::support::{between, pose};

/// The library's form of any shape that the witness has.
pub fn build<V: Vector, const D: usize>(shape: &witness::Shape<D>) -> (Shape<V>, Pose<V>) {
    let flat = |ring: &Vec<[f64; D]>| ring.iter().map(|point| [point[0], point[1]]).collect::<Vec<_>>();
    let built: Box<dyn Any> = match &shape.form {
        Form::Polygon { outer, holes } => {
            Box::new(d2::Shape::polygon_with_holes(&flat(outer), &holes.iter().map(flat).collect::<Vec<_>>()).unwrap())
        }
        Form::Mesh { vertices, triangles } => {
            let vertices: Vec<_> = vertices.iter().map(|vertex| Vec3::from_fn(|i| vertex[i])).collect();
            let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(|corner| corner as u32)).collect();
            Box::new(d3::Shape::mesh(&vertices, &triangles).unwrap())
        }
        Form::Compound { parts } => {
            Box::new(Shape::compound(&parts.iter().map(build::<V, D>).collect::<Vec<_>>()).unwrap())
        }
        _ => return crate::support::build(shape),
    };
    (*built.downcast().unwrap(), pose(&shape.position, &shape.rotation))
}

/// Triangles that share no vertices, as in an STL file.
#[derive(Clone, Default)]
pub struct Soup(pub Vec<[[f64; 3]; 3]>);

impl Soup {
    fn quad(&mut self, [a, b, c, d]: [[f64; 3]; 4]) {
        self.0.extend([[a, b, c], [a, c, d]]);
    }

    /// The boundary of the cells of a grid that are filled.
    pub fn voxels(counts: [i32; 3], place: impl Fn(usize, i32) -> f64, filled: impl Fn([i32; 3]) -> bool) -> Self {
        let is_filled = |cell: [i32; 3]| (0..3).all(|i| (0..counts[i]).contains(&cell[i])) && filled(cell);
        let [x, y, z] = counts;
        let mut soup = Self::default();
        for cell in (0..x * y * z).map(|n| [n % x, n / x % y, n / (x * y)]).filter(|&cell| is_filled(cell)) {
            for (axis, side) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, 0), (axis, 1)]) {
                let step = |by: [i32; 3]| std::array::from_fn(|i| cell[i] + by[(i + 3 - axis) % 3]);
                let corner = |[u, v]: [i32; 2]| step(if side == 1 { [1, u, v] } else { [0, v, u] });
                if !is_filled(step([2 * side - 1, 0, 0])) {
                    let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(corner);
                    soup.quad(corners.map(|corner: [i32; 3]| std::array::from_fn(|i| place(i, corner[i]))));
                }
            }
        }
        soup
    }

    /// A box about the origin, each side cut into `cuts` by `cuts` squares.
    pub fn block(half: [f64; 3], cuts: i32) -> Self {
        Self::voxels([cuts; 3], |axis, step| half[axis] * (f64::from(2 * step - cuts) / f64::from(cuts)), |_| true)
    }

    /// An anticlockwise outline of `[radius, z]`, turned about z.
    pub fn lathed(profile: &[[f64; 2]], steps: usize) -> Self {
        let mut soup = Self::default();
        for (step, edge) in (0..steps).flat_map(|step| (0..profile.len()).map(move |edge| (step, edge))) {
            soup.quad([(0, 0), (1, 0), (1, 1), (0, 1)].map(|(around, along)| {
                let [radius, z] = profile[(edge + along) % profile.len()];
                let (sin, cos) = (TAU * ((step + around) % steps) as f64 / steps as f64).sin_cos();
                [radius * cos, radius * sin, z]
            }));
        }
        soup
    }

    pub fn moved(self, by: [f64; 3]) -> Self {
        Self(self.0.iter().map(|corners| corners.map(|corner| std::array::from_fn(|i| corner[i] + by[i]))).collect())
    }

    pub fn inside_out(self) -> Self {
        Self(self.0.iter().map(|&[a, b, c]| [a, c, b]).collect())
    }

    pub fn and(self, other: Self) -> Self {
        Self([self.0, other.0].concat())
    }

    pub fn shape(&self) -> d3::Shape {
        build(&self.form::<3>(1.0).into()).0
    }

    fn form<const D: usize>(&self, scale: f64) -> Form<D> {
        Form::Mesh {
            vertices: self.0.as_flattened().iter().map(|corner| std::array::from_fn(|i| corner[i] * scale)).collect(),
            triangles: (0..self.0.len()).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect(),
        }
    }
}

/// Random shapes on a small grid, so that many pairs tie exactly.
pub struct Maker {
    pub rng: Rng,
    pub scale: f64,
    /// Whether poses keep to the grid.
    pub aligned: bool,
    /// Whether half-spaces are among the convex shapes.
    pub floors: bool,
}

impl Maker {
    pub fn point<const D: usize>(&mut self, reach: i32) -> [f64; D] {
        std::array::from_fn(|_| f64::from(self.rng.i32(-2 * reach..=2 * reach)) / 2.0 * self.scale)
    }

    pub fn placed<const D: usize>(&mut self, form: Form<D>, reach: i32) -> witness::Shape<D> {
        let rotation = match (D, self.aligned) {
            (2, true) => [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.6, 0.8]][self.rng.usize(..4)].to_vec(),
            (_, true) => [[0.0, 0.0, 0.0, 1.0], [0.0, 0.7, 0.0, 0.7], [1.0; 4], [0.0, 0.0, 1.0, 2.0]]
                [self.rng.usize(..4)]
            .to_vec(),
            _ => (0..2 * D - 2).map(|_| between(&mut self.rng, -1.0, 1.0)).collect(),
        };
        witness::Shape::from(form).at(self.point(reach)).turned(rotation)
    }

    pub fn convex<const D: usize>(&mut self) -> Form<D> {
        let radius = f64::from(self.rng.u8(..3)) / 4.0 * self.scale;
        match self.rng.u8(..4 + u8::from(self.floors)) {
            4 => Form::HalfSpace {
                normal: std::array::from_fn(|i| if i == 0 { 1.0 } else { self.rng.i8(-1..=1).into() }),
            },
            0 => Form::Ball { radius },
            1 => Form::Capsule { a: self.point(1), b: self.point(1), radius },
            2 => Form::Box { half_extents: self.point::<D>(1).map(f64::abs), radius: 0.0 },
            _ => Form::Convex { vertices: (0..5).map(|_| self.point(1)).collect(), radius },
        }
    }

    pub fn concave<const D: usize>(&mut self, nesting: u32) -> Form<D> {
        if nesting == 0 || self.rng.u8(..3) > 0 {
            return if D == 2 { self.polygon() } else { self.mesh() };
        }
        let part = |_| {
            let form = if self.rng.u8(..3) == 0 { self.concave(nesting - 1) } else { self.convex() };
            self.placed(form, 2)
        };
        Form::Compound { parts: (0..3).map(part).collect() }
    }

    fn polygon<const D: usize>(&mut self) -> Form<D> {
        loop {
            let (corners, holes) = (self.rng.usize(3..8), self.rng.usize(..2));
            let mut ring = |count: usize, reach| (0..count).map(|_| self.point::<D>(reach)).collect::<Vec<_>>();
            let (outer, holes): (_, Vec<_>) = (ring(corners, 4), (0..holes).map(|_| ring(3, 2)).collect());
            let flat = |ring: &Vec<[f64; D]>| ring.iter().map(|point| [point[0], point[1]]).collect::<Vec<_>>();
            if d2::Shape::polygon_with_holes(&flat(&outer), &holes.iter().map(flat).collect::<Vec<_>>()).is_ok() {
                return Form::Polygon { outer, holes };
            }
        }
    }

    fn mesh<const D: usize>(&mut self) -> Form<D> {
        let cells = self.rng.u8(1..);
        let block = |half: f64| Soup::block([half; 3], 1);
        let mut soup = match self.rng.u8(..5) {
            0 => block(3.0).and(block(2.0).inside_out()),
            1 => block(2.0).and(block(1.5).moved([1.0, 1.0, 0.5])).and(block(0.5).moved([-4.0, 0.0, 0.0])),
            2 => block(0.5),
            _ => Soup::voxels(
                [2; 3],
                |_, step| f64::from(2 * step - 2),
                |[x, y, z]| cells >> (x + 2 * y + 4 * z) & 1 == 1,
            ),
        };
        let [a, b, _] = soup.0[0];
        let middle = std::array::from_fn(|i| (a[i] + b[i]) / 2.0);
        match self.rng.u8(..8) {
            0 => soup = soup.inside_out(),
            1 => soup.0[0].swap(0, 1),
            2 => soup.0.truncate(soup.0.len() - 1),
            3 => soup.0.extend([[a, a, b], [a, a, a], [a, middle, b], [b, middle, a]]),
            _ => (),
        }
        soup.form(self.scale)
    }
}
