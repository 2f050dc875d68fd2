//! A world that was read from a scene, and can be written as one again.

mod bodies;
mod joints;
mod labels;
mod ledger;
mod resume;

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use foldhash::HashMap;
pub use joints::joint_json;
use labels::Labels;
pub use ledger::ledger_json;
use resume::Seal;
use serde_json::{Map, Value, json};
use touchproof::{Body, BodyId, JointId, Stall, Vec2, Vec3, Vector, World};

use crate::description::write::{vector, write_fields};
use crate::description::{RESULTS, build};
use crate::error::{refuse, shortened};
use crate::json::{SceneJson, fields};
use crate::{Dimension, Document, Error, Loader, Result, SceneSpec};

/// A [`Simulation`] of whichever dimension its scene has.
///
/// ```
/// use touchproof_io::{AnySimulation, Loader, scenes};
///
/// let scene = scenes::named("galperin-pi").unwrap();
/// let AnySimulation::Two(mut run) = AnySimulation::from_json(&scene, &mut Loader::without_files())? else { panic!() };
/// run.world_mut().advance(60.0)?;
/// assert_eq!(run.to_json()?["stats"]["collisions"], 314);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "there is one for each run, and it is taken apart at once")]
pub enum AnySimulation {
    /// In the plane.
    Two(Simulation<Vec2>),
    /// In space.
    Three(Simulation<Vec3>),
}

impl AnySimulation {
    /// Builds a scene's world. A scene that a run wrote goes on bit for bit, unless it has been edited.
    pub fn from_json(scene: &Value, loader: &mut Loader) -> Result<Self> {
        Self::of(SceneJson::of(scene), loader)
    }

    /// The same, with the file and the line in an error. It takes far less memory than the document's whole value.
    pub fn from_document(document: &Document, loader: &mut Loader) -> Result<Self> {
        Self::of(document.scene(), loader).map_err(|error| document.locate(error))
    }

    fn of(scene: SceneJson, loader: &mut Loader) -> Result<Self> {
        // Any body may be the one that tells the dimension, so all are checked before one is built.
        let spec = SceneSpec::read(scene, loader, &mut |_, _, _| Ok(()))?;
        match spec.dimension {
            Dimension::Two => Simulation::of(scene, &spec, loader).map(Self::Two),
            Dimension::Three => Simulation::of(scene, &spec, loader).map(Self::Three),
        }
    }
}

/// A world, with the words that its bodies were described in. A shape is opaque, so those words are what is saved.
#[derive(Clone, Debug)]
pub struct Simulation<V: Vector> {
    world: World<V>,
    /// The scene's own fields, but for its bodies, joints and results.
    settings: Map<String, Value>,
    /// Boxed, since up to half of a table's places are empty.
    entries: HashMap<BodyId, Box<Entry<V>>>,
    /// The name and the remarks of each joint that has any.
    joint_remarks: HashMap<JointId, Map<String, Value>>,
    resumed: bool,
}

#[derive(Clone, Debug)]
struct Entry<V: Vector> {
    /// `None` for a body that goes by its place.
    label: Option<Box<str>>,
    /// As JSON text, which takes a tenth of the memory of a value.
    description: Arc<str>,
    /// The body that the description gives, if it gives more than a shape.
    described: Option<Body<V>>,
}

impl<V: Vector> Simulation<V> {
    /// Takes a world that was built in code. Each of its bodies must be [described](Self::describe) to be written.
    pub fn new(world: World<V>) -> Self {
        Self {
            world,
            settings: Map::new(),
            entries: HashMap::default(),
            joint_remarks: HashMap::default(),
            resumed: false,
        }
    }

