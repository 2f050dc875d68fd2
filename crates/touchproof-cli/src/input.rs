//! Opens what a command is given: a file, or `-` for standard input.

use std::io::{self, Write};
use std::path::Path;

pub use touchproof_check::STANDARD_INPUT;
use touchproof_io::{Document, Error, Loader, Records, scenes};

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Pairs or answers, one at a time.
pub fn records(path: &Path) -> touchproof_io::Result<Records> {
    refuse_shapes(path)?;
    if is_standard(path) { Ok(Records::from_reader(io::stdin(), STANDARD_INPUT)) } else { Records::open(path) }
}

/// A scene: standard input, a file or, where no file has the name, one that comes with the program.
pub fn scene(path: &Path) -> touchproof_io::Result<Document> {
    refuse_shapes(path)?;
    if is_standard(path) { Document::from_reader(io::stdin(), STANDARD_INPUT) } else { scenes::open(path) }
}

/// A mesh in the place of JSON would otherwise get a syntax error for each of its lines.
fn refuse_shapes(path: &Path) -> touchproof_io::Result<()> {
    if touchproof_io::names_shape_file(path) {
        let cause =
            "this holds shapes, not JSON that places them; name it in a shape's \"file\", or give it to `check`";
        return Err(Error::new(cause).in_file(path.display()));
    }
    Ok(())
}

/// Says on standard error what was left out of the files that were read.
pub fn warn_of(loader: &Loader) {
    for (file, warning) in loader.warnings() {
        // A closed standard error is no reason to give up.
        let _ = writeln!(io::stderr(), "warning: {}", crate::report::text(&format!("{}: {warning}", file.display())));
    }
}

/// The loader for the files that this input names. For standard input they start at the working folder.
pub fn loader(path: &Path) -> Loader {
    Loader::beside(path)
}
