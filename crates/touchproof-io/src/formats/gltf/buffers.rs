//! The binary side of glTF: GLB chunks, buffers, views and accessors.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use foldhash::HashMap;
use serde_json::Value;

use super::{entry, whole};
use crate::error::{refuse, shortened};
use crate::formats::{FileSet, Input, bytes};
use crate::json::fields::{self, Fields};
use crate::{Error, Result, limits};

/// The positions and indices of the largest mesh that is read.
const MOST_NUMBERS: usize = 6 * limits::VERTICES;

/// The JSON, and a GLB file's binary chunk.
pub(super) fn chunks(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const HEADER_BYTES: usize = 12;
    fn chunk<'a>(rest: &mut &'a [u8], kind: &[u8]) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(*rest.split_off(..4)?.first_chunk()?);
        rest.split_off(..4).filter(|&found| found == kind)?;
        rest.split_off(..length as usize)
    }
    if !file.starts_with(b"glTF") {
        return Ok((file, None));
    }
    let mut rest = file.get(HEADER_BYTES..).unwrap_or_default();
    let Some(json) = chunk(&mut rest, b"JSON") else { refuse!("it is not GLB of version 2, or is cut off") };
    Ok((json, chunk(&mut rest, b"BIN\0")))
}

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    bytes: usize,
    /// What stands for 1 where the accessor is normalised.
    one: f64,
    read: fn(&[u8]) -> f64,
}

impl Component {
    fn of(fields: Fields) -> Result<Self> {
        macro_rules! stored_as {
            ($number:ty, $one:expr) => {
                Self {
                    bytes: size_of::<$number>(),
                    one: $one.into(),
                    read: |bytes| bytes.first_chunk().map_or(0.0, |&bytes| <$number>::from_le_bytes(bytes).into()),
                }
            };
        }
        Ok(match fields.required("componentType", whole)? {
            5120 => stored_as!(i8, i8::MAX),
            5121 => stored_as!(u8, u8::MAX),
            5122 => stored_as!(i16, i16::MAX),
            5123 => stored_as!(u16, u16::MAX),
            5125 => stored_as!(u32, u32::MAX),
            5126 => stored_as!(f32, 1.0),
            other => refuse!("unknown componentType {other}"),
        })
    }
}

pub(super) struct Buffers<'a> {
    root: &'a Value,
    binary: Option<&'a [u8]>,
    folder: &'a Path,
    memory: Option<&'a FileSet>,
    loaded: HashMap<usize, Cow<'a, [u8]>>,
    loaded_bytes: u64,
    numbers_read: usize,
    /// The files that buffers were read from.
    pub files: Vec<PathBuf>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Value, binary: Option<&'a [u8]>, input: &'a Input) -> Self {
        let (folder, memory) = (input.path.parent().unwrap_or(Path::new("")), input.memory);
        Self {
            root,
            binary,
            folder,
            memory,
            loaded: HashMap::default(),
            loaded_bytes: 0,
            numbers_read: 0,
            files: Vec::new(),
        }
    }

    /// The numbers of an accessor whose elements have `width` each.
    pub fn numbers(&mut self, accessor: usize, width: usize) -> Result<Vec<f64>> {
        entry(self.root, "accessors", accessor, |accessor| {
            let expected = if width == 1 { "SCALAR".to_owned() } else { format!("VEC{width}") };
            if accessor.required("type", fields::text)? != expected {
                refuse!("expected the type {expected}");
            }
            let component = Component::of(accessor)?;
            let mut numbers = self.view(accessor, component, accessor.required("count", whole)?, width)?;
            accessor.optional("sparse", |sparse| {
                let sparse = Fields::of(sparse, "a sparse accessor")?;
                let part = |name| sparse.required(name, |value| Fields::of(value, name));
                let (count, indices) = (sparse.required("count", whole)?, part("indices")?);
                let indices = self.view(indices, Component::of(indices)?, count, 1)?;
                for (index, element) in
                    indices.iter().zip(self.view(part("values")?, component, count, width)?.chunks(width))
                {
                    let Some(place) = numbers.chunks_mut(width).nth(*index as usize) else {
                        refuse!("an index is too large")
                    };
                    place.copy_from_slice(element);
                }
                Ok(())
            })?;
            if accessor.optional("normalized", fields::boolean)? == Some(true) {
                numbers.iter_mut().for_each(|number| *number = (*number / component.one).max(-1.0));
            }
            Ok(numbers)
        })
    }

    /// Zeros, where `place` names no view.
    fn view(&mut self, place: Fields, component: Component, count: usize, width: usize) -> Result<Vec<f64>> {
        self.numbers_read = self.numbers_read.saturating_add(count.saturating_mul(width));
        if self.numbers_read > MOST_NUMBERS {
            refuse!("it has more than the limit of {} vertices or triangles", limits::VERTICES);
        }
        let Some(view) = place.optional("bufferView", whole)? else { return Ok(vec![0.0; count * width]) };
        let offset = |fields: Fields| Ok::<_, Error>(fields.optional("byteOffset", whole)?.unwrap_or(0));
        let (buffer, start, length, stride) = entry(self.root, "bufferViews", view, |view| {
            let (buffer, length) = (view.required("buffer", whole)?, view.required("byteLength", whole)?);
            Ok((buffer, offset(view)?, length, view.optional("byteStride", whole)?))
        })?;
        let (skipped, size) = (offset(place)?, component.bytes * width);
        let bytes = self.buffer(buffer)?.get(start..).and_then(|rest| rest.get(skipped..length)).unwrap_or_default();
        let elements = bytes.chunks(stride.unwrap_or(size).max(size)).filter_map(|element| element.get(..size));
        let numbers: Vec<f64> =
            elements.take(count).flat_map(|element| element.chunks(component.bytes).map(component.read)).collect();
        if numbers.len() < count * width {
            refuse!("it reaches past the end of its buffer (is that cut off?)");
        }
        Ok(numbers)
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        if !self.loaded.contains_key(&index) {
            let bytes = match entry(self.root, "buffers", index, |buffer| buffer.optional("uri", fields::text))? {
                Some(uri) => Cow::Owned(self.fetch(uri)?),
                None => {
                    Cow::Borrowed(self.binary.ok_or_else(|| Error::new("it has no binary chunk (is it cut off?)"))?)
                }
            };
            self.loaded.insert(index, bytes);
        }
        Ok(&self.loaded[&index])
    }

    fn fetch(&mut self, uri: &str) -> Result<Vec<u8>> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(data.trim_end_matches('='));
            return decoded.map_err(|error| Error::new(format_args!("its embedded buffer is bad: {error}")));
        }
        let path = self.folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        let bytes = match self.memory {
            Some(memory) => memory.find(&path)?.1.to_vec(),
            None if path.is_file() => {
                bytes::of_file(&path).map_err(|error| Error::new(error.in_file(path.display())))?
            }
            None => refuse!("its buffer {:?} is not a file beside it", shortened(uri)),
        };
        self.loaded_bytes += bytes.len() as u64;
        if self.loaded_bytes > limits::FILE_BYTES {
            refuse!("its buffers are larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
        }
        self.files.push(path);
        Ok(bytes)
    }
}
