//! Looks for a point that is deep within both shapes. They overlap by at least the sum of its two depths.

use smallvec::SmallVec;

use super::depth::Deepest;
use super::facets::Element;
use super::meeting::Meeting;
use crate::bvh::{Boxes, Lanes};
use crate::convex::{Pair, Separation};
use crate::math::{Vec3, Vector, VectorExt};
use crate::shape::{Convex, Core, Form, Surface, facet};

/// How many of the best points are improved, and in how many steps each.
const CLIMBERS: usize = 2;
const CLIMBING_STEPS: usize = 16;

/// A point of both parts, in the frame of `a`, with how deep it is in each and its shortest way out of each.
#[derive(Clone, Copy)]
struct Spot<V> {
    point: V,
    depths: [f64; 2],
    exits: [V; 2],
}

impl<V> Spot<V> {
    fn depth(&self) -> f64 {
        self.depths[0] + self.depths[1]
    }
}

/// The depth and the way out of a point that is inside a surface.
fn depth_in<V: Vector>(surface: &Surface<V>, point: V) -> Option<(f64, V)> {
    surface.encloses(point).then(|| {
        let (_, nearest, depth) = surface.nearest(point);
        (depth, (nearest - point).unit().unwrap_or(V::axis(0)))
    })
}

/// The middle of the part of one facet that is within `slack` of another.
fn shared_point<V: Vector>(own: [V; 3], normal: V, other: [V; 3], slack: f64) -> Option<V> {
    let side = |i: usize| {
        let outwards = if V::DIM == 2 {
            (own[i] - own[1 - i]).to_3d()
        } else {
            (own[(i + 1) % 3] - own[i]).to_3d().cross(normal.to_3d())
        };
        (own[i], V::from_3d(outwards).unit().unwrap_or_default())
    };
    let mut corners: SmallVec<[V; 8]> = SmallVec::from_slice(&other[..V::DIM]);
    for (base, outwards) in (0..V::DIM).map(side).chain([(own[0], normal), (own[0], -normal)]) {
        let beyond = |point: V| (point - base).dot(outwards) - slack;
        let before = std::mem::take(&mut corners);
        for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
            let (here, there) = (beyond(from), beyond(to));
            corners.extend((here <= 0.0).then_some(from));
            corners.extend(((here <= 0.0) != (there <= 0.0)).then(|| from + (to - from) * (here / (here - there))));
        }
    }
    (!corners.is_empty()).then(|| corners.iter().fold(V::ZERO, |sum, &corner| sum + corner) / corners.len() as f64)
}

