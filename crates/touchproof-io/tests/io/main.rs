//! Tests of the readers and writers, through the public API.

mod assemblies;
mod cuts;
mod descriptions;
mod joints;
mod limits;
mod meshes;
mod outlines;
mod records;
mod sensors;
mod simulation;

use serde_json::{Value, json};
use touchproof_io::{FileOptions, FileParts, Loader, Part, Result, ShapeSpec};

/// The shape that `fields` give, where `file` holds `content`.
fn shape_from(file: &str, content: impl AsRef<[u8]>, mut fields: Value) -> Result<ShapeSpec> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), content).unwrap();
    fields["file"] = json!(file);
    ShapeSpec::from_json(&fields, &mut Loader::in_folder(folder.path())).map(|(shape, _)| shape)
}

fn parts_of(file: &str, content: impl AsRef<[u8]>) -> Result<Vec<Part>> {
    read(file, content).map(|file| file.parts)
}

fn read(file: &str, content: impl AsRef<[u8]>) -> Result<FileParts> {
    read_with(file, content, &FileOptions::default())
}

fn read_with(file: &str, content: impl AsRef<[u8]>, options: &FileOptions) -> Result<FileParts> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), content).unwrap();
    Loader::in_folder(folder.path()).read(file.as_ref(), 1.0, options)
}

fn names(parts: &[Part]) -> Vec<&str> {
    parts.iter().map(|part| part.name.as_str()).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
