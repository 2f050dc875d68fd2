//! Files that are held in memory, such as those dropped on a page.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::refuse;

/// Files by their paths. A loader [within](crate::Loader::within) them never touches the disk.
#[derive(Debug, Default)]
pub struct FileSet(pub BTreeMap<PathBuf, Vec<u8>>);

impl FileSet {
    /// The file with this path, or else the one of this name whose path ends most like it. A browser tells little or
    /// nothing of the folders that files came from.
    pub fn find(&self, path: &Path) -> Result<(&Path, &[u8])> {
        let wanted = PathBuf::from(path.to_string_lossy().replace('\\', "/"));
        if let Some((path, bytes)) = self.0.get_key_value(path) {
            return Ok((path, bytes));
        }
        let likeness = |file: &Path| file.iter().rev().zip(wanted.iter().rev()).take_while(|(a, b)| a == b).count();
        let best = self.0.keys().map(|file| likeness(file)).max().filter(|&best| best > 0);
        let mut alike = self.0.iter().filter(|(file, _)| Some(likeness(file)) == best);
        match (alike.next(), alike.next()) {
            (Some((path, bytes)), None) => Ok((path, bytes)),
            (Some((a, _)), Some((b, _))) => refuse!("{} could be {} or {}", path.display(), a.display(), b.display()),
            (None, _) => refuse!("{} is not among the files that were opened; open it with them", path.display()),
        }
    }
}