impl<V: Vector> Meeting<'_, V> {
    /// Tries points beside pairs of facets that meet, and then every vertex that could be deeper still.
    pub fn fit_balls(&self, probes: impl Iterator<Item = [usize; 2]>, best: &mut Deepest<V>) {
        let mut spots: Vec<Spot<V>> = probes.flat_map(|facets| self.chords(facets)).flatten().collect();
        if let Form::Convex(convex) = self.b.form
            && !matches!(convex.core, Core::Point(_))
        {
            spots.extend(self.spot(self.b_in_a.apply(convex.center)));
        }
        spots.sort_by(|p, q| q.depth().total_cmp(&p.depth()));
        spots.iter().take(CLIMBERS).for_each(|&spot| self.climb(spot, best));
        self.try_vertices(best);
        if let Some(reversed) = self.reversed() {
            reversed.try_vertices(best);
        }
    }

    /// From where two facets meet, the middles of the chords that halve the four angles between them. One of the
    /// angles is in both solids, and winding alone does not tell which.
    fn chords(&self, [facet, index]: [usize; 2]) -> Option<impl Iterator<Item = Spot<V>>> {
        let (Element::Facet(theirs), Form::Surface(other)) = (self.element(index), self.b.form) else { return None };
        let own = self.surface.corners(facet);
        let (first, second) = (facet::normal(own)?, facet::normal(theirs)?);
        let start = shared_point(own, first, theirs, self.slack)?;
        let sideways = |axis: &V| axis.largest() > f64::EPSILON.sqrt();
        let halving = [first + second, first - second].into_iter().filter(sideways).filter_map(V::unit);
        Some(halving.flat_map(|direction| [direction, -direction]).filter_map(move |direction| {
            let path = |surface: &Surface<V>, start, direction| match surface.is_solid() {
                true => surface.free_path(start, direction, self.noise()),
                false => Some(f64::INFINITY),
            };
            let own = path(self.surface, start, direction)?;
            let theirs = path(other, self.b_in_a.unapply(start), self.b_in_a.rotation.unapply(direction))?;
            Some(own.min(theirs))
                .filter(|length| length.is_finite())
                .and_then(|length| self.spot(start + direction * (length / 2.0)))
        }))
    }

    /// The point, if it is in both parts. An open surface has no inside, so the point is first moved onto it.
    fn spot(&self, mut point: V) -> Option<Spot<V>> {
        let frame = &self.b_in_a;
        let on_surface = Some((0.0, V::ZERO));
        let (own, theirs) = match self.b.form {
            Form::Surface(other) if !self.surface.is_solid() => {
                point = self.surface.nearest(point).1;
                (on_surface, depth_in(other, frame.unapply(point)))
            }
            Form::Surface(other) if !other.is_solid() => {
                point = frame.apply(other.nearest(frame.unapply(point)).1);
                (depth_in(self.surface, point), on_surface)
            }
            Form::Surface(other) if !other.encloses(frame.unapply(point)) => return None,
            Form::Surface(other) => (Some(depth_in(self.surface, point)?), depth_in(other, frame.unapply(point))),
            Form::Convex(convex) => {
                (Some(depth_in(self.surface, point)?), self.depth_in_convex(convex, frame.unapply(point)))
            }
        };
        let (own, theirs) = (own?, theirs?);
        Some(Spot { point, depths: [own.0, theirs.0], exits: [own.1, frame.rotation.apply(theirs.1)] })
    }

    fn depth_in_convex(&self, convex: &Convex<V>, local_point: V) -> Option<(f64, V)> {
        let point = Convex::new(Core::Point(local_point), 0.0);
        let pair = Pair::new(self.b.piece(convex), self.b.piece(&point));
        let separation = pair.measure(None);
        (separation.distance <= 0.0)
            .then(|| (-separation.distance, pair.a_in_world.rotation.unapply(separation.normal)))
    }

    /// Moves away from both boundaries for as long as that helps.
    fn climb(&self, mut spot: Spot<V>, best: &mut Deepest<V>) {
        let mut stride = spot.depth() / 2.0;
        // No point of a ball does better than its centre.
        let is_ball = matches!(self.b.form, Form::Convex(Convex { core: Core::Point(_), .. }));
        for _ in 0..if is_ball { 0 } else { CLIMBING_STEPS } {
            let Some(outwards) = (spot.exits[0] + spot.exits[1]).unit() else { break };
            match self.spot(spot.point - outwards * stride).filter(|next| next.depth() > spot.depth() + self.slack) {
                Some(next) => (spot, stride) = (next, stride * 2.0),
                None => stride /= 4.0,
            }
        }
        self.offer(&spot, best);
    }

    fn offer(&self, spot: &Spot<V>, best: &mut Deepest<V>) {
        let [own, theirs] = spot.depths;
        let normal = if own >= theirs { spot.exits[0] } else { -spot.exits[1] };
        let frame = self.a.frame_at(self.a.pose.position);
        let [point_a, point_b] = [own, -theirs].map(|depth| frame.apply(spot.point + normal * depth));
        let separation =
            Separation { distance: -spot.depth(), normal: frame.rotation.apply(normal) + V::ZERO, point_a, point_b };
        best.offer(self.in_order(separation), self.noise());
    }

    /// Offers the vertex of `b` that is deepest within `a`.
    fn try_vertices(&self, best: &mut Deepest<V>) {
        if !self.surface.is_solid() {
            return;
        }
        let (radius, mut deepest) = (self.b.form.radius(), None);
        let mut level = best.depth + self.noise();
        // A point is no further from the surface than the last one tried, plus the step between them.
        let mut last = (V::ZERO, f64::INFINITY);
        let mut try_vertex = |vertex: V| {
            let point = self.b_in_a.apply(vertex);
            if last.1 + (point - last.0).safe_length() + radius > level && self.room(point) >= 0.0 {
                let (_, nearest, depth) = self.surface.nearest(point);
                last = (point, depth);
                // The side is asked last, since the ray that tells it may pass a great many facets.
                if depth + radius > level && self.surface.encloses(point) {
                    let exit = (nearest - point).unit().unwrap_or(V::axis(0));
                    level = depth + radius;
                    deepest = Some(Spot { point, depths: [depth, radius], exits: [exit, -exit] });
                }
            }
            level
        };
        match self.b.form {
            Form::Convex(convex) => convex.core.vertices().iter().for_each(|&vertex| _ = try_vertex(vertex)),
            Form::Surface(other) => {
                let mut tried = vec![false; other.vertices.len()];
                let limit = std::cell::Cell::new(-best.depth);
                let score = |boxes: &Boxes| Lanes::from_fn(|lane| -self.most_depth_in_box(boxes, lane, -limit.get()));
                other.tree.search(limit.get(), score, |facet| {
                    for corner in other.facets[facet].map(|corner| corner as usize) {
                        if !std::mem::replace(&mut tried[corner], true) {
                            limit.set(-try_vertex(other.vertices[corner]));
                        }
                    }
                    limit.get()
                });
            }
        }
        deepest.into_iter().for_each(|spot| self.climb(spot, best));
    }

    /// No less than how deep any point of a box of `b` is within `a`, or else no more than `level`.
    fn most_depth_in_box(&self, boxes: &Boxes, lane: usize, level: f64) -> f64 {
        let read = |rows: &[Lanes; 3]| V::from_3d(Vec3::from_fn(|axis| rows[axis].0[lane]));
        let (center, radius) = (self.b_in_a.apply(read(&boxes.center)), read(&boxes.half).safe_length());
        let in_bounds = self.room(center) + radius;
        if in_bounds < level {
            return in_bounds;
        }
        let (.., distance) = self.surface.nearest(center);
        let is_outside = distance > radius && distance + radius > level && !self.surface.encloses(center);
        in_bounds.min(if is_outside { radius - distance } else { radius + distance })
    }

    /// How far a point is within the bounds of `a`, which is no less than how deep it is in `a`.
    fn room(&self, point: V) -> f64 {
        let margins = (point - self.surface.bounds.min).lower(self.surface.bounds.max - point);
        (0..V::DIM).map(|axis| margins[axis]).fold(f64::INFINITY, f64::min)
    }
}
