//! Float boxes, always rounded outwards, and a tree of them. They skip work and never decide anything.

use std::array::from_fn;
use std::ops::ControlFlow;

use crate::exact::Exact;
use crate::vector::{Floats, Point};

/// Covers 32 roundings; no value here has been through more than eight.
const RELATIVE_SLACK: f64 = 16.0 * f64::EPSILON;
/// Covers as many roundings among the subnormals.
const ABSOLUTE_SLACK: f64 = f64::from_bits(16);

/// A float no smaller than the number that `rough` approximates.
pub(crate) fn above(rough: f64) -> f64 {
    rough + (rough.abs() * RELATIVE_SLACK + ABSOLUTE_SLACK)
}

fn below(rough: f64) -> f64 {
    -above(-rough)
}

/// A float no smaller than `value`.
pub(crate) fn ceiling(value: &Exact) -> f64 {
    above(value.rough_quotient(&Exact::ONE))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    low: Floats,
    high: Floats,
}

impl Bounds {
    const EMPTY: Self = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };

    pub fn of_point(point: &Point) -> Self {
        let rough: Floats = from_fn(|axis| point.scaled.0[axis].rough_quotient(&point.weight));
        Self { low: rough.map(below), high: rough.map(above) }
    }

    pub fn around(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::EMPTY, |sum, next| Self {
            low: from_fn(|axis| sum.low[axis].min(next.low[axis])),
            high: from_fn(|axis| sum.high[axis].max(next.high[axis])),
        })
    }

    /// The box drawn out for ever towards the positive end of `axis`.
    pub fn beam(mut self, axis: usize) -> Self {
        self.high[axis] = f64::INFINITY;
        self
    }

    pub fn meets(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }

    /// No more than the distance from `self` to `other` moved by any offset in `offsets`.
    pub fn gap(&self, other: &Self, offsets: &Self) -> f64 {
        let [x, y, z] = from_fn(|axis| {
            let (low, high) = (other.low[axis] + offsets.low[axis], other.high[axis] + offsets.high[axis]);
            (below(low) - self.high[axis]).max(self.low[axis] - above(high)).max(0.0)
        });
        below(x.hypot(y).hypot(z))
    }

    fn side(&self, axis: usize) -> f64 {
        self.high[axis] - self.low[axis]
    }

    fn longest_axis(&self) -> usize {
        (0..3).fold(0, |best, axis| if self.side(axis) > self.side(best) { axis } else { best })
    }
}

/// Numbered boxes, halved again and again.
#[derive(Debug)]
pub(crate) struct Tree {
    pub bounds: Bounds,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Item(usize),
    Halves(Box<[Tree; 2]>),
}

/// What to do with the pairs of items whose boxes come near each other.
pub(crate) trait Visitor {
    /// Pairs further apart than this are of no interest.
    fn horizon(&self) -> f64;
    fn visit(&mut self, first: usize, second: usize) -> ControlFlow<()>;
}

impl Tree {
    /// There is at least one item.
    pub fn new(items: &mut [(usize, Bounds)]) -> Self {
        if let [(item, bounds)] = *items {
            return Self { bounds, content: Content::Item(item) };
        }
        let bounds = Bounds::around(items.iter().map(|item| item.1));
        let (axis, middle) = (bounds.longest_axis(), items.len() / 2);
        let place = |item: &(usize, Bounds)| item.1.low[axis] + item.1.high[axis];
        items.select_nth_unstable_by(middle, |left, right| place(left).total_cmp(&place(right)));
        let (left, right) = items.split_at_mut(middle);
        Self { bounds, content: Content::Halves(Box::new([Self::new(left), Self::new(right)])) }
    }

    /// Calls `found` with each item whose box meets `query`.
    pub fn find(&self, query: &Bounds, found: &mut impl FnMut(usize)) {
        match &self.content {
            _ if !self.bounds.meets(query) => {}
            Content::Item(item) => found(*item),
            Content::Halves(halves) => halves.iter().for_each(|half| half.find(query, found)),
        }
    }

    /// Visits every pair of items that may come within the visitor's horizon as `other` moves through `offsets`.
    pub fn pair_up(&self, other: &Self, offsets: &Bounds, visitor: &mut impl Visitor) -> ControlFlow<()> {
        let size = |tree: &Self| tree.bounds.side(tree.bounds.longest_axis());
        let pairs = match (&self.content, &other.content) {
            (Content::Item(first), Content::Item(second)) => return visitor.visit(*first, *second),
            (Content::Halves(halves), Content::Halves(_)) if size(self) > size(other) => {
                halves.each_ref().map(|half| (half, other))
            }
            (_, Content::Halves(halves)) => halves.each_ref().map(|half| (self, half)),
            (Content::Halves(halves), _) => halves.each_ref().map(|half| (half, other)),
        };
        let mut pairs = pairs.map(|(first, second)| (first.bounds.gap(&second.bounds, offsets), first, second));
        pairs.sort_by(|left, right| left.0.total_cmp(&right.0));
        for (gap, first, second) in pairs {
            if gap <= visitor.horizon() {
                first.pair_up(second, offsets, visitor)?;
            }
        }
        ControlFlow::Continue(())
    }
}
