//! Convex polytopes of any dimension with rational corners, split by the double description method (Motzkin and others).

use std::cmp::Ordering;

use super::cell::Plane;
use crate::exact::RationalPoint;

#[derive(Clone)]
pub(super) struct Polytope {
    pub corners: Vec<RationalPoint>,
    /// For each corner, the numbers of the bounding planes that pass through it.
    incidences: Vec<Vec<usize>>,
    planes: usize,
}

impl Polytope {
    /// A point, a segment, or a strictly convex polygon with its corners in order.
    pub fn polygon(corners: Vec<RationalPoint>) -> Self {
        let planes = corners.len();
        Self { incidences: (0..planes).map(|edge| vec![edge, (edge + 1) % planes]).collect(), corners, planes }
    }

    /// A rectangle or a box, of any slant. Each bit of a corner's index says at which end of an axis it is.
    pub fn block(corners: Vec<RationalPoint>) -> Self {
        let axes = corners.len().ilog2() as usize;
        let sides = |index: usize| (0..axes).map(|axis| 2 * axis + (index >> axis & 1)).collect();
        Self { incidences: (0..corners.len()).map(sides).collect(), corners, planes: 2 * axes }
    }

    pub fn is_split_by(&self, plane: &Plane) -> bool {
        let sides: Vec<_> = self.corners.iter().map(|corner| plane.side(corner)).collect();
        sides.contains(&Ordering::Less) && sides.contains(&Ordering::Greater)
    }

    /// The parts below and above a plane. A polytope that lies in the plane has neither.
    pub fn split(self, plane: &Plane) -> [Option<Self>; 2] {
        let sides: Vec<_> = self.corners.iter().map(|corner| plane.side(corner)).collect();
        match [Ordering::Less, Ordering::Greater].map(|side| sides.contains(&side)) {
            [false, false] => return [None, None],
            [true, false] => return [Some(self), None],
            [false, true] => return [None, Some(self)],
            [true, true] => {}
        }
        let on = |side: Ordering| sides.iter().enumerate().filter(move |it| *it.1 == side).map(|it| it.0);
        let mut section = Self { corners: Vec::new(), incidences: Vec::new(), planes: self.planes + 1 };
        let mut add = |corner: RationalPoint, incidences: Vec<usize>| {
            section.corners.push(corner);
            section.incidences.push([incidences, vec![self.planes]].concat());
        };
        on(Ordering::Equal).for_each(|index| add(self.corners[index].clone(), self.incidences[index].clone()));
        for (low, high) in on(Ordering::Less).flat_map(|low| on(Ordering::Greater).map(move |high| (low, high))) {
            // Two corners end an edge unless a third is on all the planes that they share.
            let mut shared = self.incidences[low].clone();
            shared.retain(|plane| self.incidences[high].contains(plane));
            let is_on_all = |own: &&Vec<usize>| shared.iter().all(|plane| own.contains(plane));
            if self.incidences.iter().filter(is_on_all).count() == 2 {
                add(plane.meet(&[self.corners[low].clone(), self.corners[high].clone()]).reduced(), shared);
            }
        }
        [Ordering::Less, Ordering::Greater].map(|side| {
            let mut half = section.clone();
            half.corners.extend(on(side).map(|index| self.corners[index].clone()));
            half.incidences.extend(on(side).map(|index| self.incidences[index].clone()));
            Some(half)
        })
    }

    /// What is above none of the planes, if that has as many dimensions and lies in none of them.
    pub fn below(self, planes: &[Plane]) -> Option<Self> {
        planes.iter().try_fold(self, |rest, plane| rest.split(plane)[0].take())
    }
}
