//! Finds the files that descriptions name, and reads each once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::content::{Content, Request};
use super::extensions::reader_for;
use super::options::ReaderKey;
use super::{FileOptions, FileParts, FileSet, Part, Unit, bytes};
use crate::description::SharedGeometry;
use crate::{Dimension, Error, Result, limits};

/// A cache is emptied when it holds this many points, so that an endless stream stays in bounded memory.
const CACHED_POINTS: usize = 2 * limits::VERTICES;
/// What an entry costs beside its points, counted in points.
const ENTRY_POINTS: usize = 1000;
/// A warning about unlike units names no more than this many.
const MOST_UNITS: usize = 10;

type Load = fn(&mut Loader, &Path, &FileOptions, Request) -> Result<(Dimension, Arc<SharedGeometry>)>;

/// Loads the files that shapes name, and keeps them for the next shape that names the same one.
#[derive(Debug)]
pub struct Loader {
    /// `None` refuses every file.
    folder: Option<PathBuf>,
    /// `None` for the disk.
    pub(crate) memory: Option<Arc<FileSet>>,
    /// A pointer, so that a program whose loaders all refuse files is linked without the readers.
    load: Load,
    files: Cache<(PathBuf, ReaderKey), Result<Arc<Content>>>,
    shapes: Cache<(PathBuf, ReaderKey, Request), (Dimension, Arc<SharedGeometry>)>,
    /// Each unit that shapes were given in, with the first file that had it.
    units: Vec<(Unit, PathBuf)>,
}

impl Loader {
    /// A loader for which relative paths start at `folder`. The empty path is the working folder.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), load: Self::read_shape, ..Self::without_files() }
    }

    /// A loader for the files that the file at `path` names.
    pub fn beside(path: &Path) -> Self {
        Self::in_folder(path.parent().unwrap_or(Path::new("")))
    }

    /// A loader that refuses every file, for descriptions that come from someone else.
    pub fn without_files() -> Self {
        let load: Load = |_, _, _, _| Err(no_files());
        Self { folder: None, memory: None, load, files: Cache::default(), shapes: Cache::default(), units: Vec::new() }
    }

    /// The same loader, but for the files in `memory` if there is any, and then for no others.
    #[doc(hidden)]
    #[must_use]
    pub fn within(self, memory: Option<&Arc<FileSet>>) -> Self {
        Self { memory: memory.cloned(), ..self }
    }

    /// Each object or feature of a mesh or outline file as a shape of its own, scaled by `scale`.
    pub fn parts(&mut self, file: &Path, scale: f64) -> Result<Vec<Part>> {
        Ok(self.read(file, scale, &FileOptions::default())?.parts)
    }

    /// As [`parts`](Self::parts), with options, and with what the file says about itself.
    pub fn read(&mut self, file: &Path, scale: f64, options: &FileOptions) -> Result<FileParts> {
        let path = self.resolve(file)?;
        FileParts::of(&*self.content(&path, options)?, scale, options).map_err(|error| error.in_file(path.display()))
    }

    /// The files read lately, so that a program can refuse to write over them.
    pub fn files_read(&self) -> impl Iterator<Item = &Path> {
        self.files.entries.iter().flat_map(|((path, _), content)| {
            let companions = content.iter().flat_map(|content| &content.facts().companions);
            [path].into_iter().chain(companions).map(PathBuf::as_path)
        })
    }

    /// What was left out of the files read lately, and whether shapes came from files in unlike units.
    pub fn warnings(&self) -> Vec<(&Path, String)> {
        let mut warnings = Vec::new();
        for ((path, _), content) in &self.files.entries {
            let own = content.iter().flat_map(|content| content.facts().warnings());
            warnings.extend(own.map(|warning| (path.as_path(), warning)));
        }
        if let [(first, other), rest @ ..] = &self.units[..] {
            let unlike = |unit| format!("it is in {unit}, but {other:?} is in {first}; give both shapes one \"unit\"");
            warnings.extend(rest.iter().map(|(unit, path)| (path.as_path(), unlike(unit))));
        }
        warnings.sort();
        warnings.dedup();
        warnings
    }

    /// Each unit that shapes were given in, with the first file that had it.
    #[doc(hidden)]
    pub fn units(&self) -> &[(Unit, PathBuf)] {
        &self.units
    }

    pub(crate) fn resolve(&self, file: &Path) -> Result<PathBuf> {
        let path = self.folder.as_ref().ok_or_else(no_files)?.join(file);
        match &self.memory {
            Some(memory) => Ok(memory.find(&path)?.0.to_owned()),
            None => Ok(path),
        }
    }

    pub(crate) fn load(
        &mut self,
        file: &Path,
        options: &FileOptions,
        request: Request,
    ) -> Result<(Dimension, Arc<SharedGeometry>)> {
        (self.load)(self, file, options, request)
    }

    fn read_shape(
        &mut self,
        file: &Path,
        options: &FileOptions,
        request: Request,
    ) -> Result<(Dimension, Arc<SharedGeometry>)> {
        let key = (self.resolve(file)?, options.reader_key(), request);
        if let Some(known) = self.shapes.entries.get(&key) {
            return Ok(known.clone());
        }
        let (path, _, request) = &key;
        let content = self.content(path, options)?;
        let geometry = content.select(request).map_err(|error| error.in_file(path.display()))?;
        let is_new = |unit: &Unit| self.units.len() < MOST_UNITS && self.units.iter().all(|known| known.0 != *unit);
        let new_unit = content.unit_of(request).filter(is_new);
        self.units.extend(new_unit.map(|unit| (unit, path.clone())));
        let shape = (content.natural_kind().1, SharedGeometry::new(geometry));
        self.shapes.insert(key, shape.clone(), content.points());
        Ok(shape)
    }

    fn content(&mut self, path: &Path, options: &FileOptions) -> Result<Arc<Content>> {
        let named = |error: Error| error.in_file(path.display());
        let reader = reader_for(path).map_err(named)?;
        let canonical = if self.memory.is_some() { Ok(path.to_owned()) } else { path.canonicalize() };
        let key = (canonical.map_err(|error| named(bytes::unreadable(&error)))?, options.reader_key());
        if let Some(known) = self.files.entries.get(&key) {
            return known.clone();
        }
        let content = Content::read(path, self.memory.as_deref(), reader, options).map(Arc::new).map_err(named);
        self.files.insert(key, content.clone(), content.as_ref().map_or(0, |content| content.points()));
        content
    }
}

fn no_files() -> Error {
    Error::new("files cannot be read here; give the points in the description itself")
}

#[derive(Debug)]
struct Cache<K, T> {
    entries: HashMap<K, T>,
    points: usize,
}

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self { entries: HashMap::default(), points: 0 }
    }
}

impl<K: Eq + std::hash::Hash, T> Cache<K, T> {
    fn insert(&mut self, key: K, entry: T, points: usize) {
        if self.points > CACHED_POINTS {
            *self = Self::default();
        }
        self.points += points + ENTRY_POINTS;
        self.entries.insert(key, entry);
    }
}
