//! The configurations to check, from `--configuration` and a CSV file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use touchproof::MAX_MAGNITUDE;
use touchproof_io::{Error, limits, suggestion};
use touchproof_robot::{MotionHit, Robot};

/// A value for each joint that has been given one.
type Partial = Vec<Option<f64>>;

pub struct Waypoints {
    /// There is at least one.
    pub rows: Vec<Vec<f64>>,
    /// The file, and the line of each row in it.
    pub source: Option<(String, Vec<usize>)>,
}

impl Waypoints {
    pub fn read(robot: &Robot, given: Option<&str>, file: Option<&Path>, notes: &mut Vec<String>) -> Result<Self> {
        let values = given.map(|text| configuration(robot, text)).transpose().context("--configuration")?;
        let values = values.unwrap_or_else(|| vec![None; robot.joints().len()]);
        if let Some(path) = file {
            let (rows, lines) =
                trajectory(robot, path, &values, notes).map_err(|error| error.in_file(path.display()))?;
            return Ok(Self { rows, source: Some((path.display().to_string(), lines)) });
        }
        if let Some(names) = missing(robot, &values) {
            notes.push(format!("these joints are as near to zero as their limits allow: {names}"));
        }
        let at_rest = robot.joints().iter().map(|joint| joint.limits[0].max(0.0).min(joint.limits[1]));
        Ok(Self {
            rows: vec![values.iter().zip(at_rest).map(|(value, rest)| value.unwrap_or(rest)).collect()],
            source: None,
        })
    }

    /// A note on the joints that pass their limits, as when degrees are given for radians.
    pub fn past_limits(&self, robot: &Robot) -> Option<String> {
        let joints = robot.joints().iter().enumerate().filter(|(index, joint)| {
            self.rows.iter().any(|row| row[*index] < joint.limits[0] || row[*index] > joint.limits[1])
        });
        let names: Vec<_> = joints.map(|(_, joint)| joint.name.as_str()).collect();
        (!names.is_empty())
            .then(|| format!("these joints pass their limits, in radians or metres: {}", names.join(", ")))
    }

    pub fn first_hit<'a>(&self, robot: &'a Robot) -> Result<Option<MotionHit<'a>>, Error> {
        let Some((file, lines)) = self.source.as_ref().filter(|_| self.rows.len() > 1) else {
            return robot.first_hit(&self.rows);
        };
        for (segment, ends) in self.rows.windows(2).enumerate() {
            let located = |error: Error| Error::new(error.cause()).on_line(lines[segment]).in_file(file);
            if let Some(mut hit) = robot.first_hit(ends).map_err(located)? {
                hit.segment = segment;
                return Ok(Some(hit));
            }
        }
        Ok(None)
    }
}

fn missing(robot: &Robot, values: &[Option<f64>]) -> Option<String> {
    let joints = robot.joints().iter().zip(values).filter(|(_, value)| value.is_none());
    Some(joints.map(|(joint, _)| joint.name.as_str()).collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
}

fn number(text: &str) -> Result<f64, Error> {
    let value = text.trim().parse().ok().filter(|value: &f64| value.abs() <= MAX_MAGNITUDE);
    value.ok_or_else(|| Error::new(format_args!("expected a number within 1e30, not {:?}", format!("{text:.60}"))))
}

fn wrong_count(robot: &Robot, count: usize) -> Error {
    let names: Vec<_> = robot.joints().iter().map(|joint| joint.name.as_str()).collect();
    Error::new(format_args!("expected {} values ({}), got {count}", names.len(), names.join(", ")))
}

fn configuration(robot: &Robot, text: &str) -> Result<Partial, Error> {
    let words: Vec<_> =
        text.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty()).collect();
    let mut values = vec![None; robot.joints().len()];
    if let Some(state) = robot.states().get(text) {
        return Ok(robot.joints().iter().map(|joint| state.get(&joint.name).copied()).collect());
    } else if text.contains('=') {
        for word in text.split(',') {
            let unnamed = || Error::new(format_args!("expected NAME=VALUE, not {word:?}"));
            let (name, value) = word.rsplit_once('=').ok_or_else(unnamed)?;
            if let Some(index) = robot.joint_index(name.trim())?
                && values[index].replace(number(value)?).is_some()
            {
                return Err(Error::new(format_args!("joint {:?} is given twice", name.trim())));
            }
        }
        return Ok(values);
    } else if text.starts_with(char::is_alphabetic) && words.len() == 1 {
        let states = robot.states().keys().map(String::as_str);
        let advice = if robot.states().is_empty() { "no SRDF gives any".to_owned() } else { suggestion(text, states) };
        return Err(Error::new(format_args!("no state is named {text:?}; {advice}")));
    } else if words.len() != values.len() {
        return Err(wrong_count(robot, words.len()));
    }
    words.into_iter().map(|word| number(word).map(Some)).collect()
}

