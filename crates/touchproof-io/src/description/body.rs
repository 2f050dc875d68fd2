//! A shape with motion and mass.

use serde_json::Value;
use touchproof::Groups;

use super::context::Context;
use crate::error::shortened;
use crate::json::fields::{self, Fields};
use crate::{Dimension, Error, Geometry, Point, Result, ShapeSpec};

/// The fields that a body has beside those of its shape.
pub const BODY_FIELDS: &[&str] = &[
    "velocity",
    "spin",
    "mass",
    "density",
    "inertia",
    "center_of_mass",
    "rotation_locked",
    "fixed",
    "driven",
    "sensor",
    "force",
    "torque",
    "restitution",
    "friction",
    "groups",
    "meets",
    "rolling_friction",
    "spinning_friction",
    "linear_damping",
    "angular_damping",
    "surface_velocity",
    "one_way",
];

/// A shape with motion and mass.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodySpec {
    /// What the user calls it.
    pub name: Option<String>,
    /// Its shape and place.
    pub shape: ShapeSpec,
    /// The velocity of its centre of mass.
    pub velocity: Point,
    /// Radians a second about the world's axes. A 2D spin is about z.
    pub spin: Point,
    /// Its mass. At most one of this and `density` is given.
    pub mass: Option<f64>,
    /// Its mass for each unit of area or volume.
    pub density: Option<f64>,
    /// Its inertia about the centre of mass, in its own axes. A 2D inertia stands all along the diagonal.
    pub inertia: Option<[Point; 3]>,
    /// Its centre of mass, in its own frame.
    pub center_of_mass: Option<Point>,
    /// Whether it never turns.
    pub rotation_locked: bool,
    /// Whether nothing can move it. A half-space always is.
    pub fixed: bool,
    /// Whether it keeps its velocity and spin, whatever it meets.
    pub driven: bool,
    /// Whether it only reports what it overlaps, and pushes nothing.
    pub sensor: bool,
    /// A constant force on its centre of mass.
    pub force: Point,
    /// A constant torque. A 2D torque is about z.
    pub torque: Point,
    /// Which bodies it meets.
    pub groups: Groups,
    /// Its own restitution, from 0 to 1.
    pub restitution: Option<f64>,
    /// Its own coefficient of friction.
    pub friction: Option<f64>,
    /// Whether any of `velocity`, `spin`, `mass`, `density`, `fixed` or `driven` was given.
    pub has_motion: bool,
    pub(crate) extras: Option<Box<BodyExtras>>,
}

/// The properties that few bodies have, kept aside so that the rest stay small.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BodyExtras {
    pub rolling_friction: Option<f64>,
    pub spinning_friction: Option<f64>,
    pub linear_damping: f64,
    pub angular_damping: f64,
    pub surface_velocity: Point,
    pub one_way: Option<Point>,
}

impl BodyExtras {
    fn read(fields: Fields, context: &mut Context) -> Result<Option<Box<Self>>> {
        let size = |name| fields.optional(name, fields::non_negative);
        let mut vector = |name| fields.optional(name, |value| context.vector(value));
        let extras = Self {
            rolling_friction: size("rolling_friction")?,
            spinning_friction: size("spinning_friction")?,
            linear_damping: size("linear_damping")?.unwrap_or(0.0),
            angular_damping: size("angular_damping")?.unwrap_or(0.0),
            surface_velocity: vector("surface_velocity")?.unwrap_or_default(),
            one_way: vector("one_way")?,
        };
        Ok((extras != Self::default()).then(|| Box::new(extras)))
    }
}

impl BodySpec {
    pub(super) fn read(value: &Value, context: &mut Context) -> Result<Self> {
        let fields = Fields::of(value, "a shape")?;
        Self::with_shape(ShapeSpec::read(fields, BODY_FIELDS, context)?, fields, context)
    }

