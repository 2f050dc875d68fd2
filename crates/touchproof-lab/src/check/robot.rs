//! A check of a robot among obstacles, at whatever configuration the page asks for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use touchproof::d3::{Pose, Separation, Shape};
use touchproof_check::{obstacles_in, report, with_flags};
use touchproof_io::FileSet;
use touchproof_robot::{Description, Joint, Meshes, Robot};

use super::{Inspector, Options, has_extension, holds_parts, inputs, is_scene, model};
use crate::clock::Now;
use crate::protocol::{Reply, points};

struct RobotCheck {
    robot: Robot,
    /// The links that have a shape, and then the obstacles.
    parts: Vec<(String, Shape, Pose)>,
    pairs: Vec<[usize; 2]>,
}

pub fn read(urdf: &Path, memory: &Arc<FileSet>, options: &Options) -> Result<(Box<dyn Inspector>, Reply)> {
    let description = Description::read_within(urdf, srdf_for(urdf, memory), memory)?;
    let mut robot = Robot::new(&description, if options.hulls { Meshes::Hulls } else { Meshes::Solid })?;
    let mut notes = Vec::from_iter(robot.warnings().iter().map(|warning| with_flags(warning)));
    let link = |name: &str| Some((name.to_owned(), robot.shape(name)?.clone(), Pose::IDENTITY));
    let mut parts: Vec<_> = robot.links().filter_map(link).collect();

    // A robot's folder holds visual meshes and those of its variants, so only its scenes are obstacles.
    let is_named = |path: &Path| {
        let name = path.to_string_lossy();
        ['/', '"', '\''].iter().any(|before| description.urdf.contains(&format!("{before}{name}")))
    };
    let is_obstacle =
        |path: &Path| is_scene(path) || (holds_parts(path) && path.iter().count() == 1 && !is_named(path));
    let others: Vec<_> = memory.0.keys().filter(|path| is_obstacle(path)).cloned().collect();
    if !others.is_empty() {
        let meshes = others.iter().filter(|path| !is_scene(path));
        notes.extend(meshes.map(|path| format!("{}: the URDF does not name it, so it is an obstacle", path.display())));
        let inputs = inputs(others, memory, options.shells, Some("m".parse()?))?;
        for (name, shape, pose) in obstacles_in(&inputs, robot.links(), &mut notes)? {
            robot.add_obstacle(&name, shape.clone(), pose)?;
            parts.push((name, shape, pose));
        }
    }
    // A gap of just the clearance is enough, and one of just the padding is not.
    let padding = options.clearance.unwrap_or(0.0).next_down().max(0.0);
    robot.set_padding(padding).and(robot.set_self_padding(padding))?;

    let joint = |joint: &Joint| json!({"name": joint.name, "limits": joint.limits});
    let description = json!({
        "robot": robot.name(),
        "links": robot.links().filter(|name| robot.shape(name).is_some()).count(),
        "unit": "m",
        "notes": notes,
        "joints": Value::from_iter(robot.joints().iter().map(joint)),
        "states": robot.states(),
    });
    let model = model::with_parts(description, &Vec::from_iter(parts.iter().map(|part| (part.0.as_str(), &part.1))))?;
    Ok((Box::new(RobotCheck { robot, parts, pairs: Vec::new() }), model))
}

/// The SRDF that is named as the URDF is, or else the only one.
fn srdf_for<'a>(urdf: &Path, memory: &'a FileSet) -> Option<&'a Path> {
    let all: Vec<_> = memory.0.keys().map(Path::new).filter(|path| has_extension(path, &["srdf"])).collect();
    all.iter().copied().find(|path| all.len() == 1 || path.file_stem() == urdf.file_stem())
}

fn pair_json(parts: [usize; 2], separation: &Separation, offends: bool) -> Value {
    let (state, amount) = match separation.distance {
        0.0 => ("touching", String::new()),
        depth @ ..0.0 => ("overlapping", format!("depth {}", report::number(-depth))),
        gap => (if offends { "too close" } else { "apart" }, format!("gap {}", report::number(gap))),
    };
    json!({
        "parts": parts,
        "offends": offends,
        "state": state,
        "amount": amount,
        "ends": points([separation.point_a, separation.point_b]),
        "overlaps": separation.distance < 0.0,
    })
}

impl Inspector for RobotCheck {
    fn findings(&mut self, configuration: &[f64], _: Now) -> Result<Reply> {
        let robot = &self.robot;
        let links: HashMap<_, _> = robot.links().zip(robot.link_poses(configuration)?).collect();
        for (name, _, pose) in &mut self.parts {
            *pose = links.get(name.as_str()).copied().unwrap_or(*pose);
        }
        let margin = Some(robot.padding());
        let mut found: Vec<_> = robot
            .near_pairs(configuration, margin, margin)?
            .into_iter()
            .map(|pair| (pair.names, pair.separation))
            .collect();
        found.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        let summary = match (found.len() as u64, robot.padding() > 0.0) {
            (0, true) => "Clear: every gap is wide enough.".to_owned(),
            (0, false) => "Clear: nothing touches.".to_owned(),
            (pairs, true) => format!("Not clear: {} too close.", report::count(pairs, "pair is", "pairs are")),
            (pairs, false) => format!("Not clear: {}.", report::count(pairs, "pair collides", "pairs collide")),
        };
        let is_clear = found.is_empty();
        if is_clear {
            found.extend(robot.clearance(configuration)?.map(|closest| (closest.names, closest.separation)));
        }
        let places: HashMap<_, _> =
            self.parts.iter().enumerate().map(|(place, part)| (part.0.as_str(), place)).collect();
        self.pairs = found.iter().map(|(names, _)| names.map(|name| places[name])).collect();
        let pairs = self.pairs.iter().zip(&found).map(|(&parts, (_, apart))| pair_json(parts, apart, !is_clear));
        let findings = json!({
            "clear": is_clear,
            "summary": summary,
            "advice": [],
            "pairs": Value::from_iter(pairs),
            "unlisted": 0,
            "poses": model::poses(self.parts.iter().map(|part| part.2)),
        });
        Ok(findings.into())
    }

    fn region(&self, pair: usize) -> Result<Vec<f64>> {
        let parts = self.pairs.get(pair).context("there is no such pair")?.map(|part| &self.parts[part]);
        let [a, b] = parts.map(|(_, shape, pose)| shape.at(*pose));
        Ok(model::region(&a, &b))
    }
}
