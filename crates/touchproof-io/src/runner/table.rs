//! A run as CSV, a row at a time.

use std::io::{self, Write};

use foldhash::HashMap;
use touchproof::{Angular, BodyId, Event, JointId, Mobility, Rotation, Vector};

use crate::Simulation;

const AXES: [&str; 3] = ["x", "y", "z"];

/// A CSV file that is being written.
#[derive(Debug)]
pub struct Table<W: Write> {
    writer: csv::Writer<W>,
    kind: TableKind,
    joint_labels: HashMap<JointId, String>,
}

/// What a [`Table`] has a row for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableKind {
    /// Each moving body, at each time that is sampled.
    Trajectory,
    /// Each pair of bodies in each impact.
    Impacts,
    /// Each contact that begins or ends, each body that enters or leaves a sensor, and each joint that breaks.
    Events,
}

impl<W: Write> Table<W> {
    /// Starts a table for a world of vectors `V`, with its heading.
    pub fn new<V: Vector>(kind: TableKind, out: W) -> io::Result<Self> {
        let parts =
            |prefix: &str| AXES[..V::DIM].iter().map(|axis| format!("{prefix}{axis}")).collect::<Vec<_>>().join(",");
        let (place, velocity) = (parts(""), parts("velocity_"));
        let heading = match kind {
            TableKind::Trajectory if V::DIM == 2 => format!("time,body,{place},angle,{velocity},spin"),
            TableKind::Trajectory => {
                format!("time,body,{place},{},rotation_w,{velocity},{}", parts("rotation_"), parts("spin_"))
            }
            TableKind::Impacts => format!("time,a,b,{place},{},{}", parts("normal_"), parts("impulse_")),
            TableKind::Events => "time,a,b,event".to_owned(),
        };
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(heading.split(',')).map_err(cause)?;
        Ok(Self { writer, kind, joint_labels: HashMap::default() })
    }

    /// Learns what a run's joints are called. Without this, one that breaks goes by its index.
    #[doc(hidden)]
    pub fn name_joints<V: Vector>(&mut self, run: &Simulation<V>) {
        self.joint_labels.extend(run.world().joints().map(|(id, _)| (id, run.joint_label(id))));
    }

    /// Adds the bodies as they stand now, if this is a trajectory.
    pub fn sample<V: Vector>(&mut self, run: &Simulation<V>) -> io::Result<()> {
        if self.kind != TableKind::Trajectory {
            return Ok(());
        }
        for (id, body) in run.world().bodies().filter(|(_, body)| body.mobility() != Mobility::Fixed) {
            let (rotation, spin) = (body.pose().rotation().to_array(), body.spin().to_axis());
            let (rotation, spin) = match *rotation.as_ref() {
                [cos, sin] => (vec![libm::atan2(sin, cos)], vec![spin.z]),
                ref quaternion => (quaternion.to_vec(), coordinates(spin).collect()),
            };
            let numbers =
                coordinates(body.pose().position()).chain(rotation).chain(coordinates(body.velocity())).chain(spin);
            self.row(run.world().time(), &[&run.label(id)], numbers.map(number))?;
        }
        Ok(())
    }

    /// Adds an event, if it is of this table's kind. `label` names a body.
    pub fn add<'a, V: Vector>(&mut self, event: &Event<V>, label: impl Fn(BodyId) -> &'a str) -> io::Result<()> {
        let (time, bodies, what) = match (self.kind, event) {
            (TableKind::Impacts, Event::Impact(impact)) => {
                let numbers = [impact.point, impact.normal, impact.impulse].into_iter().flat_map(coordinates);
                return self.row(impact.time, &impact.bodies.map(label), numbers.map(number));
            }
            (TableKind::Events, &Event::ContactBegan { time, bodies, .. }) => (time, bodies, "contact_began"),
            (TableKind::Events, &Event::ContactEnded { time, bodies, .. }) => (time, bodies, "contact_ended"),
            (TableKind::Events, &Event::SensorEntered { time, sensor, body, .. }) => {
                (time, [sensor, body], "sensor_entered")
            }
            (TableKind::Events, &Event::SensorLeft { time, sensor, body, .. }) => (time, [sensor, body], "sensor_left"),
            (TableKind::Events, &Event::JointBroke { time, joint, .. }) => {
                let name = self.joint_labels.remove(&joint).unwrap_or_else(|| format!("joints[{}]", joint.index()));
                return self.row(time, &[&name, ""], ["joint_broke".to_owned()].into_iter());
            }
            _ => return Ok(()),
        };
        self.row(time, &bodies.map(label), [what.to_owned()].into_iter())
    }

    /// Writes out what is still buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }

    fn row(&mut self, time: f64, names: &[&str], rest: impl Iterator<Item = String>) -> io::Result<()> {
        let cells = [number(time)].into_iter().chain(names.iter().map(|name| text(name))).chain(rest);
        self.writer.write_record(cells).map_err(cause)
    }
}

fn coordinates<V: Vector>(vector: V) -> impl Iterator<Item = f64> {
    (0..V::DIM).map(move |axis| vector[axis])
}

/// The fewest digits that give the same number back.
fn number(number: f64) -> String {
    format!("{:?}", number + 0.0)
}

/// A spreadsheet would run a cell that starts like a formula, so such a name gets an apostrophe.
fn text(name: &str) -> String {
    format!("{}{name}", if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" })
}

/// The writer's own error, so that a closed pipe can still be told from a full disk.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
