//! Snap rounding (Hobby, 1999, DOI 10.1016/S0925-7721(99)00021-8) of rings on a grid.
//!
//! Rounding a crossing to the grid bends its two edges, which may then cross others. Among edges that nearly coincide,
//! splitting them again and again multiplies the crossings. Here every pixel with a corner or a crossing is *hot*, and
//! each edge is bent through all the hot pixels that it passes. That leaves no crossing, and its size is known at once.

use crate::error::refuse;
use crate::{Result, limits};

/// The centre of a pixel, which reaches from half a step below it to just short of half a step above. No coordinate is
/// beyond 2⁵³, so products of differences fit in `i128`.
pub(super) type Pixel = [i64; 2];

/// Pairs of edges that the sweep may look at.
const MOST_PAIRS: usize = 1_000_000_000;
/// Nodes of the tree that all searches may visit: a fixed number, and more for each edge.
const MOST_VISITS: usize = 100_000_000;
const VISITS_PER_EDGE: usize = 200;

/// The same rings with more corners, so that edges meet only where one has a corner.
pub(super) fn snap_round(rings: Vec<Vec<Pixel>>) -> Result<Vec<Vec<Pixel>>> {
    let mut hot = crossings(rings.iter().flat_map(|ring| edges(ring)).collect())?;
    if hot.is_empty() {
        return Ok(rings);
    }
    let corners = rings.iter().map(Vec::len).sum::<usize>();
    hot.extend(rings.iter().flatten());
    hot.sort_unstable();
    hot.dedup();
    arrange_as_kd_tree(&mut hot, 0);

    let (mut bends, mut visits) = (0, 0);
    let mut bent = vec![Vec::new(); rings.len()];
    for (ring, bent) in rings.iter().zip(&mut bent) {
        for edge in edges(ring) {
            let start = bent.len();
            visits += edge.find_passed(&hot, 0, edge.bounds(), bent);
            bent[start..].sort_unstable_by_key(|&pixel| edge.along(pixel));
            // The last is the start of the next edge.
            bent.pop();
            bends += bent.len() - start - 1;
            check_tangle(bends / 2, visits > MOST_VISITS + VISITS_PER_EDGE * corners)?;
        }
    }
    Ok(bent)
}

fn check_tangle(crossings: usize, is_too_long: bool) -> Result<()> {
    if crossings > limits::CROSSINGS || is_too_long {
        refuse!("its outline is too tangled, past the limit of {} crossings", limits::CROSSINGS);
    }
    Ok(())
}

fn edges(ring: &[Pixel]) -> impl Iterator<Item = Edge> {
    ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, to)| from != to).map(|(&from, &to)| Edge { from, to })
}

/// The pixels in which edges cross, by a sweep along x. A few thousand edges can cross millions of times.
fn crossings(mut edges: Vec<Edge>) -> Result<Vec<Pixel>> {
    edges.sort_unstable_by_key(|edge| edge.bounds()[0][0]);
    let (mut found, mut pairs) = (Vec::new(), 0);
    for (index, edge) in edges.iter().enumerate() {
        let [low, high] = edge.bounds();
        for other in edges[index + 1..].iter().take_while(|other| other.bounds()[0][0] < high[0]) {
            pairs += 1;
            if other.bounds()[0][1] < high[1] && low[1] < other.bounds()[1][1] {
                found.extend(edge.crossing(other));
            }
        }
        check_tangle(found.len(), pairs > MOST_PAIRS)?;
    }
    Ok(found)
}

/// The middle of each slice splits the rest, along each axis in turn.
fn arrange_as_kd_tree(pixels: &mut [Pixel], axis: usize) {
    if pixels.len() > 1 {
        let (below, _, above) = pixels.select_nth_unstable_by_key(pixels.len() / 2, |pixel| pixel[axis]);
        arrange_as_kd_tree(below, 1 - axis);
        arrange_as_kd_tree(above, 1 - axis);
    }
}

#[derive(Clone, Copy)]
struct Edge {
    from: Pixel,
    to: Pixel,
}

impl Edge {
    fn bounds(&self) -> [Pixel; 2] {
        [i64::min, i64::max].map(|pick| [0, 1].map(|axis| pick(self.from[axis], self.to[axis])))
    }

    fn offset(&self, pixel: Pixel) -> [i128; 2] {
        [0, 1].map(|axis| i128::from(pixel[axis] - self.from[axis]))
    }

