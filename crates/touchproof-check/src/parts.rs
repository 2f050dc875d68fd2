//! From files to a scene of named parts.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use touchproof::{Groups, Scene, ShapeId, Vector};
use touchproof_io::{
    Dimension, Document, Error, FileOptions, FileSet, Geometry, Loader, Part, SceneSpec, ShapeSpec, Unit, limits,
};

use super::notes::FileNotes;
use super::precision::Precision;
use crate::report;

/// What messages call the file `-`.
pub const STANDARD_INPUT: &str = "standard input";

/// A part as its file describes it.
struct Described {
    name: String,
    shape: touchproof_io::Result<ShapeSpec>,
    groups: Groups,
    is_sensor: bool,
    is_sheet: bool,
    rounding: f64,
    faceting: f64,
}

impl Described {
    fn of(Part { name, shape, is_sheet, rounding, faceting, .. }: Part) -> Self {
        Self { name, shape, groups: Groups::ALL, is_sensor: false, is_sheet, rounding, faceting }
    }
}

/// The parts of one file.
struct Source {
    path: PathBuf,
    dimension: Dimension,
    parts: Vec<Described>,
    /// A scene's text, in which to find the line of a bad body.
    document: Option<Document>,
}

impl Source {
    fn scene(path: &Path, document: Document, loader: &mut Loader) -> Result<Self> {
        let scene = SceneSpec::from_document(&document, loader)?;
        let part = |(index, body): (usize, &touchproof_io::BodySpec)| Described {
            name: if body.name.as_deref() == Some("") { format!("bodies[{index}]") } else { scene.label(index) },
            shape: Ok(body.shape.clone()),
            groups: body.groups,
            is_sensor: body.sensor,
            is_sheet: false,
            rounding: 0.0,
            faceting: 0.0,
        };
        let parts = scene.bodies.iter().enumerate().map(part).collect();
        Ok(Self { path: path.to_owned(), dimension: scene.dimension, parts, document: Some(document) })
    }

    fn objects(path: &Path, loader: &mut Loader, options: &FileOptions, notes: &mut FileNotes) -> Result<Self> {
        let mut read = loader.read(path, 1.0, options)?;
        notes.add(path, &read, options);
        let dimension = read.parts.first().context("a file that was read has a part")?.dimension;
        if let ([only], true) = (&mut read.parts[..], options.whole) {
            only.name = path.display().to_string();
        }
        let parts = read.parts.into_iter().map(Described::of).collect();
        Ok(Self { path: path.to_owned(), dimension, parts, document: None })
    }

    /// Exporters give every solid the same name, so among several files a part goes by its file's.
    fn name_by_file(&mut self) {
        let (file, is_alone) = (self.path.display(), self.parts.len() == 1 && self.document.is_none());
        for part in &mut self.parts {
            part.name = if is_alone { file.to_string() } else { format!("{file}:{}", part.name) };
        }
    }

    fn locate(&self, index: usize, error: Error) -> Error {
        match &self.document {
            Some(document) => document.locate(error.in_item(index).in_field("bodies")),
            None => error.in_file(self.path.display()),
        }
    }
}

