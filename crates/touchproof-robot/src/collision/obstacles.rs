//! The things that stand around a robot, and a bounding volume hierarchy that finds those near a sphere.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, Range};
use std::sync::OnceLock;

use touchproof::Vector;
use touchproof::d3::{Aabb, Pose, Shape, Vec3};

use crate::collision::bounds::{Sphere, squared_distance};
use crate::collision::part::PosedShape;
use crate::wide::{LANES, OrientedBox, Outline, outward};

/// Up to this many boxes are quicker to try in turn than to divide.
const LEAF: usize = 8;
const _: () = assert!(LEAF <= LANES, "the filter has a bit for each box of a leaf");

#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    pub name: String,
    pub shape: Shape,
    pub pose: Pose,
    pub bounds: Aabb,
    pub outline: Outline,
    pub oriented_box: Option<OrientedBox>,
}

impl Obstacle {
    pub fn new(name: &str, shape: Shape, pose: Pose) -> Self {
        let (bounds, outline) = (shape.at(pose).bounding_box(), Outline::of(&shape));
        Self { name: name.to_owned(), bounds, oriented_box: outline.at(&pose), outline, shape, pose }
    }

    pub fn solid(&self) -> PosedShape<'_> {
        PosedShape::plain(&self.shape, self.pose)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Obstacles {
    list: Vec<Obstacle>,
    named: HashMap<String, usize>,
    /// Built on the first query after one is added or taken away.
    tree: OnceLock<ObstacleBvh>,
}

impl Deref for Obstacles {
    type Target = [Obstacle];

    #[inline]
    fn deref(&self) -> &[Obstacle] {
        &self.list
    }
}

impl Obstacles {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.named.get(name).copied()
    }

    pub fn add(&mut self, obstacle: Obstacle) {
        self.named.insert(obstacle.name.clone(), self.list.len());
        self.list.push(obstacle);
        self.tree.take();
    }

    /// The last one takes its index.
    pub fn remove(&mut self, at: usize) {
        self.named.remove(&self.list.swap_remove(at).name);
        self.named.extend(self.list.get(at).map(|moved| (moved.name.clone(), at)));
        self.tree.take();
    }

    pub fn set_pose(&mut self, at: usize, pose: Pose) {
        let obstacle = &mut self.list[at];
        (obstacle.pose, obstacle.bounds) = (pose, obstacle.shape.at(pose).bounding_box());
        obstacle.oriented_box = obstacle.outline.at(&pose);
        if let Some(tree) = self.tree.get_mut() {
            tree.refit(at, obstacle.bounds);
            // Each that has moved may have stretched its leaf. Building anew costs a constant share of those moves.
            if tree.moved.len() > LEAF + self.list.len() / (2 * LEAF) {
                self.tree.take();
            }
        }
    }

    pub fn tree(&self) -> &ObstacleBvh {
        self.tree.get_or_init(|| ObstacleBvh::new(&self.list))
    }
}

/// A box, and the same rounded outwards for the lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    double: Aabb,
    pub single: [[f32; 3]; 2],
}

impl From<Aabb> for Bounds {
    fn from(double: Aabb) -> Self {
        Self { double, single: outward(&double) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub bounds: Bounds,
    /// Empty unless it is a leaf.
    pub items: Range<usize>,
    /// The first node after it and its descendants.
    pub next: usize,
    parent: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ObstacleBvh {
    /// Depth first.
    pub nodes: Vec<Node>,
    pub items: Vec<(Bounds, usize)>,
    /// The leaf of each obstacle.
    leaves: Vec<usize>,
    moved: HashSet<usize>,
}

impl ObstacleBvh {
    fn new(obstacles: &[Obstacle]) -> Self {
        let items = obstacles.iter().map(|it| it.bounds.into()).zip(0..).collect();
        let mut tree = Self { items, leaves: vec![0; obstacles.len()], ..Self::default() };
        tree.divide(0..obstacles.len(), None);
        tree
    }

    /// Gives an obstacle another box, and each node above it the box of its children.
    fn refit(&mut self, obstacle: usize, bounds: Aabb) {
        self.moved.insert(obstacle);
        let mut at = self.leaves[obstacle];
        let items = &mut self.items[self.nodes[at].items.clone()];
        items.iter_mut().filter(|item| item.1 == obstacle).for_each(|item| item.0 = bounds.into());
        self.nodes[at].bounds = items.iter().fold(bounds, |all, item| all.union(&item.0.double)).into();
        while let Some(parent) = self.nodes[at].parent {
            let first = &self.nodes[parent + 1];
            self.nodes[parent].bounds = first.bounds.double.union(&self.nodes[first.next].bounds.double).into();
            at = parent;
        }
    }

    /// A median split along the axis on which the centres spread most.
    fn divide(&mut self, range: Range<usize>, parent: Option<usize>) {
        let (items, node) = (&mut self.items[range.clone()], self.nodes.len());
        let Some(bounds) = items.iter().map(|item| item.0.double).reduce(|all, one| all.union(&one)) else { return };
        self.nodes.push(Node { bounds: bounds.into(), items: range.clone(), next: 0, parent });
        if items.len() > LEAF {
            let middle = |bounds: &Bounds, axis: usize| bounds.double.min[axis] + bounds.double.max[axis];
            let spread = |axis: usize| {
                let middles = items.iter().map(|item| middle(&item.0, axis)).filter(|middle| middle.is_finite());
                middles.clone().fold(f64::MIN, f64::max) - middles.fold(f64::MAX, f64::min)
            };
            let axis = (0..Vec3::DIM).max_by(|&a, &b| spread(a).total_cmp(&spread(b))).expect("space has axes");
            let half = items.len() / 2;
            items.select_nth_unstable_by(half, |a, b| middle(&a.0, axis).total_cmp(&middle(&b.0, axis)));
            self.nodes[node].items = 0..0;
            self.divide(range.start..range.start + half, Some(node));
            self.divide(range.start + half..range.end, Some(node));
        } else {
            items.iter().for_each(|item| self.leaves[item.1] = node);
        }
        self.nodes[node].next = self.nodes.len();
    }

    /// Visits each obstacle whose box may be within a distance of the ball, until the visitor returns true.
    #[inline]
    pub fn any_near(&self, ball: &Sphere, distance: f64, mut visit: impl FnMut(usize) -> bool) -> bool {
        let reach = (ball.radius + distance) * (ball.radius + distance) + f64::MIN_POSITIVE;
        let is_near = |bounds: &Bounds| squared_distance(ball.center, &bounds.double) <= reach;
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            if !is_near(&node.bounds) {
                at = node.next;
                continue;
            }
            if self.items[node.items.clone()].iter().any(|(bounds, obstacle)| is_near(bounds) && visit(*obstacle)) {
                return true;
            }
            at += 1;
        }
        false
    }
}
