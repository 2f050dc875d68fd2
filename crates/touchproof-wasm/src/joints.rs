//! A world's joints, which come and go in the scene format. One that breaks or loses a body leaves by itself, so
//! JavaScript may hold the id of one that is gone.

use touchproof_dynamic::{Id, Result, World};

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::call::export;
use crate::store::Store;
use crate::world;

export!(joint_set, joint_get, joint_remove);

/// Reads an id, and gives it if that joint is there.
pub fn find(world: &World, given: &mut Arguments) -> Option<Id> {
    given.id(|index| world.joint_at(index)).ok().filter(|&id| world.joint(id).is_ok())
}

/// Takes the id that it replaces, a body, and a flag and another body; and as text, its fields. Gives its id.
fn joint_set(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get_mut(given.index())?;
    let (old, a) = (find(world, given), world::id(world, given)?);
    let b = given.flag().then(|| world::id(world, given)).transpose()?;
    world.set_joint_json(old, a, b, &given.json()?).map(|id| answer.ids(&[id]))
}

/// Gives both bodies, and as text its fields; or nothing if it is gone.
fn joint_get(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    let Some(id) = find(world, given) else { return Ok(()) };
    let joint = world.joint(id)?;
    [Some(joint.a), joint.b].into_iter().for_each(|body| answer.id(body));
    world.joint_json(id).map(|fields| answer.json(&fields))
}

/// Gives whether it was there.
fn joint_remove(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get_mut(given.index())?;
    let removed = find(world, given).map(|id| world.remove_joint(id)).transpose()?;
    answer.push(removed.is_some());
    Ok(())
}
