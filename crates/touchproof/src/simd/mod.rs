//! The choice of instruction set, made at run time.
//!
//! A kernel is written once, generic over `S: Simd`, with `#[inline(always)]` on everything that it calls. On x86-64
//! it is compiled for AVX2 and for SSE2, on 64-bit ARM for NEON, in WebAssembly for SIMD128 if the build turns that on,
//! and elsewhere as scalar code.

mod lanes;
mod prefetch;
mod wide_vec3;

use fearless_simd::Level;

pub(crate) use lanes::{Lanes, MOST_LANES, set_bits};
pub(crate) use prefetch::prefetch;
pub(crate) use wide_vec3::WideVec3;

/// Whether every processor of the target has one of the instruction sets, so that the scalar code can be left out.
pub(crate) const ALWAYS_HAS_LANES: bool =
    cfg!(any(target_arch = "x86_64", target_arch = "aarch64", all(target_arch = "wasm32", target_feature = "simd128")));

/// Evaluates an expression with `$simd` bound to the best instruction set. Where a kernel would only imitate lanes
/// without one, a second expression takes its place.
macro_rules! with_simd {
    ($simd:ident => $work:expr) => {
        $crate::simd::with_simd!($simd => $work, else {
            let $simd = fearless_simd::Fallback::new();
            fearless_simd::Simd::vectorize($simd, #[inline(always)] move || $work)
        })
    };
    ($simd:ident => $work:expr, else $scalar:block) => {{
        let level = $crate::simd::level();
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::with_simd!(@offer 'chosen, level.as_avx2(), $simd => $work);
            #[cfg(target_arch = "x86_64")]
            $crate::simd::with_simd!(@offer 'chosen, level.as_sse2(), $simd => $work);
            #[cfg(target_arch = "aarch64")]
            $crate::simd::with_simd!(@offer 'chosen, level.as_neon(), $simd => $work);
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::with_simd!(@offer 'chosen, level.as_wasm_simd128(), $simd => $work);
            if cfg!(test) || !$crate::simd::ALWAYS_HAS_LANES {
                let scalar = $scalar;
                break 'chosen scalar;
            }
            unreachable!("{level:?} lacks what every processor of its kind has")
        }
    }};
    (@offer $chosen:lifetime, $token:expr, $simd:ident => $work:expr) => {
        if let Some($simd) = $token {
            break $chosen fearless_simd::Simd::vectorize($simd, #[inline(always)] move || $work);
        }
    };
}
pub(crate) use with_simd;

#[cfg(not(test))]
#[inline(always)]
pub(crate) fn level() -> Level {
    Level::new()
}

#[cfg(test)]
pub(crate) use forced::{at_every_level, level};

#[cfg(test)]
mod forced {
    use std::cell::Cell;

    use fearless_simd::{Fallback, Level};

    thread_local!(static LEVEL: Cell<Level> = Cell::new(Level::new()));

    pub fn level() -> Level {
        LEVEL.get()
    }

    /// Does the work on this thread as scalar code, with the target's baseline, and with the best that the machine has.
    pub fn at_every_level<T>(mut work: impl FnMut() -> T) -> [T; 3] {
        [Level::Fallback(Fallback::new()), super::Level::baseline(), Level::new()].map(|level| {
            LEVEL.set(level);
            work()
        })
    }
}
