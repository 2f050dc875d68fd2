//! Box2D, in f32. Its manifolds give a depth but no gap, and its distance query a gap but no depth.

use std::hint::black_box;
use std::ptr::null_mut;

use boxdd_sys::ffi::{
    self, b2Circle, b2DistanceInput, b2LocalManifold, b2Polygon, b2Rot, b2ShapeProxy, b2SimplexCache, b2Transform,
    b2Vec2,
};

use crate::{Contender, Placement, Shapes, UNKNOWN_GAP, Workload};

const ORIGIN: b2Vec2 = b2Vec2 { x: 0.0, y: 0.0 };

fn vector([x, y, _]: [f64; 3]) -> b2Vec2 {
    b2Vec2 { x: x as f32, y: y as f32 }
}

fn pose(placement: &Placement) -> b2Transform {
    let [c, s, ..] = placement.rotation.map(|part| part as f32);
    b2Transform { p: vector(placement.position), q: b2Rot { c, s } }
}

/// Box2D's queries work in the first shape's frame. Its own helper for that is inline C, which has no binding.
fn relative(a: &b2Transform, b: &b2Transform) -> b2Transform {
    let unturn = |x: f32, y: f32| (a.q.c * x + a.q.s * y, a.q.c * y - a.q.s * x);
    let ((x, y), (c, s)) = (unturn(b.p.x - a.p.x, b.p.y - a.p.y), unturn(b.q.c, b.q.s));
    b2Transform { p: b2Vec2 { x, y }, q: b2Rot { c, s } }
}

fn hull(points: &[[f64; 3]]) -> b2Polygon {
    let points: Vec<b2Vec2> = points.iter().copied().map(vector).collect();
    // SAFETY: the pointer and the count describe `points`.
    let hull = unsafe { ffi::b2ComputeHull(points.as_ptr(), points.len() as i32) };
    assert!(hull.count > 0, "Box2D takes hulls of 3 to 8 points");
    // SAFETY: Box2D made the hull, and it is not empty.
    unsafe { ffi::b2MakePolygon(&hull, 0.0) }
}

fn polygons(shapes: &Shapes) -> Option<Vec<b2Polygon>> {
    // SAFETY: it takes and returns plain values.
    let rectangle = |half: b2Vec2| unsafe { ffi::b2MakeBox(half.x, half.y) };
    match shapes {
        Shapes::Boxes(all) => Some(all.iter().copied().map(vector).map(rectangle).collect()),
        Shapes::Hulls(all) => Some(all.iter().map(|points| hull(points)).collect()),
        Shapes::Balls(_) | Shapes::Capsules(_) => None,
    }
}

fn least_separation(manifold: &b2LocalManifold) -> f64 {
    let points = &manifold.points[..manifold.pointCount as usize];
    points.iter().map(|point| f64::from(point.separation)).fold(UNKNOWN_GAP, f64::min)
}

fn manifolds<Answer>(
    workload: &Workload,
    read: impl Fn(b2LocalManifold) -> Answer + 'static,
) -> Option<Contender<'static, Answer>> {
    const NAME: &str = "Box2D manifold";
    let pairs = workload.posed(pose);
    let contender = if let Shapes::Balls(radii) = &workload.shapes {
        let circles = radii.iter().map(|&radius| b2Circle { center: ORIGIN, radius: radius as f32 }).collect();
        // SAFETY: both pointers come from references.
        Contender::pairwise(NAME, circles, pairs, move |a, at_a, b, at_b| unsafe {
            read(ffi::b2CollideCircles(a, b, relative(at_a, at_b)))
        })
    } else {
        // SAFETY: both pointers come from references to polygons that Box2D made.
        Contender::pairwise(NAME, polygons(&workload.shapes)?, pairs, move |a, at_a, b, at_b| unsafe {
            read(ffi::b2CollidePolygons(a, b, relative(at_a, at_b)))
        })
    };
    Some(contender.specialised())
}

fn distances(workload: &Workload) -> Option<Contender<'static, bool>> {
    let proxy = |polygon: b2Polygon| b2ShapeProxy { points: polygon.vertices, count: polygon.count, radius: 0.0 };
    let proxies = polygons(&workload.shapes)?.into_iter().map(proxy).collect();
    Some(Contender::pairwise("Box2D GJK", proxies, workload.posed(pose), |a, at_a, b, at_b| {
        let input = b2DistanceInput { proxyA: *a, proxyB: *b, transform: relative(at_a, at_b), useRadii: false };
        let mut cache = b2SimplexCache { count: 0, indexA: [0; 3], indexB: [0; 3] };
        // SAFETY: the cache is empty, and no list of simplices is asked for.
        unsafe { ffi::b2ShapeDistance(&input, &mut cache, null_mut(), 0) }.distance <= 0.0
    }))
}

pub fn touches(workload: &Workload) -> Vec<Contender<'static, bool>> {
    let by_manifold = manifolds(workload, |manifold| least_separation(&manifold) <= 0.0);
    by_manifold.into_iter().chain(distances(workload)).collect()
}

pub fn separation(workload: &Workload) -> Vec<Contender<'static, f64>> {
    manifolds(workload, |manifold| least_separation(&black_box(manifold))).into_iter().collect()
}
