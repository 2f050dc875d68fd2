//! Random pairs of every kind of convex shape, at every magnitude and every ratio of sizes.

use std::array::from_fn;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::graze::{ATTEMPTS, direction, dot, furthest, point_within, rotation_rows};
use super::seeded::{FAMILIES, FAR, Family, Generator, NUDGE, RARELY, SOMETIMES, THIN};
use crate::shape::box_corners;
use crate::vector::{Floats, padded};
use crate::{Form, MAX_MAGNITUDE, Pair, Shape};

/// The powers of two that a pair is scaled by: all from the least subnormal to 1e30, with no gap.
const EVERY_SCALE: RangeInclusive<i32> = -1074..=99;
/// The powers of two by which one shape is smaller than the other.
const MODEST_RATIO: RangeInclusive<i32> = -60..=-1;
const ANY_RATIO: RangeInclusive<i32> = -1070..=-1;
/// The powers of two by which a smaller term may lie below a larger, so that their sum is still a float.
const TERM_RATIO: RangeInclusive<i32> = -48..=-1;
/// One pair in this many is [stacked](Generator::stacked).
const STACKED: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Ball,
    Capsule,
    Box,
    Convex,
    Ellipsoid,
    HalfSpace,
    Cylinder,
    Cone,
}

/// The last two exist only in 3D.
const KINDS: [Kind; 8] =
    [Kind::Ball, Kind::Capsule, Kind::Box, Kind::Convex, Kind::Ellipsoid, Kind::HalfSpace, Kind::Cylinder, Kind::Cone];

impl Kind {
    /// It has no wildcard, so that a new form cannot be left out of the generator unnoticed.
    fn of<const D: usize>(form: &Form<D>) -> Option<Self> {
        Some(match form {
            Form::Ball { .. } => Self::Ball,
            Form::Capsule { .. } => Self::Capsule,
            Form::Box { .. } => Self::Box,
            Form::Convex { .. } => Self::Convex,
            Form::Ellipsoid { .. } => Self::Ellipsoid,
            Form::HalfSpace { .. } => Self::HalfSpace,
            Form::Cylinder { .. } => Self::Cylinder,
            Form::Cone { .. } => Self::Cone,
            Form::Polygon { .. } | Form::Mesh { .. } | Form::Compound { .. } => return None,
        })
    }
}

/// Pair number `index` of `seed`, of any two kinds of convex shape except two half-spaces.
///
/// The kinds, the arrangement, the ratio of sizes and the magnitude are drawn independently, so each combination of
/// them comes up. Most pairs tie or graze, and half are scaled by a power of two from the least subnormal to 1e30.
#[doc(hidden)]
pub fn seeded_any_kind<const D: usize>(seed: u64, index: u64) -> Pair<D> {
    let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..).rotate_left(1) ^ index).fork();
    let family = FAMILIES[rng.usize(..FAMILIES.len())];
    let mut generator = Generator { rng, family };
    let kinds = generator.kinds::<D>();
    let is_stacked = generator.one_in(STACKED);
    let mut shapes = if is_stacked { generator.stacked(kinds) } else { generator.placed::<D>(kinds) };
    let exponent = if generator.rng.bool() { generator.rng.i32(EVERY_SCALE) } else { 0 };
    let far = if generator.one_in(2 * SOMETIMES) { generator.power(FAR) } else { 0.0 };
    let offset = generator.vector::<D>().map(|value| value * far);
    for shape in &mut shapes {
        shape.position = from_fn(|axis| shape.position[axis] + offset[axis]);
        scale(shape, libm::scalbn(1.0, exponent));
    }
    let [a, b] = shapes;
    let arrangement = if is_stacked { "stacked".to_owned() } else { format!("{family:?}").to_lowercase() };
    let id = format!("seed {seed}, {D}D pair {index} of any kind: {arrangement}, 2^{exponent}");
    if generator.rng.bool() { Pair::new(id, a, b) } else { Pair::new(id, b, a) }
}

fn scale<const D: usize>(shape: &mut Shape<D>, factor: f64) {
    for length in shape.lengths_mut() {
        *length = (*length * factor).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
    }
}

