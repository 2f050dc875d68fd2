//! Opens what a command is given: a file, or `-` for standard input.

use std::io;
use std::path::Path;

use touchproof_io::{Loader, Records};

pub const STANDARD_INPUT: &str = "standard input";

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Pairs or answers, one at a time.
pub fn records(path: &Path) -> touchproof_io::Result<Records> {
    if is_standard(path) { Ok(Records::from_reader(io::stdin(), STANDARD_INPUT)) } else { Records::open(path) }
}

/// The loader for the files that this input names. For standard input they start at the working folder.
pub fn loader(path: &Path) -> Loader {
    Loader::beside(path)
}
