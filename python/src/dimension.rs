//! Python learns a dimension at run time, and the library needs it as a type.

use std::any::Any;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[derive(Clone)]
pub enum Either<A, B> {
    Two(A),
    Three(B),
}

impl<A: Any, B: Any> Either<A, B> {
    pub fn dimension(&self) -> usize {
        if matches!(self, Self::Two(_)) { 2 } else { 3 }
    }

    /// What it holds, if that is of the dimension that the caller works in.
    #[inline]
    pub fn get<T: Any>(&self) -> PyResult<&T> {
        let inner: &dyn Any = each!(self, inner => inner);
        inner.downcast_ref().ok_or_else(|| PyValueError::new_err("one shape is 2D and the other is 3D"))
    }
}

/// Evaluates the expression on what an `Either` holds.
macro_rules! each {
    ($either:expr, $inner:pat => $value:expr) => {
        match $either {
            $crate::dimension::Either::Two($inner) => $value,
            $crate::dimension::Either::Three($inner) => $value,
        }
    };
}

/// The same, and gives an `Either` of the same dimension.
macro_rules! map {
    ($either:expr, $inner:pat => $value:expr) => {
        match $either {
            $crate::dimension::Either::Two($inner) => $crate::dimension::Either::Two($value),
            $crate::dimension::Either::Three($inner) => $crate::dimension::Either::Three($value),
        }
    };
}

/// An `Either` of the expression, with the named type standing for the vector of this dimension.
macro_rules! in_dimension {
    ($dimension:expr, $vector:ident => $value:expr) => {
        if $dimension == 2 {
            type $vector = touchproof::Vec2;
            $crate::dimension::Either::Two($value)
        } else {
            type $vector = touchproof::Vec3;
            $crate::dimension::Either::Three($value)
        }
    };
}

/// The type that holds a type of the library in either dimension.
macro_rules! either {
    ($($name:ident)::+) => { $crate::dimension::Either<$($name)::+<touchproof::Vec2>, $($name)::+<touchproof::Vec3>> };
}

pub(crate) use {each, either, in_dimension, map};
