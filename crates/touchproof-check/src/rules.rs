//! What `check` demands of the parts.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use touchproof::{MAX_MAGNITUDE, ShapeId, Vector};

use super::envelope::Envelope;
use super::parts::Assembly;

/// The program's flags of the same names.
#[derive(Default)]
pub struct Demands {
    pub mate: bool,
    pub tolerance: Option<f64>,
    pub clearance: Option<f64>,
    /// Two names and a tolerance for each pair.
    pub allow: Vec<String>,
    pub inside: Option<String>,
    pub margin: Option<f64>,
}

pub fn length(text: &str) -> Result<f64, &'static str> {
    let length = text.trim().parse().ok().filter(|length| (0.0..=MAX_MAGNITUDE).contains(length));
    length.map(f64::abs).ok_or("expected a length from 0 to 1e30 in the files' own unit, such as 0.5")
}

/// What is demanded of one pair.
#[derive(Clone, Copy)]
pub struct Rule {
    pub clearance: f64,
    /// Without one, parts may not even touch.
    pub tolerance: Option<f64>,
}

impl Rule {
    /// The smallest signed distance that is allowed.
    pub fn least(self) -> f64 {
        self.clearance - self.tolerance.unwrap_or(0.0)
    }

    /// Pairs that are further apart than this neither touch nor offend.
    pub fn range(self) -> f64 {
        self.least().next_down().max(0.0)
    }
}

pub struct Rules<V: Vector> {
    pub general: Rule,
    /// Tolerances for single pairs, each with its lower id first.
    allowed: HashMap<[ShapeId; 2], f64>,
    pub envelope: Option<Envelope<V>>,
}

impl<V: Vector> Rules<V> {
    pub fn of(demands: &Demands, assembly: &mut Assembly<V>) -> Result<Self> {
        let tolerance = demands.tolerance.or(demands.mate.then_some(0.0));
        let mut allowed = HashMap::new();
        for [a, b, tolerance] in demands.allow.as_chunks::<3>().0 {
            let tolerance = length(tolerance).map_err(|cause| anyhow!("--allow {a:?} {b:?} {tolerance:?}: {cause}"))?;
            ensure!(a != b, "--allow: {a:?} is named twice");
            if let [Some(a), Some(b)] = [find(assembly, a, "--allow")?, find(assembly, b, "--allow")?] {
                allowed.insert([a.min(b), a.max(b)], tolerance);
            }
        }
        let envelope = match (&demands.inside, &assembly.sheets[..]) {
            (Some(name), _) => find(assembly, name, "--inside")?,
            (None, &[sheet]) => Some(sheet),
            (None, sheets) => {
                ensure!(sheets.is_empty(), "the files have {} sheets; check one at a time", sheets.len());
                ensure!(demands.margin.is_none(), "--margin needs a sheet or envelope; name it with --inside");
                None
            }
        };
        let margin = demands.margin.unwrap_or(0.0);
        let build = |id| {
            Envelope::of(assembly, id, margin)
                .with_context(|| format!("{:?} cannot be the envelope", assembly.name(id)))
        };
        let envelope = envelope.map(build).transpose()?;
        Ok(Self { general: Rule { clearance: demands.clearance.unwrap_or(0.0), tolerance }, allowed, envelope })
    }

    pub fn is_envelope(&self, id: ShapeId) -> bool {
        self.envelope.as_ref().is_some_and(|envelope| envelope.id == id)
    }

    /// A part may always reach the boundary of the envelope, which comes second, unless there is a margin.
    pub fn for_pair(&self, [a, b]: [ShapeId; 2]) -> Rule {
        match (self.allowed.get(&[a.min(b), a.max(b)]), &self.envelope) {
            (Some(&tolerance), _) => Rule { clearance: 0.0, tolerance: Some(tolerance) },
            (None, Some(envelope)) if envelope.id == b => {
                Rule { clearance: envelope.margin, tolerance: self.general.tolerance.or(Some(0.0)) }
            }
            (None, _) => self.general,
        }
    }
}

/// `None` for a part that is invalid, which is reported as that.
fn find<V: Vector>(assembly: &Assembly<V>, name: &str, option: &str) -> Result<Option<ShapeId>> {
    let (found, names) = (assembly.scene.find(name), assembly.scene.ids().map(|id| assembly.name(id)));
    ensure!(
        found.is_some() || assembly.invalid.iter().any(|invalid| invalid.part == name),
        "{option}: no part is named {name:?}; {}",
        touchproof_io::suggestion(name, names)
    );
    Ok(found)
}
