//! The offset of a polygon: the points round which its raw offset curves wind anticlockwise.
//!
//! `i_overlay` has an offset of its own, but no limit on its work, and the curves of n corners can cross n² times.

use std::f64::consts::{PI, TAU};

use touchproof::{Vec2, Vector};

use super::Polygon;
use super::content::union_of;
use super::overlay::{Ring, filled, signed_area, wound, wound_positively};
use crate::error::refuse;
use crate::json::fields::in_range;
use crate::{Geometry, Result};

/// The chord of this angle is within 7.6e-5 of the radius from the arc.
const ARC_STEP: f64 = TAU / 256.0;
/// Round-off cannot tell which way a sharper corner turns. An arc round it is right either way.
const SHARPEST_TURN: f64 = PI - 16.0 * f64::EPSILON;

impl Polygon {
    /// The region with its boundary moved outwards by `distance`, or inwards where that is negative.
    ///
    /// Corners that open up become arcs, cut into chords that fall short by up to 1e-4 of the distance. Holes may
    /// close, and a region that shrinks may fall apart or vanish.
    ///
    /// ```
    /// let square = touchproof_io::Polygon { outer: vec![[0., 0.], [4., 0.], [4., 4.], [0., 4.]], holes: vec![] };
    /// assert!(square.offset(-1.0)?[0].outer.contains(&[3.0, 3.0]));
    /// assert!(square.offset(-3.0)?.is_empty());
    /// # Ok::<(), touchproof_io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If this is no valid polygon, the distance is not a number within the limit, or the moved edges cross each other
    /// over a million times.
    pub fn offset(&self, distance: f64) -> Result<Vec<Self>> {
        offset(std::slice::from_ref(self), distance)
    }
}

impl Geometry {
    /// Of a polygon, or of the several that a file gives.
    pub(crate) fn offset(&self, distance: f64) -> Result<Self> {
        let members = match self {
            Self::Compound { parts } => parts.iter().map(crate::ShapeSpec::geometry).collect(),
            one => vec![one],
        };
        let polygon = |member: &Self| if let Self::Polygon(polygon) = member { Some(polygon.clone()) } else { None };
        match offset(&members.into_iter().filter_map(polygon).collect::<Vec<_>>(), distance)? {
            nothing if nothing.is_empty() => refuse!("nothing is left of the polygon"),
            polygons => Ok(union_of(polygons)),
        }
    }
}

fn offset(polygons: &[Polygon], distance: f64) -> Result<Vec<Polygon>> {
    polygons.iter().try_for_each(|polygon| polygon.built().map(drop))?;
    if in_range(distance)? == 0.0 {
        return Ok(polygons.to_vec());
    }
    // The union has no rings that touch, and no edges inside the region to be moved.
    let rings = wound(&filled(&wound(polygons), false)?);
    let lasting = rings.iter().filter(|ring| !vanishes(ring, distance));
    wound_positively(&lasting.map(|ring| raw_offset(ring, distance)).collect::<Vec<_>>())
}

/// Whether a ring moves inwards by half the width of its bounds. Its curve would be all crossings.
fn vanishes(ring: &Ring, distance: f64) -> bool {
    let is_narrow = |axis: usize| {
        let coordinates = || ring.iter().map(|point| point[axis]);
        coordinates().fold(f64::MIN, f64::max) - coordinates().fold(f64::MAX, f64::min) <= 2.0 * distance.abs()
    };
    (signed_area(ring) > 0.0) == (distance < 0.0) && (is_narrow(0) || is_narrow(1))
}

/// Each edge moved to its right, and joined to the next. The region that an edge sweeps is wound round once more.
fn raw_offset(ring: &Ring, distance: f64) -> Ring {
    let ends = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, to)| from != to);
    let edges = Vec::from_iter(ends.map(|(from, to)| {
        let [x, y] = [to[0] - from[0], to[1] - from[1]];
        let length = libm::hypot(x, y);
        (Vec2::from(*from), Vec2::new(y / length, -x / length), length)
    }));
    let mut curve = Ring::new();
    for (&(_, before, length), &(corner, after, next_length)) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let mut add = |normal: Vec2| curve.push((corner + normal * distance).into());
        let (sin, cos) = (before.cross(after), before.dot(after));
        let opening = libm::atan2(sin, cos) * distance.signum();
        if !(-SHARPEST_TURN..=0.0).contains(&opening) {
            let steps = (opening.abs() / ARC_STEP).ceil();
            for step in 0..steps as u32 {
                let (sin, cos) = libm::sincos(opening.copysign(distance) * f64::from(step) / steps);
                add(before * cos + Vec2::new(-before.y, before.x) * sin);
            }
            add(after);
        } else if cos > 0.0 && 2.0 * (distance * sin).abs() <= length.min(next_length) {
            // The two swept regions overlap within the nearer half of each edge, so a mitre leaves both covered.
            add((before + after) * (1.0 + cos).recip());
        } else {
            [before, Vec2::ZERO, after].into_iter().for_each(add);
        }
    }
    curve
}
