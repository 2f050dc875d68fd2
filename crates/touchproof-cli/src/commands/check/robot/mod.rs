//! `touchproof check` on a robot: one configuration or a whole trajectory, among the parts of the other files.

mod waypoints;
mod write;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use touchproof::d3::Pose;
use touchproof_check::{Inputs, obstacles_in, with_flags};
use touchproof_io::Unit;
use touchproof_robot::{Description, Meshes, MotionHit, NearPair, Robot};

use self::waypoints::Waypoints;
use super::Arguments;
use crate::output::Outputs;

const SAMPLES: usize = 10_000;
/// In metres. A pair that never comes this near in the samples is disabled.
const NEVER_WITHIN: f64 = 0.02;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "For a robot (.urdf)")]
pub struct Options {
    /// The joints' values in order, such as 0,1.5,0, or by name, such as pan=0,lift=1.5, or a state of the SRDF
    #[arg(long, value_name = "VALUES", allow_hyphen_values = true)]
    configuration: Option<String>,
    /// Check the whole motion through the rows of this CSV file. --configuration sets the joints that it lacks
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// The SRDF, for its disabled pairs and named states
    #[arg(long, value_name = "FILE")]
    srdf: Option<PathBuf>,
    /// The folder of a package that the URDF names. May be repeated
    #[arg(long = "package", value_name = "NAME=FOLDER", value_parser = package)]
    packages: Vec<(String, PathBuf)>,
    /// Take each link's mesh as its convex hull
    #[arg(long)]
    hulls: bool,
    /// Let the SRDF's planar or floating virtual joint move the robot
    #[arg(long)]
    virtual_joint: bool,
    /// Write an SRDF that also disables the pairs that are adjacent, always collide or were never near
    #[arg(long, value_name = "FILE")]
    write_srdf: Option<PathBuf>,
}

fn package(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, folder) = text.split_once('=').ok_or("expected a name and a folder, such as my_arm=src/my_arm")?;
    Ok((name.to_owned(), folder.into()))
}

