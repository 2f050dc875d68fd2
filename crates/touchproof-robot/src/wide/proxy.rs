//! A part for the filter: a sphere, a capsule and a few corners around it, and a few balls inside it.

use touchproof::Vector;
use touchproof::d3::{Pose, Shape, Vec3};

use super::LANES;
use super::frames::CHOICE_ERROR;
use super::lanes::single;
use crate::collision::bounds::{Capsule, Sphere};
use crate::collision::part::Part;

pub(super) const MOST_CORNERS: usize = 4 * LANES;
/// The depth of a ball that proves nothing.
const OUTSIDE: f64 = -1e20;

/// A ball on each lane.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Pack {
    pub centers: [[f32; LANES]; 3],
    pub radii: [f32; LANES],
}

/// As many corners as are searched without a branch.
pub(super) type Block = [Pack; MOST_CORNERS / LANES];

/// In the turned frame that carries the part.
#[derive(Debug)]
pub(crate) struct Proxy {
    pub(super) center: [f32; 3],
    pub(super) radius: f32,
    pub(super) capsule_center: [f32; 3],
    pub(super) capsule_axis: [f32; 3],
    pub(super) capsule_half_length: f32,
    pub(super) capsule_radius: f32,
    /// Their hull holds the part.
    pub(super) corners: Vec<Pack>,
    /// The same, widened for the error of a choice, and repeated to fill whole blocks.
    pub(super) blocks: Vec<Block>,
    /// What those were widened by, mostly to make up for the corners that were left out.
    pub(super) slack: f32,
    /// Whether the part is convex, and holds those corners without that slack.
    pub(super) is_polytope: bool,
    /// The centre and radius of the largest inner ball.
    pub(super) deepest: ([f32; 3], f32),
    /// They fill the part's hull as well as they can. The nearest gives a direction to try.
    pub(super) inner: Pack,
    /// How deep in the part itself each of their centres is.
    pub(super) depths: [f32; LANES],
    /// No less than any length above.
    pub(super) size: f32,
}

impl Proxy {
    /// Rounding in `f64` and the error of a distance, 1e-7 of size, are both far within the margin.
    pub(super) fn new(part: &Part, pose: &Pose) -> Self {
        let (corners, slack) = few_corners(&part.corners);
        let inner = inner_balls(part.hull(), &corners);
        let capsule = match &part.pieces[..] {
            [only] => only.capsule,
            _ => Capsule::around(&corners.iter().map(|ball| ball.center).collect::<Vec<_>>())
                .widened(corners.iter().map(|ball| ball.radius).fold(0.0, f64::max)),
        };
        let (ball, capsule) = (part.ball.at(pose), capsule.at(pose));
        let pack = |balls: &[Sphere]| {
            let balls: [_; LANES] = std::array::from_fn(|lane| balls[lane % balls.len()].at(pose));
            let centers = [0, 1, 2].map(|axis| balls.map(|ball| ball.center[axis] as f32));
            Pack { centers, radii: balls.map(|ball| ball.radius as f32) }
        };
        let proved = |ball: &Sphere| Some(depth(&part.shape, ball.center)).filter(|&it| it > 0.0).unwrap_or(OUTSIDE);
        let packs: Vec<_> = corners.chunks(LANES).map(pack).collect();
        let size = (pose.position().length() + 2.0 * part.ball.radius + part.ball.center.length()) as f32;
        let widened = |pack: Pack| Pack { radii: pack.radii.map(|radius| radius + CHOICE_ERROR * size), ..pack };
        let block = |packs: &[Pack]| std::array::from_fn(|index| widened(packs[index % packs.len()]));
        let middle = inner.iter().fold(inner[0], |best, ball| if ball.radius > best.radius { *ball } else { best });
        // The hull of a rounded part that stands aside is larger than the part.
        let radius = if part.is_polytope { depth(&part.shape, middle.center) } else { middle.radius };
        Self {
            blocks: packs.chunks(MOST_CORNERS / LANES).map(block).collect(),
            slack: slack as f32 + CHOICE_ERROR * size,
            is_polytope: part.is_polytope && radius >= 0.0,
            deepest: (single(pose.apply(middle.center)), radius.max(0.0) as f32),
            center: single(ball.center),
            radius: ball.radius as f32,
            capsule_center: single(capsule.center),
            capsule_axis: single(capsule.axis),
            capsule_half_length: capsule.half_length as f32,
            capsule_radius: capsule.radius as f32,
            corners: packs,
            inner: pack(&inner),
            depths: std::array::from_fn(|lane| proved(&inner[lane]) as f32),
            size,
        }
    }
}

