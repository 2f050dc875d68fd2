//! The findings in words.

use touchproof::{Aabb, Vector};

use super::findings::Findings;
use super::pair::{Finding, Status};
use super::rules::Rule;
use crate::report;

pub fn is_clear<V: Vector>(findings: &Findings<V>) -> bool {
    findings.offences().next().is_none() && findings.assembly.invalid.is_empty() && !findings.assembly.has_no_pair()
}

/// The verdict in one sentence.
pub fn summary<V: Vector>(findings: &Findings<V>) -> String {
    if findings.assembly.has_no_pair() {
        let found = if findings.assembly.scene.is_empty() { "no part" } else { "only one part" };
        return format!("Nothing was checked: there is {found}.");
    }
    let count = |number: usize, one, many| report::count(number as u64, one, many);
    let offences = |word| findings.offences().filter(|pair| state(findings, pair) == word).count();
    let faults = [
        (offences("overlapping"), "pair overlaps", "pairs overlap"),
        (offences("touching"), "pair touches", "pairs touch"),
        (offences("too close"), "pair is too close", "pairs are too close"),
        (offences("outside"), "part is not inside", "parts are not inside"),
        (offences("in the margin"), "part is in the margin", "parts are in the margin"),
    ];
    let faults: Vec<_> = faults.iter().filter(|fault| fault.0 > 0).map(|&(n, one, many)| count(n, one, many)).collect();
    let resting = findings.pairs.iter().filter(|pair| pair.status != Status::Apart).count();
    let state = match resting {
        _ if !faults.is_empty() => faults.join(", "),
        _ if findings.pairs.is_empty() => "there is no pair to check".to_owned(),
        0 if findings.rules.general.least() > 0.0 => "every gap is wide enough".to_owned(),
        0 => "none touch".to_owned(),
        _ if findings.pairs.iter().all(|pair| pair.depth == 0.0 && pair.shared.is_none()) => {
            count(resting, "pair touches", "pairs touch") + ", and none overlap"
        }
        _ => count(resting, "pair touches", "pairs touch") + " within the tolerance, and none overlap by more",
    };
    let (parts, place) = match &findings.rules.envelope {
        Some(envelope) => {
            let name = report::text(findings.assembly.name(envelope.id));
            (findings.assembly.scene.len() - 1, format!(" {} {name}", if faults.is_empty() { "inside" } else { "for" }))
        }
        None => (findings.assembly.scene.len(), String::new()),
    };
    let (verdict, unchecked) = match findings.assembly.invalid.len() {
        0 => (if faults.is_empty() { "Clear" } else { "Not clear" }, String::new()),
        invalid => ("Not clear", format!("; {} not checked", count(invalid, "invalid part was", "invalid parts were"))),
    };
    format!("{verdict}: among {}{place}, {state}{unchecked}.", count(parts, "part", "parts"))
}

/// The gap, or what is shared and how deep.
pub fn amount<V: Vector>(findings: &Findings<V>, pair: &Finding<V>) -> String {
    let (distance, least) = (pair.separation.distance, findings.rules.for_pair(pair.parts).least());
    if distance > 0.0 {
        let is_a_hair = pair.offends && report::number(distance) == report::number(least);
        return format!("gap {}{}", if is_a_hair { "just under " } else { "" }, report::number(distance));
    }
    let measure = if V::DIM == 2 { "area" } else { "volume" };
    // A volume that is lost in round-off comes as the least number there is.
    let volume = pair.shared.map(|shared| shared.volume).filter(|&volume| volume > f64::MIN_POSITIVE);
    let volume = volume.map(|volume| format!("{measure} {}", report::number(volume)));
    let depth = (pair.depth > 0.0).then(|| format!("depth {}", report::number(pair.depth)));
    volume.into_iter().chain(depth).collect::<Vec<_>>().join(", ")
}

/// For programs.
pub fn status<V: Vector>(findings: &Findings<V>, pair: &Finding<V>) -> &'static str {
    match (pair.status, findings.rules.is_envelope(pair.parts[1])) {
        (Status::Overlapping, false) => "overlapping",
        (Status::Touching, false) => "touching",
        (Status::Apart, false) => "apart",
        (Status::Overlapping, true) => "outside",
        (Status::Touching | Status::Apart, true) => "inside",
    }
}

/// For people.
pub fn state<V: Vector>(findings: &Findings<V>, pair: &Finding<V>) -> &'static str {
    match status(findings, pair) {
        "apart" if pair.offends => "too close",
        "inside" => "in the margin",
        other => other,
    }
}

/// The least tolerance, to two digits, that lets through all that the files may explain.
pub fn suggested_tolerance<V: Vector>(findings: &Findings<V>) -> Option<f64> {
    let needed =
        |pair: &Finding<V>| Some(pair.excuse?.length + findings.rules.for_pair(pair.parts).tolerance.unwrap_or(0.0));
    let most = findings.offences().filter_map(needed).reduce(f64::max)?;
    [1.0, 1.05].iter().filter_map(|more| format!("{:.1e}", most * more).parse().ok()).find(|&rounded| rounded >= most)
}

pub fn advice<V: Vector>(findings: &Findings<V>) -> Vec<String> {
    let Rule { clearance, tolerance } = findings.rules.general;
    let rests = |pair: &Finding<V>| state(findings, pair) == "touching";
    let mate = (tolerance.is_none() && clearance == 0.0 && findings.offences().any(rests))
        .then(|| "To let parts touch but not overlap, give --mate.".to_owned());
    let excused = findings.offences().filter(|pair| pair.excuse.is_some()).count() as u64;
    let tolerate = suggested_tolerance(findings).map(|tolerance| {
        let pairs = report::count(excused, "offending pair", "offending pairs");
        format!(
            "The precision or faceting of the files may explain {pairs}. To allow for that, give --tolerance {}.",
            report::number(tolerance)
        )
    });
    mate.into_iter().chain(tolerate).collect()
}

/// The two points of the separation, unless they miss the shared region, as for a part that is far outside.
pub fn ends<V: Vector>(pair: &Finding<V>) -> [V; 2] {
    let ends = [pair.separation.point_a, pair.separation.point_b];
    let Some(Aabb { min, max }) = pair.shared.map(|shared| shared.bounds) else { return ends };
    let place = (ends[0] + ends[1]) * 0.5;
    if (Aabb { min, max }).overlaps(&Aabb { min: place, max: place }) { ends } else { [(min + max) * 0.5; 2] }
}

/// Halfway between the two points, to as many decimals as the smaller part calls for, however far from the origin.
pub fn place<V: Vector>(findings: &Findings<V>, pair: &Finding<V>) -> String {
    const DIGITS: f64 = 4.0;
    const PLAIN: std::ops::Range<f64> = 1e-6..1e9;
    let [from, to] = ends(pair);
    let place = (from + to) * 0.5;
    let boxes = pair.parts.iter().flat_map(|&id| findings.assembly.scene.get(id)).map(|part| part.bounding_box());
    let size = boxes.map(|bounds| (bounds.max - bounds.min).length()).fold(f64::INFINITY, f64::min);
    if !PLAIN.contains(&size) || place.length() >= PLAIN.end {
        return report::vector(place);
    }
    let decimals = (DIGITS - size.log10().floor()) as usize;
    let rounded = |axis: usize| format!("{:.decimals$}", place[axis]).parse().unwrap_or(place[axis]) + 0.0;
    report::tuple((0..V::DIM).map(|axis| rounded(axis).to_string()))
}