    /// `spec` has been read from the scene, without its bodies. They are read again, and each is dropped once it is
    /// in the world.
    fn of(scene: SceneJson, spec: &SceneSpec, loader: &mut Loader) -> Result<Self> {
        let world = World::builder().gravity(build::vector::<V>(spec.gravity));
        let world = world.rolling_friction(spec.rolling_friction).spinning_friction(spec.spinning_friction);
        let mut run = Self::new(world.restitution(spec.restitution).friction(spec.friction).time(spec.time).build()?);
        if let Some(accuracy) = spec.accuracy {
            run.world.set_accuracy(accuracy).map_err(|error| Error::from(error).in_field("accuracy"))?;
        }
        let is_setting = |(name, _): &(&String, &Value)| {
            !["bodies", "joints"].contains(&name.as_str()) && !RESULTS.contains(&name.as_str())
        };
        let settings = scene.fields.as_object().into_iter().flatten().filter(is_setting);
        run.settings = settings.map(|(name, value)| (name.clone(), value.clone())).collect();
        let (mut shapes, mut labels) = (build::SharedShapes::default(), Labels::default());
        SceneSpec::read(scene, loader, &mut |body, json, loader| {
            let blamed = |error| body.blamed(error);
            let built = shapes.shape(&body.shape).and_then(|shape| body.body_of(shape)).map_err(blamed)?;
            let text = bodies::portable(json.clone(), loader).map_err(blamed)?.to_string();
            let id = run.world.add(built.clone());
            let (label, description) = (labels.next(body.name), scene.shared_text(id.index(), &text));
            run.entries.insert(id, Box::new(Entry { label, description, described: Some(built) }));
            Ok(())
        })?;
        run.add_joints(spec, &scene.fields["joints"]).map_err(|error| error.in_field("joints"))?;
        run.resumed = resume::restore(&mut run.world, scene);
        Ok(run)
    }

    fn add_joints(&mut self, spec: &SceneSpec, descriptions: &Value) -> Result<()> {
        if spec.joints.is_empty() {
            return Ok(());
        }
        let names = build::BodyNames::of(&self.world);
        for (index, joint) in spec.joints.iter().enumerate() {
            let id = joint.add_to(&mut self.world, &names).map_err(|error| error.in_item(index))?;
            let remarks = joints::remarks(&descriptions[index]);
            self.joint_remarks.extend((!remarks.is_empty()).then_some((id, remarks)));
        }
        Ok(())
    }

    /// The world.
    pub fn world(&self) -> &World<V> {
        &self.world
    }

    /// The world, to advance or change. A body that is added, or given another shape, must be
    /// [described](Self::describe).
    pub fn world_mut(&mut self) -> &mut World<V> {
        &mut self.world
    }

    /// Says how to write this body's shape, such as `{"type": "ball", "radius": 1}`. The rest is read from the body.
    pub fn describe(&mut self, id: BodyId, shape: &Value) {
        let label = Some(self.label(id).into());
        self.entries.insert(id, Box::new(Entry { label, description: shape.to_string().into(), described: None }));
    }