impl Generator {
    /// Only the first may be a half-space.
    fn kinds<const D: usize>(&mut self) -> [Kind; 2] {
        let kinds = &KINDS[..KINDS.len() - if D == 2 { 2 } else { 0 }];
        loop {
            match [(); 2].map(|()| kinds[self.rng.usize(..kinds.len())]) {
                [Kind::HalfSpace, Kind::HalfSpace] => {}
                [other, Kind::HalfSpace] => return [Kind::HalfSpace, other],
                both => return both,
            }
        }
    }

    fn form_of<const D: usize>(&mut self, kind: Kind) -> Form<D> {
        let mut sizes = self.vector::<D>().map(f64::abs);
        if self.family == Family::Sliver {
            (1..D).for_each(|_| sizes[self.rng.usize(..D)] *= self.power(THIN));
        } else if self.one_in(2 * SOMETIMES) {
            sizes = [sizes[0]; D];
        }
        match kind {
            Kind::Ellipsoid => Form::Ellipsoid { radii: sizes },
            Kind::Cylinder => Form::Cylinder { half_height: sizes[0], radius: sizes[1] },
            Kind::Cone => Form::Cone { half_height: sizes[0], radius: sizes[1] },
            Kind::HalfSpace => loop {
                let length = if self.one_in(SOMETIMES) { self.power(ANY_RATIO) } else { 1.0 };
                let normal = self.vector::<D>().map(|value| value * length);
                if normal != [0.0; D] {
                    break Form::HalfSpace { normal };
                }
            },
            Kind::Ball | Kind::Capsule | Kind::Box | Kind::Convex => loop {
                let form = self.form();
                if Kind::of(&form) == Some(kind) {
                    break form;
                }
            },
        }
    }

    fn placed<const D: usize>(&mut self, kinds: [Kind; 2]) -> [Shape<D>; 2] {
        let mut shapes = kinds.map(|kind| Shape {
            form: self.form_of(kind),
            position: self.vector(),
            rotation: self.rotation::<D>(),
        });
        if self.one_in(SOMETIMES) {
            shapes[1].rotation = shapes[0].rotation.clone();
        }
        if self.family == Family::Lopsided || self.one_in(RARELY) {
            let exponents = if self.one_in(SOMETIMES) { ANY_RATIO } else { MODEST_RATIO };
            scale(&mut shapes[self.rng.usize(..2)], self.power(exponents));
        }
        if !matches!(self.family, Family::Everyday | Family::Grid) {
            let [a, b] = &mut shapes;
            if self.one_in(SOMETIMES) {
                // The difference of the two positions then needs more bits than a float has.
                let factor = self.power(MODEST_RATIO);
                a.position = a.position.map(|value| value * factor);
            }
            self.rest_against(a, b);
            if self.rng.bool() {
                let nudge = self.power(NUDGE);
                b.position = b.position.map(|value| value + nudge * self.real());
            }
        }
        shapes
    }

    /// One shape on another along the last axis, with a gap of zero or plus or minus a term far below their round-off.
    ///
    /// The lengths are sums of powers of two that cancel exactly, so a path that rounds any of them gets it wrong.
    fn stacked<const D: usize>(&mut self, kinds: [Kind; 2]) -> [Shape<D>; 2] {
        let middle = self.power(TERM_RATIO);
        let least = middle * self.power(TERM_RATIO);
        let gap = f64::from(self.rng.i32(-1..=1)) * least / 2.0;
        let up = |height: f64| from_fn(|axis| if axis == D - 1 { height } else { 0.0 });
        let form = |kind, size: f64| match kind {
            Kind::Ball => Form::Ball { radius: size },
            Kind::Capsule => Form::Capsule { a: up(-size / 2.0), b: up(size / 2.0), radius: size / 2.0 },
            Kind::Box => Form::Box { half_extents: [size; D], radius: 0.0 },
            Kind::Convex => Form::Convex { vertices: vec![up(size), up(-size), [size / 2.0; D]], radius: 0.0 },
            Kind::Ellipsoid => Form::Ellipsoid { radii: [size; D] },
            Kind::HalfSpace => Form::HalfSpace { normal: up(1.0) },
            Kind::Cylinder => Form::Cylinder { half_height: size, radius: size },
            Kind::Cone => Form::Cone { half_height: size, radius: size },
        };
        let top = if kinds[0] == Kind::HalfSpace { 0.0 } else { 1.0 };
        let below = Shape::from(form(kinds[0], top)).at(up(least));
        [below, Shape::from(form(kinds[1], middle - least - gap)).at(up(top + middle))]
    }

