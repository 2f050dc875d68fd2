//! Convex cells with rational corners, which planes split without rounding.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::exact::{Int, IntVec, RationalPoint};
use crate::math::Vec3;

/// Two points of a line. New corners are cut from these, so their digits do not pile up with each split.
type Line = Rc<[RationalPoint; 2]>;

/// The points `p` with `normal · p = offset`. Above is where the normal points.
#[derive(Clone)]
pub(super) struct Plane {
    pub normal: IntVec,
    pub offset: Int,
}

impl Plane {
    pub fn through(point: &RationalPoint, normal: &IntVec) -> Self {
        Self { normal: normal * &point.weight, offset: normal.dot(&point.scaled) }
    }

    /// A positive multiple of the point's height.
    fn height(&self, point: &RationalPoint) -> Int {
        self.normal.dot(&point.scaled) - &self.offset * &point.weight
    }

    pub fn side(&self, point: &RationalPoint) -> Ordering {
        self.height(point).cmp(&Int::ZERO)
    }

    /// The line is not parallel to the plane.
    pub fn meet(&self, [from, to]: &[RationalPoint; 2]) -> RationalPoint {
        let (here, there) = (self.height(from), self.height(to));
        let (scaled, weight) =
            (&(&to.scaled * &here) - &(&from.scaled * &there), here * &to.weight - there * &from.weight);
        if weight < Int::ZERO {
            RationalPoint { scaled: -&scaled, weight: -weight }
        } else {
            RationalPoint { scaled, weight }
        }
    }
}

/// A plane, and the line in which it meets the plane of the polygon that it is to split.
pub(super) struct Wall {
    pub plane: Plane,
    line: Line,
}

impl Wall {
    /// `section` is a part of that line.
    pub fn along(plane: Plane, section: &Cell) -> Self {
        Self { plane, line: section.edges[0].clone() }
    }
}

/// A point, a segment or a strictly convex polygon.
#[derive(Clone)]
pub(super) struct Cell {
    pub corners: Vec<RationalPoint>,
    /// The line of the edge that leaves each corner.
    edges: Vec<Line>,
}

impl Cell {
    /// The corners are distinct, and no three are in line.
    pub fn new(corners: Vec<RationalPoint>) -> Self {
        let edge = |i: usize| Rc::new([corners[i].clone(), corners[(i + 1) % corners.len()].clone()]);
        Self { edges: (0..corners.len()).map(edge).collect(), corners }
    }

    /// Vectors that span the cell.
    pub fn tangents(&self) -> Vec<IntVec> {
        self.corners.iter().skip(1).take(2).map(|corner| self.corners[0].towards(corner)).collect()
    }

    /// Planes that meet in the cell's span. A facet has one, whose normal is on its front.
    pub fn planes(&self, dimension: usize) -> Vec<Plane> {
        let normals = match &self.tangents()[..] {
            [] => (0..dimension).map(IntVec::axis).collect(),
            [along] if dimension == 2 => vec![along.cross(&IntVec::axis(2))],
            [along] => (0..3).map(|axis| along.cross(&IntVec::axis(axis))).filter(|normal| !normal.is_zero()).collect(),
            [first, second, ..] => vec![first.cross(second)],
        };
        normals.iter().map(|normal| Plane::through(&self.corners[0], normal)).collect()
    }

    /// Within its span, the cell is what lies above none of these.
    pub fn walls(&self) -> Vec<Wall> {
        let tangents = self.tangents();
        let normal = tangents.get(1).map(|second| tangents[0].cross(second));
        let wall = |i: usize| {
            let (from, to) = (&self.corners[i], &self.corners[(i + 1) % self.corners.len()]);
            let outward = normal.as_ref().map_or_else(|| to.towards(from), |normal| from.towards(to).cross(normal));
            Wall { plane: Plane::through(from, &outward), line: self.edges[i].clone() }
        };
        if tangents.is_empty() { Vec::new() } else { (0..self.corners.len()).map(wall).collect() }
    }

    pub fn lies_in(&self, plane: &Plane) -> bool {
        self.corners.iter().all(|corner| plane.side(corner).is_eq())
    }

    pub fn holds(&self, point: &RationalPoint, dimension: usize) -> bool {
        self.planes(dimension).iter().all(|plane| plane.side(point).is_eq())
            && self.walls().iter().all(|wall| wall.plane.side(point).is_le())
    }

    /// A point of the relative interior, near the mean of the corners.
    pub fn middle(&self) -> RationalPoint {
        RationalPoint::mediant(&self.corners)
    }

    /// The edge that leaves a corner, if it passes through a plane that has the corners on these sides.
    fn crossing_edge(&self, sides: &[Ordering], corner: usize) -> Option<&Line> {
        let is_repeated = sides.len() == 2 && corner == 1;
        let crosses = sides[corner] as i8 * (sides[(corner + 1) % sides.len()] as i8) < 0;
        (crosses && !is_repeated).then(|| &self.edges[corner])
    }

