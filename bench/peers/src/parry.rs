//! parry's four builds. Each runs through its general call, and through its routine for the kind of shape.

/// The builds have the same names for different types, so one text serves them all.
macro_rules! parry {
    ($module:ident, $parry:ident, $name:literal, $hull:ident, $rotation:expr) => {
        #[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "`Real` is f32 in half of the builds")]
        pub mod $module {
            use std::hint::black_box;

            use $parry::math::{Pose, Real, Rotation, Vector};
            use $parry::query::{self, Contact, details};
            use $parry::shape::{Ball, Capsule, Cuboid, SharedShape, $hull};

            use crate::{Contender, Placement, Shapes, Workload};

            /// Contacts are wanted at any distance.
            const PREDICTION: Real = Real::MAX;

            pub fn vector(coordinates: [f64; 3]) -> Vector {
                Vector::from_slice(&coordinates.map(|value| value as Real))
            }

            pub fn pose(placement: &Placement) -> Pose {
                let rotation: fn([Real; 4]) -> Rotation = $rotation;
                Pose::from_parts(vector(placement.position), rotation(placement.rotation.map(|part| part as Real)))
            }

            fn ball(radius: &f64) -> Ball {
                Ball::new(*radius as Real)
            }

            fn capsule(&[half_length, radius]: &[f64; 2]) -> Capsule {
                Capsule::new_y(half_length as Real, radius as Real)
            }

            fn cuboid(half_extents: &[f64; 3]) -> Cuboid {
                Cuboid::new(vector(*half_extents))
            }

            fn hull(points: &impl AsRef<[[f64; 3]]>) -> $hull {
                let points: Vec<Vector> = points.as_ref().iter().copied().map(vector).collect();
                $hull::from_convex_hull(&points).expect("a workload's hulls have volume")
            }

            pub fn shapes(shapes: &Shapes) -> Vec<SharedShape> {
                match shapes {
                    Shapes::Balls(all) => all.iter().map(ball).map(SharedShape::new).collect(),
                    Shapes::Capsules(all) => all.iter().map(capsule).map(SharedShape::new).collect(),
                    Shapes::Boxes(all) => all.iter().map(cuboid).map(SharedShape::new).collect(),
                    Shapes::Hulls(all) => all.iter().map(hull).map(SharedShape::new).collect(),
                }
            }

            /// `query` takes the second pose in the first one's frame, the shapes, and both poses in the world.
            fn routine<Shape: 'static, Answer>(
                name: &str,
                workload: &Workload,
                shapes: impl Iterator<Item = Shape>,
                query: impl Fn(&Pose, &Shape, &Shape, [&Pose; 2]) -> Answer + 'static,
            ) -> Contender<'static, Answer> {
                let query = move |a: &Shape, pose_a: &Pose, b: &Shape, pose_b: &Pose| {
                    query(&pose_a.inv_mul(pose_b), a, b, [pose_a, pose_b])
                };
                Contender::pairwise(format!("{} {name}", $name), shapes.collect(), workload.posed(pose), query)
                    .specialised()
            }

            /// The nearest points of two capsules' segments, in the first one's frame.
            fn nearest(b_in_a: &Pose, a: &Capsule, b: &Capsule) -> (Vector, Vector) {
                let (on_a, on_b) =
                    details::closest_points_segment_segment_with_locations(b_in_a, &a.segment, &b.segment);
                (a.segment.point_at(&on_a), b_in_a * b.segment.point_at(&on_b))
            }

            pub fn touches(workload: &Workload) -> Vec<Contender<'static, bool>> {
                let general =
                    Contender::pairwise($name, shapes(&workload.shapes), workload.posed(pose), |a, at_a, b, at_b| {
                        query::intersection_test(at_a, &**a, at_b, &**b).is_ok_and(|found| found.intersecting)
                    });
                let specialised = match &workload.shapes {
                    Shapes::Balls(all) => routine("balls", workload, all.iter().map(ball), |b_in_a, a, b, _| {
                        details::intersection_test_ball_ball(b_in_a.translation, a, b)
                    }),
                    Shapes::Capsules(all) => {
                        routine("segments", workload, all.iter().map(capsule), |b_in_a, a, b, _| {
                            let (on_a, on_b) = nearest(b_in_a, a, b);
                            on_a.distance_squared(on_b) <= (a.radius + b.radius).powi(2)
                        })
                    }
                    Shapes::Boxes(all) => routine("SAT", workload, all.iter().map(cuboid), |b_in_a, a, b, _| {
                        details::intersection_test_cuboid_cuboid(b_in_a, a, b)
                    }),
                    Shapes::Hulls(all) => routine("GJK", workload, all.iter().map(hull), |b_in_a, a, b, _| {
                        details::intersection_test_support_map_support_map(b_in_a, a, b)
                    }),
                };
                vec![general, specialised]
            }

            /// A query that gives up has no distance.
            fn distance(contact: Option<Contact>) -> f64 {
                black_box(contact).map_or(f64::NAN, |contact| contact.dist.into())
            }

            fn in_world(mut contact: Option<Contact>, [pose_a, pose_b]: [&Pose; 2]) -> f64 {
                contact.iter_mut().for_each(|contact| contact.transform_by_mut(pose_a, pose_b));
                distance(contact)
            }

            fn capsule_distance(b_in_a: &Pose, a: &Capsule, b: &Capsule, [pose_a, _]: [&Pose; 2]) -> f64 {
                let (on_a, on_b) = nearest(b_in_a, a, b);
                let (normal, length) = (on_b - on_a).normalize_and_length();
                let points = [on_a + normal * a.radius, on_b - normal * b.radius].map(|point| pose_a * point);
                black_box((length - a.radius - b.radius, pose_a.rotation * normal, points)).0.into()
            }

            pub fn separation(workload: &Workload) -> Vec<Contender<'static, f64>> {
                let general =
                    Contender::pairwise($name, shapes(&workload.shapes), workload.posed(pose), |a, at_a, b, at_b| {
                        distance(query::contact(at_a, &**a, at_b, &**b, PREDICTION).ok().flatten())
                    });
                let specialised = match &workload.shapes {
                    Shapes::Balls(all) => routine("balls", workload, all.iter().map(ball), |b_in_a, a, b, poses| {
                        in_world(details::contact_ball_ball(b_in_a, a, b, PREDICTION), poses)
                    }),
                    Shapes::Capsules(all) => routine("segments", workload, all.iter().map(capsule), capsule_distance),
                    // Not `contact_cuboid_cuboid`, which `contact` avoids too: a fifth of its distances are wrong.
                    Shapes::Boxes(all) => routine("EPA", workload, all.iter().map(cuboid), |b_in_a, a, b, poses| {
                        in_world(details::contact_support_map_support_map(b_in_a, a, b, PREDICTION), poses)
                    }),
                    Shapes::Hulls(all) => routine("EPA", workload, all.iter().map(hull), |b_in_a, a, b, poses| {
                        in_world(details::contact_support_map_support_map(b_in_a, a, b, PREDICTION), poses)
                    }),
                };
                vec![general, specialised]
            }
        }
    };
}

parry!(plane_f32, parry2d, "parry f32", ConvexPolygon, |[cos, sin, ..]| Rotation::from_cos_sin_unchecked(cos, sin));
parry!(plane_f64, parry2d_f64, "parry f64", ConvexPolygon, |[cos, sin, ..]| Rotation::from_cos_sin_unchecked(cos, sin));
parry!(space_f32, parry3d, "parry f32", ConvexPolyhedron, Rotation::from_array);
parry!(space_f64, parry3d_f64, "parry f64", ConvexPolyhedron, Rotation::from_array);
