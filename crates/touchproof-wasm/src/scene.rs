//! Scenes. JavaScript keeps the keys.

use touchproof_dynamic::{Id, Result, Scene};

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::batch::{Operand, Rays};
use crate::call::export;
use crate::store::Store;

export!(
    scene_new,
    scene_free,
    scene_set,
    scene_remove,
    scene_pose,
    scene_move,
    scene_move_all,
    scene_ignore,
    scene_pairs_within,
    scene_overlapping_pairs,
    scene_clearance,
    scene_touching,
    scene_cast_ray,
    scene_cast_rays,
    scene_cast_shape
);

fn id(scene: &Scene, given: &mut Arguments) -> Result<Id> {
    given.id(|index| scene.id_at(index))
}

fn scene_new(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    Scene::new(given.index()).map(|scene| answer.index(store.scenes.insert(scene)))
}

fn scene_free(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    store.scenes.remove(given.index())
}

/// Takes a placed shape; a flag and the id that it replaces; and a flag and its groups. Gives its id.
fn scene_set(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (scene, (shape, pose)) = (store.scenes.get_mut(given.index())?, given.shape_and_pose(&store.shapes)?);
    let id = if given.flag() { scene.replace(id(scene, given)?, shape, &pose) } else { scene.add(shape, &pose, None) }?;
    answer.ids(&[id]);
    if given.flag() { scene.set_groups(id, given.groups()) } else { Ok(()) }
}

fn scene_remove(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let scene = store.scenes.get_mut(given.index())?;
    scene.remove(id(scene, given)?)
}

fn scene_pose(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let scene = store.scenes.get(given.index())?;
    scene.pose(id(scene, given)?).map(|pose| answer.pose(&pose))
}

fn scene_move(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let scene = store.scenes.get_mut(given.index())?;
    scene.set_pose(id(scene, given)?, &given.pose(scene.dimension())?)
}

fn scene_move_all(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let scene = store.scenes.get_mut(given.index())?;
    let ids = (0..given.index()).map(|_| id(scene, given)).collect::<Result<Vec<_>>>()?;
    scene.set_poses(&ids, &Operand::poses("poses", scene.dimension(), given)?.numbers)
}

fn scene_ignore(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let scene = store.scenes.get_mut(given.index())?;
    scene.set_ignored(id(scene, given)?, id(scene, given)?, given.flag())
}

fn scene_pairs_within(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    store.scenes.get(given.index())?.pairs_within(given.number()).map(|pairs| answer.ids(pairs.as_flattened()))
}

fn scene_overlapping_pairs(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    store.scenes.get(given.index()).map(|scene| answer.ids(scene.overlapping_pairs().as_flattened()))
}

/// Gives the separation and then both ids, or nothing if there is no pair.
fn scene_clearance(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let scene = store.scenes.get(given.index())?;
    if let Some(found) = scene.clearance() {
        answer.row(scene.dimension(), &found.separation);
        answer.ids(&found.shapes);
    }
    Ok(())
}

fn scene_touching(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (scene, groups) = (store.scenes.get(given.index())?, given.groups());
    scene.shapes_within(&given.placed(&store.shapes)?, given.number(), groups).map(|ids| answer.ids(&ids))
}

fn scene_cast_ray(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (scene, groups) = (store.scenes.get(given.index())?, given.groups());
    scene.cast_ray(&given.ray(), groups).map(|found| answer.hit_among(scene.dimension(), found))
}

fn scene_cast_rays(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (scene, groups) = (store.scenes.get(given.index())?, given.groups());
    Rays::read(scene.dimension(), given)?.cast_among(answer, |ray| scene.cast_ray(ray, groups))
}

fn scene_cast_shape(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (scene, groups) = (store.scenes.get(given.index())?, given.groups());
    let found = scene.cast_shape(&given.placed(&store.shapes)?, given.motion(), given.cast(), groups)?;
    answer.hit_among(scene.dimension(), found);
    Ok(())
}
