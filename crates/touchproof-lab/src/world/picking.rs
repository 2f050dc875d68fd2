//! Which body a click means.

use touchproof::{Body, Mobility, Ray, Vector, World};

/// The body within `radius` of `from` in 2D, or the first on the way to `to` in 3D.
///
/// The page draws sensors and fixed bodies so that one sees through them, so a click goes through them too.
pub fn pick<V: Vector>(world: &World<V>, from: V, to: V, radius: f64) -> Option<usize> {
    let ray = Ray::<V>::new(from, to - from).ok()?;
    let remoteness = |body: &Body<V>| match V::DIM {
        2 => Some(body.placed().nearest_point(from).ok()?.distance).filter(|&distance| distance <= radius),
        _ => Some(body.placed().cast_ray(&ray)?.time),
    };
    let hits = world.bodies().filter_map(|(id, body)| {
        let layer = (body.mobility() == Mobility::Fixed && !body.is_sensor(), body.is_sensor());
        Some((layer, remoteness(&body)?, id.index()))
    });
    hits.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., index)| index)
}
