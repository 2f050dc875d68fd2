//! What the quickest queries need of a shape, in one place and one form whatever its kind.

use std::sync::Arc;

use super::{Core, Kind, Outline, Oval};
use crate::math::{Vec3, Vector};

/// The filters that run eight pairs at a time. A pair takes the first that both of its shapes allow.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Segments,
    Boxes,
    /// One of each, since the families before it take the rest.
    PointAndBox,
    /// In 3D, whatever has an oval. In 2D, hulls that have an outline.
    Hulls,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Segments, Self::Boxes, Self::PointAndBox, Self::Hulls];
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sketch {
    /// NaN unless the shape is a ball about its own origin.
    pub ball_radius: f64,
    /// A bit for each [`Family`] that the shape allows.
    pub families: u8,
    pub radius: f64,
    pub reach: f64,
    /// A box's half extents are its diagonal.
    pub oval: Oval,
    pub ends: [Vec3; 2],
    pub outline: Option<Arc<Outline>>,
}

impl Sketch {
    pub fn of<V: Vector>(kind: &Kind<V>) -> Self {
        let mut sketch = Self { ball_radius: f64::NAN, ..Self::default() };
        let Kind::Convex(convex) = kind else { return sketch };
        if matches!(convex.core, Core::Point(center) if center == V::ZERO) {
            sketch.ball_radius = convex.radius;
        }
        (sketch.radius, sketch.reach) = (convex.radius, convex.reach);
        let Some(convex) = convex.spatial() else {
            match &convex.core {
                Core::Cuboid(half) => {
                    (sketch.families, sketch.oval.diagonal) = (1 << Family::Boxes as u8, half.to_3d())
                }
                Core::Hull(hull) if hull.outline.is_some() => {
                    (sketch.families, sketch.outline) = (1 << Family::Hulls as u8, hull.outline.clone());
                }
                _ => (),
            }
            return sketch;
        };
        let (ends, oval) = (convex.core.ends(), Oval::of(&convex.core, &mut None).copied());
        Self {
            families: u8::from(ends.is_some()) << Family::Segments as u8
                | u8::from(matches!(convex.core, Core::Cuboid(_))) << Family::Boxes as u8
                | u8::from(matches!(convex.core, Core::Point(_) | Core::Cuboid(_))) << Family::PointAndBox as u8
                | u8::from(oval.is_some()) << Family::Hulls as u8,
            oval: oval.unwrap_or_default(),
            ends: ends.unwrap_or_default(),
            ..sketch
        }
    }
}
