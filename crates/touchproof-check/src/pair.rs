//! How one pair stands, and whether that breaks its rule.

use touchproof::{Aabb, Placed, Separation, ShapeId, SharedRegion, Vec3, Vector};

use super::rules::Rule;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Overlapping,
    Touching,
    Apart,
}

pub struct Finding<V> {
    pub parts: [ShapeId; 2],
    pub separation: Separation<V>,
    /// No more than the shortest move that parts the pair.
    pub depth: f64,
    pub shared: Option<SharedRegion<V>>,
    pub status: Status,
    pub offends: bool,
    /// Set where the files may be all that makes the pair offend.
    pub excuse: Option<Excuse>,
}

/// How far both parts together may be from what was drawn, and why.
#[derive(Clone, Copy)]
pub struct Excuse {
    pub cause: &'static str,
    pub length: f64,
}

/// What is known of a pair before it is judged.
pub struct Measured<'a, V: Vector> {
    pub parts: [ShapeId; 2],
    pub placed: (Placed<'a, V>, Placed<'a, V>),
    pub separation: Separation<V>,
    pub are_solids: bool,
    /// How far rounding may have moved the parts towards each other.
    pub drift: f64,
}

impl<V: Vector> Measured<'_, V> {
    /// Contact, overlap and gaps are judged exactly. Only a tolerated depth rests on a measurement.
    ///
    /// `faceting` tells how far the facets of both parts in a region may be from their curves.
    pub fn judge(&self, rule: Rule, faceting: &mut dyn FnMut(&Aabb<V>) -> f64) -> Finding<V> {
        let ((a, b), distance) = (&self.placed, self.separation.distance);
        let (tolerance, allowed_depth) = (rule.tolerance.unwrap_or(0.0), -rule.least());
        let shared = (distance <= 0.0).then(|| a.shared_region(b)).flatten();
        // Surfaces have no interior to overlap, but may pass through each other.
        let overlaps = distance <= 0.0 && (shared.is_some() || a.overlaps(b) || (!self.are_solids && distance < 0.0));
        let mut depth = if overlaps { -distance + 0.0 } else { 0.0 };
        let with_facets = self.drift + shared.map_or(0.0, |shared| faceting(&shared.bounds));
        if shared.is_some() && depth <= tolerance + with_facets {
            depth = depth.max(thickness(&a.shared_boundary(b)));
        }
        let exceeds = |limit: f64| overlaps && (limit == 0.0 || depth > limit);
        let status = match distance > 0.0 {
            true => Status::Apart,
            false if exceeds(tolerance) => Status::Overlapping,
            false => Status::Touching,
        };
        let (offends, shortfall) = match allowed_depth < 0.0 {
            true => (distance <= 0.0 || a.within(b, rule.range()), rule.least() - distance.max(0.0) + depth),
            false => (exceeds(allowed_depth) || (distance <= 0.0 && rule.tolerance.is_none()), depth - allowed_depth),
        };
        let excuses =
            [Excuse { cause: "precision", length: self.drift }, Excuse { cause: "faceting", length: with_facets }];
        let is_excusable = offends && (overlaps || distance > 0.0);
        let excuse = excuses.into_iter().find(|excuse| is_excusable && shortfall <= excuse.length);
        Finding { parts: self.parts, separation: self.separation, depth, shared, status, offends, excuse }
    }
}

/// The mean thickness of a region: twice its volume over its surface, less what rounding may have added.
///
/// A move that parts two shapes is no shorter than any chord of their shared region in its direction, so it is at least
/// this long. That catches what the search for a depth misses, such as a press fit, where no vertex is deep.
fn thickness<V: Vector>(facets: &[Vec<V>]) -> f64 {
    let Some(&apex) = facets.first().and_then(|facet| facet.first()) else { return 0.0 };
    let (mut volume, mut surface, mut doubt) = (0.0, 0.0, 0.0);
    for facet in facets {
        let arm = |index: usize| (facet[index] - facet[0]).to_3d();
        let (normal, rim) = match V::DIM {
            2 => (arm(1).cross([0.0, 0.0, 1.0].into()), 2.0),
            _ => (1..facet.len()).fold(Default::default(), |(normal, rim): (Vec3, f64), index| {
                (normal + arm(index - 1).cross(arm(index)) * 0.5, rim + 2.0 * arm(index).length())
            }),
        };
        let height = (facet[0] - apex).to_3d();
        volume += normal.dot(height) / V::DIM as f64;
        surface += normal.length();
        doubt += 8.0 * f64::EPSILON * (facet[0].length() + height.length()) * (rim * height.length() + normal.length());
    }
    if volume > doubt { 2.0 * (volume - doubt) / surface } else { 0.0 }
}