fn depth(shape: &Shape, point: Vec3) -> f64 {
    shape.at(Pose::IDENTITY).nearest_point(point).map_or(OUTSIDE, |found| -found.distance)
}

/// Of many points, the furthest in each of a few directions, all widened until their hull holds the rest.
/// Also gives that widening.
fn few_corners(all: &[Sphere]) -> (Vec<Sphere>, f64) {
    let (mut corners, points): (Vec<Sphere>, Vec<Sphere>) = all.iter().partition(|ball| ball.radius > 0.0);
    let simplified = || {
        let points: Vec<_> = points.iter().map(|ball| ball.center).collect();
        let vertices = Shape::convex(&points).ok()?.drawing().vertices;
        if vertices.len() <= MOST_CORNERS {
            return Some((vertices, 0.0));
        }
        let kept = furthest(&vertices);
        let hull = Shape::convex(&kept).ok()?;
        Some((kept, vertices.iter().map(|&vertex| -depth(&hull, vertex)).fold(0.0, f64::max)))
    };
    let (kept, radius) = simplified().unwrap_or_else(|| (points.iter().map(|ball| ball.center).collect(), 0.0));
    corners.extend(kept.into_iter().map(|center| Sphere { center, radius }));
    (corners, radius)
}

/// Support points along a Fibonacci lattice of directions. Each is the one that those before it fall most short of.
fn furthest(vertices: &[Vec3]) -> Vec<Vec3> {
    const DIRECTIONS: usize = 1024;
    const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
    let with_support = |step: usize| {
        let z = (2 * step + 1) as f64 / DIRECTIONS as f64 - 1.0;
        let ((sin, cos), ring) = (libm::sincos(GOLDEN_ANGLE * step as f64), (1.0 - z * z).sqrt());
        let direction = Vec3::new(ring * cos, ring * sin, z);
        let heights = vertices.iter().map(|&vertex| (vertex.dot(direction), vertex));
        Some((f64::INFINITY, direction, heights.reduce(|best, one| if one.0 > best.0 { one } else { best })?.1))
    };
    let mut lattice: Vec<_> = (0..DIRECTIONS).filter_map(with_support).collect();
    let next = || {
        let &(_, _, kept) = lattice.iter().max_by(|a, b| a.0.total_cmp(&b.0)).filter(|worst| worst.0 > 0.0)?;
        for (shortfall, direction, support) in &mut lattice {
            *shortfall = shortfall.min((*support - kept).dot(*direction));
        }
        Some(kept)
    };
    std::iter::from_fn(next).take(MOST_CORNERS).collect()
}

/// Chosen greedily, from between the middle and each corner, to leave the corners least far outside.
fn inner_balls(hull: &Shape, corners: &[Sphere]) -> Vec<Sphere> {
    const SHARES: [f64; 4] = [0.3, 0.55, 0.75, 1.0];
    let corners: Vec<_> = corners.iter().step_by(corners.len().div_ceil(MOST_CORNERS)).collect();
    let middle = corners.iter().map(|corner| corner.center).sum::<Vec3>() / corners.len() as f64;
    let on_spokes = corners.iter().flat_map(|corner| SHARES.map(|share| middle + (corner.center - middle) * share));
    let with_gaps = |center: Vec3| {
        let ball = Sphere { center, radius: depth(hull, center).max(0.0) };
        let gap = |corner: &&Sphere| ((corner.center - center).length() + corner.radius - ball.radius).max(0.0);
        (ball, corners.iter().map(gap).collect::<Vec<_>>())
    };
    let candidates: Vec<_> = on_spokes.chain([middle]).map(with_gaps).collect();
    let mut least = vec![f64::INFINITY; corners.len()];
    let next = |_| {
        let cost = |gaps: &[f64]| gaps.iter().zip(&least).map(|(gap, least)| gap.min(*least).powi(2)).sum::<f64>();
        let costs = candidates.iter().map(|(ball, gaps)| (cost(gaps), ball, gaps));
        let (_, ball, gaps) = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the middle is a candidate");
        least.iter_mut().zip(gaps).for_each(|(least, gap)| *least = least.min(*gap));
        *ball
    };
    (0..LANES).map(next).collect()
}
