//! A tree of axes, which shows that no piece of one shape meets a piece of the other.
//!
//! Each step splits one shape's pieces by how far they reach along a direction, so a checker needs neither our trees
//! nor our numbering. A level is chosen where no piece ends within round-off of it, so floats sort the pieces exactly.

use crate::error::Error;
use crate::exact::{IntVec, Number, PAIR_ERROR, UNDERFLOW};
use crate::math::{Aabb, Frame, ROUNDING, Vec3, Vector, VectorExt};
use crate::mid_phase::extent::extent_error;
use crate::mid_phase::pair::CompositePair;
use crate::mid_phase::traverse::{PlacedPart, near_parts};
use crate::narrow_phase::{self, ConvexPair, Extent, Proof, ProofStep, proof_point};
use crate::shape::composite::facet;
use crate::shape::{PartShape, Piece, Placed};

/// Past either limit there is no proof, and the verdict stays as it is.
const MOST_STEPS: usize = 1 << 18;
const MOST_VISITS_A_PIECE: usize = 256;
/// Steps of Gilbert's (1966) algorithm in search of an axis, before the pieces are split instead.
const SEARCH_STEPS: usize = 6;

/// An edge of a polygon's ring, a triangle of a mesh, or a convex part.
#[derive(Clone, Copy)]
struct Item {
    part: u32,
    corners: [u32; 3],
}

/// A shape's parts, along the world's axes about the shape's position.
struct Pieces<'a, V: Vector> {
    parts: Vec<(PlacedPart<'a, V>, Frame<V>)>,
    position: V,
    error_bound: f64,
}

impl<'a, V: Vector> Pieces<'a, V> {
    fn of(placed: &'a Placed<'_, V>) -> (Self, Vec<Item>) {
        let count = placed.geometry.part_count();
        let parts = (0..count).map(|index| PlacedPart::of(placed, index));
        let parts: Vec<_> = parts.map(|part| (part, part.poses().frame_at(V::ZERO))).collect();
        let mut items = Vec::new();
        for (part, (placed, _)) in (0..).zip(&parts) {
            let facets = placed.shape.as_surface().map_or(vec![[0; 3]].into(), |surface| surface.given_facets());
            items.extend(facets.iter().map(|&corners| Item { part, corners }));
        }
        (Self { parts, position: placed.pose.position, error_bound: extent_error(placed) }, items)
    }

    fn facet(&self, item: Item) -> Option<[V; 3]> {
        let (part, frame) = &self.parts[item.part as usize];
        let surface = part.shape.as_surface()?;
        Some(item.corners.map(|corner| frame.apply(surface.vertices[corner as usize])))
    }

    /// A point of a piece that is furthest along a unit direction. That of a half-space is its origin.
    #[inline]
    fn support(&self, item: Item, direction: V) -> V {
        let (part, frame) = &self.parts[item.part as usize];
        let further = |best: V, next: V| if next.dot(direction) > best.dot(direction) { next } else { best };
        let of_convex = || frame.apply(part.shape.support(frame.rotation.unapply(direction)));
        self.facet(item).map_or_else(of_convex, |[a, b, c]| further(further(a, b), c))
    }

    fn height(&self, item: Item, direction: V) -> f64 {
        self.support(item, direction).dot(direction)
    }

    /// The piece that reaches furthest, and its point.
    fn foremost(&self, items: &[Item], direction: V) -> (Item, V) {
        let further =
            |best: (Item, V), next: (Item, V)| if next.1.dot(direction) > best.1.dot(direction) { next } else { best };
        let first = (items[0], self.support(items[0], direction));
        items[1..].iter().map(|&item| (item, self.support(item, direction))).fold(first, further)
    }

    fn is_unbounded(&self, item: Item) -> bool {
        self.parts[item.part as usize].0.is_unbounded()
    }

