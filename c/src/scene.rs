//! Scenes.

use std::ffi::c_char;

use touchproof_dynamic::{Error, ErrorKind, Id, Result, Scene};

use crate::answers::{optional_groups, tp_cast, tp_groups, tp_hit, tp_id, tp_id_pair, tp_ray, tp_separation};
use crate::batch::each_row;
use crate::edge::{axes, free_handle, known, optional_output};
use crate::pose::tp_pose;
use crate::shape::tp_placed;
use crate::status::{call, tp_status};

/// Many placed shapes in a tree: the broad phase.
pub struct tp_scene(pub(crate) Scene);

unsafe fn ask(scene: *const tp_scene, ask: impl FnOnce(&Scene) -> Result<()>) -> tp_status {
    call(|| ask(&take!(input(scene)).0))
}

unsafe fn edit(scene: *mut tp_scene, edit: impl FnOnce(&mut Scene) -> Result<()>) -> tp_status {
    call(|| edit(&mut take!(edited(scene)).0))
}

#[no_mangle]
pub unsafe extern "C" fn tp_scene_new(dimension: u32, scene: *mut *mut tp_scene) -> tp_status {
    call(|| take!(output(scene)).set_handle(tp_scene(Scene::new(axes(dimension)?)?)))
}

/// The copy has the same ids, and shares the shapes' geometry.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_clone(scene: *const tp_scene, copy: *mut *mut tp_scene) -> tp_status {
    ask(scene, |scene| take!(output(copy)).set_handle(tp_scene(scene.clone())))
}

#[no_mangle]
pub unsafe extern "C" fn tp_scene_free(scene: *mut tp_scene) {
    free_handle(scene);
}

/// `name` is optional, and must be new. `id` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_add(
    scene: *mut tp_scene,
    placed: *const tp_placed,
    name: *const c_char,
    id: *mut tp_id,
) -> tp_status {
    edit(scene, |scene| {
        let (shape, pose) = take!(input(placed)).parts()?;
        let name = take!(optional_text(name));
        if let Some(taken) = name.filter(|name| scene.find(name).is_some()) {
            return Err(Error::argument(format_args!("there is a shape named {taken:?} already")));
        }
        let added = scene.add(shape, &pose, name)?;
        optional_output(id).map_or(Ok(()), |id| id.set(added.to_bits()))
    })
}

#[no_mangle]
pub unsafe extern "C" fn tp_scene_remove(scene: *mut tp_scene, id: tp_id) -> tp_status {
    edit(scene, |scene| scene.remove(take!(known(id))))
}

/// Every shape.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_shapes(scene: *const tp_scene, ids: *mut *mut tp_id, count: *mut usize) -> tp_status {
    ask(scene, |scene| take!(list(ids, count)).set(scene.ids().into_iter().map(Id::to_bits)))
}

/// The shape of this name.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_find(scene: *const tp_scene, name: *const c_char, id: *mut tp_id) -> tp_status {
    ask(scene, |scene| {
        let name = take!(text(name));
        let missing = || Error::new(ErrorKind::NotFound, format_args!("no shape is named {name:?}"));
        take!(output(id)).set(scene.find(name).ok_or_else(missing)?.to_bits())
    })
}

/// A shape's name, or "".
#[no_mangle]
pub unsafe extern "C" fn tp_scene_get_name(scene: *const tp_scene, id: tp_id, name: *mut *mut c_char) -> tp_status {
    ask(scene, |scene| take!(output(name)).set_text(scene.name(take!(known(id)))?.unwrap_or_default()))
}

/// A new handle to a shape, for questions about one pair.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_get_shape(
    scene: *const tp_scene,
    id: tp_id,
    shape: *mut *mut crate::shape::tp_shape,
) -> tp_status {
    ask(scene, |scene| take!(output(shape)).set_handle(crate::shape::tp_shape(scene.shape(take!(known(id)))?)))
}

#[no_mangle]
pub unsafe extern "C" fn tp_scene_get_pose(scene: *const tp_scene, id: tp_id, pose: *mut tp_pose) -> tp_status {
    ask(scene, |scene| take!(output(pose)).set(scene.pose(take!(known(id)))?.into()))
}

#[no_mangle]
pub unsafe extern "C" fn tp_scene_set_pose(scene: *mut tp_scene, id: tp_id, pose: *const tp_pose) -> tp_status {
    edit(scene, |scene| {
        let pose = take!(input(pose));
        pose.require(scene.dimension() as u32)?;
        scene.set_pose(take!(known(id)), &pose.checked()?)
    })
}

