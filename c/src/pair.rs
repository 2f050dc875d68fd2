//! Questions about one pair, or one shape.

use std::ffi::c_char;

use touchproof_dynamic::{Error, ErrorKind, Placed, Result};

use crate::answers::{tp_bounds, tp_cast, tp_hit, tp_nearest_point, tp_ray, tp_separation, tp_shared_region};
use crate::shape::tp_placed;
use crate::status::{call, tp_status};

#[inline(always)]
unsafe fn on_pair(
    a: *const tp_placed,
    b: *const tp_placed,
    ask: impl FnOnce(&Placed, &Placed) -> Result<()>,
) -> tp_status {
    call(
        #[inline(always)]
        || take!(input(a)).ask_with(take!(input(b)), ask),
    )
}

/// Whether they share a point. It is exact, but for a cylinder, cone or ellipsoid within 1e-9 of size of tangency.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_touches(a: *const tp_placed, b: *const tp_placed, verdict: *mut bool) -> tp_status {
    on_pair(
        a,
        b,
        #[inline(always)]
        |a, b| take!(output(verdict)).set(a.touches(b)?),
    )
}

/// Whether their gap is at most `distance`, as exactly.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_within(
    a: *const tp_placed,
    b: *const tp_placed,
    distance: f64,
    verdict: *mut bool,
) -> tp_status {
    on_pair(
        a,
        b,
        #[inline(always)]
        |a, b| take!(output(verdict)).set(a.within(b, distance)?),
    )
}

/// Whether their interiors meet. Parts that only mate touch, and do not overlap.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_overlaps(a: *const tp_placed, b: *const tp_placed, verdict: *mut bool) -> tp_status {
    on_pair(a, b, |a, b| take!(output(verdict)).set(a.overlaps(b)?))
}

/// Whether all of `b` lies within `a`.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_covers(a: *const tp_placed, b: *const tp_placed, verdict: *mut bool) -> tp_status {
    on_pair(a, b, |a, b| take!(output(verdict)).set(a.covers(b)?))
}

/// Their signed distance.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_separation(
    a: *const tp_placed,
    b: *const tp_placed,
    separation: *mut tp_separation,
) -> tp_status {
    on_pair(
        a,
        b,
        #[inline(always)]
        |a, b| take!(output(separation)).set(a.separation(b)?.into()),
    )
}

/// The same where they are apart. Where they touch it spends nothing on a depth, and the distance and vectors are zero.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_clearance(
    a: *const tp_placed,
    b: *const tp_placed,
    separation: *mut tp_separation,
) -> tp_status {
    on_pair(
        a,
        b,
        #[inline(always)]
        |a, b| take!(output(separation)).set(a.clearance(b)?.unwrap_or_default().into()),
    )
}

/// Their contact manifold: the points of contact with a gap of at most `margin`.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_patch(
    a: *const tp_placed,
    b: *const tp_placed,
    margin: f64,
    points: *mut *mut tp_separation,
    count: *mut usize,
) -> tp_status {
    on_pair(a, b, |a, b| take!(list(points, count)).set(a.patch(b, margin)?.into_iter().map(Into::into)))
}

/// The volume that they share, and where it is.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_shared_region(
    a: *const tp_placed,
    b: *const tp_placed,
    region: *mut tp_shared_region,
) -> tp_status {
    on_pair(a, b, |a, b| take!(output(region)).set(a.shared_region(b)?.into()))
}

/// A corner of the surface around a shared region.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_facet_corner {
    /// The corners of a facet follow each other, and have its number. In 2D a facet is an edge.
    pub facet: usize,
    pub point: [f64; 3],
}

/// The surface around that volume, to draw it.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_shared_boundary(
    a: *const tp_placed,
    b: *const tp_placed,
    corners: *mut *mut tp_facet_corner,
    count: *mut usize,
) -> tp_status {
    on_pair(a, b, |a, b| {
        let of_facet =
            |(facet, points): (_, Vec<_>)| points.into_iter().map(move |point| tp_facet_corner { facet, point });
        take!(list(corners, count)).set(a.shared_boundary(b)?.into_iter().enumerate().flat_map(of_facet))
    })
}

