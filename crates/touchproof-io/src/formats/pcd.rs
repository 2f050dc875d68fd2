//! PCD, the format of the Point Cloud Library: as text, binary or compressed. Only x, y and z are read.

use foldhash::HashMap;

use super::{Meshes, bytes};
use crate::error::{refuse, shortened};
use crate::{Error, Point, Result, limits};

const AXES: [&str; 3] = ["x", "y", "z"];
/// Numbers for one point. The longest descriptors of the Point Cloud Library have about 2,000.
const MOST_COLUMNS: usize = 10_000;
const CUT_OFF: &str = "it ends before all the points that its header promises (is it cut off?)";

/// The words after each keyword.
struct Header<'a>(HashMap<String, Vec<&'a str>>);

/// Where a coordinate stands in a point's record.
struct Coordinate {
    /// In words of text.
    column: usize,
    /// In bytes, as is the size.
    offset: usize,
    size: usize,
    /// `F`, `I` or `U`.
    kind: String,
}

struct Layout {
    coordinates: [Coordinate; 3],
    columns: usize,
    record_bytes: usize,
    points: usize,
}

pub(super) fn read(file: &[u8]) -> Result<Meshes> {
    let is_binary = |line: &[u8]| {
        let starts =
            |text: &[u8], word: &[u8]| text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
        let line = line.trim_ascii();
        starts(line, b"data") && starts(line[b"data".len()..].trim_ascii(), b"binary")
    };
    let mut text_end = 0;
    for line in file.split_inclusive(|&byte| byte == b'\n') {
        text_end += line.len();
        if is_binary(line) {
            break;
        }
    }
    let (text, binary) = (bytes::text(&file[..text_end]), &file[text_end..]);
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let header = Header::read(&mut lines)?;
    let layout = header.layout()?;
    let vertices = match &*header.words("DATA")?.concat().to_lowercase() {
        "ascii" => layout.text_points(lines)?,
        "binary" => layout.binary_points(binary, false)?,
        "binary_compressed" => layout.binary_points(&layout.decompressed(binary)?, true)?,
        other => refuse!("its DATA is {:?}, not ascii, binary or binary_compressed", shortened(other)),
    };
    Ok(Meshes::of_points(vertices))
}

impl<'a> Header<'a> {
    fn read(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Self> {
        const MOST_LINES: usize = 100;
        let mut header = Self(HashMap::default());
        for (_, line) in lines.take(MOST_LINES) {
            let mut words = line.split_whitespace();
            header.0.insert(words.next().unwrap_or_default().to_uppercase(), words.take(MOST_COLUMNS + 1).collect());
            if header.0.contains_key("DATA") {
                return Ok(header);
            }
        }
        refuse!("it has no PCD header that ends in a DATA line")
    }

    fn words(&self, keyword: &str) -> Result<&[&'a str]> {
        let words = self.0.get(keyword).ok_or_else(|| Error::new(format_args!("its header has no {keyword} line")));
        words.map(Vec::as_slice)
    }

    /// Exactly `count` whole numbers.
    fn numbers(&self, keyword: &str, count: usize) -> Result<Vec<usize>> {
        let numbers = self.words(keyword)?.iter().map(|word| word.parse::<u32>().map(|number| number as usize));
        match numbers.collect::<Result<Vec<_>, _>>() {
            Ok(numbers) if numbers.len() == count => Ok(numbers),
            _ => refuse!("its {keyword} line must have {count} whole numbers"),
        }
    }

    fn layout(&self) -> Result<Layout> {
        let (names, kinds) = (self.words("FIELDS")?, self.words("TYPE")?);
        let sizes = self.numbers("SIZE", names.len())?;
        let counts =
            if self.0.contains_key("COUNT") { self.numbers("COUNT", names.len())? } else { vec![1; names.len()] };
        let points = match self.0.contains_key("POINTS") {
            true => self.numbers("POINTS", 1)?[0],
            false => self.numbers("WIDTH", 1)?[0].saturating_mul(self.numbers("HEIGHT", 1)?[0]),
        };
        if points > limits::VERTICES {
            refuse!("its {points} points are past the limit of {}", limits::VERTICES);
        }
        let columns_before = |field: usize| counts[..field].iter().copied().fold(0, usize::saturating_add);
        let bytes_before =
            |field: usize| (0..field).map(|i| sizes[i].saturating_mul(counts[i])).fold(0, usize::saturating_add);
        let [x, y, z] = AXES.map(|axis| {
            let Some(field) = names.iter().position(|name| name.eq_ignore_ascii_case(axis)) else {
                refuse!("its FIELDS line has no {axis}");
            };
            let (kind, size) = (kinds.get(field).unwrap_or(&"").to_uppercase(), sizes[field]);
            if counts[field] != 1 || !matches!((&*kind, size), ("F", 4 | 8) | ("I" | "U", 1 | 2 | 4 | 8)) {
                refuse!("its TYPE, SIZE and COUNT lines do not make {axis} one number");
            }
            Ok(Coordinate { column: columns_before(field), offset: bytes_before(field), size, kind })
        });
        let (columns, record_bytes) = (columns_before(names.len()), bytes_before(names.len()));
        if columns.max(names.len()) > MOST_COLUMNS {
            refuse!("its points are past the limit of {MOST_COLUMNS} numbers each");
        }
        Ok(Layout { coordinates: [x?, y?, z?], columns, record_bytes, points })
    }
}

impl Layout {
    fn text_points<'a>(&self, lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Point>> {
        let (mut points, mut words) = (Vec::new(), Vec::new());
        for (number, line) in lines {
            let fault = |cause: String| Error::new(cause).on_line(number);
            words.clear();
            words.extend(line.split_whitespace().take(MOST_COLUMNS + 1));
            if points.len() == self.points {
                return Err(fault(format!("there are more than the {} points that its header promises", self.points)));
            } else if words.len() != self.columns {
                return Err(fault(format!("expected {} numbers, found {}", self.columns, words.len())));
            }
            let [x, y, z] = self.coordinates.each_ref().map(|Coordinate { column, .. }| {
                words[*column].parse().map_err(|_| fault(format!("{:?} is not a number", shortened(words[*column]))))
            });
            points.push([x?, y?, z?]);
        }
        if points.len() < self.points { Err(Error::new(CUT_OFF)) } else { Ok(points) }
    }