fn is_urdf(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["urdf", "xacro"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// `None` where no file is a robot.
pub fn run(arguments: &Arguments) -> Option<Result<ExitCode>> {
    let (robots, others): (Vec<_>, Vec<_>) = arguments.files.iter().cloned().partition(|path| is_urdf(path));
    match &robots[..] {
        [] if arguments.robot == Options::default() => None,
        [] => Some(Err(anyhow::anyhow!("the options for a robot need a .urdf file"))),
        [urdf] => Some(check(urdf, &others, arguments)),
        [a, b, ..] => Some(Err(anyhow::anyhow!("{} and {} are both robots; give one", a.display(), b.display()))),
    }
}

/// What is reported.
struct Outcome<'a> {
    robot: &'a Robot,
    obstacles: Vec<(String, Pose)>,
    waypoints: Waypoints,
    hit: Option<MotionHit<'a>>,
    /// The configuration that is shown: the first hit, or else the waypoint with the least gap.
    shown: Vec<f64>,
    shown_waypoint: usize,
    /// The pairs that offend there, or else the closest.
    pairs: Vec<NearPair<'a>>,
    notes: Vec<String>,
}

fn check(urdf: &Path, others: &[PathBuf], arguments: &Arguments) -> Result<ExitCode> {
    let options = &arguments.robot;
    ensure!(!arguments.all, "--all is not for a robot");
    let clearance =
        arguments.demands.only_clearance().context("a robot takes no rules but --clearance and --ignore")?;
    let packages = BTreeMap::from_iter(options.packages.iter().cloned());
    let (mut description, mut files) = Description::read_listing_files(urdf, options.srdf.as_deref(), &packages)?;
    description.virtual_joint = options.virtual_joint.then_some(true);
    let mut robot = Robot::new(&description, if options.hulls { Meshes::Hulls } else { Meshes::Solid })?;
    let mut notes: Vec<_> = robot.warnings().iter().map(|warning| with_flags(warning)).collect();
    let mut obstacles = Vec::new();
    if !others.is_empty() {
        let mut reading = arguments.reading.options()?;
        let metre: Unit = "m".parse()?;
        ensure!(*reading.unit.get_or_insert(metre) == metre, "a robot is in metres, so --unit must be m");
        let inputs = Inputs::read(others, &reading, None)?;
        let found = obstacles_in(&inputs, robot.links(), &mut notes)?;
        ensure!(!found.is_empty(), "{} has no part to be an obstacle", others[0].display());
        for (name, shape, pose) in found {
            robot.add_obstacle(&name, shape, pose)?;
            obstacles.push((name, pose));
        }
        files.extend(inputs.files);
    }
    for [a, b] in arguments.demands.ignore.as_chunks().0 {
        robot.set_ignored(a, b, true).context("--ignore")?;
    }
    let waypoints =
        Waypoints::read(&robot, options.configuration.as_deref(), options.trajectory.as_deref(), &mut notes)?;
    notes.extend(waypoints.past_limits(&robot));

    let named = [Some(urdf), options.srdf.as_deref(), options.trajectory.as_deref()];
    let mut outputs = Outputs::sparing(files.iter().map(PathBuf::as_path).chain(named.into_iter().flatten()));
    let picture = arguments.svg.as_ref().map(|path| outputs.create(path)).transpose()?;
    if let Some(mut out) = options.write_srdf.as_ref().map(|path| outputs.create(path)).transpose()? {
        out.write_all(robot.to_srdf(&robot.ignorable_pairs(SAMPLES, NEVER_WITHIN)?).as_bytes())?;
        out.flush()?;
    }
    let printed = (arguments.json || !outputs.uses_standard_output()).then(|| outputs.create(Path::new("-")));
    let printed = printed.transpose()?;

    // A gap of just the clearance is enough, and one of just the padding is not.
    let padding = clearance.next_down().max(0.0);
    robot.set_padding(padding).and(robot.set_self_padding(padding))?;
    let outcome = Outcome::of(&robot, obstacles, waypoints, notes)?;
    if let Some(mut out) = picture {
        write::picture(&mut out, &outcome)?;
        out.flush()?;
    }
    if let Some(mut out) = printed {
        if arguments.json { write::json(&mut out, &outcome) } else { write::text(&mut out, &outcome) }?;
        out.flush()?;
    }
    outputs.commit()?;
    Ok(ExitCode::from(u8::from(outcome.hit.is_some())))
}

impl<'a> Outcome<'a> {
    fn of(robot: &'a Robot, obstacles: Vec<(String, Pose)>, waypoints: Waypoints, notes: Vec<String>) -> Result<Self> {
        let rows = &waypoints.rows;
        let hit = waypoints.first_hit(robot)?;
        let (shown_waypoint, shown, margin) = match hit {
            Some(MotionHit { segment, fraction, .. }) => {
                let end = rows.get(segment + 1).unwrap_or(&rows[segment]);
                let shown = rows[segment].iter().zip(end).map(|(from, to)| from + (to - from) * fraction).collect();
                let tolerance = if rows.len() > 1 { 2.0 * robot.motion_tolerance() } else { 0.0 };
                (segment, shown, robot.padding() + tolerance)
            }
            None => {
                let mut least = (0, f64::INFINITY);
                for (index, row) in rows.iter().enumerate() {
                    let gap = robot.clearance(row)?.map_or(f64::INFINITY, |found| found.separation.distance);
                    least = if gap < least.1 { (index, gap) } else { least };
                }
                // The gap is rounded, and its pair must be found again.
                (least.0, rows[least.0].clone(), least.1 * (1.0 + 1e-6) + 1e-6)
            }
        };
        let margin = Some(margin.min(touchproof::MAX_MAGNITUDE));
        let mut pairs = robot.near_pairs(&shown, margin, margin)?;
        pairs.sort_by(|a, b| a.separation.distance.total_cmp(&b.separation.distance));
        pairs.truncate(if hit.is_some() { usize::MAX } else { 1 });
        Ok(Self { robot, obstacles, waypoints, hit, shown, shown_waypoint, pairs, notes })
    }
}
