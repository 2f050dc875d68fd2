//! Random convex pairs, weighted to what breaks collision code.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::graze::graze;
use crate::{Form, MAX_MAGNITUDE, Pair, Shape};

/// How the two shapes are made and brought together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Family {
    /// Anywhere near each other.
    Everyday,
    /// Small whole numbers and rational turns, which tie exactly and often.
    Grid,
    /// In contact but for rounding.
    Grazing,
    /// Needles and flakes, grazing.
    Sliver,
    /// One shape dwarfs the other, grazing.
    Lopsided,
}

/// What is then done to all lengths.
#[derive(Clone, Copy, Debug)]
enum Scale {
    Unit,
    Subnormal,
    Tiny,
    Huge,
    Far,
}

/// Repeats are weights.
pub(super) const FAMILIES: [Family; 10] = {
    use Family::*;
    [Everyday, Grid, Grid, Grid, Grazing, Grazing, Grazing, Sliver, Sliver, Lopsided]
};
const SCALES: [Scale; 8] = {
    use Scale::*;
    [Unit, Unit, Unit, Unit, Subnormal, Tiny, Huge, Far]
};

// Powers of two. The subnormals run from 2^-1074 to 2^-1022, and 1e30 is a little under 2^100.
const SUBNORMAL: RangeInclusive<i32> = -1074..=-1020;
const TINY: RangeInclusive<i32> = -600..=-20;
const HUGE: RangeInclusive<i32> = 60..=96;
pub(super) const FAR: RangeInclusive<i32> = 10..=60;
pub(super) const THIN: RangeInclusive<i32> = -60..=-10;
pub(super) const NUDGE: RangeInclusive<i32> = -56..=-16;
const ANY_POWER: RangeInclusive<i32> = -1000..=96;

/// Grid coordinates run from minus this to this.
const GRID_REACH: i32 = 2;
const USUAL_VERTICES: RangeInclusive<usize> = 1..=9;
const MANY_VERTICES: RangeInclusive<usize> = 10..=70;
/// One in this many choices takes the unusual branch.
pub(super) const SOMETIMES: u32 = 4;
pub(super) const RARELY: u32 = 24;

/// Pair number `index` of `seed`: two balls, capsules, boxes or hulls, some of them rounded.
///
/// Each pair is made on its own, so that a run can be split over threads and one failure made again. Most are exact
/// ties or graze; half are scaled to the subnormals, to the limit of magnitude, or far from the origin.
pub fn seeded<const D: usize>(seed: u64, index: u64) -> Pair<D> {
    let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ index).fork();
    let (family, scale) = (FAMILIES[rng.usize(..FAMILIES.len())], SCALES[rng.usize(..SCALES.len())]);
    let mut generator = Generator { rng, family };
    let mut shapes = generator.arranged::<D>();
    generator.rescale(&mut shapes, scale);
    let [a, b] = shapes;
    Pair::new(format!("seed {seed}, {D}D pair {index}: {family:?}, {scale:?}").to_lowercase(), a, b)
}

pub(super) struct Generator {
    pub rng: Rng,
    pub family: Family,
}

impl Generator {
    pub fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    pub fn power(&mut self, exponents: RangeInclusive<i32>) -> f64 {
        libm::scalbn(1.0, self.rng.i32(exponents))
    }

    pub fn real(&mut self) -> f64 {
        self.rng.f64() - self.rng.f64()
    }

    pub fn number(&mut self) -> f64 {
        if self.family == Family::Grid { self.rng.i32(-GRID_REACH..=GRID_REACH).into() } else { self.real() }
    }

    pub fn vector<const D: usize>(&mut self) -> [f64; D] {
        [(); D].map(|()| self.number())
    }

    pub fn form<const D: usize>(&mut self) -> Form<D> {
        let mut squash = [1.0; D];
        if self.family == Family::Sliver {
            for _ in 1..D {
                squash[self.rng.usize(..D)] = self.power(THIN);
            }
        }
        let point = |generator: &mut Self| squash.map(|factor| factor * generator.number());
        let size = self.number().abs();
        let radius = if self.one_in(SOMETIMES) { size } else { 0.0 };
        if self.rng.bool() {
            let counts = if self.one_in(RARELY) { MANY_VERTICES } else { USUAL_VERTICES };
            Form::Convex { vertices: (0..self.rng.usize(counts)).map(|_| point(self)).collect(), radius }
        } else if self.rng.bool() {
            Form::Box { half_extents: point(self).map(f64::abs), radius }
        } else if self.rng.bool() {
            Form::Capsule { a: point(self), b: point(self), radius: size }
        } else {
            Form::Ball { radius: size }
        }
    }

    pub fn rotation<const D: usize>(&mut self) -> Vec<f64> {
        let mut rotation: Vec<f64> = (0..if D == 2 { 2 } else { 4 }).map(|_| self.number()).collect();
        if self.family == Family::Grid && !self.one_in(SOMETIMES) {
            // At most two equal parts of a quaternion, or one of a cosine and sine, make a quarter or half turn.
            rotation.fill(0.0);
            for _ in 1..D {
                let part = self.rng.usize(..rotation.len());
                rotation[part] = if self.rng.bool() { 1.0 } else { -1.0 };
            }
        }
        if self.one_in(RARELY) {
            let part = self.rng.usize(..rotation.len());
            rotation[part] = self.real() * self.power(TINY);
        }
        if D == 3 && self.one_in(RARELY) {
            let factor = self.power(ANY_POWER);
            rotation.iter_mut().for_each(|part| *part *= factor);
        }
        if self.one_in(SOMETIMES) || rotation.iter().all(|&part| part == 0.0) {
            rotation.clear();
        }
        rotation
    }

    fn arranged<const D: usize>(&mut self) -> [Shape<D>; 2] {
        let [mut a, mut b] =
            [(); 2].map(|()| Shape { form: self.form(), position: self.vector(), rotation: self.rotation::<D>() });
        if self.one_in(SOMETIMES) {
            b.rotation.clone_from(&a.rotation);
        }
        if self.family == Family::Lopsided {
            let exponents = if self.one_in(SOMETIMES) { TINY } else { THIN };
            let factor = self.power(exponents);
            a.lengths_mut().into_iter().for_each(|length| *length *= factor);
        }
        if !matches!(self.family, Family::Everyday | Family::Grid) {
            graze(&mut self.rng, &a, &mut b);
            if self.rng.bool() {
                let nudge = self.power(NUDGE);
                b.position = b.position.map(|value| value + nudge * self.real());
            }
        }
        if self.rng.bool() { [a, b] } else { [b, a] }
    }

    fn rescale<const D: usize>(&mut self, shapes: &mut [Shape<D>; 2], scale: Scale) {
        let (factor, distance) = match scale {
            Scale::Unit => (1.0, 0.0),
            Scale::Subnormal => (self.power(SUBNORMAL), 0.0),
            Scale::Tiny => (self.power(TINY), 0.0),
            Scale::Huge => (self.power(HUGE), 0.0),
            Scale::Far => (1.0, self.power(FAR)),
        };
        let offset = self.vector::<D>().map(|value| value * distance);
        for shape in shapes {
            shape.position = std::array::from_fn(|axis| shape.position[axis] + offset[axis]);
            shape
                .lengths_mut()
                .into_iter()
                .for_each(|length| *length = (*length * factor).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE));
            if self.one_in(RARELY) {
                let value = &mut shape.position[self.rng.usize(..D)];
                *value = if self.rng.bool() { value.next_up() } else { value.next_down() }
                    .clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
            }
        }
    }
}