    /// Compressed files hold one field after another, and the rest one point after another.
    fn binary_points(&self, data: &[u8], is_by_field: bool) -> Result<Vec<Point>> {
        if data.len() < self.points.saturating_mul(self.record_bytes) {
            refuse!("{CUT_OFF}");
        }
        // The Point Cloud Library pads some files with zeros.
        if data[self.points * self.record_bytes..].iter().any(|byte| *byte != 0 && !byte.is_ascii_whitespace()) {
            refuse!("it has more than the {} points that its header promises", self.points);
        }
        let point = |index: usize| {
            self.coordinates.each_ref().map(|coordinate @ &Coordinate { offset, size, .. }| {
                let start =
                    if is_by_field { offset * self.points + index * size } else { index * self.record_bytes + offset };
                coordinate.decode(&data[start..start + size])
            })
        };
        Ok((0..self.points).map(point).collect())
    }

    fn decompressed(&self, data: &[u8]) -> Result<Vec<u8>> {
        let word = |index: usize| data.as_chunks().0.get(index).map(|&word| u32::from_le_bytes(word) as usize);
        let Some((packed, size)) = word(0).and_then(|packed| data.get(8..)?.get(..packed)).zip(word(1)) else {
            refuse!("{CUT_OFF}");
        };
        if size as u64 > limits::UNPACKED_BYTES {
            refuse!("unpacked, it is larger than the limit of {} MiB", limits::UNPACKED_BYTES >> 20);
        }
        // Each field's place follows from the number of points, so a wrong number would mix the coordinates up.
        if size != self.points.saturating_mul(self.record_bytes) {
            refuse!("its {size} unpacked bytes are not the {} points that its header promises", self.points);
        }
        lzf_decoded(packed, size).ok_or_else(|| Error::new("its compressed data is damaged"))
    }
}

/// Lehmann's LZF: runs of literal bytes, and copies of earlier output. `None` unless it comes to exactly `size` bytes.
fn lzf_decoded(mut packed: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    while let Some(&control) = packed.split_off_first() {
        let (length, rest) = (usize::from(control >> 5), usize::from(control & 31));
        if length == 0 {
            plain.extend(packed.split_off(..=rest)?);
        } else {
            let more = if length == 7 { *packed.split_off_first()? } else { 0 };
            let start = plain.len().checked_sub(1 + (rest << 8) + usize::from(*packed.split_off_first()?))?;
            // A copy may run on into its own output.
            (start..start + length + usize::from(more) + 2).for_each(|index| plain.push(plain[index]));
        }
        if plain.len() > size {
            return None;
        }
    }
    (plain.len() == size).then_some(plain)
}

impl Coordinate {
    fn decode(&self, bytes: &[u8]) -> f64 {
        let mut word = [0; 8];
        word[..self.size].copy_from_slice(bytes);
        let (bits, spare) = (u64::from_le_bytes(word), u64::BITS - 8 * self.size as u32);
        match (&*self.kind, self.size) {
            ("F", 4) => f32::from_bits(bits as u32).into(),
            ("F", _) => f64::from_bits(bits),
            ("I", _) => ((bits << spare).cast_signed() >> spare) as f64,
            _ => bits as f64,
        }
    }
}
