//! A check of parts, which measures its pairs over as many frames as that takes.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use touchproof::Vector;
use touchproof_check::{Assembly, Demands, Finding, Findings, Inputs, Remark, Rules, wording};

use super::{Inspector, Options, model};
use crate::clock::{FRAME_BUDGET, Now};
use crate::protocol::{Reply, points};

/// The worst come first, and nobody reads on past this many.
const MOST_LISTED: usize = 500;

pub fn read<V: Vector>(inputs: &Inputs, options: &Options) -> Result<(Box<dyn Inspector>, Reply)> {
    let Options { mate, tolerance, clearance, .. } = *options;
    let mut assembly = Assembly::<V>::build(inputs, &[])?;
    let rules = Rules::of(&Demands { mate, tolerance, clearance, ..Demands::default() }, &mut assembly)?;
    let scene = &assembly.scene;
    let parts = scene.ids().map(|id| Ok((assembly.name(id), scene.shape(id)?))).collect::<Result<Vec<_>>>()?;
    let invalid = assembly.invalid.iter().map(|Remark { part, remark }| format!("{part} was not checked: {remark}"));
    let notes = assembly.notes.iter().map(|Remark { part, remark }| format!("{part}: {remark}"));
    let description = json!({
        "unit": assembly.unit.map(|unit| unit.to_string()),
        "notes": Value::from_iter(invalid.chain(notes).take(MOST_LISTED)),
        "sheet": rules.envelope.as_ref().map(|envelope| envelope.id.index()),
        "poses": model::poses(scene.ids().flat_map(|id| scene.get(id)).map(|part| part.pose())),
        "joints": [],
        "states": {},
    });
    let model = model::with_parts(description, &parts)?;
    Ok((Box::new(Findings::list(assembly, rules, false)?), model))
}

impl<V: Vector> Inspector for Findings<V> {
    fn findings(&mut self, _: &[f64], now: Now) -> Result<Reply> {
        let end = now() + FRAME_BUDGET;
        while !self.is_complete() {
            self.measure(1)?;
            if now() > end {
                return Ok(json!({"progress": self.progress()}).into());
            }
        }
        let pair = |pair: &Finding<V>| {
            json!({
                "parts": pair.parts.map(|id| id.index()),
                "offends": pair.offends,
                "state": wording::state(self, pair),
                "amount": wording::amount(self, pair),
                "excuse": pair.excuse.map(|excuse| excuse.cause),
                "ends": points(wording::ends(pair)),
                "overlaps": pair.shared.is_some(),
            })
        };
        let findings = json!({
            "clear": (!self.assembly.has_no_pair()).then(|| wording::is_clear(self)),
            "summary": wording::summary(self),
            "advice": wording::advice(self),
            "pairs": Value::from_iter(self.pairs.iter().take(MOST_LISTED).map(pair)),
            "unlisted": self.pairs.len().saturating_sub(MOST_LISTED),
        });
        Ok(findings.into())
    }

    fn region(&self, pair: usize) -> Result<Vec<f64>> {
        let (a, b) = self.placed(self.pairs.get(pair).context("there is no such pair")?.parts)?;
        Ok(model::region(&a, &b))
    }
}