/// The file's text, if it is a scene. A `.json` file may also be GeoJSON, with a `type`, or a nest, with `items`.
fn scene_text(path: &Path, memory: Option<&Arc<FileSet>>) -> Result<Option<Document>> {
    if memory.is_none() && path == Path::new("-") {
        return Ok(Some(Document::from_reader(io::stdin(), STANDARD_INPUT)?));
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let open = || match memory {
        Some(memory) => Document::from_reader(memory.find(path)?.1, &path.to_string_lossy()),
        None => Document::open(path),
    };
    let document = ["json", "jsonc", "json5", ""].iter().any(|&kind| extension == kind).then(open);
    let has = |text: &Document, field| text.without_bodies().get(field).is_some();
    Ok(document.transpose()?.filter(|text| has(text, "bodies") || !(has(text, "type") || has(text, "items"))))
}

/// Everything that was read. No two parts have the same name.
pub struct Inputs {
    pub dimension: Dimension,
    /// With those that scenes name.
    pub files: Vec<PathBuf>,
    sources: Vec<Source>,
    unit: Option<Unit>,
    notes: FileNotes,
}

impl Inputs {
    /// The files are in `memory`, or else on the disk.
    pub fn read(paths: &[PathBuf], options: &FileOptions, memory: Option<&Arc<FileSet>>) -> Result<Self> {
        let mut notes = FileNotes::default();
        let (mut files, mut sources) = (paths.to_vec(), Vec::<Source>::new());
        let mut shared = Loader::in_folder("").within(memory);
        for path in paths {
            let mut own = Loader::beside(path).within(memory);
            let mut source = match scene_text(path, memory)? {
                Some(document) => Source::scene(path, document, &mut own)?,
                None => Source::objects(path, &mut shared, options, &mut notes)?,
            };
            files.extend(own.files_read().map(Path::to_owned));
            notes.add_scene(path, &own);
            if let Some(first) = sources.first().filter(|first| first.dimension != source.dimension) {
                let [flat, solid] = if first.dimension == Dimension::Two { [first, &source] } else { [&source, first] };
                bail!("{} is 2D but {} is 3D", flat.path.display(), solid.path.display());
            }
            if paths.len() > 1 {
                source.name_by_file();
            }
            sources.push(source);
            let count: usize = sources.iter().map(|source| source.parts.len()).sum();
            ensure!(count <= limits::BODIES, "the files hold more than the limit of {} parts", limits::BODIES);
        }
        let mut uses = HashMap::<String, usize>::new();
        for part in sources.iter_mut().flat_map(|source| &mut source.parts) {
            while let count @ 2.. = *uses.entry(part.name.clone()).and_modify(|count| *count += 1).or_insert(1) {
                part.name = format!("{}#{count}", part.name);
            }
        }
        files.extend(shared.files_read().map(Path::to_owned));
        let unit = notes.settle_unit(options.unit)?;
        Ok(Self { dimension: sources.first().context("no file was given")?.dimension, files, sources, unit, notes })
    }
}

/// Something that the user should know about a part.
#[derive(Clone)]
pub struct Remark {
    pub part: String,
    pub remark: String,
}

pub struct Assembly<V: Vector> {
    pub scene: Scene<V>,
    /// The parts that are no shapes, and are not in the scene.
    pub invalid: Vec<Remark>,
    pub notes: Vec<Remark>,
    pub precisions: HashMap<ShapeId, Precision>,
    /// The parts that their files call the sheet.
    pub sheets: Vec<ShapeId>,
    /// Of every length, if the files or the user state one.
    pub unit: Option<Unit>,
}

impl<V: Vector> Assembly<V> {
    /// Any number of parts, with no pair left out.
    pub fn of(inputs: &Inputs) -> Self {
        let (notes, precisions, sheets) = (inputs.notes.remarks.clone(), HashMap::new(), Vec::new());
        let mut assembly =
            Self { scene: Scene::new(), invalid: Vec::new(), notes, precisions, sheets, unit: inputs.unit };
        for source in &inputs.sources {
            for (index, part) in source.parts.iter().enumerate() {
                if let Err(error) = assembly.add(part) {
                    // Finding a line reads the text again, which is too slow for a flood of bad bodies.
                    const LOCATED: usize = 100;
                    let error = if assembly.invalid.len() < LOCATED { source.locate(index, error) } else { error };
                    assembly.invalid.push(Remark { part: part.name.clone(), remark: error.to_string() });
                }
            }
        }
        assembly
    }

    /// `ignored` holds two names for each pair to be left out.
    pub fn build(inputs: &Inputs, ignored: &[String]) -> Result<Self> {
        let mut assembly = Self::of(inputs);
        assembly.refuse_lone_shells(inputs)?;
        let names = || inputs.sources.iter().flat_map(|source| &source.parts).map(|part| part.name.as_str());
        if let Some(unknown) = ignored.iter().find(|&name| !names().any(|known| known == name)) {
            bail!("--ignore: no part is named {unknown:?}; {}", touchproof_io::suggestion(unknown, names()));
        }
        for pair in ignored.as_chunks::<2>().0 {
            if let [Some(a), Some(b)] = pair.each_ref().map(|name| assembly.scene.find(name)) {
                assembly.scene.set_ignored(a, b, true)?;
            }
        }
        Ok(assembly)
    }

    /// Whether there are too few parts to make a pair, so that there is nothing to call clear.
    pub fn has_no_pair(&self) -> bool {
        self.scene.len() < 2 && self.invalid.is_empty()
    }

    /// One part of several shells is most likely a whole assembly, which must not get through a gate unchecked.
    fn refuse_lone_shells(&self, inputs: &Inputs) -> Result<()> {
        let is_ambiguous = self.has_no_pair() && inputs.notes.has_unsplit_shells;
        let Some(id) = self.scene.ids().next().filter(|_| is_ambiguous) else { return Ok(()) };
        let notes: String = self.notes.iter().map(|note| format!("\n  {}: {}", note.part, note.remark)).collect();
        bail!(
            "nothing was checked, since there is only one part, {:?}. Give --shells if its shells are parts, or \
             --whole if they are not{notes}",
            self.name(id)
        )
    }

    fn add(&mut self, part: &Described) -> touchproof_io::Result<()> {
        let mut note = |remark| self.notes.push(Remark { part: part.name.clone(), remark });
        if part.is_sensor {
            note("a sensor, which is meant to be overlapped and is left out".to_owned());
            return Ok(());
        }
        let spec = part.shape.clone()?;
        let (shape, pose) = (spec.shape::<V>()?, spec.pose()?);
        if let open @ 1.. = shape.open_edges() {
            let edges = report::count(open as u64, "open edge", "open edges");
            note(format!("an open mesh ({edges}), so only a surface: a part inside it does not touch it"));
        }
        let id = self.scene.add_named(&part.name, shape, pose)?;
        let may_hide_curves = matches!(spec.geometry(), Geometry::Mesh(_) | Geometry::Polygon(_));
        let faceting = (part.faceting > 0.0 || !may_hide_curves).then_some(part.faceting);
        self.precisions.insert(id, Precision { rounding: part.rounding, faceting });
        self.sheets.extend(part.is_sheet.then_some(id));
        Ok(self.scene.set_groups(id, part.groups)?)
    }

    pub fn name(&self, id: ShapeId) -> &str {
        self.scene.name(id).ok().flatten().expect("every part was added with its name")
    }
}
