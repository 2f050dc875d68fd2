//! Parts as the obstacles of a robot.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use touchproof::d3::{Pose, Shape, Vec3};
use touchproof_io::Dimension;

use super::parts::{Assembly, Inputs};
use crate::report;

/// Each part under a name that no link has. What the user should know of them is added to `notes`.
pub fn obstacles_in<'a>(
    inputs: &Inputs,
    links: impl Iterator<Item = &'a str>,
    notes: &mut Vec<String>,
) -> Result<Vec<(String, Shape, Pose)>> {
    ensure!(inputs.dimension == Dimension::Three, "{} is 2D, but a robot is 3D", inputs.files[0].display());
    let assembly = Assembly::<Vec3>::of(inputs);
    if let Some(first) = assembly.invalid.first() {
        bail!("{} is no obstacle: {}", report::text(&first.part), report::text(&first.remark));
    }
    let (scene, links, mut obstacles) = (&assembly.scene, BTreeSet::from_iter(links), Vec::new());
    let parts: BTreeSet<_> = scene.ids().map(|id| assembly.name(id)).collect();
    for id in scene.ids() {
        let given = assembly.name(id);
        let (mut name, mut number) = (given.to_owned(), 1);
        while links.contains(name.as_str()) || number > 1 && parts.contains(name.as_str()) {
            number += 1;
            name = format!("{given}#{number}");
        }
        notes.extend((number > 1).then(|| format!("{given} is a link, so the obstacle of that name is {name}")));
        obstacles.push((name, scene.shape(id)?.clone(), scene.get(id)?.pose()));
    }
    notes.extend(assembly.notes.iter().map(|note| format!("{}: {}", note.part, note.remark)));
    Ok(obstacles)
}

/// The library's advice names its own settings.
pub fn with_flags(warning: &str) -> String {
    let flags = [
        ("in `packages`", "with --package"),
        ("`ignorable_pairs`", "--write-srdf"),
        ("set `virtual_joint` to say whether it moves", "--virtual-joint lets it move"),
    ];
    flags.into_iter().fold(warning.to_owned(), |text, (setting, flag)| text.replace(setting, flag))
}