    /// What a plane cuts from the cell, where that has one dimension less.
    pub fn section(&self, plane: &Plane) -> Option<Self> {
        let sides: Vec<_> = self.corners.iter().map(|corner| plane.side(corner)).collect();
        let mut points = Vec::new();
        for (index, corner) in self.corners.iter().enumerate() {
            points.extend(sides[index].is_eq().then(|| corner.clone()));
            points.extend(self.crossing_edge(&sides, index).map(|edge| plane.meet(edge)));
        }
        (!points.is_empty() && points.len() + 1 == self.corners.len().min(3)).then(|| Self::new(points))
    }

    /// The parts below and above a wall. A cell that lies in the wall has neither.
    pub fn split(self, wall: &Wall) -> [Option<Self>; 2] {
        let sides: Vec<_> = self.corners.iter().map(|corner| wall.plane.side(corner)).collect();
        match [Ordering::Less, Ordering::Greater].map(|side| sides.contains(&side)) {
            [false, false] => return [None, None],
            [true, false] => return [Some(self), None],
            [false, true] => return [None, Some(self)],
            [true, true] => {}
        }
        let mut halves = [(); 2].map(|()| Self { corners: Vec::new(), edges: Vec::new() });
        for (index, (corner, edge)) in self.corners.iter().zip(&self.edges).enumerate() {
            let crossing = self.crossing_edge(&sides, index).map(|edge| wall.plane.meet(edge));
            let (here, next) = (sides[index], sides[(index + 1) % sides.len()]);
            for (half, beyond) in halves.iter_mut().zip([Ordering::Greater, Ordering::Less]) {
                let onward = if next == beyond && sides.len() > 2 { &wall.line } else { edge };
                let mut add = |corner: &RationalPoint, edge: &Line| {
                    half.corners.push(corner.clone());
                    half.edges.push(edge.clone());
                };
                if here != beyond {
                    add(corner, if here.is_eq() { onward } else { edge });
                }
                crossing.iter().for_each(|crossing| add(crossing, onward));
            }
        }
        halves.map(Some)
    }

    /// What is left of the cell without another, which takes something only if it spans as much.
    pub fn without(self, other: &Self, dimension: usize) -> Vec<Self> {
        if !other.planes(dimension).iter().all(|plane| self.lies_in(plane)) {
            return vec![self];
        }
        let (mut left, mut within) = (Vec::new(), self.clone());
        for wall in other.walls() {
            if within.lies_in(&wall.plane) {
                continue;
            }
            let [Some(below), above] = within.split(&wall) else { return vec![self] };
            left.extend(above);
            within = below;
        }
        left
    }
}

/// Where another facet passes through the relative interior of a cell, or ends on it.
pub(super) struct Cut {
    pub wall: Rc<Wall>,
    pub section: Cell,
}

/// Splits a facet into cells that no cut enters, by binary space partition along the cuts themselves.
pub(super) fn partition(facet: &Cell, cuts: Vec<Cut>) -> Vec<Cell> {
    let (mut cells, mut pending) = (Vec::new(), vec![(facet.clone(), cuts)]);
    while let Some((cell, cuts)) = pending.pop() {
        if cuts.is_empty() {
            cells.push(cell);
            continue;
        }
        let wall = median_wall(facet, &cuts).map_or_else(|| cuts[cuts.len() / 2].wall.clone(), Rc::new);
        let mut shares = [Vec::new(), Vec::new()];
        for cut in cuts {
            for (share, section) in shares.iter_mut().zip(cut.section.split(&wall)) {
                share.extend(section.map(|section| Cut { wall: cut.wall.clone(), section }));
            }
        }
        pending.extend(cell.split(&wall).into_iter().zip(shares).filter_map(|(half, cuts)| Some((half?, cuts))));
    }
    cells
}

/// A wall across an axis that has a good share of many cuts on either side. The cuts' own walls would not halve the
/// outline of a round hole, and the time would be quadratic.
fn median_wall(facet: &Cell, cuts: &[Cut]) -> Option<Wall> {
    const MANY: usize = 12;
    if cuts.len() < MANY || facet.corners.len() < 3 {
        return None;
    }
    let ends: Vec<_> = cuts.iter().map(|cut| [0, 1].map(|end| cut.section.corners[end].approximate())).collect();
    let across = |axis: usize| {
        let mut levels: Vec<f64> = ends.iter().map(|[from, to]: &[Vec3; 2]| from[axis].midpoint(to[axis])).collect();
        let level = *levels.select_nth_unstable_by(cuts.len() / 2, f64::total_cmp).1;
        // Ends are known within 4u, and only those that are clear of the wall for certain count.
        let margin = 4.0 * f64::EPSILON * level.abs() + f64::MIN_POSITIVE;
        let clear =
            |sense: f64| ends.iter().filter(|ends| ends.iter().all(|end| (end[axis] - level) * sense > margin)).count();
        (clear(1.0).min(clear(-1.0)), axis, level)
    };
    let (fewest, axis, level) = (0..3).map(across).max_by_key(|&(fewest, ..)| fewest)?;
    let plane = Plane::through(&RationalPoint::exactly([Vec3::new(level, level, level)])[0], &IntVec::axis(axis));
    let section = facet.section(&plane).filter(|_| 4 * fewest >= cuts.len())?;
    Some(Wall::along(plane, &section))
}
