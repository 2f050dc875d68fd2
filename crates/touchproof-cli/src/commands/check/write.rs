//! The findings as text, as JSON and as a picture.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use touchproof::Vector;
use touchproof_check::wording::{advice, amount, ends, is_clear, place, state, status, suggested_tolerance, summary};
use touchproof_check::{Finding, Findings, Remark, Status};
use touchproof_io::Picture;

use crate::report::{self, row};

/// Only the largest overlaps have their regions drawn.
const MOST_REGIONS: usize = 200;

pub fn text<V: Vector>(out: &mut dyn Write, findings: &Findings<V>) -> io::Result<()> {
    let assembly = &findings.assembly;
    let line = |pair: &Finding<V>| {
        let [a, b] = pair.parts.map(|id| report::text(assembly.name(id)));
        let excuse = pair.excuse.map_or(String::new(), |excuse| format!("within the {} of the files", excuse.cause));
        row![a, b, state(findings, pair), amount(findings, pair), format!("at {}", place(findings, pair)), excuse]
    };
    let remark = |found: &Remark| row![report::text(&found.part), report::text(&found.remark)];
    let (offences, allowed) = findings.pairs.split_at(findings.offences().count());
    let is_closest = !findings.lists_all && allowed.first().is_some_and(|pair| pair.status == Status::Apart);
    let sections: [(&str, Vec<_>); 4] = [
        (if is_closest { "Closest pair" } else { "Allowed" }, allowed.iter().map(line).collect()),
        ("Offending", offences.iter().map(line).collect()),
        ("Notes", assembly.notes.iter().map(remark).collect()),
        ("Invalid", assembly.invalid.iter().map(remark).collect()),
    ];
    for (heading, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
        writeln!(out, "{heading}")?;
        report::table(out, rows)?;
        writeln!(out)?;
    }
    assembly.unit.map_or(Ok(()), |unit| writeln!(out, "The unit of length is {unit}."))?;
    if !findings.lists_all {
        writeln!(out, "The other pairs are apart; --all lists them.")?;
    }
    advice(findings).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    writeln!(out, "{}", summary(findings))
}

/// One object, with a line for each pair.
pub fn json<V: Vector>(out: &mut dyn Write, findings: &Findings<V>) -> io::Result<()> {
    let assembly = &findings.assembly;
    let vector = |vector: V| (0..V::DIM).map(|axis| vector[axis]).collect::<Value>();
    let pair = |pair: &Finding<V>| {
        let ([a, b], found) = (pair.parts.map(|id| assembly.name(id)), &pair.separation);
        json!({
            "a": a, "b": b, "status": status(findings, pair), "offends": pair.offends, "distance": found.distance,
            "normal": vector(found.normal), "point_a": vector(found.point_a), "point_b": vector(found.point_b),
            "depth": pair.depth, "overlap": pair.shared.map_or(0.0, |shared| shared.volume),
            "overlap_bounds": pair.shared.map(|shared| [shared.bounds.min, shared.bounds.max].map(vector)),
            "explained_by": pair.excuse.map(|excuse| excuse.cause),
        })
    };
    let remark = |field: &'static str| move |found: &Remark| json!({"part": found.part, field: found.remark});
    let facts = [
        ("clear", json!(is_clear(findings))),
        ("unit", json!(assembly.unit.map(|unit| unit.to_string()))),
        ("clearance", json!(findings.rules.general.clearance)),
        ("tolerance", json!(findings.rules.general.tolerance)),
        ("suggested_tolerance", json!(suggested_tolerance(findings))),
        ("inside", json!(findings.rules.envelope.as_ref().map(|envelope| assembly.name(envelope.id)))),
        ("margin", json!(findings.rules.envelope.as_ref().map_or(0.0, |envelope| envelope.margin))),
        ("parts", assembly.scene.ids().map(|id| assembly.name(id)).collect()),
        ("lists_all_pairs", json!(findings.lists_all)),
    ];
    writeln!(out, "{{")?;
    facts.iter().try_for_each(|(name, value)| writeln!(out, "  \"{name}\": {value},"))?;
    list(out, "invalid", assembly.invalid.iter().map(remark("error")), ",")?;
    list(out, "notes", assembly.notes.iter().map(remark("note")), ",")?;
    list(out, "pairs", findings.pairs.iter().map(pair), "\n}")
}

fn list(out: &mut dyn Write, name: &str, items: impl ExactSizeIterator<Item = Value>, end: &str) -> io::Result<()> {
    let indent = if items.len() == 0 { "" } else { "\n  " };
    write!(out, "  \"{name}\": [")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}\n    {item}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "{indent}]{end}")
}

pub fn picture<V: Vector>(out: &mut dyn Write, findings: &Findings<V>) -> Result<()> {
    let (assembly, mut picture) = (&findings.assembly, Picture::new(&summary(findings)));
    let offenders: HashSet<_> = findings.offences().flat_map(|pair| pair.parts).collect();
    for id in assembly.scene.ids() {
        picture.add(
            assembly.name(id),
            assembly.scene.shape(id)?,
            assembly.scene.get(id)?.pose(),
            offenders.contains(&id) && !findings.rules.is_envelope(id),
        );
    }
    for (rank, pair) in findings.offences().enumerate() {
        let [a, b] = pair.parts.map(|id| assembly.name(id));
        let caption = format!("{a} and {b}: {}, {}", state(findings, pair), amount(findings, pair));
        let caption = caption.trim_end_matches([',', ' ']);
        picture.mark(ends(pair), caption);
        if pair.shared.is_some() && rank < MOST_REGIONS {
            let (a, b) = findings.placed(pair.parts)?;
            picture.region(a.shared_boundary(&b), caption);
        }
    }
    for Remark { part, remark } in assembly.invalid.iter().chain(&assembly.notes) {
        picture.note(&format!("{part}: {remark}"));
    }
    Ok(picture.write(out)?)
}
