//! Finding the islands by union-find at every step, and taking each from its manifolds and joints to its results.

use super::island::Island;
use super::{ContactSolver, STATIC, sleep};
use crate::batch::parallel_for_each;
use crate::dynamics::contact::LARGE_ISLAND;
use crate::dynamics::event::Failure;
use crate::dynamics::ledger::Ledger;
use crate::dynamics::reports::Reports;
use crate::dynamics::view::View;
use crate::math::{Vector, smaller};

/// Islands are solved in batches of about this many bodies, which bounds the memory. With fewer outside the largest
/// island of a batch, threads would cost more than they save.
const BATCH: usize = 4096;
const WORTH_THREADS: usize = 128;

impl<V: Vector> ContactSolver<V> {
    /// Solves the islands in the order of their lowest members. Each is solved alone, so threads change no bit.
    pub(super) fn solve_islands(&mut self, view: &View<'_, V>, ledger: &mut Ledger<V>, reports: &mut Reports<V>) {
        let (roots, mut order) = (self.find_roots(view), (1..=self.stepped.len() as u32).collect::<Vec<_>>());
        order.sort_by_key(|&place| roots[place as usize]);
        let (threads, step, mut islands) = (view.settings.threads(), self.step, std::mem::take(&mut self.islands));
        let batch = if threads == 1 || order.len() < WORTH_THREADS { 1 } else { BATCH };
        let mut components = order.chunk_by(|&a, &b| roots[a as usize] == roots[b as usize]).peekable();
        while components.peek().is_some() {
            let (mut count, mut total, mut largest) = (0, 0, 0);
            while let Some(members) = components.next_if(|_| total < batch) {
                islands.resize_with(islands.len().max(count + 1), Island::default);
                self.build_island(view, &mut islands[count], members);
                (count, total, largest) = (count + 1, total + members.len(), largest.max(members.len()));
            }
            let (threads, bodies) = (if total - largest < WORTH_THREADS { 1 } else { threads }, &self.bodies);
            parallel_for_each(threads, &mut islands[..count], &|island| island.solve(view, bodies, step));
            islands[..count].iter().for_each(|island| self.store_island(view, island, ledger, reports));
        }
        self.islands = islands;
    }

    /// For each place, one that stands for its island.
    fn find_roots(&mut self, view: &View<'_, V>) -> Vec<u32> {
        let count = self.stepped.len();
        self.components.reset(count + 1);
        for (place, body) in (1..).zip(&self.bodies[1..=count]) {
            let touching = body.resting.manifolds.iter().filter(|manifold| !manifold.points.is_empty());
            let joined = view.joints.partners(body.index).filter_map(|other| self.places.get(other));
            for other in touching.map(|manifold| manifold.solver_body).chain(joined.map(|place| place as u32)) {
                if (1..=count as u32).contains(&other) {
                    self.components.union(place, other);
                }
            }
        }
        (0..=count as u32).map(|place| self.components.find(place)).collect()
    }

    fn build_island(&mut self, view: &View<'_, V>, island: &mut Island<V>, members: &[u32]) {
        island.open(members, &self.bodies, &mut self.slots);
        // Gauss-Seidel satisfies the last constraints best, so those with static and kinematic bodies come last.
        for with_stepped in [true, false] {
            for &place in members {
                island.add_contacts(view, (&mut self.bodies, &mut self.slots), place, with_stepped, self.step);
            }
        }
        for &place in members {
            let index = self.bodies[place as usize].index;
            for &joint in view.joints.of_body(index) {
                // A joint is added once, from the first of its dynamic bodies.
                let bodies = view.joints.record(joint).bodies;
                if bodies.into_iter().flatten().find(|&body| view.bodies.mode(body).is_dynamic()) == Some(index) {
                    let places = bodies.map(|body| body.map_or(STATIC, |body| self.place_for(view, body) as u32));
                    island.add_joint(view, (&self.bodies, &mut self.slots), (joint, places), self.step);
                }
            }
        }
        island.close(&mut self.slots);
    }

    fn store_island(
        &mut self,
        view: &View<'_, V>,
        island: &Island<V>,
        ledger: &mut Ledger<V>,
        reports: &mut Reports<V>,
    ) {
        if let Some(failure) = &island.failure {
            return self.leave_jammed(view, island, failure);
        }
        for (slot, &place) in island.members().iter().enumerate() {
            let body = &mut self.bodies[place as usize];
            (body.after, body.resting.absorbs_impacts) = (island.after[slot], false);
            body.resting.newton_pause = island.newton_pause;
            body.resting.is_in_large_island = island.size > LARGE_ISLAND;
            if island.has_corrections {
                body.correction = island.problem.states[slot].twist;
            }
        }
        island.store_contacts(view, &mut self.bodies, ledger, self.step);
        if !island.problem.rows.is_empty() {
            island.store_rows(&mut self.bodies, ledger);
        }
        if !island.joints.is_empty() {
            island.store_joints(view, &mut self.bodies, &mut self.joint_loads, self.step);
        }
        self.obstacles.extend(&island.obstacles);
        self.safe_step = smaller(self.safe_step, island.safe_step);
        island.members().iter().for_each(|&place| self.update_touching(view, reports, place as usize));
        sleep::update_sleep(view, &mut self.bodies, island.members(), self.step);
    }

    /// A jammed island keeps its velocities, so that the next step meets the same jam unless the world is changed.
    /// A stall has one cause, that of the first island to fail, and names no body that has failed for another.
    #[cold]
    fn leave_jammed(&mut self, view: &View<'_, V>, island: &Island<V>, failure: &Failure) {
        let stall = self.failure.get_or_insert_with(|| failure.cause.into());
        for &place in island.members() {
            let body = &mut self.bodies[place as usize];
            (body.is_jammed, body.has_impulse) = (true, true);
            if failure.cause == stall.cause && failure.bodies.contains(&place) {
                let is_outsider = |&other: &u32| !view.bodies.mode(other).is_dynamic();
                let touching = body.resting.manifolds.iter().filter(|manifold| !manifold.points.is_empty());
                let others = touching.map(|manifold| manifold.other).chain(view.joints.partners(body.index));
                stall.bodies.extend(others.filter(is_outsider).chain([body.index]));
            }
        }
    }
}
