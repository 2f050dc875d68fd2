//! Many moving boxes, and parry's tree with its test for a pair.

use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry3d::query::{self, details};
use parry3d::shape::Cuboid;

use crate::parry::space_f32::{pose, vector};
use crate::{Contender, Placement};

/// Boxes that drift through each other within a cube, and turn back at its walls.
pub struct Crowd {
    pub half_extents: Vec<[f64; 3]>,
    /// Where each box starts, and how far it goes in a frame.
    pub members: Vec<(Placement, [f64; 3])>,
    /// Half the cube's side.
    pub wall: f64,
}

impl Crowd {
    #[inline]
    pub fn position(&self, member: usize, frame: usize) -> [f64; 3] {
        let (start, velocity) = &self.members[member];
        let reflected = |axis: usize| {
            let laps = (start.position[axis] + velocity[axis] * frame as f64 + self.wall) * (0.25 / self.wall);
            let laps = laps.abs() + 0.5;
            ((laps - laps as i64 as f64 - 0.5).abs() * 4.0 - 1.0) * self.wall
        };
        [reflected(0), reflected(1), reflected(2)]
    }

    /// Each pass goes on from the frame where the last one stopped, so that trees wear as they do in use.
    ///
    /// `step` takes a frame's number, and a [`tally`] for each box.
    pub fn contender<'a>(&self, name: &str, mut step: impl FnMut(usize, &mut [u32]) + 'a) -> Contender<'a, u32> {
        let (count, mut frame) = (self.members.len(), 0);
        Contender::new(name, move |answers| {
            for tallies in answers.chunks_mut(count) {
                frame += 1;
                tallies.fill(0);
                step(frame, tallies);
            }
        })
    }

    /// parry in f32, which is its quicker build, with its general test and with that for boxes.
    pub fn peers(&self) -> Vec<Contender<'_, u32>> {
        let general = parry("parry f32", self, |(a, at_a), (b, at_b)| {
            query::intersection_test(at_a, a, at_b, b).is_ok_and(|found| found.intersecting)
        });
        let for_boxes = parry("parry f32 SAT", self, |(a, at_a), (b, at_b)| {
            details::intersection_test_cuboid_cuboid(&at_a.inv_mul(at_b), a, b)
        });
        vec![general, for_boxes.specialised()]
    }
}

/// Notes that two boxes touch, in a digest of each one's partners that does not depend on their order.
#[inline]
pub fn tally(tallies: &mut [u32], a: usize, b: usize) {
    let digest = |partner: usize| (partner as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(u16::BITS);
    tallies[a] ^= digest(b);
    tallies[b] ^= digest(a);
}

/// Each frame it updates the leaves, optimises a part of the tree, and refits.
fn parry<'a>(
    name: &str,
    crowd: &'a Crowd,
    touches: impl Fn(&(Cuboid, Pose), &(Cuboid, Pose)) -> bool + 'a,
) -> Contender<'a, u32> {
    let place = |start: &Placement| (Cuboid::new(vector(crowd.half_extents[start.shape])), pose(start));
    let mut placed: Vec<_> = crowd.members.iter().map(|(start, _)| place(start)).collect();
    let boxes = placed.iter().map(|(cuboid, pose)| cuboid.aabb(pose));
    let mut tree = Bvh::from_iter(BvhBuildStrategy::default(), boxes.enumerate());
    let mut workspace = BvhWorkspace::default();
    crowd.contender(name, move |frame, tallies| {
        for (member, (cuboid, at)) in placed.iter_mut().enumerate() {
            at.translation = vector(crowd.position(member, frame));
            tree.insert_or_update_partially(cuboid.aabb(at), member as u32, 0.0);
        }
        tree.optimize_incremental(&mut workspace);
        tree.refit(&mut workspace);
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| {
            if touches(&placed[a as usize], &placed[b as usize]) {
                tally(tallies, a as usize, b as usize);
            }
        });
    })
}