/// One axis of the separating axis test.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_axis {
    pub direction: [f64; 3],
    /// The lowest and the highest point of each shape along it.
    pub shadow_a: [f64; 2],
    pub shadow_b: [f64; 2],
    /// Whether the shadows are apart, exactly.
    pub separates: bool,
    pub reserved: [u64; 2],
}

/// Every axis of that test. The list is empty for shapes that have none, such as curved or concave ones.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_axes(
    a: *const tp_placed,
    b: *const tp_placed,
    axes: *mut *mut tp_axis,
    count: *mut usize,
) -> tp_status {
    on_pair(a, b, |a, b| {
        take!(list(axes, count)).set(a.axes(b)?.into_iter().flatten().map(|axis| {
            let touchproof_dynamic::Axis { direction, shadow_a, shadow_b, separates } = axis;
            tp_axis { direction, shadow_a, shadow_b, separates, reserved: [0; 2] }
        }))
    })
}

/// Their first contact while they move. None is missed, however thin or fast they are.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_time_of_impact(
    a: *const tp_placed,
    b: *const tp_placed,
    cast: *const tp_cast,
    hit: *mut tp_hit,
) -> tp_status {
    on_pair(a, b, |a, b| {
        let (motions, cast) = take!(input(cast)).of_pair(a.dimension())?;
        take!(output(hit)).set(a.time_of_impact(b, motions, cast)?.into())
    })
}

/// A proof of the verdict, as the JSON that an answer of `touchproof query` has. It is `null` where there is none.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_proof(a: *const tp_placed, b: *const tp_placed, json: *mut *mut c_char) -> tp_status {
    on_pair(a, b, |a, b| take!(output(json)).set_text(&serde_json::to_string(&a.proof(b)?).map_err(Error::argument)?))
}

/// Checks such a proof in exact arithmetic, and gives the verdict that it proves. One that fails is TP_ERROR_ARGUMENT.
#[no_mangle]
pub unsafe extern "C" fn tp_pair_check_proof(
    a: *const tp_placed,
    b: *const tp_placed,
    json: *const c_char,
    touches: *mut bool,
) -> tp_status {
    on_pair(a, b, |a, b| {
        let unread = |error| Error::new(ErrorKind::Input, format_args!("this is no proof: {error}"));
        let proof = serde_json::from_str(take!(text(json))).map_err(unread)?;
        a.check_proof(b, &proof)?;
        take!(output(touches)).set(proof.claims_touching())
    })
}

#[inline(always)]
unsafe fn on_placed(placed: *const tp_placed, ask: impl FnOnce(&Placed) -> Result<()>) -> tp_status {
    call(
        #[inline(always)]
        || take!(input(placed)).ask(ask),
    )
}

/// Whether a shape holds a world point, exactly.
#[no_mangle]
pub unsafe extern "C" fn tp_placed_contains(
    placed: *const tp_placed,
    point: *const f64,
    verdict: *mut bool,
) -> tp_status {
    on_placed(placed, |placed| take!(output(verdict)).set(placed.contains(take!(array(point, placed.dimension())))?))
}

/// The point of its surface that is nearest to a world point.
#[no_mangle]
pub unsafe extern "C" fn tp_placed_nearest_point(
    placed: *const tp_placed,
    point: *const f64,
    nearest: *mut tp_nearest_point,
) -> tp_status {
    on_placed(placed, |placed| {
        take!(output(nearest)).set(placed.nearest_point(take!(array(point, placed.dimension())))?.into())
    })
}

/// Where a ray first meets it.
#[no_mangle]
pub unsafe extern "C" fn tp_placed_cast_ray(
    placed: *const tp_placed,
    ray: *const tp_ray,
    hit: *mut tp_hit,
) -> tp_status {
    on_placed(placed, |placed| {
        take!(output(hit)).set(placed.cast_ray(&take!(input(ray)).of_dimension(placed.dimension()))?.into())
    })
}

/// The box around it.
#[no_mangle]
pub unsafe extern "C" fn tp_placed_bounding_box(placed: *const tp_placed, bounds: *mut tp_bounds) -> tp_status {
    on_placed(placed, |placed| take!(output(bounds)).set(placed.bounding_box().into()))
}
