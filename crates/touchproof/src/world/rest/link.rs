//! What ticks know of a pair of bodies that are near each other. It is measured again only once they have moved.

use smallvec::SmallVec;

use super::scales::SLOP;
use super::tick::{Rider, Stepper};
use crate::math::{Angular, Vector, VectorExt};
use crate::world::contacts::{Contact, Obstacle};
use crate::world::event::Event;
use crate::world::impulse::Twist;
use crate::world::lease::way_to;
use crate::world::slot::Regime;
use crate::world::state::World;

/// Points are kept, with their gaps followed to first order, until the pair has moved this share of thickness.
const KEPT_FOR: f64 = 0.02;
/// Points are collected this many times as far as the pair would move in the tick.
const FORESIGHT: f64 = 1.25;
/// A new point takes over an old one's force if their normals' scalar product is above this.
const SAME_NORMAL: f64 = 0.9;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) struct Point<V> {
    /// From each centre of mass, in the world's axes.
    pub arms: [V; 2],
    pub normal: V,
    pub gap: f64,
    /// On the other body, in the last tick. The next solve starts from it.
    pub force: V,
}

#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Link<V> {
    pub other: u32,
    pub points: Vec<Point<V>>,
    /// When it was measured, no point that was left out had a smaller gap than this.
    pub clear: f64,
    /// No point has moved further than this since.
    pub travel: f64,
    /// Whether the contact has been reported as begun.
    pub is_touching: bool,
    /// Within a tick: the other's place among the riders, the gap out to which points are needed, and whether one is
    /// left to an impact.
    pub(super) rider: u32,
    pub(super) needed: f64,
    pub(super) awaits_impact: bool,
}

impl<V: Vector> Link<V> {
    #[inline]
    fn follow(&mut self, moves: [Twist<V>; 2], turned: f64) {
        self.travel += (moves[1].velocity - moves[0].velocity).length() + turned;
        for point in &mut self.points {
            point.gap += (moves[1].at(point.arms[1]) - moves[0].at(point.arms[0])).dot(point.normal);
        }
    }

    fn take_points(&mut self, contacts: &[Contact<V>], offset: V) {
        let fresh = contacts.iter().filter(|contact| contact.other == self.other).map(|contact| Point {
            arms: [contact.point, contact.point - offset],
            normal: contact.normal,
            gap: contact.gap,
            force: V::ZERO,
        });
        let mut points: SmallVec<[Point<V>; 8]> = fresh.collect();
        for old in self.points.iter().filter(|old| old.force != V::ZERO) {
            let distance = |point: &Point<V>| (point.arms[0] - old.arms[0]).length_squared();
            let alike = points.iter_mut().filter(|point| point.normal.dot(old.normal) > SAME_NORMAL);
            if let Some(heir) = alike.min_by(|p, q| distance(p).total_cmp(&distance(q))) {
                heir.force += old.force;
            }
        }
        self.points.clear();
        self.points.extend_from_slice(&points);
    }
}

impl<V: Vector> World<V> {
    /// Brings a rider's links up to date for a tick of length `step`.
    pub(super) fn renew_links(&mut self, stepper: &mut Stepper<V>, place: usize, step: f64) {
        let index = stepper.riders[place].index;
        let mut links = std::mem::take(&mut stepper.riders[place].rest.links);
        let (mut kept, mut fixed_are_stale) = (0, false);
        for neighbour in 0..self.leases[index as usize].neighbours.len() {
            let other = self.leases[index as usize].neighbours[neighbour];
            let Some((rider, needed)) = self.reach_in_tick(stepper, place, other, step) else { continue };
            while links.get(kept).is_some_and(|link| link.other < other) {
                let link = links.remove(kept);
                self.set_touching(index, link.other, link.is_touching, false);
            }
            if links.get(kept).is_none_or(|link| link.other != other) {
                links.insert(kept, Link { other, ..Link::default() });
            }
            let (link, own, theirs) = (&mut links[kept], &stepper.riders[place], &stepper.riders[rider as usize]);
            kept += 1;
            if theirs.regime == Regime::Driven {
                let moved = theirs.twist_over(own.elapsed);
                link.follow([own.moved, moved], own.turned + moved.spin.magnitude() * self.slots[other as usize].arm);
            } else {
                link.follow([own.moved, theirs.moved], own.turned + theirs.turned);
            }
            (link.rider, link.needed, link.awaits_impact) = (rider, needed, false);
            let kept_for = if own.may_be_elastic { 0.0 } else { KEPT_FOR * own.scales.with(theirs.scales).thickness };
            let is_stale = own.rest.is_disturbed
                || theirs.rest.is_disturbed
                || link.clear - link.travel < needed
                || (link.travel > kept_for && !link.points.is_empty());
            if rider == 0 {
                fixed_are_stale |= is_stale;
            } else if is_stale {
                self.measure(stepper, place, &mut [link]);
            }
        }
        links.drain(kept..).for_each(|link| self.set_touching(index, link.other, link.is_touching, false));
        if fixed_are_stale {
            // All at once, for only then can the seams between them be told.
            self.measure(
                stepper,
                place,
                &mut links.iter_mut().filter(|link| link.rider == 0).collect::<SmallVec<[_; 8]>>(),
            );
        }
        stepper.riders[place].rest.links = links;
    }

