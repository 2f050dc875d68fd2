//! How `check` reads mesh and outline files, and what it says about them.

use std::path::Path;

use anyhow::{Result, bail};
use touchproof_io::{FileOptions, FileParts, Unit, UpAxis};

use super::length;
use super::parts::Remark;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading files")]
pub struct Reading {
    /// Convert the files to this unit, such as mm, m or in. One that states no unit is taken to be in it
    #[arg(long)]
    unit: Option<Unit>,
    /// Take each mesh or outline file as one part, whatever objects it names
    #[arg(long)]
    whole: bool,
    /// Take each shell of a mesh as a part, as for an assembly in one STL file
    #[arg(long)]
    shells: bool,
    /// The axis that is up in the mesh files, which is turned to z [default: y for glTF, otherwise z]
    #[arg(long, value_name = "AXIS")]
    up: Option<UpAxis>,
    /// Read only this layer of a DXF file. May be repeated
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Close gaps of up to D between the strokes of a cut file, in the file's unit
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    join: Option<f64>,
    /// Follow the curves of a STEP, DXF or SVG file to within D, in the file's unit
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    faceting: Option<f64>,
    /// Which layout of a nesting file to check, counted from 1
    #[arg(long, value_name = "N")]
    layout: Option<usize>,
}

impl Reading {
    pub fn options(&self) -> Result<FileOptions> {
        if self.faceting == Some(0.0) {
            bail!("--faceting must be above 0");
        }
        let mut options = FileOptions::default();
        (options.unit, options.up, options.whole, options.shells) = (self.unit, self.up, self.whole, self.shells);
        (options.join, options.faceting, options.layout) = (self.join, self.faceting, self.layout);
        options.layers.clone_from(&self.layer);
        Ok(options)
    }
}

/// What the files say beside their shapes.
#[derive(Default)]
pub struct FileNotes {
    pub remarks: Vec<Remark>,
    pub has_unsplit_shells: bool,
    units: Vec<(String, Option<Unit>)>,
}

impl FileNotes {
    pub fn note(&mut self, file: &Path, remark: String) {
        self.remarks.push(Remark { part: file.display().to_string(), remark });
    }

    pub fn add(&mut self, file: &Path, read: &FileParts, options: &FileOptions) {
        const NAMED: usize = 3;
        self.units.push((file.display().to_string(), read.unit));
        read.notes.iter().chain(&read.warnings).for_each(|remark| self.note(file, remark.clone()));
        let unsplit = read.parts.iter().filter(|_| !options.shells && !options.whole);
        let counts = unsplit.map(|part| (&part.name, part.shells())).filter(|count| count.1 > 1);
        let mut several: Vec<_> = counts.map(|(name, shells)| format!("{name:?} has {shells}")).collect();
        if several.len() > NAMED {
            several[NAMED] = format!("and {} more have several", several.len() - NAMED);
            several.truncate(NAMED + 1);
        }
        if !several.is_empty() {
            self.has_unsplit_shells = true;
            let list = several.join(", ");
            self.note(file, format!("a part's shells are not checked against each other without --shells: {list}"));
        }
    }

    /// The unit of the report, if it is known. Files in unlike units are refused unless one is `wanted`.
    pub fn settle_unit(&mut self, wanted: Option<Unit>) -> Result<Option<Unit>> {
        let mut stated = self.units.iter().filter_map(|(file, unit)| Some((file, (*unit)?)));
        let first = stated.next();
        if let (None, Some((file, unit))) = (wanted, first)
            && let Some((other_file, other)) = stated.find(|other| other.1 != unit)
        {
            bail!("{file} is in {unit} but {other_file} is in {other}; convert them, as with `--unit mm`");
        }
        let Some(settled) = wanted.or(first.map(|first| first.1)) else { return Ok(None) };
        for (file, unit) in self.units.iter().filter(|file| file.1 != Some(settled)) {
            let remark = match unit {
                Some(unit) => format!("converted from its unit, {unit}"),
                None => format!("it states no unit, and is taken to be in {settled}"),
            };
            self.remarks.push(Remark { part: file.clone(), remark });
        }
        Ok(Some(settled))
    }
}
