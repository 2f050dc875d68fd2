//! What every reader is given, and what it returns.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{FileOptions, Mesh, Unit, UpAxis, bytes};

pub(super) struct Input<'a> {
    pub bytes: Vec<u8>,
    pub path: &'a Path,
    /// Where the file and its companions are, unless that is the disk.
    pub memory: Option<&'a super::FileSet>,
    pub options: &'a FileOptions,
}

impl Input<'_> {
    pub fn text(&self) -> Cow<'_, str> {
        bytes::text(&self.bytes)
    }
}

/// One object of a file.
#[derive(Debug)]
pub(super) struct Object<T> {
    /// Empty where the file gives none.
    pub name: String,
    pub shape: T,
    /// How far rounding in the file may have moved a point, where the points as placed no longer show it.
    pub rounding: f64,
    /// How far the facets that the reader made may be from the file's curves.
    pub faceting: f64,
    pub is_sheet: bool,
}

impl<T> Object<T> {
    /// The name is cut short, since a small file can place a long one a million times.
    pub fn new(name: &str, shape: T) -> Self {
        let name = name.chars().take(crate::limits::NAME_CHARACTERS).collect();
        Self { name, shape, rounding: 0.0, faceting: 0.0, is_sheet: false }
    }
}

/// What a file says about all of its objects.
#[derive(Debug, Default)]
pub(super) struct Facts {
    pub unit: Option<Unit>,
    /// The axis that is turned to z unless the user names another.
    pub up: UpAxis,
    /// Whether it holds a sensor's points and no faces. A point that is not finite is then a missing reading.
    pub is_cloud: bool,
    /// How the file was understood.
    pub notes: Vec<String>,
    /// Where the shapes may not be all that the file means.
    warnings: Vec<String>,
    /// How many of each kind of thing were passed over.
    skipped: BTreeMap<String, usize>,
    /// The other files that were read for this one.
    pub companions: Vec<PathBuf>,
}

impl Facts {
    pub fn in_unit(unit: Option<Unit>) -> Self {
        Self { unit, ..Self::default() }
    }

    pub fn skip(&mut self, kind: &str) {
        const MOST_KINDS: usize = 20;
        let is_listed = self.skipped.len() < MOST_KINDS || self.skipped.contains_key(kind);
        *self.skipped.entry(if is_listed { kind } else { "others" }.to_owned()).or_default() += 1;
    }

    pub fn warn(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let counts: Vec<_> = self.skipped.iter().map(|(kind, count)| format!("{kind} ({count})")).collect();
        let skipped = (!counts.is_empty()).then(|| format!("skipped: {}", counts.join(", ")));
        skipped.iter().chain(&self.warnings).map(|text| crate::error::printable(text)).collect()
    }
}

#[derive(Debug)]
pub(super) struct Reading<T> {
    pub objects: Vec<Object<T>>,
    pub facts: Facts,
}

impl Reading<Mesh> {
    pub fn of_points(vertices: Vec<crate::Point>) -> Self {
        let objects = vec![Object::new("", Mesh { vertices, triangles: Vec::new() })];
        Self { objects, facts: Facts { is_cloud: true, ..Facts::default() } }
    }
}

/// For a format that holds nothing but named shapes.
impl<T> From<Vec<(String, T)>> for Reading<T> {
    fn from(named: Vec<(String, T)>) -> Self {
        let objects = named.into_iter().map(|(name, shape)| Object::new(&name, shape)).collect();
        Self { objects, facts: Facts::default() }
    }
}
