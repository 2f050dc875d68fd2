//! The mass of polygons, meshes and compounds. Material where shells or parts overlap is counted for each of them.

use super::compound::Compound;
use super::facet;
use super::surface::{Inside, Surface, shells};
use crate::math::{Angular, Matrix, Vec3, Vector, VectorExt, power_of_two};
use crate::shape::mass::Moments;

/// How many of a shell's facets are asked which side its material is on.
const VOTERS: u8 = 9;
/// How far to either side of a facet it looks, as a share of its size.
const STEP: f64 = power_of_two(-16);

impl<V: Vector> Surface<V> {
    pub(super) fn moments(&self, origin: V) -> Moments<V> {
        let mut total = Moments::default();
        let arms = |corners: &[u32; 3]| corners.map(|corner| self.vertices[corner as usize] - origin);
        if let Some(region) = &self.region {
            for [a, b, c] in region.triangles.iter().map(arms) {
                total += Moments::simplex(&[a, b, c], (b - a).cross(c - a).magnitude() / 2.0);
            }
        } else if self.is_solid() {
            for ([a, b, c], facing) in self.facets.iter().map(arms).zip(self.facings()) {
                let volume = (b - a).to_3d().cross((c - a).to_3d()).dot(a.to_3d()) / 6.0;
                total += Moments::simplex(&[V::ZERO, a, b, c], volume * f64::from(facing));
            }
        }
        total
    }

    /// For each triangle, 1 where its front faces out of the material, -1 where it faces in, and 0 where neither.
    pub(super) fn facings(&self) -> Vec<i8> {
        let facets = 0..self.facets.len();
        match self.inside {
            Inside::Nothing { .. } => vec![1; facets.len()],
            Inside::Parity => {
                let facing = |[back, front]: [i32; 2]| ((back & 1) - (front & 1)) as i8;
                facets.map(|facet| self.windings_beside(facet).map_or(0, facing)).collect()
            }
            Inside::Winding => {
                // A shell is wound one way throughout. It is inside out where the winding number beside it is negative.
                let shells = shells(self.vertices.len(), &self.facets);
                let shell = |facet: usize| shells[self.facets[facet][0] as usize] as usize;
                let mut polls = vec![(0_u8, 0_i32); shells.len()];
                for facet in facets.clone() {
                    let (asked, votes) = &mut polls[shell(facet)];
                    if let Some([back, front]) = (*asked < VOTERS).then(|| self.windings_beside(facet)).flatten() {
                        (*asked, *votes) = (*asked + 1, *votes + (back + front).signum());
                    }
                }
                facets.map(|facet| if polls[shell(facet)].1 < 0 { -1 } else { 1 }).collect()
            }
        }
    }

    /// The winding numbers just behind a facet and just before it; `None` where it has no area.
    fn windings_beside(&self, facet: usize) -> Option<[i32; 2]> {
        let corners = self.corners(facet);
        let middle = facet::middle(corners);
        let length = STEP * (corners[0] - middle).norm_l1() + 8.0 * f64::EPSILON * middle.norm_l1();
        let step = facet::normal(corners)? * length;
        Some([self.winding(middle - step), self.winding(middle + step)])
    }
}

impl<V: Vector> Compound<V> {
    pub(super) fn moments(&self, origin: V) -> Moments<V> {
        let mut total = Moments::default();
        for (shape, frame) in self.framed_shapes() {
            let own = shape.mass_properties();
            let tensor = Matrix { columns: V::inertia_to_tensor(own.unit_inertia).map(Vec3::from) };
            // The mean of `x xᵀ` that has this inertia. In 2D only its trace matters.
            let spread = Matrix::from_fn(|i| V::axis(i) * (tensor.trace() / 2.0) - V::from_3d(tensor.columns[i]));
            let turned = frame.rotation.times(&spread).times(&frame.rotation.transposed());
            let arm = frame.apply(own.center) - origin;
            let second = (turned + Matrix::outer(arm, arm)) * own.volume;
            total += Moments { zeroth: own.volume, first: arm * own.volume, second };
        }
        total
    }
}
