//! Worlds. JavaScript keeps the keys, and what describes each body.

use serde_json::{Value, json};
use touchproof::Vector;
use touchproof_dynamic::{Body, Error, Filter, Id, Result, World};
use touchproof_io::{AnySimulation, BODY_FIELDS, Loader, Simulation};

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::batch::Rays;
use crate::call::export;
use crate::joints;
use crate::store::Store;

export!(
    world_new,
    world_free,
    world_json,
    world_laws,
    world_set_gravity,
    world_ledger,
    world_set,
    world_update,
    world_remove,
    world_body,
    world_poses,
    world_apply_impulse,
    world_contacts,
    world_advance,
    world_touching,
    world_cast_ray,
    world_cast_rays,
    world_cast_shape
);

pub fn id(world: &World, given: &mut Arguments) -> Result<Id> {
    given.id(|index| world.body_at(index))
}

fn ids(world: &World, given: &mut Arguments) -> Result<Vec<Id>> {
    (0..given.index()).map(|_| id(world, given)).collect()
}

fn filter(world: &World, given: &mut Arguments) -> Result<Filter> {
    world.filter(given.groups(), given.flag(), &ids(world, given)?)
}

fn labels<V: Vector>(run: &Simulation<V>) -> Value {
    json!({
        "bodies": Value::from_iter(run.world().bodies().map(|(id, _)| run.label(id))),
        "joints": Value::from_iter(run.world().joints().map(|(id, _)| run.joint_label(id))),
        "bodyFields": BODY_FIELDS,
    })
}

/// Takes a scene. Gives the handle, the dimension and the ids of the bodies and joints; and as text, their labels.
fn world_new(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let simulation = AnySimulation::from_json(&given.json()?, &mut Loader::without_files())?;
    answer.json(&match &simulation {
        AnySimulation::Two(run) => labels(run),
        AnySimulation::Three(run) => labels(run),
    });
    let world = World::from(&simulation);
    let (dimension, ids) = (world.dimension(), [world.body_ids(), world.joint_ids()].concat());
    answer.index(store.worlds.insert(world));
    answer.index(dimension);
    answer.ids(&ids);
    Ok(())
}

fn world_free(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    store.worlds.remove(given.index())
}

/// Takes the ids of the bodies and of some joints; and as text, the shapes of those and the names of these.
fn world_json(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (world, mut text) = (store.worlds.get(given.index())?, given.json()?);
    let shapes = ids(world, given)?.into_iter().enumerate().map(|(at, id)| (id, text["shapes"][at].take()));
    let shapes = Vec::from_iter(shapes);
    let names = text["names"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let names = Vec::from_iter(names.filter_map(|name| Some((joints::find(world, given)?, name))));
    world.to_json(&shapes, &names).map(|scene| answer.json(&scene))
}

/// Gives the time and gravity.
fn world_laws(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    answer.push(world.time());
    answer.vectors(world.dimension(), &[world.gravity()]);
    Ok(())
}

fn world_set_gravity(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    store.worlds.get_mut(given.index())?.set_gravity(given.list())
}

fn world_ledger(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    store.worlds.get(given.index()).map(|world| answer.json(&world.ledger_json()))
}

/// Takes a placed shape, and a flag and the id that it replaces; and as text, the body's fields. Gives its id.
fn world_set(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let (world, (shape, pose)) = (store.worlds.get_mut(given.index())?, given.shape_and_pose(&store.shapes)?);
    let body = Body::from_json(shape, &pose, &given.json()?)?;
    let old = given.flag().then(|| id(world, given)).transpose()?;
    answer.ids(&[match old {
        Some(id) => world.replace(id, &body).map(|()| id)?,
        None => world.add(&body)?,
    }]);
    Ok(())
}

/// The same for a body that keeps its shape: an id and a pose.
fn world_update(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let world = store.worlds.get_mut(given.index())?;
    let (id, pose) = (id(world, given)?, given.pose(world.dimension())?);
    world.replace(id, &Body::from_json(&world.body(id)?.shape(), &pose, &given.json()?)?)
}

fn world_remove(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let world = store.worlds.get_mut(given.index())?;
    world.remove(id(world, given)?)
}

/// Gives the pose, the velocity, the centre of mass, the spin, the mass, and whether it sleeps.
fn world_body(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    let id = id(world, given)?;
    let body = world.body(id)?;
    let state = body.state();
    answer.pose(&body.pose());
    answer.vectors(world.dimension(), &[body.velocity(), state.center_of_mass]);
    answer.spin(world.dimension(), body.spin());
    answer.push(state.mass);
    answer.push(world.is_asleep(id));
    Ok(())
}

fn world_poses(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    ids(world, given)?.into_iter().try_for_each(|id| world.body(id).map(|body| answer.pose(&body.pose())))
}

fn world_apply_impulse(store: &mut Store, given: &mut Arguments, _: &mut Answer) -> Result<()> {
    let world = store.worlds.get_mut(given.index())?;
    world.apply_impulse(id(world, given)?, given.list(), given.list())
}

/// Gives for each the other body, the point, the normal and the force.
fn world_contacts(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    for contact in world.contacts(id(world, given)?)? {
        answer.ids(&[contact.other]);
        answer.vectors(world.dimension(), &[contact.point, contact.normal, contact.force]);
    }
    Ok(())
}

/// Gives for each event its kind, its time, two bodies, a joint, and the point, the normal and the impulse.
fn world_advance(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get_mut(given.index())?;
    for event in world.advance(given.number()).map_err(Error::from)? {
        answer.index(event.kind as usize);
        answer.push(event.time);
        [0, 1].into_iter().for_each(|side| answer.id(event.bodies.map(|bodies| bodies[side])));
        answer.id(event.joint);
        answer.vectors(world.dimension(), &[event.point, event.normal, event.impulse]);
    }
    Ok(())
}

fn world_touching(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    let filter = filter(world, given)?;
    world.bodies_within(&given.placed(&store.shapes)?, given.number(), &filter).map(|ids| answer.ids(&ids))
}

fn world_cast_ray(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    let filter = filter(world, given)?;
    world.cast_ray(&given.ray(), &filter).map(|found| answer.hit_among(world.dimension(), found))
}

fn world_cast_rays(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    let filter = filter(world, given)?;
    Rays::read(world.dimension(), given)?.cast_among(answer, |ray| world.cast_ray(ray, &filter))
}

fn world_cast_shape(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let world = store.worlds.get(given.index())?;
    let filter = filter(world, given)?;
    let found = world.cast_shape(&given.placed(&store.shapes)?, given.motion(), given.cast(), &filter)?;
    answer.hit_among(world.dimension(), found);
    Ok(())
}
