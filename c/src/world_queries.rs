//! What a world answers.

use touchproof_dynamic::{Contact, Filter, Id, Result, World};

use crate::answers::{optional_groups, tp_cast, tp_groups, tp_hit, tp_id, tp_ray};
use crate::batch::each_row;
use crate::edge::{array, known, unused};
use crate::shape::tp_placed;
use crate::status::tp_status;
use crate::world::{ask, tp_world};

/// The bodies that a query sees. Start from zeros, which is all but sensors, as is no filter.
#[repr(C)]
pub struct tp_filter {
    /// Optional: the groups of the probe or the ray.
    pub groups: *const tp_groups,
    pub excluded: *const tp_id,
    pub excluded_count: usize,
    /// Whether sensors count.
    pub sensors: bool,
    pub reserved: [u64; 4],
}

unsafe fn filter_of(world: &World, filter: *const tp_filter) -> Result<Filter> {
    let Some(filter) = filter.as_ref() else { return Ok(Filter::default()) };
    unused("filter.reserved", &filter.reserved)?;
    let excluded = array("filter.excluded", filter.excluded, filter.excluded_count)?;
    let excluded = excluded.iter().map(|&id| known("an excluded id", id)).collect::<Result<Vec<_>>>()?;
    world.filter(optional_groups(filter.groups), filter.sensors, &excluded)
}

/// The bodies within a distance of a probe. Here and below, `filter` is optional.
#[no_mangle]
pub unsafe extern "C" fn tp_world_bodies_within(
    world: *const tp_world,
    probe: *const tp_placed,
    distance: f64,
    filter: *const tp_filter,
    ids: *mut *mut tp_id,
    count: *mut usize,
) -> tp_status {
    ask(world, |world| {
        let found = world.bodies_within(&take!(input(probe)).checked()?, distance, &filter_of(world, filter)?)?;
        take!(list(ids, count)).set(found.into_iter().map(Id::to_bits))
    })
}

/// The first body on each of `count` rays, as a batch.
#[no_mangle]
pub unsafe extern "C" fn tp_world_cast_rays(
    world: *const tp_world,
    rays: *const tp_ray,
    count: usize,
    filter: *const tp_filter,
    threads: usize,
    hits: *mut tp_hit,
) -> tp_status {
    ask(world, |world| {
        let (rays, filter) = (take!(array(rays, count)), filter_of(world, filter)?);
        each_row(take!(outputs(hits, count)), threads, |row| {
            Ok(world.cast_ray(&rays[row].of_dimension(world.dimension()), &filter)?.into())
        })
    })
}

/// The first body that a moving probe meets, as the bodies stand now.
#[no_mangle]
pub unsafe extern "C" fn tp_world_cast_shape(
    world: *const tp_world,
    probe: *const tp_placed,
    cast: *const tp_cast,
    filter: *const tp_filter,
    hit: *mut tp_hit,
) -> tp_status {
    ask(world, |world| {
        let (probe, (motion, cast)) = (take!(input(probe)).checked()?, take!(input(cast)).of_probe(world.dimension())?);
        take!(output(hit)).set(world.cast_shape(&probe, motion, cast, &filter_of(world, filter)?)?.into())
    })
}

/// A point of lasting contact.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tp_contact {
    pub other: tp_id,
    pub point: [f64; 3],
    /// From the other body towards this one.
    pub normal: [f64; 3],
    /// That of the other body on this one, friction included.
    pub force: [f64; 3],
    pub reserved: [u64; 4],
}

/// What a body rests, slides or rolls on.
#[no_mangle]
pub unsafe extern "C" fn tp_world_contacts(
    world: *const tp_world,
    id: tp_id,
    contacts: *mut *mut tp_contact,
    count: *mut usize,
) -> tp_status {
    ask(world, |world| {
        take!(list(contacts, count)).set(world.contacts(take!(known(id)))?.into_iter().map(|contact| {
            let Contact { other, point, normal, force } = contact;
            tp_contact { other: other.to_bits(), point, normal, force, reserved: [0; 4] }
        }))
    })
}
