//! parry's f32 builds, through their public calls on a `SharedShape`.

mod queries;

use harness::{Cell, Family, Form, Peer, Placement, Query};

/// Why parry has no call that answers a cell's question, where that does not show in an error.
fn mismatch(cell: &Cell) -> Option<&'static str> {
    let overlaps = cell.placement == Placement::Overlapping;
    let [field, voxels] = [Family::HeightField, Family::Voxels].map(|family| cell.has(family));
    let has_pieces = cell.has(Family::Mesh) || cell.has(Family::Compound) || (field && voxels);
    match cell.query {
        Query::Proof => Some("parry gives no proofs"),
        Query::Separation | Query::CastRay if overlaps && cell.has(Family::Mesh) => {
            Some("parry's meshes are hollow, so they have no depth and no ray starts in them")
        }
        Query::Separation | Query::CastRay | Query::Contains | Query::NearestPoint
            if overlaps && cell.has(Family::HeightField) =>
        {
            Some("parry's height fields are surfaces, with nothing under them")
        }
        Query::NearestPoint
            if overlaps && [Family::Polygon, Family::Compound, Family::Voxels].into_iter().any(|it| cell.has(it)) =>
        {
            Some("from inside a shape in pieces, parry finds the nearest face of any piece, buried or not")
        }
        Query::Separation if overlaps && cell.has_composite() && cell.has(Family::HalfSpace) => {
            Some("parry's `contact` is wrong for a shape in pieces and a half-space")
        }
        Query::SpinningCast if cell.has(Family::HalfSpace) => Some(UNSUPPORTED),
        // It refuses a convex shape against these grids, and passes over each such piece in silence.
        Query::Touches | Query::SpinningCast if has_pieces && field => Some(UNSUPPORTED),
        Query::Within if has_pieces && voxels => Some(UNSUPPORTED),
        Query::Separation | Query::Clearance if has_pieces && (field || voxels) => Some(UNSUPPORTED),
        // It panics.
        Query::Patch if voxels && cell.has(Family::HalfSpace) => Some(UNSUPPORTED),
        Query::BoundingBox if cell.has_composite() || cell.has(Family::HalfSpace) => Some("parry's box is not tight"),
        _ => None,
    }
}

const UNSUPPORTED: &str = "parry does not support the pair";
const VALID: &str = "the matrix holds valid shapes";

mod plane {
    use parry2d as parry;
    use parry2d::shape::TriMesh;
    use parry2d::transformation::{convex_hull, hertel_mehlhorn};

    crate::queries::queries!();

    fn rotation([cos, sin, ..]: [f32; 4]) -> Rotation {
        Rotation::from_cos_sin_unchecked(cos, sin)
    }

    fn spin(axis: Point) -> f32 {
        axis[2] as f32
    }

    /// `SharedShape::convex_hull` drops corners that turn by under 1.5 degrees, which can be all of a fine polygon's.
    fn hull(points: &[Vector]) -> Option<SharedShape> {
        SharedShape::convex_polyline_unmodified(convex_hull(points))
    }

    /// A polygon is a compound of convex pieces, by parry's own decomposition.
    fn own_shape(form: &Form) -> Option<(SharedShape, Rotation)> {
        let Form::Polygon(outline) = form else { return None };
        let triangles = TriMesh::from_polygon(vectors(outline)).expect(VALID);
        let piece = |corners: Vec<Vector>| match corners[..] {
            [a, b, c] => SharedShape::triangle(a, b, c),
            _ => SharedShape::convex_polyline_unmodified(corners).expect(VALID),
        };
        let pieces = hertel_mehlhorn(triangles.vertices(), triangles.indices()).into_iter().map(piece);
        Some((SharedShape::compound(pieces.map(|piece| (Pose::IDENTITY, piece)).collect()), Rotation::IDENTITY))
    }
}

mod space {
    use parry3d as parry;
    use parry3d::math::IVector;
    use parry3d::shape::TriMeshFlags;
    use parry3d::utils::Array2;

    crate::queries::queries!();

    fn rotation(quaternion: [f32; 4]) -> Rotation {
        Rotation::from_array(quaternion)
    }

    fn spin(axis: Point) -> Vector {
        vector(axis)
    }

    fn hull(points: &[Vector]) -> Option<SharedShape> {
        SharedShape::convex_hull(points)
    }

    /// parry's cylinders and cones stand along y. An oriented mesh knows which points are inside it.
    fn own_shape(form: &Form) -> Option<(SharedShape, Rotation)> {
        let y_to_z = Rotation::from_rotation_x(std::f32::consts::FRAC_PI_2);
        match *form {
            Form::Cylinder { half_height, radius } => {
                Some((SharedShape::cylinder(half_height as f32, radius as f32), y_to_z))
            }
            Form::Cone { half_height, radius } => Some((SharedShape::cone(half_height as f32, radius as f32), y_to_z)),
            Form::Mesh { ref vertices, ref triangles } => {
                let mesh =
                    SharedShape::trimesh_with_flags(vectors(vertices), triangles.clone(), TriMeshFlags::ORIENTED);
                Some((mesh.expect(VALID), Rotation::IDENTITY))
            }
            Form::HeightField { ref heights, side, .. } => {
                let grid = Array2::from_fn(heights.len(), heights.len(), |row, column| heights[row][column] as f32);
                Some((SharedShape::heightfield(grid, vector([side, 1.0, side])), Rotation::IDENTITY))
            }
            Form::Voxels { ref cells, size } => {
                let cells: Vec<_> = cells.iter().copied().map(IVector::from_array).collect();
                Some((SharedShape::voxels(vector([size; 3]), &cells), Rotation::IDENTITY))
            }
            _ => None,
        }
    }
}

pub fn peer(dimension: usize, forms: &[Form]) -> Box<dyn Peer> {
    match dimension {
        2 => Box::new(plane::Parry::new(forms)),
        _ => Box::new(space::Parry::new(forms)),
    }
}
