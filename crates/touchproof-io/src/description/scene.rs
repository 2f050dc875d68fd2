//! Many bodies, and the laws that they move under.

use serde_json::Value;

use super::JointSpec;
use super::context::Context;
use crate::error::refuse;
use crate::json::SceneJson;
use crate::json::fields::{self, Fields, mismatch};
use crate::{BodySpec, Dimension, Document, Loader, Point, Result, limits};

pub(super) const SETTINGS: &[&str] = &[
    "version",
    "name",
    "dimension",
    "gravity",
    "restitution",
    "friction",
    "time",
    "duration",
    "bodies",
    "joints",
    "rolling_friction",
    "spinning_friction",
    "accuracy",
];
/// What a run adds to the scene that it prints.
pub(crate) const RESULTS: &[&str] = &["stats", "ledger", "resume"];

/// A scene, as its file describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneSpec {
    /// The dimension of every body.
    pub dimension: Dimension,
    /// The acceleration of a body in free flight.
    pub gravity: Point,
    /// The restitution where neither body has its own.
    pub restitution: f64,
    /// The friction where neither body has its own.
    pub friction: f64,
    /// What the scene's clock shows.
    pub time: f64,
    /// How long the scene asks to be run.
    pub duration: Option<f64>,
    /// The bodies, in the file's order.
    pub bodies: Vec<BodySpec>,
    pub(crate) joints: Vec<JointSpec>,
    pub(crate) rolling_friction: f64,
    pub(crate) spinning_friction: f64,
    pub(crate) accuracy: Option<f64>,
}

impl SceneSpec {
    /// Reads a scene, and loads the files that it names.
    pub fn from_json(value: &Value, loader: &mut Loader) -> Result<Self> {
        Self::with_bodies(SceneJson::of(value), loader)
    }

    /// The same, with the file and the line in an error. It takes far less memory than the document's whole value.
    #[doc(hidden)]
    pub fn from_document(document: &Document, loader: &mut Loader) -> Result<Self> {
        Self::with_bodies(document.scene(), loader).map_err(|error| document.locate(error))
    }

    fn with_bodies(scene: SceneJson, loader: &mut Loader) -> Result<Self> {
        let mut bodies = Vec::new();
        let spec = Self::read(scene, loader, &mut |body, _, _| {
            bodies.push(body);
            Ok(())
        })?;
        Ok(Self { bodies, ..spec })
    }

    /// Reads a scene, but keeps no body: each is handed over in turn, with the JSON that it was read from.
    pub(crate) fn read(
        scene: SceneJson,
        loader: &mut Loader,
        take_body: &mut dyn FnMut(BodySpec, &Value, &Loader) -> Result<()>,
    ) -> Result<Self> {
        let fields = Fields::of(scene.fields, "a scene")?;
        fields.optional("version", |version| match fields::number(version)? {
            1.0 => Ok(()),
            version => refuse!("this program reads version 1 of the format, not {version}"),
        })?;
        if fields.has("a") && fields.has("b") {
            refuse!("this is a pair, not a scene with \"bodies\"; `query` takes pairs");
        }
        fields.allow(&[SETTINGS, RESULTS], "a scene")?;
        let mut context = Context::new(loader);
        context.read_dimension(fields)?;
        let gravity = fields.optional("gravity", |value| context.vector(value))?.unwrap_or_default();
        fields.required("bodies", |list| {
            list.as_array().ok_or_else(|| mismatch("a list", list))?;
            fields::check_length(scene.body_count(), limits::BODIES)?;
            scene.bodies().enumerate().try_for_each(|(index, value)| {
                let body = BodySpec::read(&value, &mut context);
                body.and_then(|body| take_body(body, &value, context.loader)).map_err(|error| error.in_item(index))
            })
        })?;
        let joint = |value: &Value| JointSpec::read(value, &mut context);
        let joints = fields.optional("joints", |joints| fields::list(joints, limits::BODIES, joint))?;
        Ok(Self {
            dimension: context.settled()?,
            gravity,
            restitution: fields.optional("restitution", fields::fraction)?.unwrap_or(1.0),
            friction: fields.optional("friction", fields::non_negative)?.unwrap_or(0.0),
            time: fields.optional("time", fields::number)?.unwrap_or(0.0),
            duration: fields.optional("duration", fields::non_negative)?,
            bodies: Vec::new(),
            joints: joints.unwrap_or_default(),
            rolling_friction: fields.optional("rolling_friction", fields::non_negative)?.unwrap_or(0.0),
            spinning_friction: fields.optional("spinning_friction", fields::non_negative)?.unwrap_or(0.0),
            accuracy: fields.optional("accuracy", fields::positive)?,
        })
    }

    /// What to call the body at `index`: its name, or else its place in the list.
    pub fn label(&self, index: usize) -> String {
        self.bodies.get(index).and_then(|body| body.name.clone()).unwrap_or_else(|| format!("bodies[{index}]"))
    }
}
