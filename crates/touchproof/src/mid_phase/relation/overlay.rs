//! The overlay of two flat-sided shapes: each facet in cells, and for each cell which shapes lie on either side of it.
//!
//! A facet is cut wherever another one meets it, in integers and in its own part's frame. The sides of a cell then
//! follow from winding numbers at one of its points, under a symbolic perturbation. Nothing is assumed of the surfaces:
//! shells and parts may overlap, touch or have no thickness.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cell::{Cell, Cut, Wall, partition};
use crate::bvh::{Boxes, StaticTree};
use crate::exact::{ExactFrame, IntVec, PAIR_ERROR, RationalPoint, SUBNORMAL_ERROR, orient3d};
use crate::hull::lexicographic;
use crate::math::{Aabb, Frame, Vector, VectorExt};
use crate::mid_phase::facet_filter::Element;
use crate::mid_phase::traverse::PlacedPart;
use crate::shape::composite::facet;
use crate::shape::{Fit, PartShape, Sides, Surface};

/// A part as a surface.
pub(super) struct Layer<'a, V: Vector> {
    /// 0 for a part of the first shape, and 1 for one of the second.
    pub shape: usize,
    pub surface: &'a Surface<V>,
    pub placed: PlacedPart<'a, V>,
    /// From the part to the world's axes about the overlay's origin.
    pub frame: Frame<V>,
    pub bounds: Aabb<V>,
}

/// The number of a layer, and that of one of its facets.
pub(super) type FacetId = (usize, usize);

/// What lies beside a cell.
pub(super) struct Beside {
    pub shapes: [Sides; 2],
    /// The first layer that is on one side only.
    pub owner: Option<usize>,
}

/// A facet in its layer's frame, cut up.
pub(super) struct Subdivision {
    pub cells: Vec<Cell>,
    /// Whether it has an area or, in 2D, a length. Otherwise both of its sides are the same.
    pub is_proper: bool,
    /// The other facets that may meet it.
    pub near: Vec<FacetId>,
    /// The steps of the perturbation, each vanishing beside the one before. The last leads to the front.
    nudges: Vec<IntVec>,
}

impl Subdivision {
    /// For a point, or a segment in space: the front is now where one step and then another leads.
    pub fn nudge(&mut self, [first, second]: [IntVec; 2], dimension: usize) {
        let third = (dimension == 3).then(|| first.cross(&second));
        self.nudges = [first, second].into_iter().chain(third).collect();
    }
}

pub(super) struct Overlay<'a, V: Vector> {
    pub layers: Vec<Layer<'a, V>>,
    pub tree: StaticTree,
    pub origin: V,
    /// No length that floats measure between layers is wrong by more.
    pub error_bound: f64,
    frames: RefCell<FxHashMap<[usize; 2], Rc<ExactFrame>>>,
}

/// No point of a part that has a bound, and no origin of a half-space, is further from any part's own origin.
pub(super) fn span<'a, V: Vector + 'a>(parts: impl Iterator<Item = &'a PlacedPart<'a, V>>, origin: V) -> f64 {
    2.0 * parts.map(|part| part.reach() + (part.pose.position - origin).norm_l1()).fold(0.0, f64::max)
}

