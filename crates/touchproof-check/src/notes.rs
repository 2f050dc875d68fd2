//! What files say beside their shapes.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use touchproof_io::{FileOptions, FileParts, Loader, Unit};

use super::parts::Remark;

#[derive(Default)]
pub struct FileNotes {
    pub remarks: Vec<Remark>,
    pub has_unsplit_shells: bool,
    units: Vec<(String, Option<Unit>)>,
    /// The shapes that scenes take from files. Only the scene can convert them, since it places them too.
    units_in_scenes: Vec<(String, Unit)>,
}

impl FileNotes {
    pub fn note(&mut self, file: &Path, remark: String) {
        self.remarks.push(Remark { part: file.display().to_string(), remark });
    }

    pub fn add(&mut self, file: &Path, read: &FileParts, options: &FileOptions) {
        const NAMED: usize = 3;
        self.units.push((file.display().to_string(), read.unit));
        read.notes.iter().chain(&read.warnings).for_each(|remark| self.note(file, remark.clone()));
        let unsplit = read.parts.iter().filter(|_| !options.shells && !options.whole);
        let counts = unsplit.map(|part| (&part.name, part.shells())).filter(|count| count.1 > 1);
        let mut several: Vec<_> = counts.map(|(name, shells)| format!("{name:?} has {shells}")).collect();
        if several.len() > NAMED {
            several[NAMED] = format!("and {} more have several", several.len() - NAMED);
            several.truncate(NAMED + 1);
        }
        if !several.is_empty() {
            self.has_unsplit_shells = true;
            let list = several.join(", ");
            self.note(file, format!("a part's shells are not checked against each other without --shells: {list}"));
        }
    }

    /// Takes in what a scene's loader knows of the files that it names.
    pub fn add_scene(&mut self, scene: &Path, loader: &Loader) {
        loader.warnings().into_iter().for_each(|(file, warning)| self.note(file, warning));
        let named = |(unit, file): &(Unit, PathBuf)| (format!("{}: {}", scene.display(), file.display()), *unit);
        self.units_in_scenes.extend(loader.units().iter().map(named));
    }

    /// The unit of the report, if it is known. Files in unlike units are refused unless one is `wanted`.
    pub fn settle_unit(&mut self, wanted: Option<Unit>) -> Result<Option<Unit>> {
        let mut stated = self.units.iter().filter_map(|(file, unit)| Some((file, (*unit)?)));
        let first = stated.next();
        if let (None, Some((file, unit))) = (wanted, first)
            && let Some((other_file, other)) = stated.find(|other| other.1 != unit)
        {
            bail!("{file} is in {unit} but {other_file} is in {other}; convert them, as with `--unit mm`");
        }
        let settled = wanted.or(first.map(|first| first.1));
        let needed = settled.or(self.units_in_scenes.first().map(|first| first.1));
        let unlike = self.units_in_scenes.iter().find(|named| Some(named.1) != needed);
        if let Some(((file, unit), needed)) = unlike.zip(needed) {
            bail!("{file} is in {unit}, but other lengths are in {needed}; give its shape \"unit\": \"{needed}\"");
        }
        let Some(settled) = needed else { return Ok(None) };
        for (file, unit) in self.units.iter().filter(|file| file.1 != Some(settled)) {
            let remark = match unit {
                Some(unit) => format!("converted from its unit, {unit}"),
                None => format!("it states no unit, and is taken to be in {settled}"),
            };
            self.remarks.push(Remark { part: file.clone(), remark });
        }
        Ok(Some(settled))
    }
}
