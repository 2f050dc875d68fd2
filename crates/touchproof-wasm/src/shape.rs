//! Building shapes and poses.

use touchproof_dynamic::{Error, Pose, Result, Shape};

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::call::export;
use crate::store::Store;

export!(shape_new, shape_free, mesh_weld, pose_from_parts, pose_from_matrix);

/// The text is the shape's type, and the numbers are its fields. Gives its handle, dimension and open edges.
fn shape_new(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let shape = match given.text {
        b"ball" => Shape::ball(given.index(), given.number()),
        b"capsule" => Shape::capsule(given.list(), given.list(), given.number()),
        b"box" => Shape::cuboid(given.list()),
        b"convex" => Shape::convex(given.index(), given.list()),
        b"cylinder" => Shape::cylinder(given.number(), given.number()),
        b"cone" => Shape::cone(given.number(), given.number()),
        b"ellipsoid" => Shape::ellipsoid(given.list()),
        b"half_space" => Shape::half_space(given.list()),
        b"polygon" => Shape::polygon(given.list(), &Vec::from_iter((0..given.index()).map(|_| given.list()))),
        b"mesh" => Shape::mesh(given.list(), &given.whole_numbers("triangles")?),
        b"point_cloud" => Shape::point_cloud(given.index(), given.list(), given.number()),
        b"height_field" => {
            let (heights, columns, spacing) = (given.list(), given.index(), [given.number(), given.number()]);
            Shape::height_field(heights, columns, spacing, given.list().first().copied())
        }
        b"voxels" => Shape::voxels(&given.whole_numbers("cells")?, given.number()),
        b"compound" => {
            let count = given.index();
            let part = |_| given.shape_and_pose(&store.shapes).map(|(shape, pose)| (shape.clone(), pose));
            Shape::compound(&(0..count).map(part).collect::<Result<Vec<_>>>()?)
        }
        b"rounded" => store.shapes.get(given.index())?.rounded(given.number()),
        _ => Err(Error::argument("there is no such type of shape")),
    }?;
    let facts = [shape.dimension(), shape.open_edges()];
    answer.index(store.shapes.insert(shape));
    facts.into_iter().for_each(|fact| answer.index(fact));
    Ok(())
}

fn shape_free(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    store.shapes.remove(given.index())
}

/// Gives the same vertices, with hairline cracks closed.
fn mesh_weld(_: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    answer.numbers.extend(given.list());
    touchproof_io::close_cracks(answer.numbers.as_chunks_mut().0);
    Ok(())
}

fn pose_from_parts(_: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    Pose::from_parts(given.list(), given.list()).map(|pose| answer.pose(&pose))
}

fn pose_from_matrix(_: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    Pose::from_matrix_columns(given.index(), given.list()).map(|pose| answer.pose(&pose))
}