    /// What to call a body: its name, with `#2` and so on where that is repeated, or else its place in the scene.
    pub fn label(&self, id: BodyId) -> Cow<'_, str> {
        let name = || self.world.body(id).ok()?.name().map(str::to_owned);
        match self.entries.get(&id) {
            Some(entry) => entry.label.as_deref().map_or_else(|| labels::place(id.index()).into(), Cow::Borrowed),
            None => name().unwrap_or_else(|| labels::place(id.index())).into(),
        }
    }

    /// Gives a joint the name that it is written with.
    #[doc(hidden)]
    pub fn name_joint(&mut self, id: JointId, name: &str) {
        self.joint_remarks.entry(id).or_default().insert("name".to_owned(), name.into());
    }

    /// What to call a joint, even once it has broken: its name, or else its place in the scene that was read.
    #[doc(hidden)]
    pub fn joint_label(&self, id: JointId) -> String {
        let name = self.joint_remarks.get(&id).and_then(|remarks| fields::name(remarks.get("name")?).ok());
        name.unwrap_or_else(|| format!("joints[{}]", id.index()))
    }

    /// What a user should hear before the run starts: open meshes, and bodies that overlap. A resumed run has said
    /// so already.
    pub fn warnings(&self) -> Vec<String> {
        if self.resumed {
            return Vec::new();
        }
        let open = self.world.bodies().filter_map(|(id, body)| build::open_mesh_warning(&self.label(id), body.shape()));
        let overlaps = self.world.overlaps().into_iter().map(|overlap| {
            let [a, b] = overlap.bodies.map(|id| shortened(&self.label(id)));
            format!("{a:?} and {b:?} start overlapping, by {:.2e}", overlap.depth)
        });
        open.chain(overlaps).collect()
    }

    /// The scene as it stands now, with `stats`, the `ledger`, and what it takes to `resume` bit for bit.
    ///
    /// # Errors
    /// If a body has not been described.
    pub fn to_json(&self) -> Result<Value> {
        let mut scene = self.without_bodies()?;
        let mut seal = Seal::of_laws(&scene);
        scene["bodies"] = self.written_bodies(&mut seal).collect::<Result<_>>()?;
        scene["resume"] = resume::saved(&self.world, seal);
        Ok(scene)
    }

    /// Writes [the same](Self::to_json) as [`write_scene`](crate::write_scene) would, but a body at a time, in far
    /// less memory. A stall that ended the run goes into `stats`.
    ///
    /// # Errors
    /// If a body has not been described, or the output fails.
    pub fn write_json(&self, out: &mut dyn io::Write, stall: Option<&Stall>) -> io::Result<()> {
        let mut scene = self.without_bodies().map_err(io::Error::other)?;
        if let Some(stall) = stall {
            scene["stats"]["stalled"] = stall.to_string().into();
        }
        let mut seal = Seal::of_laws(&scene);
        let written = |body: Result<Value>| body.map(Cow::Owned).map_err(io::Error::other);
        write_fields(out, &scene, &mut self.written_bodies(&mut seal).map(written))?;
        writeln!(out, ",\n  \"resume\": {}\n}}", resume::saved(&self.world, seal))
    }

    /// With an empty list of bodies, and nothing to resume from.
    fn without_bodies(&self) -> Result<Value> {
        let (world, ledger) = (&self.world, self.world.ledger());
        let mut scene = Value::Object(self.settings.clone());
        scene["version"] = json!(1);
        scene["gravity"] = vector(world.gravity());
        scene["restitution"] = world.restitution().into();
        scene["friction"] = world.friction().into();
        let seldom_set = [
            ("rolling_friction", world.rolling_friction(), 0.0),
            ("spinning_friction", world.spinning_friction(), 0.0),
            ("accuracy", world.accuracy(), World::<V>::default().accuracy()),
        ];
        for (name, value, default) in seldom_set {
            if value != default || self.settings.contains_key(name) {
                scene[name] = value.into();
            }
        }
        scene["time"] = world.time().into();
        scene["bodies"] = json!([]);
        if world.joints().next().is_some() {
            let names = build::BodyNames::of(world);
            let remarks = |id| self.joint_remarks.get(&id).cloned().unwrap_or_default();
            let written = world.joints().map(|(id, joint)| joints::written(&joint, remarks(id), world, &names));
            scene["joints"] = written.collect::<Result<_>>()?;
        }
        scene["stats"] = json!({"collisions": ledger.collisions});
        scene["ledger"] = ledger_json(&ledger);
        Ok(scene)
    }

    /// Each is added to the seal as it is given out.
    fn written_bodies(&self, seal: &mut Seal) -> impl Iterator<Item = Result<Value>> {
        self.world.bodies().map(|(id, body)| {
            let Some(entry) = self.entries.get(&id) else {
                refuse!("the shape of {:?} has not been described", self.label(id));
            };
            bodies::written(&entry.description, entry.described.as_ref(), &body).inspect(|body| seal.add_body(body))
        })
    }
}
