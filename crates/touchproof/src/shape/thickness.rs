//! How thick a shape's material is. The world takes its tolerances from this, so an estimate is enough.

use super::Shape;
use super::composite::PartShape;
use crate::math::{Angular, Matrix, Vector, VectorExt, smaller};

impl<V: Vector> Shape<V> {
    /// About half the width of its walls, or of a convex shape itself. `axes` are its principal axes, along one of which
    /// a slab is thinnest.
    pub(crate) fn half_thickness(&self, axes: &Matrix<V>) -> f64 {
        let compound = match self.0.as_part() {
            Ok(part) => return half_thickness_of(part, axes, &|| self.mass_properties().volume),
            Err(compound) => compound,
        };
        if let Some(cloud) = compound.as_cloud() {
            return cloud.radius;
        }
        // A harmonic mean by volume, so that one sliver among the parts does not decide it.
        let (mut volume, mut section) = (0.0, 0.0);
        for member in compound.members() {
            let own = member.shape.mass_properties().volume;
            if own > 0.0 {
                volume += own;
                section += own / half_thickness_of(member.as_part(), &Matrix::identity(), &|| own);
            }
        }
        if section > 0.0 { volume / section } else { 0.0 }
    }
}

fn half_thickness_of<V: Vector>(part: PartShape<'_, V>, axes: &Matrix<V>, volume: &dyn Fn() -> f64) -> f64 {
    if let Some(surface) = part.as_surface() {
        // A wall has two sides, so its volume over its area is half its width.
        let area = |facet| {
            let [a, b, c] = surface.corners(facet);
            if V::DIM == 2 { (b - a).length() } else { (b - a).cross(c - a).magnitude() / 2.0 }
        };
        let total: f64 = (0..surface.facets.len()).map(area).sum();
        return if total > 0.0 { volume() / total } else { 0.0 };
    }
    let convex = part.element(0);
    let mut widths = convex.core.local_bounds().max - convex.core.local_bounds().min;
    if convex.core.as_hull().is_some() || convex.core.as_segment().is_some() {
        let turned = convex.core.bounds(axes);
        // In the plane there are no principal axes, but the area over the length is about the width.
        let slab = if V::DIM == 2 { 2.0 * volume() / widths.length() } else { f64::INFINITY };
        widths = widths.lower(turned.max - turned.min).lower(V::splat(slab));
    }
    (0..V::DIM).map(|i| widths[i]).fold(f64::INFINITY, smaller) / 2.0 + convex.radius
}