    fn with_piece<T>(&self, item: Item, ask: impl FnOnce(Piece<'_, V>) -> T) -> T {
        let part = &self.parts[item.part as usize].0;
        match part.shape {
            PartShape::Convex(convex) => ask(part.piece(convex)),
            PartShape::Surface(surface) => {
                ask(part.piece(&facet::piece(item.corners.map(|corner| surface.vertices[corner as usize]))))
            }
        }
    }

    /// The direction along which the ends of the pieces spread most, that spread, and a level near their median.
    fn split(&self, items: &[Item]) -> Option<(V, f64, f64)> {
        let axes = (0..2 * V::DIM).map(|index| V::axis(index / 2) * if index % 2 == 0 { 1.0 } else { -1.0 });
        let best = |directions: &mut dyn Iterator<Item = V>| {
            let spread = |direction: V| {
                let ends = Aabb::around(items.iter().map(|&item| Vec3::splat(self.height(item, direction))));
                (direction, ends.max.x - ends.min.x)
            };
            let (direction, spread) = directions.map(spread).max_by(|a, b| a.1.total_cmp(&b.1))?;
            let mut ends: Vec<f64> = items.iter().map(|&item| self.height(item, direction)).collect();
            ends.sort_unstable_by(f64::total_cmp);
            let gaps = (1..ends.len()).filter(|&index| ends[index] - ends[index - 1] > 4.0 * self.error_bound);
            let index = gaps.min_by_key(|index| index.abs_diff(ends.len() / 2))?;
            Some((direction, spread, ends[index - 1].midpoint(ends[index])))
        };
        // Of two facets with the same box, one has a corner beyond the plane or a side of the other.
        let normals = |&item: &Item| {
            let corners = self.facet(item);
            let up = corners.and_then(facet::normal).unwrap_or(V::axis(0));
            let side =
                move |i: usize| corners.map(|corners| (corners[(i + 1) % 3] - corners[i]).to_3d().cross(up.to_3d()));
            let sides = (0..3).filter_map(move |i| V::from_3d(side(i)?).unit());
            [up, -up].into_iter().chain(sides).chain(V::from_3d(Vec3::new(0.8, 0.5, 0.3)).unit())
        };
        best(&mut { axes }).or_else(|| best(&mut items.iter().take(4).flat_map(normals)))
    }

    /// How far the pieces reach along an axis, exactly. Only those that floats cannot rule out are asked.
    fn extent(&self, items: &[Item], axis: &IntVec) -> Option<Extent> {
        let direction: V = axis.unit()?;
        let level = self.foremost(items, direction).1.dot(direction) - 4.0 * self.error_bound;
        let rivals = items.iter().filter(|&&item| self.is_unbounded(item) || self.height(item, direction) >= level);
        let extents = rivals.map(|&item| self.with_piece(item, |piece| Extent::of(&piece, axis)));
        extents.reduce(|most, next| Some(most?.max(next?)))?
    }

    /// Whether a piece ends short of a level along an axis, both measured from the shape's position.
    fn is_below(&self, item: Item, axis: V, level: f64) -> bool {
        let (length, direction) = (axis.safe_length(), axis.unit().unwrap_or(V::ZERO));
        let excess = self.height(item, direction) - level / length;
        if length > UNDERFLOW && excess.abs() > self.error_bound + 4.0 * ROUNDING * (level / length).abs() {
            return excess < 0.0;
        }
        self.with_piece(item, |piece| Extent::is_short_of(&piece, self.position, axis, level))
    }
}

fn coordinates<V: Vector>(vector: V) -> impl Iterator<Item = f64> {
    (0..V::DIM).map(move |axis| vector[axis] + 0.0)
}

/// An axis along which all pieces of the second group lie beyond all of the first.
fn parting_axis<V: Vector>([a, b]: [&Pieces<'_, V>; 2], [first, second]: [&[Item]; 2]) -> Option<Vec<Number>> {
    let of_pair = || {
        let proof =
            a.with_piece(first[0], |p| b.with_piece(second[0], |q| narrow_phase::proof(&ConvexPair::new(p, q))));
        if let Some(Proof::Axis(axis)) = proof { Some(axis) } else { None }
    };
    let is_unbounded =
        [(a, first), (b, second)].map(|(pieces, items)| items.iter().any(|&item| pieces.is_unbounded(item)));
    if is_unbounded != [false; 2] {
        // A half-space's normal parts it from all that it does not touch.
        let is_alone = (!is_unbounded[0] || first.len() == 1) && (!is_unbounded[1] || second.len() == 1);
        return is_alone.then(of_pair)?;
    }
    let offset = b.position - a.position;
    let error_bound = a.error_bound + b.error_bound + PAIR_ERROR * offset.norm_l1();
    let lowest = |axis: V| {
        let (near, far) = (a.foremost(first, axis), b.foremost(second, -axis));
        (far.1 + offset - near.1, [a.facet(near.0), b.facet(far.0)])
    };
    let parts = |axis: V| (lowest(axis).0.dot(axis) > error_bound).then_some(axis);
    let search = || {
        let (mut closest, mut facets) = lowest(offset.unit().unwrap_or(V::axis(0)));
        for _ in 0..SEARCH_STEPS {
            let axis = closest.unit()?;
            let vertex;
            (vertex, facets) = lowest(axis);
            if vertex.dot(axis) > error_bound {
                return Some(axis);
            }
            closest = facet::nearest([closest, vertex, vertex], V::ZERO);
        }
        // That converges slowly between flat sides, whose own normals do better.
        let normals = facets.into_iter().filter_map(|corners| facet::normal(corners?));
        normals.map(|normal| normal * 1f64.copysign(normal.dot(closest))).find_map(parts)
    };
    let found = search().map(|axis| coordinates(axis).map(Number::float).collect());
    found.or_else(|| (first.len() + second.len() == 2).then(of_pair)?)
}

/// The shapes are apart.
pub(super) fn proof<V: Vector>(a: &Placed<'_, V>, b: &Placed<'_, V>) -> Option<Proof> {
    let ((a, first), (b, second)) = (Pieces::of(a), Pieces::of(b));
    let (shapes, mut visits_left) = ([&a, &b], MOST_STEPS + MOST_VISITS_A_PIECE * (first.len() + second.len()));
    let (mut steps, mut pending) = (Vec::new(), vec![[first, second]]);
    while let Some(groups) = pending.pop() {
        visits_left =
            visits_left.checked_sub(groups[0].len() + groups[1].len()).filter(|_| steps.len() < MOST_STEPS)?;
        if let Some(axis) = parting_axis(shapes, [&groups[0], &groups[1]]) {
            steps.push(ProofStep::Axis(axis));
            continue;
        }
        let splits = (0..2).filter_map(|shape| Some((shape, shapes[shape].split(&groups[shape])?)));
        let Some((shape, (axis, _, level))) = splits.max_by(|p, q| p.1.1.total_cmp(&q.1.1)) else {
            // Each group is copies of one piece, to round-off.
            let axis = parting_axis(shapes, [&groups[0][..1], &groups[1][..1]])?;
            steps.push(is_parted(shapes, &groups, &axis).ok()?.then_some(ProofStep::Axis(axis))?);
            continue;
        };
        steps.push(ProofStep::Split { shape, axis: coordinates(axis).collect(), level });
        pending.extend(halves(shapes[shape], groups, shape, axis, level));
    }
    Some(Proof::Tree(steps))
}

/// The groups with the pieces that reach the level, and then those with the pieces below it.
fn halves<V: Vector>(
    pieces: &Pieces<'_, V>,
    groups: [Vec<Item>; 2],
    shape: usize,
    axis: V,
    level: f64,
) -> [[Vec<Item>; 2]; 2] {
    let (below, rest) = groups[shape].iter().partition(|&&item| pieces.is_below(item, axis, level));
    [rest, below].map(|half: Vec<Item>| if shape == 0 { [half, groups[1].clone()] } else { [groups[0].clone(), half] })
}

fn is_parted<V: Vector>([a, b]: [&Pieces<'_, V>; 2], groups: &[Vec<Item>; 2], axis: &[Number]) -> Result<bool, Error> {
    let axis = proof_point::<V>(axis)?.scaled;
    let is_gap = || {
        a.extent(&groups[0], &axis).zip(b.extent(&groups[1], &-&axis)).is_some_and(|(near, far)| near.is_clear_of(&far))
    };
    Ok(groups.iter().any(Vec::is_empty) || is_gap())
}

/// Accepts a tree whose axes part all pairs of pieces, between shapes of which neither holds a shell of the other.
pub(crate) fn check_tree<V: Vector>(steps: &[ProofStep], a: &Placed<'_, V>, b: &Placed<'_, V>) -> Result<(), Error> {
    let ((own, first), (other, second)) = (Pieces::of(a), Pieces::of(b));
    let (shapes, mut pending) = ([&own, &other], vec![[first, second]]);
    for step in steps {
        let groups = pending.pop().ok_or(Error::MalformedTree)?;
        match *step {
            ProofStep::Axis(ref axis) if is_parted(shapes, &groups, axis)? => {}
            ProofStep::Axis(_) => return Err(Error::AxisDoesNotSeparate),
            ProofStep::Split { ref axis, .. } if axis.len() != V::DIM => {
                return Err(Error::WrongDimension { what: "the proof", dimension: V::DIM });
            }
            ProofStep::Split { shape, ref axis, level } => {
                let axis = V::from_fn(|i| axis[i]).checked("the axis of a split")?;
                let pieces = shapes.get(shape).filter(|_| level.is_finite()).ok_or(Error::MalformedTree)?;
                pending.extend(halves(pieces, groups, shape, axis, level));
            }
        }
    }
    if !pending.is_empty() {
        return Err(Error::MalformedTree);
    }
    let mut is_inside = false;
    near_parts(a, b, 0.0, &mut |a, b| {
        let holds = |pair: CompositePair<'_, V>| {
            pair.contains_shell() || pair.reversed().is_some_and(|pair| pair.contains_shell())
        };
        is_inside |= CompositePair::of(&a, &b).is_ok_and(holds);
        0.0
    });
    if is_inside { Err(Error::ShellInside) } else { Ok(()) }
}