impl<V: Vector> Overlay<'_, V> {
    /// Asks about the parts of two shapes, of which there is at least one. Round parts give way to facets.
    pub fn ask<T>(parts: [&[PlacedPart<'_, V>]; 2], fits: [Fit; 2], question: impl FnOnce(&Overlay<'_, V>) -> T) -> T {
        let made = Self::surfaces(parts, fits);
        question(&Overlay::new(parts, &made))
    }

    fn surfaces(parts: [&[PlacedPart<'_, V>]; 2], fits: [Fit; 2]) -> Vec<Option<Surface<V>>> {
        let all = || parts[0].iter().chain(parts[1]);
        let span = all().next().map_or(0.0, |first| span(all(), first.pose.position));
        let of_shape = |shape: usize| {
            parts[shape].iter().map(move |part| part.shape.as_convex().map(|convex| convex.faceted(fits[shape], span)))
        };
        of_shape(0).chain(of_shape(1)).collect()
    }
}

impl<'a, V: Vector> Overlay<'a, V> {
    fn new(parts: [&[PlacedPart<'a, V>]; 2], made: &'a [Option<Surface<V>>]) -> Self {
        let all = || (0..2).flat_map(|shape| parts[shape].iter().map(move |part| (shape, part)));
        let origin = all().next().map_or(V::ZERO, |(_, first)| first.pose.position);
        let layer = |((shape, part), made): ((usize, &PlacedPart<'a, V>), &'a Option<Surface<V>>)| {
            let surface = made.as_ref().or(part.shape.as_surface())?;
            let frame = part.poses().frame_at(part.pose.position - origin);
            let center = frame.apply(surface.bounds.center());
            let half = frame.rotation.abs().apply((surface.bounds.max - surface.bounds.min) * 0.5);
            let placed = PlacedPart { shape: PartShape::Surface(surface), ..*part };
            Some(Layer { shape, surface, placed, frame, bounds: Aabb { min: center - half, max: center + half } })
        };
        let layers: Vec<_> = all().zip(made).filter_map(layer).collect();
        let size = span(layers.iter().map(|layer| &layer.placed), origin);
        let poses = 1 + 2 * layers.iter().map(|layer| layer.placed.inner.len()).max().unwrap_or(0);
        let bounds = Aabb::around(layers.iter().flat_map(|layer| [layer.bounds.min, layer.bounds.max]));
        let tree = StaticTree::new(&bounds, layers.len(), |index| layers[index].bounds);
        let error_bound = (size * PAIR_ERROR + SUBNORMAL_ERROR) * poses as f64;
        Self { layers, tree, origin, error_bound, frames: RefCell::default() }
    }

    /// Visits the items of a tree that may meet the box around some points.
    pub fn items_near(&self, tree: &StaticTree, points: &[V], visit: &mut dyn FnMut(usize)) {
        let bounds = Aabb::around(points.iter().copied());
        let (center, half) = (bounds.center().to_3d(), ((bounds.max - bounds.min) * 0.5).to_3d());
        let gap = |boxes: &Boxes| {
            let along = |axis: usize| boxes.beyond(center, axis) - half[axis];
            along(0).max(along(1)).max(along(2))
        };
        let limit = 2.0 * self.error_bound;
        tree.search(limit, gap, |item| {
            visit(item);
            limit
        });
    }

    /// Takes the frame of the second layer to that of the first.
    fn exact_frame(&self, layers: [usize; 2]) -> Rc<ExactFrame> {
        let make = || {
            let [to, from] = layers.map(|layer| self.layers[layer].placed.poses().rational_frame());
            Rc::new(to.inverse().times(&from).reduced(V::DIM))
        };
        self.frames.borrow_mut().entry(layers).or_insert_with(make).clone()
    }

    /// A facet in the frame of a layer, as the point or segment that it is if it has no area.
    pub fn cell_in(&self, frame: usize, (layer, index): FacetId) -> Cell {
        let mut corners = self.layers[layer].surface.corners(index);
        let mut count = V::DIM;
        if facet::normal(corners).is_none() {
            corners.sort_unstable_by(|&a, &b| lexicographic(a, b));
            (corners[1], count) = (corners[2], if corners[0] == corners[2] { 1 } else { 2 });
        }
        let local = RationalPoint::exactly(corners).into_iter().take(count);
        if frame == layer {
            return Cell::new(local.collect());
        }
        let frame = self.exact_frame([frame, layer]);
        Cell::new(local.map(|corner| frame.apply(&corner)).collect())
    }

    fn facets_near(&self, (layer, index): FacetId) -> Vec<FacetId> {
        let own = &self.layers[layer];
        let (corners, mut near) = (own.surface.corners(index).map(|corner| own.frame.apply(corner)), Vec::new());
        self.items_near(&self.tree, &corners, &mut |other| {
            if other == layer && own.surface.known_sides(index).is_some() {
                return;
            }
            let Layer { surface, frame, .. } = &self.layers[other];
            let local = corners.map(|corner| frame.unapply(corner));
            self.items_near(&surface.tree, &local, &mut |facet| {
                let is_apart = Element::Facet(local).is_apart(&surface.corners(facet), self.error_bound);
                near.extend((!is_apart && (other, facet) != (layer, index)).then_some((other, facet)));
            });
        });
        near
    }

    /// Whether a triangle shares corners with one of the same layer, and for that reason cannot cut it.
    fn only_adjoins(&self, (layer, index): FacetId, (other_layer, other): FacetId) -> bool {
        if V::DIM == 2 || layer != other_layer {
            return false;
        }
        let [own, other] = [index, other].map(|facet| self.layers[layer].surface.corners(facet).map(V::to_3d));
        let mut free = other.into_iter().filter(|corner| !own.contains(corner));
        match [free.next(), free.next(), free.next()] {
            [Some(first), Some(second), None] => orient3d(own, first) == orient3d(own, second),
            [_, second, _] => second.is_none(),
        }
    }

    pub fn subdivide(&self, id: FacetId) -> Subdivision {
        let (whole, near) = (self.cell_in(id.0, id), self.facets_near(id));
        if whole.corners.len() < V::DIM {
            let cells = self.intervals(id.0, whole, &near);
            return Subdivision { cells, is_proper: false, near, nudges: (0..V::DIM).map(IntVec::axis).collect() };
        }
        let (plane, walls) = (whole.planes(V::DIM).remove(0), LazyCell::new(|| whole.walls()));
        let cut = |&other: &FacetId| {
            let other = self.cell_in(id.0, other);
            let full = other.section(&plane).filter(|_| other.corners.len() == V::DIM)?;
            let section = walls.iter().try_fold(full.clone(), |section, wall| section.split(wall)[0].take())?;
            Some(Cut { wall: Rc::new(Wall::along(other.planes(V::DIM).remove(0), &full)), section })
        };
        let cuts = near.iter().filter(|&&other| !self.only_adjoins(id, other)).filter_map(cut).collect();
        let mut nudges = whole.tangents();
        nudges.push(plane.normal.clone());
        Subdivision { cells: partition(&whole, cuts), is_proper: true, near, nudges }
    }

    /// A point, or a segment in space, cut wherever it may enter or leave a facet.
    fn intervals(&self, layer: usize, whole: Cell, near: &[FacetId]) -> Vec<Cell> {
        if whole.corners.len() == 1 {
            return vec![whole];
        }
        let mut cuts = Vec::new();
        for other in near.iter().map(|&other| self.cell_in(layer, other)).filter(|other| other.corners.len() == 3) {
            let plane = other.planes(V::DIM).remove(0);
            let walls = if whole.lies_in(&plane) { other.walls() } else { vec![Wall::along(plane, &whole)] };
            let cut = |wall: Wall| Some(Cut { section: whole.section(&wall.plane)?, wall: Rc::new(wall) });
            cuts.extend(walls.into_iter().filter_map(cut));
        }
        partition(&whole, cuts)
    }

    pub fn beside(&self, (layer, index): FacetId, facet: &Subdivision, cell: &Cell) -> Beside {
        let middle = cell.middle();
        let near = self.layers[layer].frame.apply(middle.approximate());
        let mut found = Beside { shapes: [Sides::NEITHER; 2], owner: None };
        self.items_near(&self.tree, &[near], &mut |other| {
            let Layer { shape, surface, frame, .. } = &self.layers[other];
            let exact = || {
                if other == layer {
                    return (middle.clone(), facet.nudges.clone());
                }
                let frame = self.exact_frame([other, layer]);
                (frame.apply(&middle), facet.nudges.iter().map(|nudge| frame.turn(nudge)).collect())
            };
            let known = (other == layer).then(|| surface.known_sides(index)).flatten();
            let sides = known.unwrap_or_else(|| surface.encloses_beside(frame.unapply(near), self.error_bound, &exact));
            found.shapes[*shape] = found.shapes[*shape] | sides;
            if sides.back != sides.front {
                found.owner = Some(found.owner.map_or(other, |owner| owner.min(other)));
            }
        });
        found
    }

    /// What is left of a cell in a layer's frame without some facets.
    pub fn remainder(&self, layer: usize, cell: &Cell, facets: &mut dyn Iterator<Item = FacetId>) -> Vec<Cell> {
        facets.fold(vec![cell.clone()], |left, facet| {
            let facet = LazyCell::new(|| self.cell_in(layer, facet));
            left.into_iter().flat_map(|cell| cell.without(&facet, V::DIM)).collect()
        })
    }

    /// The cells of a facet that have the outside of their own shape on a side.
    pub fn exposed_cells(&self, id: FacetId) -> Vec<Cell> {
        let (facet, shape) = (self.subdivide(id), self.layers[id.0].shape);
        let is_exposed = |cell: &&Cell| self.beside(id, &facet, cell).shapes[shape] != Sides::BOTH;
        facet.cells.iter().filter(is_exposed).cloned().collect()
    }

    /// Whether a point in a layer's frame is on the part of a facet that bounds its shape.
    pub fn is_on_boundary(&self, layer: usize, point: &RationalPoint, id: FacetId) -> bool {
        let (local, whole) = (self.exact_frame([id.0, layer]).apply(point), self.cell_in(id.0, id));
        whole.corners.len() == V::DIM
            && whole.holds(&local, V::DIM)
            && self.exposed_cells(id).iter().any(|cell| cell.holds(&local, V::DIM))
    }
}
