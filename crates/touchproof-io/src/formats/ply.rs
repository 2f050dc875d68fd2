//! PLY: text, and binary of either byte order.

use std::borrow::Cow;

use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Encoding, Header, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType};

use super::{Mesh, Meshes, bytes};
use crate::error::{refuse, shortened};
use crate::{Error, Point, Result, limits};

const AXES: [&str; 3] = ["x", "y", "z"];
const CORNER_LISTS: [&str; 2] = ["vertex_indices", "vertex_index"];

/// Stands for a negative index, which starts a new triangle strip.
const RESTART: u32 = u32::MAX;

/// A vertex, a face or a list of strips.
#[derive(Default)]
struct Element {
    point: Point,
    /// `None` if there is no list of whole numbers.
    corners: Option<Vec<u32>>,
}

impl PropertyAccess for Element {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        if let Some(axis) = AXES.iter().position(|&axis| axis == name) {
            self.point[axis] = match property {
                Property::Double(number) => number,
                Property::Int(number) => number.into(),
                Property::UInt(number) => number.into(),
                narrow => narrow.to_f32_lossy().map_or(f64::NAN, f64::from),
            };
        } else if CORNER_LISTS.contains(&name) {
            self.corners = match property {
                Property::ListInt(list) => {
                    Some(list.iter().map(|&index| index.try_into().unwrap_or(RESTART)).collect())
                }
                other => other.to_u32_list(),
            };
        }
        PropertyAccessResult::Set
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Meshes> {
    let parser = Parser::<Element>::new();
    let content = normalised(bytes);
    let mut reader = Reader::new(content.as_slice());
    let mut header = parser.read_header(&mut reader).map_err(|error| explained(&error))?;
    check(&header, content.len())?;
    if header.encoding == Encoding::Ascii {
        // Text keeps all its digits, whatever type the header gives it.
        for property in header.elements.values_mut().flat_map(|element| element.properties.values_mut()) {
            if let PropertyType::Scalar(scalar) = &mut property.data_type {
                *scalar = ScalarType::Double;
            }
        }
    }
    let payload = parser.read_payload(&mut reader, &header).map_err(|error| explained(&error))?;
    let elements = |name: &str| payload.get(name).into_iter().flatten();
    let corners = elements("face").chain(elements("tristrips")).flat_map(|face| &face.corners);
    if corners.map(|corners| corners.len().saturating_sub(2)).sum::<usize>() > limits::VERTICES {
        refuse!("its faces are past the limit of {} triangles", limits::VERTICES);
    }
    let mut mesh = Mesh { vertices: elements("vertex").map(|vertex| vertex.point).collect(), triangles: Vec::new() };
    for (index, face) in elements("face").enumerate() {
        match &face.corners {
            Some(corners) if corners.iter().all(|&corner| (corner as usize) < mesh.vertices.len()) => {
                mesh.add_face(corners)?;
            }
            _ => refuse!("face {index} does not list vertices that the file has"),
        }
    }
    for strip in elements("tristrips").flat_map(|strips| &strips.corners).flat_map(|all| all.split(|&at| at == RESTART))
    {
        if strip.iter().any(|&corner| corner as usize >= mesh.vertices.len()) {
            refuse!("a triangle strip does not list vertices that the file has");
        }
        mesh.add_strip(strip);
    }
    let has_faces = elements("face").chain(elements("tristrips")).next().is_some();
    Ok(if has_faces { vec![(String::new(), mesh)].into() } else { Meshes::of_points(mesh.vertices) })
}

/// The file as the parser's narrow grammar wants it: in UTF-8, with no blank lines and only plain names and numbers.
fn normalised(bytes: &[u8]) -> Vec<u8> {
    const END: &[u8] = b"end_header";
    let holds = |bytes: &[u8], word: &[u8]| bytes.windows(word.len()).position(|window| window == word);
    let binary_from = holds(bytes, END).filter(|&end| holds(&bytes[..end], b"format binary").is_some());
    let (text, binary) = bytes.split_at(binary_from.unwrap_or(bytes.len()));
    let text = bytes::text(text);
    let (mut normal, mut in_header) = (Vec::with_capacity(bytes.len()), true);
    for (index, line) in text.lines().map(str::trim).filter(|line| !line.is_empty()).enumerate() {
        if in_header {
            normal.extend(if index == 0 { line.to_owned() } else { header_line(line, index) }.bytes());
            in_header = line.as_bytes() != END;
        } else {
            line.split_ascii_whitespace().for_each(|word| normal.extend(plain_number(word).bytes().chain([b' '])));
        }
        normal.push(b'\n');
    }
    normal.extend(binary);
    normal
}

fn header_line(line: &str, index: usize) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let name_at = match words[..] {
        ["format" | "element" | "end_header", ..] => return line.to_owned(),
        ["property", "list", ..] => 4,
        ["property", ..] => 2,
        _ => return "comment".to_owned(),
    };
    match words.get(name_at..) {
        Some([name]) if AXES.contains(name) || CORNER_LISTS.contains(name) => line.to_owned(),
        Some([_, ..]) => format!("{} unused{index}", words[..name_at].join(" ")),
        _ => line.to_owned(),
    }
}

/// What is not finite becomes infinite, which is refused in a mesh's vertex and passed over elsewhere.
fn plain_number(word: &str) -> Cow<'_, str> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if word.trim_start_matches('-').split('.').all(is_digits) {
        return word.into();
    }
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => format!("{number:e}").into(),
        // The C library of Windows writes `-1.#IND` and `-nan(ind)`.
        Err(_) if !word.contains(".#") && !word.contains("nan(") => word.into(),
        _ => "1e999".into(),
    }
}

fn check(header: &Header, file_bytes: usize) -> Result<()> {
    for (name, element) in &header.elements {
        let count = element.count;
        if count.saturating_mul(element.properties.len().max(1)) > file_bytes {
            refuse!("its header claims {count} of {name:?}, more than it can hold (is it cut off?)");
        }
        if count > limits::VERTICES {
            refuse!("{count} of {name:?} are past the limit of {}", limits::VERTICES);
        }
    }
    let has = |axis: &&str| header.elements.get("vertex").is_some_and(|vertex| vertex.properties.contains_key(*axis));
    if !AXES.iter().all(has) {
        refuse!("its header has no vertices with x, y and z");
    }
    Ok(())
}

fn explained(error: &ParseError) -> Error {
    if error.kind() == std::io::ErrorKind::UnexpectedEof {
        return Error::new("it ends before all that its header promises (is it cut off?)");
    }
    let message = error.to_string();
    let lines: Vec<String> = message.lines().take(2).map(|line| shortened(line.trim())).collect();
    Error::new(format_args!("bad PLY: {}", lines.join(" ")))
}
