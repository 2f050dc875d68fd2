//! Draws the shapes, and stands them far apart, near or overlapping.

use std::collections::HashMap;
use std::ops::Range;

use crate::cell::{Pairing, Placement, SIZES};
use crate::kinds::{Family, Form, KINDS, POINT};
use crate::random::{Random, add_scaled, length, scaled, turned_y};
use crate::{Point, Subject};

/// The most inputs that a cell has.
pub const INPUTS: usize = 256;
/// The distance for `within`, and the margin for a patch.
pub const MARGIN: f64 = 0.05;
/// The shapes of each kind and size.
const VARIANTS: usize = 8;
/// The distance between the origins, as a share of the sum of the reaches.
const FAR: Range<f64> = 1.5..3.0;
/// How far the second shape is moved out from contact, and how far in.
const GAP: Range<f64> = 0.005..0.15;
const DEPTH: Range<f64> = 0.02..0.4;
/// How closely bisection finds the place of contact.
const PRECISION: f64 = 0.005;
/// How far beside the first shape's origin a cast from afar is aimed, as a share of the sum of the reaches.
const AIMS: [Range<f64>; 2] = [0.0..0.3, 0.3..1.3];
/// How far a cast from nearby goes.
const TRAVEL: Range<f64> = 0.5..2.0;
/// In radians over the whole cast, for a shape of size 1. A larger one turns as much more slowly.
const SPIN: Range<f64> = 0.3..1.5;

/// A shape at a pose.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// Its number among the forms.
    pub shape: usize,
    pub position: Point,
    /// `[cos, sin, 0, 0]` in the plane, and a quaternion `[x, y, z, w]` in space.
    pub rotation: [f64; 4],
    /// For a spinning cast. In the plane it is along z.
    pub spin: Point,
}

/// One question. A point, or the origin of a ray, is the second shape's position.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub pair: [Stance; 2],
    /// That of the second shape in a cast, which lasts for a time of 1. It is also the direction of a ray.
    pub velocity: Point,
}

/// Every shape of one dimension.
pub struct Catalog {
    seed: u64,
    pub forms: Vec<Form>,
    reaches: Vec<f64>,
    first: HashMap<(&'static str, u32), usize>,
}

/// Two shapes on one spot, and a line along which the second leaves.
pub struct Approach {
    pair: [Stance; 2],
    direction: Point,
    /// How far along the line they last touch, and the first distance found at which they do not.
    contact: Range<f64>,
    /// The sum of the reaches.
    span: f64,
}

impl Approach {
    fn at(&self, distance: f64) -> [Stance; 2] {
        let [a, b] = self.pair;
        [a, Stance { position: add_scaled(a.position, self.direction, distance), ..b }]
    }
}

impl Catalog {
    pub fn new(seed: u64, dimension: usize) -> Self {
        let (mut forms, mut first) = (Vec::new(), HashMap::new());
        for kind in KINDS.iter().chain([&POINT]).filter(|kind| kind.dimensions.contains(&dimension)) {
            for size in SIZES {
                let random = &mut Random::new(seed, dimension, (kind.name, size));
                first.insert((kind.name, size), forms.len());
                forms.extend((0..VARIANTS).map(|_| (kind.draw)(random, size.into())));
            }
        }
        Self { seed, reaches: forms.iter().map(Form::reach).collect(), forms, first }
    }

    fn random(&self, pairing: &Pairing, placement: Option<Placement>) -> Random {
        Random::new(self.seed, pairing.dimension, (pairing.kinds.map(|kind| kind.name), pairing.size, placement))
    }

    /// A new shape for each input, to time building with.
    pub fn fresh(&self, pairing: &Pairing) -> (Vec<Form>, Vec<Input>) {
        let random = &mut self.random(pairing, Some(Placement::Alone));
        let input = |shape| {
            let stance = Stance { shape, position: [0.0; 3], rotation: [1.0, 0.0, 0.0, 0.0], spin: [0.0; 3] };
            ((pairing.kinds[0].draw)(random, 1.0), Input { pair: [stance; 2], velocity: [0.0; 3] })
        };
        (0..INPUTS).map(input).unzip()
    }

    /// The lines that all placements of a pairing lie on.
    pub fn approaches(&self, pairing: &Pairing, subject: &dyn Subject) -> Vec<Approach> {
        let random = &mut self.random(pairing, None);
        let is_half_space = pairing.kinds.map(|kind| kind.family == Family::HalfSpace);
        let is_height_field = pairing.kinds.map(|kind| kind.family == Family::HeightField);
        let approach = |_| {
            let position = random.vector(-2.0..2.0);
            let pair = [0, 1].map(|side| {
                let size = [pairing.size, 1][side];
                let first = self.first[&(pairing.kinds[side].name, size)];
                let rate = if is_half_space[side] { 0.0 } else { random.uniform(SPIN) / f64::from(size) };
                let (shape, rotation) = (random.index(first..first + VARIANTS), random.rotation());
                Stance { shape, position, rotation, spin: scaled(random.axis(), rate) }
            });
            let is_ground = if is_half_space == [false; 2] { is_height_field } else { is_half_space };
            let direction = match is_ground {
                [true, _] => turned_y(pairing.dimension, pair[0].rotation),
                [_, true] => scaled(turned_y(pairing.dimension, pair[1].rotation), -1.0),
                _ => random.direction(),
            };
            // A point and a half-space have no reach.
            let span = (self.reaches[pair[0].shape] + self.reaches[pair[1].shape]).max(GAP.end);
            let mut approach = Approach { pair, direction, contact: 0.0..span + PRECISION, span };
            while approach.contact.end - approach.contact.start > PRECISION {
                let middle = approach.contact.start.midpoint(approach.contact.end);
                let touches = subject.touches(&approach.at(middle));
                *(if touches { &mut approach.contact.start } else { &mut approach.contact.end }) = middle;
            }
            approach
        };
        (0..INPUTS).map(approach).collect()
    }

    /// Half of the casts are aimed to hit. The rest pass close by, or leave in any direction.
    pub fn inputs(
        &self,
        pairing: &Pairing,
        approaches: &[Approach],
        placement: Placement,
        subject: &dyn Subject,
    ) -> Vec<Input> {
        let random = &mut self.random(pairing, Some(placement));
        let input = |(index, approach): (usize, &Approach)| {
            let Approach { direction, ref contact, span, .. } = *approach;
            // A concave shape may meet the other again further out, or leave it further in.
            let checked = |distance, touching, otherwise| {
                if subject.touches(&approach.at(distance)) == touching { distance } else { otherwise }
            };
            let distance = match placement {
                Placement::Far | Placement::Alone => span * random.uniform(FAR),
                Placement::Near => checked(contact.end + random.uniform(GAP), false, contact.end),
                Placement::Overlapping => checked(contact.start - random.uniform(DEPTH), true, contact.start),
            };
            // The Thue-Morse sequence keeps any first few inputs balanced, without a short period to predict.
            let turn = index.count_ones() as usize % 2;
            let is_far = placement == Placement::Far;
            let heading = if turn == 0 || (is_far && pairing.count(Family::HalfSpace) == 0) {
                add_scaled(
                    scaled(direction, -distance.max(GAP.end)),
                    random.across(direction),
                    span * random.uniform(AIMS[turn].clone()),
                )
            } else {
                random.direction()
            };
            let travel = if is_far { distance + span } else { random.uniform(TRAVEL) };
            Input { pair: approach.at(distance), velocity: scaled(heading, travel / length(heading)) }
        };
        approaches.iter().enumerate().map(input).collect()
    }
}
