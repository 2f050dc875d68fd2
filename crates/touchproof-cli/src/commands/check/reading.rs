//! How `check` reads mesh and outline files.

use anyhow::{Result, bail};
use touchproof_check::length;
use touchproof_io::{FileOptions, Unit, UpAxis};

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