    /// How far a pixel is along the edge, times the edge's length.
    fn along(&self, pixel: Pixel) -> i128 {
        let ([dx, dy], [x, y]) = (self.offset(self.to), self.offset(pixel));
        dx * x + dy * y
    }

    /// How far a pixel is to the left of the edge, times the edge's length.
    fn left(&self, pixel: Pixel) -> i128 {
        let ([dx, dy], [x, y]) = (self.offset(self.to), self.offset(pixel));
        dx * y - dy * x
    }

    /// The pixel in which each edge passes from one side of the other to the opposite side.
    fn crossing(&self, other: &Self) -> Option<Pixel> {
        let [before, after] = [self.from, self.to].map(|end| other.left(end));
        if before.signum() * after.signum() >= 0 || self.left(other.from).signum() * self.left(other.to).signum() >= 0 {
            return None;
        }
        let (part, whole) = (before.abs(), before.abs() + after.abs());
        let steps = self.offset(self.to).map(|length| {
            // The estimate is within a few steps, so its remainder fits though the two products do not.
            let estimate = (length as f64 * (part as f64 / whole as f64)) as i128;
            let remainder = length.wrapping_mul(part).wrapping_sub(estimate.wrapping_mul(whole));
            estimate + (2 * remainder + whole).div_euclid(2 * whole)
        });
        Some([0, 1].map(|axis| self.from[axis] + steps[axis] as i64))
    }

    /// Whether it passes through a block of pixels within its bounds. Of the block's corners, only the lowest counts.
    fn passes(&self, [low, high]: [Pixel; 2]) -> bool {
        let [dx, dy] = self.offset(self.to);
        let [width, height] = [0, 1].map(|axis| i128::from(high[axis] - low[axis] + 1));
        let through_corner = 2 * self.left(low) == dx - dy;
        (self.left(low) + self.left(high)).abs() < dx.abs() * height + dy.abs() * width || through_corner
    }

    /// Adds the pixels of a k-d tree that it passes within a block, and returns how many nodes it has visited.
    fn find_passed(&self, tree: &[Pixel], axis: usize, block: [Pixel; 2], passed: &mut Vec<Pixel>) -> usize {
        let ([low, high], middle) = (block, tree.len() / 2);
        if tree.is_empty() || low[0] > high[0] || low[1] > high[1] || !self.passes(block) {
            return 0;
        }
        let pixel = tree[middle];
        if (0..2).all(|axis| (low[axis]..=high[axis]).contains(&pixel[axis])) && self.passes([pixel; 2]) {
            passed.push(pixel);
        }
        let (mut below, mut above) = (block, block);
        (below[1][axis], above[0][axis]) = (high[axis].min(pixel[axis]), low[axis].max(pixel[axis]));
        1 + self.find_passed(&tree[..middle], 1 - axis, below, passed)
            + self.find_passed(&tree[middle + 1..], 1 - axis, above, passed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_edges_cross_afterwards_and_each_ring_keeps_its_corners() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut crossed = 0;
        for round in 0..600 {
            // A small grid is full of ties, and a long narrow band has edges that nearly coincide.
            let (length, width) = [(0, 3), (0, 12), (40, 2), (1 << 52, 2), (1 << 52, 40), (0, 1 << 52)][round % 6];
            let slope = random.f64() * 2.0 - 1.0;
            let mut corner = |_| {
                let x = random.i64(-length..=length);
                [x, (x as f64 * slope) as i64].map(|number| number + random.i64(-width..=width))
            };
            let rings: Vec<Vec<Pixel>> = (0..2).map(|_| (0..7).map(&mut corner).collect()).collect();
            let count = |rings: &[Vec<Pixel>]| {
                let all: Vec<Edge> = rings.iter().flat_map(|ring| edges(ring)).collect();
                let splits = |a: &Edge, b: &Edge| a.left(b.from).signum() * a.left(b.to).signum() < 0;
                all.iter().map(|a| all.iter().filter(|b| splits(a, b) && splits(b, a)).count()).sum::<usize>()
            };
            let bent = snap_round(rings.clone()).unwrap();
            crossed += usize::from(count(&rings) > 0);
            assert_eq!(count(&bent), 0, "{rings:?}");
            for (ring, bent) in rings.iter().zip(&bent) {
                let mut corners = bent.iter();
                assert!(edges(ring).all(|edge| corners.any(|&corner| corner == edge.from)), "{rings:?}");
            }
        }
        assert!(crossed > 500);
    }
}
