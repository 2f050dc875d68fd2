//! Booleans of polygons, by `i_overlay` on a grid as fine as `f64`. Corners that survive keep all their digits.

use foldhash::HashMap;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use touchproof::{Shape, Vec2};

use super::Polygon;
use super::faces::{fan, orient2d};
use super::snap_rounding::{Pixel, snap_round};
use crate::Result;

pub(super) type Ring = Vec<[f64; 2]>;
type GridRing = Vec<IntPoint<i64>>;

/// Above 0 for a ring that runs anticlockwise.
pub(super) fn signed_area(ring: &[[f64; 2]]) -> f64 {
    fan(ring).map(orient2d).sum::<f64>() / 2.0
}

impl Polygon {
    pub(super) fn built(&self) -> Result<Shape<Vec2>> {
        Ok(Shape::polygon_with_holes(&self.outer, &self.holes)?)
    }

    pub(super) fn rings(&self) -> impl Iterator<Item = &Ring> {
        [&self.outer].into_iter().chain(&self.holes)
    }
}

/// The rings, wound so that the nonzero rule fills the union of the polygons.
pub(super) fn wound(polygons: &[Polygon]) -> Vec<Ring> {
    let turned = |(index, ring): (usize, &Ring)| match (signed_area(ring) > 0.0) == (index == 0) {
        true => ring.clone(),
        false => ring.iter().rev().copied().collect(),
    };
    polygons.iter().flat_map(|polygon| polygon.rings().enumerate().map(turned)).collect()
}

/// The regions that rings fill, by the even-odd rule or else the nonzero rule. They may cross and share edges.
pub(super) fn filled(rings: &[Ring], even_odd: bool) -> Result<Vec<Polygon>> {
    if let [ring] = rings {
        let plain = Polygon { outer: ring.clone(), holes: Vec::new() };
        if signed_area(ring) != 0.0 && plain.built().is_ok() {
            return Ok(vec![plain]);
        }
    }
    overlay(rings, &[], OverlayRule::Subject, if even_odd { FillRule::EvenOdd } else { FillRule::NonZero })
}

/// The regions that rings wind round more often anticlockwise than clockwise.
#[cfg(feature = "offset")]
pub(super) fn wound_positively(rings: &[Ring]) -> Result<Vec<Polygon>> {
    overlay(rings, &[], OverlayRule::Subject, FillRule::Positive)
}

pub(super) fn intersection(a: &[Polygon], b: &[Polygon]) -> Result<Vec<Polygon>> {
    overlay(&wound(a), &wound(b), OverlayRule::Intersect, FillRule::NonZero)
}

pub(super) fn difference(a: &[Polygon], b: &[Polygon]) -> Result<Vec<Polygon>> {
    overlay(&wound(a), &wound(b), OverlayRule::Difference, FillRule::NonZero)
}

fn overlay(subject: &[Ring], clip: &[Ring], rule: OverlayRule, fill: FillRule) -> Result<Vec<Polygon>> {
    let rings = || subject.iter().chain(clip);
    let grid = Grid::around(rings());
    let pixels = snap_round(rings().map(|ring| ring.iter().map(|point| grid.pixel(point)).collect()).collect())?;
    let bent: Vec<GridRing> =
        pixels.iter().map(|ring| ring.iter().map(|&[x, y]| IntPoint::new(x, y)).collect()).collect();
    let (subject_rings, clip_rings) = bent.split_at(subject.len());
    let options =
        IntOverlayOptions { preserve_input_collinear: true, preserve_output_collinear: true, ..Default::default() };
    let shapes =
        Overlay::from_subj_and_clip_custom(subject_rings, clip_rings, options, Default::default()).overlay(rule, fill);
    let given: HashMap<_, _> = rings().flatten().map(|point| (grid.pixel(point), *point)).collect();
    let polygon = |shape: &Vec<GridRing>| {
        let restored = grid.polygon(shape, &given);
        // A corner that goes back off the grid may cross an edge that passes within a last bit of it.
        if restored.built().is_ok() { restored } else { grid.polygon(shape, &HashMap::default()) }
    };
    Ok(shapes.iter().map(polygon).collect())
}

/// Whole multiples of a power of two, each of which is an `f64`.
struct Grid {
    exponent: i32,
}

impl Grid {
    fn around<'a>(rings: impl Iterator<Item = &'a Ring>) -> Self {
        let largest = rings.flatten().flatten().fold(0.0, |largest: f64, number| largest.max(number.abs()));
        Self { exponent: libm::frexp(largest).1 + 1 - f64::MANTISSA_DIGITS as i32 }
    }

    fn pixel(&self, point: &[f64; 2]) -> Pixel {
        point.map(|number| libm::ldexp(number, -self.exponent).round() as i64)
    }

    /// `given` has the points that some places of the grid stand for.
    fn polygon(&self, shape: &[GridRing], given: &HashMap<Pixel, [f64; 2]>) -> Polygon {
        let point = |point: &IntPoint<i64>| {
            let place = [point.x, point.y];
            given.get(&place).copied().unwrap_or_else(|| place.map(|steps| libm::ldexp(steps as f64, self.exponent)))
        };
        let mut rings = shape.iter().map(|ring| ring.iter().map(point).collect());
        Polygon { outer: rings.next().unwrap_or_default(), holes: rings.collect() }
    }
}