    /// Moves `b` so that it rests against `a`, give or take rounding, along a direction that favours whole features.
    fn rest_against<const D: usize>(&mut self, a: &Shape<D>, b: &mut Shape<D>) -> Option<()> {
        let (first, second) = (Support::of(a)?, Support::of(b)?);
        let normal = match a.form {
            Form::HalfSpace { normal } => first.to_world(unit(padded(&normal))?),
            _ => {
                let normals = (0..self.rng.usize(1..=ATTEMPTS))
                    .map(|_| direction::<D>(&mut self.rng, [&first.cage, &second.cage]));
                let ties = |&normal: &Floats| {
                    furthest(&first.cage, normal).len() + furthest(&second.cage, normal.map(|value| -value)).len()
                };
                let best = normals.max_by_key(ties)?;
                // A curved solid must also meet others where it is curved, which is at no feature of its cage.
                if self.one_in(SOMETIMES) { unit(padded(&[(); D].map(|()| self.real())))? } else { best }
            }
        };
        let from = first.point(&mut self.rng, normal);
        let to = second.point(&mut self.rng, normal.map(|value| -value));
        b.position = from_fn(|axis| a.position[axis] + (from[axis] - to[axis]));
        Some(())
    }
}

fn unit(vector: Floats) -> Option<Floats> {
    let largest = vector.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let scaled = vector.map(|value| value / largest);
    (largest > 0.0).then(|| scaled.map(|value| value / dot(scaled, scaled).sqrt()))
}

/// The support mapping of a shape that is turned but not moved, in floats.
struct Support<'a, const D: usize> {
    form: &'a Form<D>,
    rows: [Floats; 3],
    /// The core's vertices, or those of the box or pyramid around a curved solid, which shares its caps and sides.
    cage: Vec<Floats>,
    radius: f64,
}

impl<'a, const D: usize> Support<'a, D> {
    fn of(shape: &'a Shape<D>) -> Option<Self> {
        let rows = rotation_rows(shape)?;
        let (cage, radius) = match shape.form {
            Form::Ellipsoid { radii } => (box_corners(padded(&radii)), 0.0),
            Form::Cylinder { half_height, radius } => (box_corners([radius, radius, half_height]), 0.0),
            Form::Cone { half_height, radius } => {
                let base = box_corners([radius; 2]).into_iter().map(|[x, y]| [x, y, -half_height]);
                (base.chain([[0.0, 0.0, half_height]]).collect(), 0.0)
            }
            Form::HalfSpace { .. } => (vec![[0.0; 3]], 0.0),
            ref form => {
                let (points, radius) = form.points_and_radius()?;
                (points.iter().map(|point| padded(point)).collect(), radius)
            }
        };
        let cage = cage.into_iter().map(|local| rows.map(|row| dot(row, local))).collect();
        Some(Self { form: &shape.form, rows, cage, radius })
    }

    fn to_world(&self, local: Floats) -> Floats {
        self.rows.map(|row| dot(row, local))
    }

    /// A random one of the points that lie furthest along a unit direction.
    fn point(&self, rng: &mut Rng, normal: Floats) -> Floats {
        let local: Floats = from_fn(|column| dot(self.rows.map(|row| row[column]), normal));
        // Both ends of a diameter tie where the direction is that of a cap.
        let [x, y, _] = unit([local[0], local[1], 0.0]).unwrap_or([1.0, 0.0, 0.0]);
        let diameter = |radius: f64, height: f64| [radius, -radius].map(|radius| [x * radius, y * radius, height]);
        let candidates = match *self.form {
            Form::Ellipsoid { radii } => {
                let stretch = |vector: Floats| from_fn(|axis| vector[axis] * padded(&radii)[axis]);
                vec![stretch(unit(stretch(local)).unwrap_or([0.0; 3]))]
            }
            Form::Cylinder { half_height, radius } => {
                [diameter(radius, half_height), diameter(radius, -half_height)].concat()
            }
            Form::Cone { half_height, radius } => [diameter(0.0, half_height), diameter(radius, -half_height)].concat(),
            _ => {
                let on_core = point_within(rng, &furthest(&self.cage, normal));
                return from_fn(|axis| on_core[axis] + normal[axis] * self.radius);
            }
        };
        self.to_world(point_within(rng, &furthest(&candidates, local)))
    }
}