/// The rows, and their lines. Without a header, the columns are the joints in order.
fn trajectory(
    robot: &Robot,
    path: &Path,
    rest: &[Option<f64>],
    notes: &mut Vec<String>,
) -> Result<(Vec<Vec<f64>>, Vec<usize>), Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes));
    if read.map_err(|error| Error::new(format_args!("cannot read it: {error}")))? as u64 > limits::FILE_BYTES {
        return Err(Error::new(format_args!("it is larger than the limit of {} MiB", limits::FILE_BYTES >> 20)));
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    // A spreadsheet that writes decimal commas parts its columns with something else.
    let delimiter = [b';', b'\t'].into_iter().find(|byte| first_line.as_bytes().contains(byte)).unwrap_or(b',');
    let cell = |text: &str| if delimiter == b',' { number(text) } else { number(&text.replace(',', ".")) };
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);

    // The joint of each column.
    let mut columns: Option<Vec<Option<usize>>> = None;
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for record in builder.from_reader(text.as_bytes()).records() {
        let record = record.map_err(Error::new)?;
        // A record's position is before the blank lines that lead up to it.
        let blank =
            |at: &csv::Position| text.bytes().skip(at.byte() as usize).take_while(|&byte| byte == b'\n').count();
        let line = record.position().map_or(1, |at| at.line() as usize + blank(at));
        let Some(last) = (0..record.len()).rfind(|&at| !record[at].is_empty()) else { continue };
        let cells: Vec<_> = record.iter().take(last + 1).collect();
        if columns.is_none() && cells.iter().any(|text| robot.joint_index(text).is_ok() || cell(text).is_err()) {
            columns = Some(header(robot, &cells, rest, notes).map_err(|error| error.on_line(line))?);
            continue;
        }
        let columns = columns.get_or_insert_with(|| (0..rest.len()).map(Some).collect());
        let row = || {
            if cells.len() > columns.len() || columns[cells.len()..].iter().any(Option::is_some) {
                let (wanted, count) = (columns.len(), cells.len());
                return Err(Error::new(format_args!("expected {wanted} columns, got {count}")));
            }
            let mut row: Vec<_> = rest.iter().map(|value| value.unwrap_or_default()).collect();
            for (joint, text) in columns.iter().zip(&cells).filter_map(|(joint, text)| Some(((*joint)?, text))) {
                row[joint] = cell(text).map_err(|error| error.in_field(&robot.joints()[joint].name))?;
            }
            Ok(row)
        };
        rows.push(row().map_err(|error| error.on_line(line))?);
        lines.push(line);
    }
    if rows.is_empty() { Err(Error::new("it has no row of values")) } else { Ok((rows, lines)) }
}

/// A heading in the case of the one joint that it can mean. If it were passed over, that joint would be checked at rest.
fn as_spelt_by<'a>(robot: &'a Robot, heading: &'a str) -> &'a str {
    let names = robot.joints().iter().map(|joint| joint.name.as_str());
    match names.filter(|name| name.to_lowercase() == heading.to_lowercase()).collect::<Vec<_>>()[..] {
        [name] if robot.joint_index(heading).is_err() => name,
        _ => heading,
    }
}

fn header(
    robot: &Robot,
    names: &[&str],
    rest: &[Option<f64>],
    notes: &mut Vec<String>,
) -> Result<Vec<Option<usize>>, Error> {
    // NumPy writes its header as a comment.
    let names: Vec<_> = names.iter().map(|name| name.strip_prefix("# ").unwrap_or(name)).collect();
    let names: Vec<_> = names.into_iter().map(|name| as_spelt_by(robot, name)).collect();
    let columns: Vec<_> = names.iter().map(|name| robot.joint_index(name).unwrap_or(None)).collect();
    let (mut given, mut seen) = (rest.to_vec(), vec![false; rest.len()]);
    for &joint in columns.iter().flatten() {
        if std::mem::replace(&mut seen[joint], true) {
            return Err(Error::new(format_args!("joint {:?} has two columns", robot.joints()[joint].name)));
        }
        given[joint] = Some(0.0);
    }
    if let Some(names) = missing(robot, &given) {
        return Err(Error::new(format_args!(
            "the header has no column for {names}; add them, or set them with --configuration"
        )));
    } else if !seen.contains(&true) {
        return Err(Error::new("the header names no joint"));
    }
    let is_clock = |name: &str| ["", "t", "time"].contains(&name.to_lowercase().as_str());
    let others: Vec<_> = names.into_iter().filter(|name| robot.joint_index(name).is_err() && !is_clock(name)).collect();
    notes.extend(
        (!others.is_empty()).then(|| format!("these columns name no joint, and are not read: {}", others.join(", "))),
    );
    Ok(columns)
}
