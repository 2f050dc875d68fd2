//! What the quickest queries need of a shape, in one place and one form whatever its kind.

use super::{Core, Kind, Oval};
use crate::math::{Vec3, Vector};

/// The filters that run eight pairs at a time. A pair takes the first that both of its shapes allow.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Segments,
    Boxes,
    /// One of each, since the families before it take the rest.
    PointAndBox,
    Ovals,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Segments, Self::Boxes, Self::PointAndBox, Self::Ovals];
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sketch {
    /// NaN unless the shape is a ball about its own origin.
    pub ball_radius: f64,
    /// A bit for each [`Family`] that the shape allows. None is set in 2D.
    pub families: u8,
    pub radius: f64,
    pub reach: f64,
    /// A box's half extents are its diagonal.
    pub oval: Oval,
    pub ends: [Vec3; 2],
}

impl Sketch {
    pub fn of<V: Vector>(kind: &Kind<V>) -> Self {
        let mut sketch = Self { ball_radius: f64::NAN, ..Self::default() };
        let Kind::Convex(convex) = kind else { return sketch };
        if matches!(convex.core, Core::Point(center) if center == V::ZERO) {
            sketch.ball_radius = convex.radius;
        }
        let Some(convex) = convex.spatial() else { return sketch };
        let (ends, oval) = (convex.core.ends(), Oval::of(&convex.core, &mut None).copied());
        Self {
            families: u8::from(ends.is_some()) << Family::Segments as u8
                | u8::from(matches!(convex.core, Core::Cuboid(_))) << Family::Boxes as u8
                | u8::from(matches!(convex.core, Core::Point(_) | Core::Cuboid(_))) << Family::PointAndBox as u8
                | u8::from(oval.is_some()) << Family::Ovals as u8,
            radius: convex.radius,
            reach: convex.reach,
            oval: oval.unwrap_or_default(),
            ends: ends.unwrap_or_default(),
            ..sketch
        }
    }
}
