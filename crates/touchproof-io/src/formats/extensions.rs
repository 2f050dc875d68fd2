//! The table from a file's extension to its reader.

use std::path::Path;

use super::{Input, Meshes, Outlines, bytes};
use crate::Result;
use crate::error::refuse;

#[derive(Clone, Copy)]
pub(super) enum Reader {
    Meshes(fn(Input) -> Result<Meshes>),
    Outlines(fn(Input) -> Result<Outlines>),
}

struct Format {
    feature: &'static str,
    extensions: &'static [&'static str],
    /// `None` where the feature is off.
    reader: Option<Reader>,
}

macro_rules! format_row {
    ($feature:literal, $extensions:expr, $reader:expr) => {{
        #[cfg(feature = $feature)]
        let reader = Some($reader);
        #[cfg(not(feature = $feature))]
        let reader = None;
        Format { feature: $feature, extensions: $extensions, reader }
    }};
}

const FORMATS: &[Format] = &[
    format_row!("stl", &["stl"], Reader::Meshes(|input| super::stl::read(input.bytes))),
    format_row!("obj", &["obj"], Reader::Meshes(|input| super::obj::read(&input.text()))),
    format_row!("ply", &["ply"], Reader::Meshes(|input| super::ply::read(&input.bytes))),
    format_row!("pcd", &["pcd"], Reader::Meshes(|input| super::pcd::read(&input.bytes))),
    format_row!("off", &["off"], Reader::Meshes(|input| super::off::read(&input.text()))),
    format_row!("3mf", &["3mf"], Reader::Meshes(|input| super::threemf::read(&input.bytes))),
    format_row!("gltf", &["gltf", "glb"], Reader::Meshes(|input| super::gltf::read(&input))),
    format_row!("collada", &["dae"], Reader::Meshes(|input| super::collada::read(&input.text()))),
    Format { feature: "", extensions: &["step", "stp"], reader: Some(Reader::Meshes(super::step::read)) },
    format_row!("geojson", &["geojson"], Reader::Outlines(|input| super::geojson::read(&input.text()))),
    format_row!("svg", &["svg"], Reader::Outlines(|input| super::svg::read(&input.text(), input.options))),
    format_row!("dxf", &["dxf"], Reader::Outlines(|input| super::dxf::read(&input.bytes, input.options))),
    format_row!("nesting", &["xml"], Reader::Outlines(|input| super::nesting::esicup(&input.text(), input.options))),
];

fn format_of(extension: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.extensions.contains(&extension))
}

/// Whether the path has an extension that only mesh and outline files have.
pub fn names_shape_file(path: &Path) -> bool {
    format_of(&bytes::extension(path)).is_some()
}

pub(super) fn reader_for(path: &Path) -> Result<Reader> {
    let extension = &*bytes::extension(path);
    match format_of(extension) {
        Some(Format { reader: Some(reader), .. }) => Ok(*reader),
        Some(Format { feature, .. }) => lacking(feature),
        None if extension == "json" => Ok(Reader::Outlines(json)),
        None if matches!(extension, "iges" | "igs") => refuse!("IGES is not read; export a mesh, such as 3MF"),
        None if extension == "dwg" => refuse!("DWG is not read; save it as DXF"),
        None => {
            let known: Vec<_> = FORMATS.iter().flat_map(|format| format.extensions).copied().collect();
            refuse!("unknown kind of file; expected .{} or .json", known.join(", ."))
        }
    }
}

/// GeoJSON says what `type` it is, and a file of jagua-rs has `items`.
fn json(input: Input) -> Result<Outlines> {
    let document = crate::Document::parse(&input.text())?;
    if document.value().get("type").is_none() && document.value().get("items").is_some() {
        #[cfg(feature = "nesting")]
        return document.read(|root| super::nesting::jagua(root, input.options));
        #[cfg(not(feature = "nesting"))]
        return lacking("nesting");
    }
    #[cfg(feature = "geojson")]
    return document.read(super::geojson::features);
    #[cfg(not(feature = "geojson"))]
    lacking("geojson")
}

fn lacking<T>(feature: &str) -> Result<T> {
    refuse!("this build cannot read it; turn on the feature {feature:?} of touchproof-io")
}
