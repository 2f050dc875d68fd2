//! Bodies, and the bounce of two.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use touchproof_dynamic::{self as dynamic, BodySettings, Mobility};

use crate::numbers::{Object, array, groups, inertia, refused, spin};
use crate::placed::Placed;

#[pyclass(frozen, module = "touchproof._core")]
pub struct Body(pub dynamic::Body);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    velocity: Vec<f64>,
    spin: Vec<f64>,
    force: Vec<f64>,
    torque: Vec<f64>,
    mass: Option<f64>,
    density: Option<f64>,
    inertia: Option<[[f64; 3]; 3]>,
    center_of_mass: Option<Vec<f64>>,
    restitution: Option<f64>,
    friction: Option<f64>,
    rolling_friction: Option<f64>,
    spinning_friction: Option<f64>,
    linear_damping: Option<f64>,
    angular_damping: Option<f64>,
    surface_velocity: Option<Vec<f64>>,
    one_way: Option<Vec<f64>>,
    groups: (u32, u32),
    fixed: bool,
    driven: bool,
    sensor: bool,
    rotation_locked: bool,
}

#[pymethods]
impl Body {
    #[new]
    fn new(placed: &Placed, settings: Settings) -> PyResult<Self> {
        let moving = if settings.driven { Mobility::Driven } else { Mobility::Free };
        let plain = BodySettings {
            name: None,
            pose: Some(placed.pose),
            mobility: Some(if settings.fixed { Mobility::Fixed } else { moving }),
            velocity: Some(&settings.velocity),
            spin: Some(&settings.spin),
            force: Some(&settings.force),
            torque: Some(&settings.torque),
            mass: settings.mass,
            density: settings.density,
            inertia: settings.inertia,
            local_center_of_mass: settings.center_of_mass.as_deref(),
            restitution: settings.restitution,
            friction: settings.friction,
            rolling_friction: settings.rolling_friction,
            spinning_friction: settings.spinning_friction,
            linear_damping: settings.linear_damping,
            angular_damping: settings.angular_damping,
            surface_velocity: settings.surface_velocity.as_deref(),
            one_way: settings.one_way.as_deref(),
            groups: Some(groups(settings.groups)),
            sensor: Some(settings.sensor),
            rotation_locked: Some(settings.rotation_locked),
        };
        dynamic::Body::new(&placed.shape, &plain).map(Self).map_err(refused)
    }

    fn row(&self) -> Vec<f64> {
        self.0.pose().to_row()
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (dimension, state, fields) = (self.0.dimension(), self.0.state(), PyDict::new(py));
        fields.set_item("velocity", array(py, dimension, self.0.velocity()))?;
        fields.set_item("spin", spin(py, dimension, self.0.spin())?)?;
        fields.set_item("mass", state.mass)?;
        fields.set_item("inertia", inertia(py, dimension, state.inertia)?)?;
        fields.set_item("center", array(py, dimension, state.center_of_mass))?;
        fields.set_item("momentum", array(py, dimension, state.momentum))?;
        fields.set_item("angular_momentum", spin(py, dimension, state.angular_momentum)?)?;
        fields.set_item("kinetic_energy", state.kinetic_energy)?;
        Ok(fields)
    }

    /// Both bodies afterwards, the impulse and the angular impulse.
    fn bounce<'py>(&self, py: Python<'py>, other: &Self, restitution: f64) -> Object<'py> {
        let Some(after) = py.detach(|| self.0.bounce(&other.0, restitution)).map_err(refused)? else {
            return Ok(py.None().into_bound(py));
        };
        let dimension = self.0.dimension();
        let impulses = (array(py, dimension, after.impulse), spin(py, dimension, after.angular_impulse)?);
        (Self(after.a), Self(after.b), impulses).into_bound_py_any(py)
    }
}
