//! Finding an impact's bodies and points, by a breadth-first search of the contact graph from the pair that met.

use smallvec::SmallVec;

use super::impulse::{ImpactBody, ImpactPoint, ImpactRow};
use super::{ImpactMember, ImpactSolver, WORLD};
use crate::dynamics::body::{BodyMode, BodyState};
use crate::dynamics::broad_phase::offset_to_box;
use crate::dynamics::constraint::Row;
use crate::dynamics::contact::{LINEAR_SLOP, Obstacle, Scales, Tolerance};
use crate::dynamics::joint::Placement;
use crate::dynamics::view::View;
use crate::math::{Vector, VectorExt, larger, smaller};

/// Bodies whose bounding spheres are still apart when scaled by this do not touch, whatever the tolerance.
const BOUND_SCALE: f64 = 1.01;
/// The most points between two convex shapes, and between others. A face needs all of its corners to leave without spin.
const MAX_POINTS: [usize; 2] = [64, 32];

impl<V: Vector> ImpactSolver<V> {
    /// A body's place among the members, which it joins if it is new.
    #[inline]
    pub(super) fn add_member(&mut self, view: &View<'_, V>, index: u32) -> usize {
        self.place_of(index).unwrap_or_else(|| {
            let place = self.push_member(view, index);
            if self.reflections.bodies[place].is_jointed {
                self.add_mechanism(view, place);
            }
            place
        })
    }

    fn push_member(&mut self, view: &View<'_, V>, index: u32) -> usize {
        let (state, place, mode) = (view.observed_state(index), self.members.len(), view.bodies.mode(index));
        let is_jointed = mode.is_dynamic() && !view.joints.of_body(index).is_empty();
        self.members.push(ImpactMember { index, state, is_complete: false, is_struck: false });
        self.reflections.bodies.push(ImpactBody {
            twist: state.twist(),
            inverse_inertia: view.bodies.record(index).body.inertia.inverse(&state.rotation),
            is_jointed,
            ..ImpactBody::default()
        });
        self.places.insert(index, place);
        // A wave through ballistic bodies is followed to the end, and one through resting bodies as far as it goes.
        self.waiting.extend((mode == BodyMode::Ballistic).then_some(place));
        place
    }

    /// Adds all the bodies that joints connect to the latest member, and the rows of those joints.
    #[cold]
    fn add_mechanism(&mut self, view: &View<'_, V>, first: usize) {
        let (mut next, mut world) = (first, None);
        while let Some(&ImpactMember { index, .. }) = self.members.get(next) {
            let joints = if self.reflections.bodies[next].is_jointed { view.joints.of_body(index) } else { &[] };
            for &joint in joints {
                let record = view.joints.record(joint);
                let places = record.bodies.map(|body| match body {
                    Some(body) => self.place_of(body).unwrap_or_else(|| self.push_member(view, body)) as u32,
                    None => *world.get_or_insert_with(|| {
                        let state = BodyState::default();
                        self.members.push(ImpactMember { index: WORLD, state, is_complete: true, is_struck: false });
                        self.reflections.bodies.push(ImpactBody::default());
                        self.members.len() as u32 - 1
                    }),
                });
                // A joint is added once, from the first of its dynamic bodies.
                if record.bodies.into_iter().flatten().find(|&body| view.bodies.mode(body).is_dynamic()) != Some(index)
                {
                    continue;
                }
                let placements = Placement::of_pair(view, record.bodies);
                let geometry = record.geometry(&placements);
                let reach = record.reach(view, &geometry);
                record.rigid_rows(&geometry, |_, mut row, value| {
                    // Between steps the anchors are a little apart. Acting at one of them conserves angular momentum.
                    row.angular[0] = row.angular[1] + (placements[1].center - placements[0].center).cross(row.linear);
                    let slop = LINEAR_SLOP * if row.linear == V::ZERO { 1.0 } else { reach };
                    if row.bounds == Row::<V>::EQUALITY || value <= slop {
                        self.reflections.rows.push(ImpactRow { row: row.between(places), joint, trial: 0.0 });
                    }
                });
            }
            next += 1;
        }
    }

    /// Gathers the contacts of the first pair, of every ballistic member, and of the resting ones that have been
    /// struck. The search thus enters a pile only as far as the impulses go.
    #[inline]
    pub(super) fn gather(&mut self, view: &View<'_, V>) {
        while let Some(place) = self.waiting.pop_front() {
            let member = &self.members[place];
            if !member.is_complete && view.bodies.mode(member.index).is_dynamic() {
                self.gather_around(view, place);
            }
        }
    }

