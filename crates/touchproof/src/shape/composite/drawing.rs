//! Pictures of polygons, meshes and compounds.

use super::compound::Compound;
use super::surface::Surface;
use crate::math::{Frame, Matrix, Vector};
use crate::shape::drawing::Drawing;

impl<V: Vector> Compound<V> {
    pub(super) fn drawing(&self) -> Drawing<V> {
        let mut whole = Drawing::default();
        let mut add = |part: &Drawing<V>, frame: Frame<V>| {
            let first = whole.vertices.len() as u32;
            whole.vertices.extend(part.vertices.iter().map(|&vertex| frame.apply(vertex)));
            whole.outlines.extend(part.outlines.iter().map(|ring| ring.iter().map(|corner| first + corner).collect()));
            whole.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
            let planes = part.half_spaces.iter();
            whole.half_spaces.extend(planes.map(|&[point, normal]| [frame.apply(point), frame.rotation.apply(normal)]));
        };
        match self.as_cloud().map(|cloud| cloud.markers(&self.bounds)) {
            Some((marker, points)) => {
                points.for_each(|origin| add(&marker, Frame { rotation: Matrix::identity(), origin }))
            }
            None => self.framed_shapes().for_each(|(shape, frame)| add(&shape.drawing(), frame)),
        }
        whole
    }
}

impl<V: Vector> Surface<V> {
    pub(super) fn drawing(&self) -> Drawing<V> {
        let vertices = self.vertices.clone();
        if let Some(region) = &self.region {
            return Drawing { vertices, outlines: region.rings.clone(), ..Drawing::default() };
        }
        let outwards = |(&[a, b, c], facing): (&[u32; 3], i8)| if facing < 0 { [a, c, b] } else { [a, b, c] };
        let triangles = self.facets.iter().zip(self.facings()).map(outwards).collect();
        Drawing { vertices, triangles, ..Drawing::default() }
    }
}
