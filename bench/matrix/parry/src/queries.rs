//! The builds for the plane and for space have the same names for different types, so one text serves both.

/// The module that calls it supplies `parry`, `rotation`, `spin`, `hull` and `own_shape`.
macro_rules! queries {
    () => {
        use std::cell::RefCell;
        use std::hint::black_box;

        use harness::{Cell, Contender, FAILED, Family, Form, Input, NOTHING, Peer, Point, Query, Stance, each};
        use parry::math::{Pose, Rotation, Vector};
        use parry::query::{self, ClosestPoints, ContactManifold, DefaultQueryDispatcher, NonlinearRigidMotion};
        use parry::query::{PersistentQueryDispatcher, Ray, ShapeCastHit, ShapeCastOptions, Unsupported};
        use parry::shape::{Cuboid, RoundShape, Shape, SharedShape};

        use crate::{UNSUPPORTED, VALID, mismatch};

        const MARGIN: f32 = harness::MARGIN as f32;

        type Posed<'a> = (Pose, &'a dyn Shape);
        type Answer = Result<f64, Unsupported>;

        fn vector(point: Point) -> Vector {
            Vector::from_slice(&point.map(|value| value as f32))
        }

        fn vectors(points: &[Point]) -> Vec<Vector> {
            points.iter().copied().map(vector).collect()
        }

        fn posed(shape: &(SharedShape, Rotation), position: Point, turn: [f64; 4]) -> Pose {
            Pose::from_parts(vector(position), rotation(turn.map(|part| part as f32)) * shape.1)
        }

        /// The shape, and the rotation that stands it as the form stands. `None` if parry has no such shape.
        fn shape(form: &Form) -> Option<(SharedShape, Rotation)> {
            let built = match *form {
                Form::Ball(radius) => SharedShape::ball(radius as f32),
                Form::Capsule { half_length, radius } => SharedShape::capsule_y(half_length as f32, radius as f32),
                Form::Cuboid(half_extents) => SharedShape::new(Cuboid::new(vector(half_extents))),
                Form::RoundedCuboid(half_extents, radius) => SharedShape::new(RoundShape {
                    inner_shape: Cuboid::new(vector(half_extents)),
                    border_radius: radius as f32,
                }),
                Form::Hull(ref points) => hull(&vectors(points)).expect(VALID),
                Form::HalfSpace => SharedShape::halfspace(Vector::Y),
                Form::Compound(ref parts) => {
                    let part = |(form, at, turn): &_| shape(form).map(|part| (posed(&part, *at, *turn), part.0));
                    SharedShape::compound(parts.iter().map(part).collect::<Option<_>>()?)
                }
                Form::Cloud { ref points, radius } => {
                    let ball = SharedShape::ball(radius as f32);
                    let part = |&point: &Point| (Pose::from_translation(vector(point)), ball.clone());
                    SharedShape::compound(points.iter().map(part).collect())
                }
                _ => return own_shape(form),
            };
            Some((built, Rotation::IDENTITY))
        }

        fn touches((at_a, a): &Posed, (at_b, b): &Posed) -> Answer {
            Ok(query::intersection_test(at_a, *a, at_b, *b)?.intersecting.into())
        }

        fn distance((at_a, a): &Posed, (at_b, b): &Posed) -> Answer {
            Ok(query::distance(at_a, *a, at_b, *b)?.distance.into())
        }

        fn closest_points((at_a, a): &Posed, (at_b, b): &Posed, limit: f32) -> Answer {
            Ok(match black_box(&query::closest_points(at_a, *a, at_b, *b, limit)?) {
                ClosestPoints::Intersecting => 0.0,
                ClosestPoints::WithinMargin(on_a, on_b) => on_a.distance(*on_b).into(),
                ClosestPoints::Disjoint => NOTHING,
            })
        }

        fn contact((at_a, a): &Posed, (at_b, b): &Posed, limit: f32) -> Answer {
            Ok(black_box(&query::contact(at_a, *a, at_b, *b, limit)?).map_or(NOTHING, |found| found.dist.into()))
        }

        /// Without a limit, `contact` tries every piece. This searches the tree instead.
        fn composite_separation(a: &Posed, b: &Posed) -> Answer {
            let depth = contact(a, b, 0.0)?;
            if depth == NOTHING { closest_points(a, b, f32::MAX) } else { Ok(depth) }
        }

        fn is_within(gap: Answer) -> Answer {
            Ok((gap? <= harness::MARGIN).into())
        }

        /// A query that starts cold, but in a list and a first manifold that are already allocated.
        fn patch(
            (at_a, a): &Posed,
            (at_b, b): &Posed,
            kept: &mut Vec<ContactManifold<(), ()>>,
            convex: bool,
        ) -> Answer {
            if convex {
                kept.iter_mut().for_each(|manifold| {
                    manifold.clear();
                    (manifold.local_n1, manifold.local_n2) = (Vector::ZERO, Vector::ZERO);
                });
            } else {
                kept.clear();
            }
            DefaultQueryDispatcher.contact_manifolds(&at_a.inv_mul(at_b), *a, *b, MARGIN, kept, &mut None)?;
            let distances = black_box(&*kept).iter().flat_map(|manifold| &manifold.points).map(|point| point.dist);
            Ok(distances.filter(|&distance| distance <= MARGIN).fold(f32::INFINITY, f32::min).into())
        }

        fn time(hit: Option<ShapeCastHit>) -> f64 {
            black_box(&hit).map_or(NOTHING, |hit| hit.time_of_impact.into())
        }

        pub struct Parry(Vec<Option<(SharedShape, Rotation)>>);

        impl Parry {
            pub fn new(forms: &[Form]) -> Self {
                Self(forms.iter().map(shape).collect())
            }

            fn posed(&self, stance: &Stance) -> Posed<'_> {
                let shape = self.0[stance.shape].as_ref().expect("cells without a shape are refused first");
                (posed(shape, stance.position, stance.rotation), &*shape.0)
            }

            /// A query about the first shape and something else. `None` if parry refuses it.
            fn single<'a, Other: 'a>(
                &'a self,
                name: &str,
                inputs: &[Input],
                other: impl Fn(&Input) -> Other,
                query: impl Fn(&Posed, &Other) -> Answer + 'a,
            ) -> Option<Contender<'a>> {
                let prepare = |input: &Input| (self.posed(&input.pair[0]), other(input));
                let (shape, other) = prepare(&inputs[0]);
                // Only convex shapes and grids are ever refused, and asking about pieces can be slow.
                if !self.has_pieces(&inputs[0]) || self.has_grid(&inputs[0]) {
                    query(&shape, &other).ok()?;
                }
                Some(each(name, inputs, prepare, move |(shape, other)| query(shape, other).unwrap_or(FAILED)))
            }

            fn has_pieces(&self, input: &Input) -> bool {
                input.pair.iter().any(|stance| self.posed(stance).1.as_composite_shape().is_some())
            }

            fn has_grid(&self, input: &Input) -> bool {
                let is_grid = |shape: &dyn Shape| shape.as_heightfield().is_some() || shape.as_voxels().is_some();
                input.pair.iter().any(|stance| is_grid(self.posed(stance).1))
            }

            fn pair<'a>(
                &'a self,
                name: &str,
                inputs: &[Input],
                query: impl Fn(&Posed, &Posed) -> Answer + 'a,
            ) -> Option<Contender<'a>> {
                self.single(name, inputs, |input| self.posed(&input.pair[1]), move |a, b| query(a, b))
            }

            fn calls(&self, cell: &Cell, inputs: &[Input]) -> Vec<Option<Contender<'_>>> {
                let convex = !cell.has_composite();
                let point = |input: &Input| vector(input.pair[1].position);
                match cell.query {
                    Query::Touches => vec![self.pair("intersection_test", inputs, touches)],
                    Query::Within if convex => vec![
                        self.pair("distance", inputs, |a, b| is_within(distance(a, b))),
                        self.pair("closest_points", inputs, |a, b| is_within(closest_points(a, b, MARGIN))),
                    ],
                    // `contact` is wrong when the half-space comes second, as it always does after a piece.
                    Query::Within if cell.has(Family::HalfSpace) => {
                        vec![self.pair("closest_points", inputs, |a, b| is_within(closest_points(a, b, MARGIN)))]
                    }
                    Query::Separation if cell.has(Family::HalfSpace) && !convex => {
                        vec![self.pair("closest_points", inputs, |a, b| closest_points(a, b, f32::MAX))]
                    }
                    Query::Separation if self.posed(&inputs[0].pair[1]).1.as_halfspace().is_some() => {
                        vec![self.pair("contact", inputs, |a, b| contact(b, a, f32::MAX))]
                    }
                    Query::Within => vec![
                        self.pair("contact", inputs, |a, b| is_within(contact(a, b, MARGIN))),
                        self.pair("closest_points", inputs, |a, b| is_within(closest_points(a, b, MARGIN))),
                    ],
                    Query::Separation if convex => vec![self.pair("contact", inputs, |a, b| contact(a, b, f32::MAX))],
                    Query::Separation => vec![self.pair("contact, closest_points", inputs, composite_separation)],
                    Query::Clearance => vec![
                        self.pair("distance", inputs, distance),
                        self.pair("closest_points", inputs, |a, b| closest_points(a, b, f32::MAX)),
                    ],
                    Query::Patch => {
                        let kept = RefCell::new(Vec::new());
                        let query = move |a: &Posed, b: &Posed| patch(a, b, &mut kept.borrow_mut(), convex);
                        vec![self.pair("contact_manifolds", inputs, query)]
                    }
                    Query::Cast => {
                        let other = |input: &Input| (self.posed(&input.pair[1]), vector(input.velocity));
                        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
                        vec![self.single("cast_shapes", inputs, other, move |(at_a, a), ((at_b, b), velocity)| {
                            query::cast_shapes(at_a, Vector::ZERO, *a, at_b, *velocity, *b, options).map(time)
                        })]
                    }
                    Query::SpinningCast => {
                        let other = |input: &Input| {
                            let motions = [(0, Vector::ZERO), (1, vector(input.velocity))].map(|(side, velocity)| {
                                let stance = &input.pair[side];
                                NonlinearRigidMotion::new(
                                    self.posed(stance).0,
                                    Vector::ZERO,
                                    velocity,
                                    spin(stance.spin),
                                )
                            });
                            (self.posed(&input.pair[1]).1, motions)
                        };
                        vec![self.single("cast_shapes_nonlinear", inputs, other, |(_, a), (b, [of_a, of_b])| {
                            query::cast_shapes_nonlinear(of_a, *a, of_b, *b, 0.0, 1.0, true).map(time)
                        })]
                    }
                    Query::CastRay => {
                        let ray = |input: &Input| Ray::new(point(input), vector(input.velocity));
                        vec![self.single("cast_ray_and_get_normal", inputs, ray, |(pose, shape), ray| {
                            let hit = shape.cast_ray_and_get_normal(pose, ray, f32::MAX, true);
                            Ok(black_box(&hit).map_or(NOTHING, |hit| hit.time_of_impact.into()))
                        })]
                    }
                    Query::Contains => vec![self.single("contains_point", inputs, point, |(pose, shape), point| {
                        Ok(shape.contains_point(pose, *point).into())
                    })],
                    Query::NearestPoint => vec![self.single("project_point", inputs, point, |(pose, shape), point| {
                        let found = shape.project_point(pose, *point, false);
                        let distance = black_box(&found).point.distance(*point);
                        Ok(if found.is_inside { -distance } else { distance }.into())
                    })],
                    Query::BoundingBox => vec![self.single(
                        "compute_aabb",
                        inputs,
                        |_| (),
                        |(pose, shape), ()| Ok(black_box(&shape.compute_aabb(pose)).extents().x.into()),
                    )],
                    Query::Proof | Query::BuildHull => Vec::new(),
                }
            }
        }

        impl Peer for Parry {
            fn contenders<'a>(
                &'a self,
                cell: &Cell,
                inputs: &[Input],
                forms: &'a [Form],
            ) -> Result<Vec<Contender<'a>>, &'a str> {
                if cell.query == Query::BuildHull {
                    let cloud = |input: &Input| match &forms[input.pair[0].shape] {
                        Form::Hull(points) => vectors(points),
                        form => unreachable!("{form:?} is no hull"),
                    };
                    let build = |points: &Vec<_>| black_box(hull(points)).map_or(FAILED, |_| 1.0);
                    return Ok(vec![each("convex_hull", inputs, cloud, build)]);
                }
                if let Some(reason) = mismatch(cell) {
                    return Err(reason);
                }
                if inputs[0].pair.iter().any(|stance| self.0[stance.shape].is_none()) {
                    return Err("parry has no such shape");
                }
                let calls: Vec<Contender> = self.calls(cell, inputs).into_iter().flatten().collect();
                if calls.is_empty() { Err(UNSUPPORTED) } else { Ok(calls) }
            }
        }
    };
}
pub(crate) use queries;
