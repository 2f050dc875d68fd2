//! A priority queue that needs no heap while it is short.

use smallvec::SmallVec;

const INLINE_ENTRIES: usize = 128;

/// Gives back the index with the lowest key first.
#[derive(Default)]
pub(super) struct Queue(SmallVec<[(f64, usize); INLINE_ENTRIES]>);

impl Queue {
    #[inline]
    pub fn push(&mut self, key: f64, index: usize) {
        let mut place = self.0.len();
        self.0.push((key, index));
        let entries = &mut self.0[..];
        while place > 0 && key < entries[(place - 1) / 2].0 {
            entries.swap(place, (place - 1) / 2);
            place = (place - 1) / 2;
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let lowest = (!self.0.is_empty()).then(|| self.0.swap_remove(0))?;
        let (entries, mut place) = (&mut self.0[..], 0);
        while let Some(left) = entries.get(2 * place + 1) {
            let right_is_lower = entries.get(2 * place + 2).is_some_and(|right| right.0 < left.0);
            let child = 2 * place + 1 + usize::from(right_is_lower);
            if entries[place].0 <= entries[child].0 {
                break;
            }
            entries.swap(place, child);
            place = child;
        }
        Some(lowest.1)
    }
}
