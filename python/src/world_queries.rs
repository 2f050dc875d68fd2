//! What a world answers, and characters that move through it. Bodies are known by the indices of their ids.

use pyo3::prelude::*;
use touchproof_dynamic::{self as dynamic, CharacterContact, CharacterSettings, Motion, Pose};

use crate::numbers::{Array, cast_terms, groups, refused};
use crate::placed::Placed;
use crate::questions::ray;
use crate::rows::{Answers, Request};
use crate::shape::Shape;
use crate::world::{Key, World};

/// The groups, whether sensors count, and the bodies left out.
#[derive(FromPyObject)]
pub struct Filter((u32, u32), bool, Vec<usize>);

impl Filter {
    fn of(&self, world: &World) -> PyResult<dynamic::Filter> {
        let excluded = self.2.iter().map(|&index| world.id(index)).collect::<PyResult<Vec<_>>>()?;
        world.inner.filter(groups(self.0), self.1, &excluded).map_err(refused)
    }
}

/// `None` for -1.
#[pyfunction]
pub fn world_keys(world: &World, indices: Vec<isize>) -> Vec<Option<Key>> {
    indices.into_iter().map(|index| world.key(world.inner.body_at(usize::try_from(index).ok()?).ok()?)).collect()
}

#[pyfunction]
pub fn world_near(py: Python, world: &World, probe: &Placed, distance: f64, filter: Filter) -> PyResult<Vec<Key>> {
    let (probe, filter) = (probe.placed()?, filter.of(world)?);
    let found = py.detach(|| world.inner.bodies_within(&probe, distance, &filter)).map_err(refused)?;
    Ok(found.into_iter().filter_map(|id| world.key(id)).collect())
}

/// Each row is the index, or -1, and then the hit.
#[pyfunction]
pub fn world_cast_ray<'py>(py: Python<'py>, world: &World, filter: Filter, request: Request<'py>) -> Answers<'py> {
    let (filter, world) = (filter.of(world)?, &world.inner);
    request.ask(py, world.dimension(), false, |row| world.cast_ray(&ray(row, 0), &filter))
}

/// The operands are the shape's pose, its motion and the cast's terms.
#[pyfunction]
pub fn world_cast_shape<'py>(
    py: Python<'py>,
    world: &World,
    filter: Filter,
    shape: &Shape,
    request: Request<'py>,
) -> Answers<'py> {
    let (filter, world) = (filter.of(world)?, &world.inner);
    request.ask(py, world.dimension(), false, |row| {
        let (probe, motion) = (shape.inner.at_row(row.get(0))?, Motion::from_row(world.dimension(), row.get(1)));
        world.cast_shape(&probe, motion, cast_terms(row.get(2)), &filter)
    })
}

/// The key, the point, the normal and the velocity.
type Contact<'py> = (Option<Key>, Array<'py>, Array<'py>, Array<'py>);
/// The velocity, the ground, the contacts, and whether it is crushed.
type Slide<'py> = (Array<'py>, Option<Contact<'py>>, Vec<Contact<'py>>, bool);

/// Up, the steepest slope in radians, the step height, the snap distance and the margin.
#[derive(FromPyObject)]
pub struct Settings(Option<Vec<f64>>, f64, f64, Option<f64>, Option<f64>);

#[pyclass(module = "touchproof._core")]
pub struct Character(dynamic::Character);

#[pymethods]
impl Character {
    #[new]
    fn new(placed: &Placed, settings: Settings) -> PyResult<Self> {
        let Settings(up, max_slope, step_height, snap_distance, margin) = settings;
        let (max_slope, step_height) = (Some(max_slope), Some(step_height));
        let settings = CharacterSettings { up: up.as_deref(), max_slope, step_height, snap_distance, margin };
        dynamic::Character::new(&placed.shape, &placed.pose, &settings).map(Self).map_err(refused)
    }

    fn row(&self) -> Vec<f64> {
        self.0.pose().to_row()
    }

    fn set_pose(&mut self, row: Vec<f64>) -> PyResult<()> {
        Pose::from_row(self.0.pose().dimension(), &row).and_then(|pose| self.0.set_pose(&pose)).map_err(refused)
    }

    fn move_and_slide<'py>(
        &mut self,
        py: Python<'py>,
        world: &World,
        velocity: Vec<f64>,
        duration: f64,
        filter: Filter,
    ) -> PyResult<Slide<'py>> {
        let filter = filter.of(world)?;
        let slide = py.detach(|| self.0.move_and_slide(&world.inner, &velocity, duration, &filter)).map_err(refused)?;
        let contact = |at: CharacterContact| {
            let [point, normal, velocity] = [at.point, at.normal, at.velocity].map(|vector| world.array(py, vector));
            (world.key(at.body), point, normal, velocity)
        };
        let contacts = slide.contacts.into_iter().map(contact).collect();
        Ok((world.array(py, slide.velocity), slide.ground.map(contact), contacts, slide.is_crushed))
    }
}
