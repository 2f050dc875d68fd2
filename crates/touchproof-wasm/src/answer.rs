//! A call's answer: numbers, and at most one text.

use serde_json::Value;
use touchproof_dynamic::{Error, Hit, Id, Point, Pose, Result, Row, pose_width, spin_width};

use crate::arguments::id_number;

/// After a longer answer, the next call gives its memory back.
const KEPT_NUMBERS: usize = 1 << 20;

#[derive(Default)]
pub struct Answer {
    pub numbers: Vec<f64>,
    pub text: Vec<u8>,
}

impl Answer {
    #[inline]
    pub fn clear(&mut self) {
        self.numbers.clear();
        if self.numbers.capacity() > KEPT_NUMBERS || !self.text.is_empty() {
            *self = Self::default();
        }
    }

    /// Makes room for a batch, which is refused if memory has none.
    pub fn reserve(&mut self, rows: usize, width: usize) -> Result<()> {
        let refusal = |_| Error::argument(format_args!("the answers to {rows} rows do not fit into memory"));
        self.numbers.try_reserve_exact(rows.saturating_mul(width)).map_err(refusal)
    }

    #[inline]
    pub fn push(&mut self, number: impl Into<f64>) {
        self.numbers.push(number.into());
    }

    pub fn index(&mut self, index: usize) {
        self.push(index as f64);
    }

    #[inline]
    fn room(&mut self, count: usize) -> &mut [f64] {
        let start = self.numbers.len();
        self.numbers.resize(start + count, 0.0);
        &mut self.numbers[start..]
    }

    #[inline]
    pub fn row<R: Row>(&mut self, dimension: usize, row: &R) {
        row.put(dimension, self.room(R::width(dimension)));
    }

    pub fn pose(&mut self, pose: &Pose) {
        pose.put(self.room(pose_width(pose.dimension())));
    }

    pub fn vectors(&mut self, dimension: usize, vectors: &[Point]) {
        vectors.iter().for_each(|vector| self.numbers.extend(&vector[..dimension]));
    }

    pub fn spin(&mut self, dimension: usize, spin: Point) {
        self.numbers.extend(&spin[spin.len() - spin_width(dimension)..]);
    }

    pub fn ids(&mut self, ids: &[Id]) {
        self.numbers.extend(ids.iter().copied().map(id_number));
    }

    /// -1 stands for none.
    pub fn id(&mut self, id: Option<Id>) {
        self.push(id.map_or(-1.0, id_number));
    }

    /// The hit, and then what was hit.
    pub fn hit_among(&mut self, dimension: usize, found: Option<(Id, Hit)>) {
        let (id, hit) = found.unzip();
        self.row(dimension, &hit);
        self.id(id);
    }

    pub fn json(&mut self, value: &Value) {
        self.text = value.to_string().into_bytes();
    }
}