    /// The moves that ease overlaps are in no flight, but they age a link like any other.
    pub(super) fn follow_pushes(&self, Stepper { riders, .. }: &mut Stepper<V>, count: usize) {
        let turned = |rider: &Rider<V>| rider.push.spin.magnitude() * self.slots[rider.index as usize].arm;
        let (turns, is_pushed): (Vec<f64>, Vec<bool>) =
            riders.iter().map(|rider| (turned(rider), rider.push.speed_within(1.0) > 0.0)).unzip();
        for place in 1..=count {
            let mut links = std::mem::take(&mut riders[place].rest.links);
            for link in &mut links {
                let other = link.rider as usize;
                if is_pushed[place] || is_pushed[other] {
                    link.follow([riders[place].push, riders[other].push], turns[place] + turns[other]);
                }
            }
            riders[place].rest.links = links;
        }
    }

    /// A neighbour's place among the riders, and the gap that it and a rider could close in this tick; `None` where
    /// they need no link.
    #[inline(always)]
    fn reach_in_tick(&mut self, stepper: &mut Stepper<V>, place: usize, other: u32, step: f64) -> Option<(u32, f64)> {
        let (index, path) = (stepper.riders[place].index, &self.paths[other as usize]);
        let (regime, bound) = (path.regime, path.bound);
        match regime {
            _ if path.is_sensor || self.paths[index as usize].is_sensor => return None,
            Regime::Carried if other > index => (),
            Regime::Fixed => (),
            Regime::Driven => self.mount(stepper, other),
            _ => return None,
        }
        let (slot, own) = (&self.slots[other as usize], &stepper.riders[place]);
        let theirs = &stepper.riders[slot.mark as usize];
        // A support may stop either body, so the whole of a tick's fall counts.
        let speed = (own.before.velocity - theirs.before.velocity).length() + own.extra_speed + theirs.extra_speed;
        let needed = speed * step + 2.0 * SLOP * own.scales.thickness;
        let (way, bound) = match &slot.bounds {
            Some(bounds) => (way_to(bounds, own.state.center), 0.0),
            None => (theirs.state.center - own.state.center, bound),
        };
        let reach = bound + self.paths[index as usize].bound + needed;
        (way.length_squared() <= reach * reach).then_some((slot.mark, needed))
    }

    /// Measures a rider's links to one rigid thing.
    fn measure(&self, stepper: &mut Stepper<V>, place: usize, links: &mut [&mut Link<V>]) {
        let (index, state) = (stepper.riders[place].index, stepper.riders[place].state);
        let own = &self.slots[index as usize];
        let state_of = |other: u32| match self.slots[other as usize].mark {
            0 => self.state_of(other),
            mark => stepper.riders[mark as usize].state,
        };
        let obstacle = |link: &&mut Link<V>| Obstacle {
            index: link.other,
            placed: self.slots[link.other as usize].placed(&state_of(link.other), state.center),
            margin: FORESIGHT * link.needed + KEPT_FOR * own.thickness,
            is_bounded: self.paths[link.other as usize].bound.is_finite(),
        };
        let mut obstacles: SmallVec<[_; 2]> = links.iter().map(obstacle).collect();
        stepper.finder.find(&own.placed(&state, state.center), &mut obstacles, 2.0 * SLOP * own.thickness);
        for (link, obstacle) in links.iter_mut().zip(&obstacles) {
            link.take_points(&stepper.finder.contacts, state_of(link.other).center - state.center);
            (link.clear, link.travel) = (obstacle.margin, 0.0);
        }
    }

    /// Reports a lasting contact that has begun or ended.
    #[inline]
    pub(super) fn set_touching(&mut self, a: u32, b: u32, was: bool, is: bool) {
        if was != is {
            let (time, bodies) = (self.now.0, [a.min(b), a.max(b)].map(|index| self.id_of(index)));
            self.events.push(if is {
                Event::ContactBegan { time, bodies }
            } else {
                Event::ContactEnded { time, bodies }
            });
        }
    }
}
