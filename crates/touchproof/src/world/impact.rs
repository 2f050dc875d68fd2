//! One impact in a world: reflect, book, report, and start the bodies on new flights.

use smallvec::SmallVec;

use super::calendar::Task;
use super::event::{Event, Impact, StallCause};
use super::flight::State;
use super::gather::{Cluster, Member};
use super::impulse::Touch;
use super::rest::Capture;
use super::slot::Regime;
use super::state::World;
use crate::math::{Vector, VectorExt};

/// Looking through this many members is quicker than fetching a neighbour's slot from memory.
const FEW_MEMBERS: usize = 8;

impl<V: Vector> World<V> {
    /// Resolves the impact that two bodies in contact may set off. Returns whether either starts a new flight.
    pub(super) fn impact(&mut self, pair: [u32; 2]) -> Result<bool, StallCause> {
        let mut cluster = self.cluster.take().unwrap_or_default();
        cluster.members.clear();
        cluster.reflections.clear();
        pair.iter().for_each(|&index| _ = self.join(&mut cluster, index));
        let outcome = self.reflect(&mut cluster).map(|()| {
            self.conclude(&cluster);
            cluster.members[..2].iter().any(|member| member.is_struck)
        });
        cluster.members.iter().for_each(|member| self.slots[member.index as usize].mark = 0);
        self.culprits.clear();
        if outcome.is_err() {
            let stuck = cluster.reflections.touches.iter().filter(|touch| touch.impulse != V::ZERO);
            self.culprits.extend(stuck.flat_map(|touch| touch.movers).map(|mover| cluster.members[mover].index));
        }
        self.cluster = Some(cluster);
        outcome
    }

    fn reflect(&mut self, cluster: &mut Cluster<V>) -> Result<(), StallCause> {
        const FINISHES: usize = 8;
        let (mut rounds, mut finishes, mut has_grown) = (0, 0, true);
        loop {
            if has_grown {
                self.gather(cluster);
            }
            let reflections = &mut cluster.reflections;
            if !reflections.any_closing() {
                return Ok(());
            }
            rounds += 1;
            if rounds == 1 || rounds <= reflections.most_rounds() {
                reflections.reflect();
            } else if finishes < FINISHES {
                finishes += 1;
                reflections.finish();
            } else {
                return Err(StallCause::Jam);
            }
            has_grown = false;
            for touch in reflections.active.iter().map(|&i| &reflections.touches[i]).filter(|t| t.impulse != V::ZERO) {
                for mover in touch.movers {
                    let member = &mut cluster.members[mover];
                    member.is_struck = self.paths[member.index as usize].regime.is_free();
                    has_grown |= member.is_struck && !member.is_complete;
                }
            }
        }
    }

    fn conclude(&mut self, cluster: &Cluster<V>) {
        let Cluster { members, reflections, .. } = cluster;
        self.ledger.restitution_loss += reflections.losses.restitution;
        self.ledger.friction_loss += reflections.losses.friction;
        let mut lasting = SmallVec::<[Capture; 2]>::new();
        for touches in reflections.touches.chunk_by(|a, b| a.movers == b.movers) {
            if touches.iter().any(|touch| touch.impulse != V::ZERO) {
                self.report(cluster, touches);
                let pair = touches[0].movers.map(|mover| members[mover].index);
                lasting.extend(self.judge_bounce(pair, touches, &reflections.movers));
            }
        }
        let struck = || members.iter().zip(&reflections.movers).filter(|(member, _)| member.is_struck);
        for (member, mover) in struck() {
            if self.paths[member.index as usize].regime == Regime::Asleep {
                self.wake(member.index);
            }
            let momentum = member.state.momentum + self.past_lock(member.index, mover.turned_by);
            let state = State {
                velocity: mover.twist.velocity,
                spin: mover.response.spin_of(momentum),
                momentum,
                ..member.state
            };
            self.book_strike(member.index, &member.state);
            self.launch(member.index, &state, self.paths[member.index as usize].acceleration);
            self.disturb(member.index);
        }
        lasting.into_iter().for_each(|capture| self.capture(capture));
        struck().for_each(|(member, _)| self.review_lease(member.index));
        for (member, _) in struck() {
            for place in 0..self.leases[member.index as usize].neighbours.len() {
                let other = self.leases[member.index as usize].neighbours[place];
                // A pair of struck bodies is watched from its higher index.
                let is_struck = |member: &Member<V>| member.is_struck && member.index == other;
                let mark = || self.slots[other as usize].mark as usize;
                let both = if members.len() <= FEW_MEMBERS {
                    members.iter().any(is_struck)
                } else {
                    mark() > 0 && is_struck(&members[mark() - 1])
                };
                if other < member.index || !both {
                    self.watch_after_impact(member.index, other, member.is_complete);
                }
            }
        }
    }

    /// Books and reports what one pair of bodies exchanged.
    #[inline]
    fn report(&mut self, cluster: &Cluster<V>, touches: &[Touch<V>]) {
        let members = touches[0].movers.map(|mover| &cluster.members[mover]);
        let (mut impulse, mut normal, mut arm, mut pressure) = (V::ZERO, V::ZERO, V::ZERO, 0.0);
        for touch in touches {
            let pressed = touch.impulse.dot(touch.normal).abs();
            (impulse, normal) = (impulse + touch.impulse, normal + touch.normal * pressed);
            (arm, pressure) = (arm + touch.arms[0] * pressed, pressure + pressed);
            // The first of a touch's bodies is always free.
            let mover = &cluster.reflections.movers[touch.movers[1]];
            let point = members[0].state.center + touch.arms[0];
            self.book_push(members[1].index, -touch.impulse, point, mover.twist.at(touch.arms[1]));
        }
        let point = members[0].state.center + if pressure > 0.0 { arm / pressure } else { touches[0].arms[0] };
        let normal = normal.unit().filter(|_| touches.len() > 1).unwrap_or(touches[0].normal);
        let [a, b] = members.map(|member| self.id_of(member.index));
        let (bodies, sense) = if a < b { ([a, b], 1.0) } else { ([b, a], -1.0) };
        let [normal, impulse] = [normal, impulse].map(|vector| vector * sense + V::ZERO);
        self.events.push(Event::Impact(Impact { time: self.now.0, bodies, point, normal, impulse }));
        self.ledger.collisions += 1;
    }

    #[inline(always)]
    fn watch_after_impact(&mut self, struck: u32, other: u32, is_settled: bool) {
        if self.paths[struck as usize].regime == Regime::Flying || !self.is_left_to_next_tick([struck, other]) {
            self.watch(struck, other, if is_settled { Task::Depart } else { Task::Check });
        }
    }
}