/// Moves `count` shapes, and mends the tree once. It is the quicker way where most of them move.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_set_poses(
    scene: *mut tp_scene,
    ids: *const tp_id,
    poses: *const tp_pose,
    count: usize,
) -> tp_status {
    edit(scene, |scene| {
        let (ids, poses, dimension) = (take!(array(ids, count)), take!(array(poses, count)), scene.dimension());
        let width = touchproof_dynamic::pose_width(dimension);
        let mut rows = vec![0.0; count * width];
        let checked = ids.iter().zip(poses).zip(rows.chunks_exact_mut(width)).map(|((&id, pose), row)| {
            pose.require(dimension as u32)?;
            pose.checked()?.put(row);
            known("an id", id)
        });
        let ids =
            checked.enumerate().map(|(at, id)| id.map_err(|error| error.in_row(at))).collect::<Result<Vec<_>>>()?;
        scene.set_poses(&ids, &rows)
    })
}

#[no_mangle]
pub unsafe extern "C" fn tp_scene_set_groups(scene: *mut tp_scene, id: tp_id, groups: tp_groups) -> tp_status {
    edit(scene, |scene| scene.set_groups(take!(known(id)), groups.into()))
}

/// Leaves a pair out of every query, or takes it in again.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_set_ignored(scene: *mut tp_scene, a: tp_id, b: tp_id, ignored: bool) -> tp_status {
    edit(scene, |scene| scene.set_ignored(take!(known(a)), take!(known(b)), ignored))
}

/// The pairs with a gap of at most `distance`. At zero, they are those that touch.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_pairs_within(
    scene: *const tp_scene,
    distance: f64,
    pairs: *mut *mut tp_id_pair,
    count: *mut usize,
) -> tp_status {
    ask(scene, |scene| take!(list(pairs, count)).set(scene.pairs_within(distance)?.into_iter().map(Into::into)))
}

/// One such pair, or zeros.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_any_pair_within(
    scene: *const tp_scene,
    distance: f64,
    pair: *mut tp_id_pair,
) -> tp_status {
    ask(scene, |scene| take!(output(pair)).set(scene.any_pair_within(distance)?.map(Into::into).unwrap_or_default()))
}

/// The pairs whose interiors meet.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_overlapping_pairs(
    scene: *const tp_scene,
    pairs: *mut *mut tp_id_pair,
    count: *mut usize,
) -> tp_status {
    ask(scene, |scene| take!(list(pairs, count)).set(scene.overlapping_pairs().into_iter().map(Into::into)))
}

/// The closest pair, or zeros where there is none.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_clearance(
    scene: *const tp_scene,
    pair: *mut tp_id_pair,
    separation: *mut tp_separation,
) -> tp_status {
    ask(scene, |scene| {
        let (pair, separation, found) = (take!(output(pair)), take!(output(separation)), scene.clearance());
        pair.set(found.map(|found| found.shapes.into()).unwrap_or_default())?;
        separation.set(found.map(|found| found.separation).into())
    })
}

/// The shapes within a distance of a probe. `groups` are the probe's, and optional.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_shapes_within(
    scene: *const tp_scene,
    probe: *const tp_placed,
    distance: f64,
    groups: *const tp_groups,
    ids: *mut *mut tp_id,
    count: *mut usize,
) -> tp_status {
    ask(scene, |scene| {
        let found = scene.shapes_within(&take!(input(probe)).checked()?, distance, optional_groups(groups))?;
        take!(list(ids, count)).set(found.into_iter().map(Id::to_bits))
    })
}

/// The first shape on each of `count` rays, as a batch. `groups` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_cast_rays(
    scene: *const tp_scene,
    rays: *const tp_ray,
    count: usize,
    groups: *const tp_groups,
    threads: usize,
    hits: *mut tp_hit,
) -> tp_status {
    ask(scene, |scene| {
        let (rays, groups) = (take!(array(rays, count)), optional_groups(groups));
        each_row(take!(outputs(hits, count)), threads, |row| {
            Ok(scene.cast_ray(&rays[row].of_dimension(scene.dimension()), groups)?.into())
        })
    })
}

/// The first shape that a moving probe meets. `groups` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_scene_cast_shape(
    scene: *const tp_scene,
    probe: *const tp_placed,
    cast: *const tp_cast,
    groups: *const tp_groups,
    hit: *mut tp_hit,
) -> tp_status {
    ask(scene, |scene| {
        let (probe, (motion, cast)) = (take!(input(probe)).checked()?, take!(input(cast)).of_probe(scene.dimension())?);
        take!(output(hit)).set(scene.cast_shape(&probe, motion, cast, optional_groups(groups))?.into())
    })
}
