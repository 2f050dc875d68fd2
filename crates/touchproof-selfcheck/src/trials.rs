//! The overlap tests under audit.

use touchproof::{Axis, Placed, Vec2, Vec3, Vector};
use touchproof_witness::audit::Trial;

use crate::Built;

/// Overlap tests to be held to the oracle, for [`Selfcheck`](crate::Selfcheck) or for
/// [`audit`](touchproof_witness::audit::audit).
#[derive(Debug)]
pub struct Trials {
    /// The tests for pairs in 2D.
    pub plane: Vec<Trial<2>>,
    /// The tests for pairs in 3D.
    pub space: Vec<Trial<3>>,
}

impl Trials {
    /// The library's separating axis test and its `touches`.
    pub fn honest() -> Self {
        Self {
            plane: vec![axis_test::<Vec2, 2>(), touches::<Vec2, 2>()],
            space: vec![axis_test::<Vec3, 3>(), touches::<Vec3, 3>()],
        }
    }

    /// The same, but for a deliberately wrong axis test, which calls it a hit when *any* axis overlaps.
    pub fn tampered() -> Self {
        Self {
            plane: vec![any_axis_test::<Vec2, 2>(), touches::<Vec2, 2>()],
            space: vec![any_axis_test::<Vec3, 3>(), touches::<Vec3, 3>()],
        }
    }
}

type Test<V> = fn(&Placed<V>, &Placed<V>) -> Option<bool>;

fn trial<V: Vector, const D: usize>(name: &str, test: Test<V>) -> Trial<D> {
    Trial::new(name, move |pair| {
        let built = Built::new(pair)?;
        let (a, b) = built.placed();
        test(&a, &b)
    })
}

fn overlaps<V>(axis: &Axis<V>) -> bool {
    !axis.separates
}

fn touches<V: Vector, const D: usize>() -> Trial<D> {
    trial::<V, D>("`touches`", |a, b| Some(a.touches(b)))
}

fn axis_test<V: Vector, const D: usize>() -> Trial<D> {
    trial::<V, D>("the axis test", |a, b| Some(a.axes(b)?.iter().all(overlaps)))
}

fn any_axis_test<V: Vector, const D: usize>() -> Trial<D> {
    trial::<V, D>("the \"any axis overlaps\" test", |a, b| Some(a.axes(b)?.iter().any(overlaps)))
}