    /// Points with a gap up to this take part. With losses that is the slop, so that a face which lies all but flat takes
    /// a blow on all of its points.
    #[inline]
    fn max_gap(&self, view: &View<'_, V>, pair: [u32; 2]) -> f64 {
        let share = larger(self.least_room, if view.coefficients(pair) == (1.0, 0.0) { 0.0 } else { LINEAR_SLOP });
        let slop = if share > 0.0 { share * Scales::of_pair(view.bodies, pair).thickness } else { 0.0 };
        larger(Tolerance::of(view, pair).gap, slop)
    }

    fn gather_around(&mut self, view: &View<'_, V>, place: usize) {
        self.members[place].is_complete = true;
        let ImpactMember { index, state, .. } = self.members[place];
        let own = view.bodies.trajectory(index);
        let round_off = 64.0 * f64::EPSILON * (state.center.norm_l1() + view.broad_phase.margin(index));
        let radius = (BOUND_SCALE + self.least_room) * own.radius + round_off;
        let (mut movable, mut statics) = (SmallVec::<[u32; 8]>::new(), SmallVec::<[u32; 8]>::new());
        for &other in view.broad_phase.neighbours(index) {
            let theirs = view.bodies.trajectory(other);
            let radii = radius + BOUND_SCALE * theirs.radius;
            if (theirs.center_at(view.now) - state.center).length_squared() > radii * radii && radii > 0.0 {
                continue;
            }
            let is_gathered = self.place_of(other).is_some_and(|place| self.members[place].is_complete);
            if is_gathered || theirs.is_sensor || own.is_sensor {
                continue;
            }
            if theirs.mode != BodyMode::Static {
                movable.push(other);
            } else if offset_to_box(view.bodies.static_bounds(other), state.center).length()
                <= radius + self.max_gap(view, [index, other])
            {
                statics.push(other);
            }
        }
        // The static bodies go together, so that ghost contacts at the seams between them can be removed.
        for others in movable.chunks(1).chain([&statics[..]]).filter(|others| !others.is_empty()) {
            self.add_points(view, place, others);
        }
    }

    /// Adds the points at which a member touches one other body, or a set of static ones.
    pub(super) fn add_points(&mut self, view: &View<'_, V>, place: usize, others: &[u32]) {
        let ImpactMember { index, state, .. } = self.members[place];
        let own = view.bodies.trajectory(index);
        let max_gap = |other| self.max_gap(view, [index, other]);
        if let [other] = *others
            && own.is_ball
            && view.bodies.trajectory(other).is_ball
        {
            let theirs = view.bodies.trajectory(other);
            let offset = theirs.center_at(view.now) - state.center;
            let gap = offset.length() - own.radius - theirs.radius;
            if let Some(normal) = offset.unit().filter(|_| gap <= max_gap(other)) {
                self.add_point(view, place, other, normal * (own.radius + gap / 2.0), normal);
            }
            return;
        }
        let thickness = view.bodies.record(index).thickness;
        let obstacle = |&other: &u32| {
            Obstacle::new(view.bodies, other, &view.state(other), state.center, [max_gap(other), thickness])
        };
        let mut obstacles: SmallVec<[_; 2]> = others.iter().map(obstacle).collect();
        let slop = obstacles.iter().map(|obstacle| obstacle.margin).fold(f64::INFINITY, smaller);
        let placed = view.bodies.record(index).placed(&state, state.center);
        self.finder.find(view, (index, &placed), &mut obstacles, slop, MAX_POINTS);
        for found in 0..self.finder.contacts().len() {
            let contact = self.finder.contacts()[found];
            self.add_point(view, place, contact.other, contact.point, contact.normal);
        }
    }

    #[inline]
    fn add_point(&mut self, view: &View<'_, V>, place: usize, other: u32, arm: V, normal: V) {
        let (bodies, pair) = ([place, self.add_member(view, other)], [self.members[place].index, other]);
        let [own, theirs] = bodies.map(|place| self.members[place].state.center);
        let (restitution, friction) = view.coefficients(pair);
        let belt = view.belt(pair);
        self.reflections.add_point(ImpactPoint {
            belt: belt - normal * belt.dot(normal),
            bodies,
            arms: [arm, arm - (theirs - own)],
            normal,
            restitution,
            friction,
            speed_threshold: if view.bodies.is_resting_pair(pair) { Tolerance::of(view, pair).speed } else { 0.0 },
            ..ImpactPoint::default()
        });
    }
}