    pub(super) fn with_shape(shape: ShapeSpec, fields: Fields, context: &mut Context) -> Result<Self> {
        fields.either("mass", "density")?;
        let fixed = fields.optional("fixed", fields::boolean)?;
        let is_half_space = matches!(shape.geometry(), Geometry::HalfSpace { .. });
        if is_half_space && fixed == Some(false) {
            return Err(Error::new("a half-space is always fixed").in_field("fixed"));
        }
        let fixed = fixed.unwrap_or(is_half_space);
        let flag = |name| fields.optional(name, fields::boolean).map(Option::unwrap_or_default);
        let groups = |name| fields.optional(name, group_bits).map(|bits| bits.unwrap_or(u32::MAX));
        let driven = flag("driven")?;
        let amount = if fixed || driven { fields::non_negative } else { fields::positive };
        let body = Self {
            name: fields.optional("name", fields::name)?,
            shape,
            velocity: fields.optional("velocity", |value| context.vector(value))?.unwrap_or_default(),
            spin: fields.optional("spin", |value| spin(value, context))?.unwrap_or_default(),
            mass: fields.optional("mass", amount)?,
            density: fields.optional("density", amount)?,
            inertia: fields.optional("inertia", |value| inertia(value, context))?,
            center_of_mass: fields.optional("center_of_mass", |value| context.vector(value))?,
            rotation_locked: flag("rotation_locked")?,
            fixed,
            driven,
            sensor: flag("sensor")?,
            force: fields.optional("force", |value| context.vector(value))?.unwrap_or_default(),
            torque: fields.optional("torque", |value| spin(value, context))?.unwrap_or_default(),
            groups: Groups { member_of: groups("groups")?, meets: groups("meets")? },
            restitution: fields.optional("restitution", fields::fraction)?,
            friction: fields.optional("friction", fields::non_negative)?,
            has_motion: ["velocity", "spin", "mass", "density", "fixed", "driven"]
                .iter()
                .any(|field| fields.has(field)),
            extras: BodyExtras::read(fields, context)?,
        };
        body.check().map(|()| body)
    }

    /// Refuses fields that contradict each other, where the library would let one win.
    fn check(&self) -> Result<()> {
        const STILL: &str = "a fixed body cannot move; one that keeps a set motion is \"driven\" instead";
        const UNPUSHED: &str = "this has no effect on a fixed or driven body";
        let (is_set, is_free) = (|amount: Point| amount != Point::default(), !self.fixed && !self.driven);
        let extras = self.extras.as_deref().copied().unwrap_or_default();
        let faults = [
            ("driven", self.fixed && self.driven, "a body cannot be both fixed and driven"),
            ("velocity", self.fixed && is_set(self.velocity), STILL),
            ("spin", self.fixed && is_set(self.spin), STILL),
            ("spin", self.rotation_locked && is_set(self.spin), "a body whose rotation is locked cannot spin"),
            ("force", !is_free && is_set(self.force), UNPUSHED),
            ("torque", !is_free && is_set(self.torque), UNPUSHED),
            ("linear_damping", !is_free && extras.linear_damping > 0.0, UNPUSHED),
            ("angular_damping", !is_free && extras.angular_damping > 0.0, UNPUSHED),
        ];
        faults.iter().find(|fault| fault.1).map_or(Ok(()), |(field, _, cause)| Err(Error::new(cause).in_field(field)))
    }

    /// Adds the body's name, if it has one, to an error in building it.
    pub fn blamed(&self, error: Error) -> Error {
        self.name.as_ref().map_or(error.clone(), |name| Error::new(format_args!("{:?}: {error}", shortened(name))))
    }
}

fn group_bits(value: &Value) -> Result<u32> {
    let bit = |group: &Value| fields::index_below(group, u32::BITS.into()).map(|group| 1 << group);
    Ok(fields::list(value, u32::BITS as usize, bit)?.iter().fold(0, |bits, bit| bits | bit))
}

fn spin(value: &Value, context: &mut Context) -> Result<Point> {
    let (spin, dimension) = match value {
        Value::Array(_) => (fields::array(value, "a number in 2D, or 3 in 3D", fields::number)?, Dimension::Three),
        _ if value.as_f64() == Some(0.0) => return Ok([0.0, 0.0, fields::number(value)?]),
        _ => ([0.0, 0.0, fields::number(value)?], Dimension::Two),
    };
    context.settle(dimension).map(|()| spin)
}

fn inertia(value: &Value, context: &mut Context) -> Result<[Point; 3]> {
    const EXPECTED: &str = "a number, 3 principal moments or a 3 by 3 matrix";
    let diagonal = |[x, y, z]: Point| [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]];
    if !value.is_array() {
        return Ok(diagonal([fields::positive(value)?; 3]));
    }
    context.settle(Dimension::Three)?;
    if value[0].is_array() {
        fields::array(value, EXPECTED, |row| fields::array(row, "a row of 3 numbers", fields::number))
    } else {
        fields::array(value, EXPECTED, fields::positive).map(diagonal)
    }
}
