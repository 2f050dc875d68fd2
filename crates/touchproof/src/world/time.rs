//! An instant, in two floats, so that an impact late in a long run is timed as finely as an early one.

/// The sum of two floats, the second below the last bit of the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Time(pub f64, pub f64);

impl Time {
    pub const NEVER: Self = Self(f64::INFINITY, 0.0);

    #[inline(always)]
    pub fn after(self, duration: f64) -> Self {
        if duration == f64::INFINITY {
            return Self::NEVER;
        }
        let sum = self.0 + duration;
        let counted = sum - self.0;
        let lost = (self.0 - (sum - counted)) + (duration - counted) + self.1;
        let high = sum + lost;
        Self(high, lost - (high - sum))
    }

    #[inline(always)]
    pub fn since(self, earlier: Self) -> f64 {
        (self.0 - earlier.0) + (self.1 - earlier.1)
    }
}
