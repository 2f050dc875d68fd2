//! The flags that say what `check` demands of the parts.

use touchproof_check::length;

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct Demands {
    /// Let parts touch, but not overlap at all. This is judged exactly, and is the same as a tolerance of 0
    #[arg(long, conflicts_with = "tolerance")]
    mate: bool,
    /// Let parts rest on each other, or overlap by up to T. A gap may fall short of --clearance by as much
    #[arg(long, value_name = "T", value_parser = length, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Demand a gap of at least D between any two parts
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    clearance: Option<f64>,
    /// Let the parts with these names touch, or overlap by up to T, as in a press fit. May be repeated
    #[arg(long, num_args = 3, value_names = ["A", "B", "T"], allow_negative_numbers = true)]
    allow: Vec<String>,
    /// Leave out the pair of parts with these names. May be repeated
    #[arg(long, num_args = 2, value_names = ["A", "B"])]
    pub ignore: Vec<String>,
    /// Demand that all other parts lie inside the sheet or envelope with this name
    #[arg(long, value_name = "NAME")]
    pub inside: Option<String>,
    /// Demand that they keep at least D from its boundary
    #[arg(long, value_name = "D", value_parser = length, allow_negative_numbers = true)]
    margin: Option<f64>,
}

impl Demands {
    /// The clearance, unless there is a demand beside that and `ignore`.
    pub fn only_clearance(&self) -> Option<f64> {
        let Self { mate, tolerance, clearance, allow, ignore: _, inside, margin } = self;
        let is_plain = !mate && tolerance.is_none() && allow.is_empty() && inside.is_none() && margin.is_none();
        is_plain.then(|| clearance.unwrap_or(0.0))
    }

    pub fn of_parts(&self) -> touchproof_check::Demands {
        let Self { mate, tolerance, clearance, margin, .. } = *self;
        let (allow, inside) = (self.allow.clone(), self.inside.clone());
        touchproof_check::Demands { mate, tolerance, clearance, allow, inside, margin }
    }
}
