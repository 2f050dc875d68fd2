//! `touchproof check`

mod demands;
mod reading;
mod robot;
mod write;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use touchproof::{Vec2, Vec3, Vector};
use touchproof_check::{Assembly, Findings, Inputs, Rules};
use touchproof_io::Dimension;

use crate::output::Outputs;
use crate::report;
use demands::Demands;

/// Pairs are measured this many at a time, between which the progress is shown.
const PAIRS_AT_ONCE: usize = 1024;

/// Say which parts of a scene, of meshes or of a map touch or overlap
#[derive(clap::Args)]
#[command(after_help = "Exits with 0 when clear, 1 when not, and 2 on bad input.")]
pub struct Arguments {
    /// Scenes (.json, or - for standard input), meshes (.stl, .obj, .ply, .off, .3mf, .gltf, .glb, .dae, .step),
    /// point clouds (.pcd, .ply), outlines (.geojson, .svg, .dxf) or nests (.xml, .json). With a robot (.urdf), the
    /// others are its obstacles
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// List every pair, however many parts there are
    #[arg(long)]
    all: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Draw the parts, with the offenders marked
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    demands: Demands,
    #[command(flatten)]
    reading: reading::Reading,
    #[command(flatten)]
    robot: robot::Options,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(status) = robot::run(arguments) {
        return status;
    }
    let mut options = arguments.reading.options()?;
    // Among several files a part's name starts with its file's, which the file itself does not know.
    let in_its_file = |name: &String| {
        let own = arguments.files.iter().find_map(|file| name.strip_prefix(&format!("{}:", file.display())));
        own.unwrap_or(name).to_owned()
    };
    options.sheet = arguments.demands.inside.as_ref().map(in_its_file);
    let inputs = Inputs::read(&arguments.files, &options, None)?;
    match inputs.dimension {
        Dimension::Two => check::<Vec2>(&inputs, arguments),
        Dimension::Three => check::<Vec3>(&inputs, arguments),
    }
}

fn measured<V: Vector>(mut findings: Findings<V>) -> Result<Findings<V>> {
    let progress = ProgressBar::new(findings.progress()[1] as u64).with_finish(ProgressFinish::AndClear);
    while !findings.is_complete() {
        findings.measure(PAIRS_AT_ONCE)?;
        progress.set_position(findings.progress()[0] as u64);
    }
    Ok(findings)
}

fn check<V: Vector>(inputs: &Inputs, arguments: &Arguments) -> Result<ExitCode> {
    let mut outputs = Outputs::sparing(inputs.files.iter().map(PathBuf::as_path));
    let picture = arguments.svg.as_ref().map(|path| outputs.create(path)).transpose()?;
    let printed = (arguments.json || !outputs.uses_standard_output()).then(|| outputs.create(Path::new("-")));
    let printed = printed.transpose()?;

    let mut assembly = Assembly::<V>::build(inputs, &arguments.demands.ignore)?;
    let rules = Rules::of(&arguments.demands.of_parts(), &mut assembly)?;
    let findings = measured(Findings::list(assembly, rules, arguments.all)?)?;
    if let Some(mut out) = picture {
        write::picture(&mut out, &findings)?;
        out.flush()?;
    }
    if let Some(mut out) = printed {
        if arguments.json { write::json(&mut out, &findings) } else { write::text(&mut out, &findings) }?;
        out.flush()?;
    }
    outputs.commit()?;
    match &findings.assembly.invalid[..] {
        [] => Ok(ExitCode::from(u8::from(findings.offences().next().is_some()))),
        [only] => bail!("{} was not checked: {}", report::text(&only.part), report::text(&only.remark)),
        all @ [first, ..] => {
            let (name, cause) = (report::text(&first.part), report::text(&first.remark));
            bail!("{} parts were not checked. The first, {name}: {cause}", all.len())
        }
    }
}
