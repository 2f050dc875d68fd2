//! A binding learns a dimension at run time, and the library needs it as a type.

use std::any::Any;

use crate::{Error, Result};

/// A value of the library in one dimension or the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Either<A, B> {
    /// In the plane.
    Two(A),
    /// In space.
    Three(B),
}

impl<A, B> Either<A, B> {
    /// 2 or 3.
    #[inline]
    pub fn dimension(&self) -> usize {
        if matches!(self, Self::Two(_)) { 2 } else { 3 }
    }
}

impl<A: Any, B: Any> Either<A, B> {
    /// What it holds, if that is of the dimension that the caller works in.
    #[inline]
    pub fn get<T: Any>(&self) -> Result<&T> {
        // Within an arm the type is known, so nothing is left to compare at run time.
        each!(self, inner => (inner as &dyn Any).downcast_ref()).ok_or_else(Error::mixed_dimensions)
    }
}

/// Evaluates the expression on what an `Either` holds.
macro_rules! each {
    ($either:expr, $inner:pat => $value:expr) => {
        match $either {
            $crate::Either::Two($inner) => $value,
            $crate::Either::Three($inner) => $value,
        }
    };
}

/// The same for two, which must be of one dimension. The expression gives a `Result`.
macro_rules! both {
    ($first:expr, $second:expr, ($a:pat, $b:pat) => $value:expr) => {
        match ($first, $second) {
            ($crate::Either::Two($a), $crate::Either::Two($b)) => $value,
            ($crate::Either::Three($a), $crate::Either::Three($b)) => $value,
            _ => Err($crate::Error::mixed_dimensions()),
        }
    };
}

/// As `each`, and gives an `Either` of the same dimension.
macro_rules! map {
    ($either:expr, $inner:pat => $value:expr) => {
        match $either {
            $crate::Either::Two($inner) => $crate::Either::Two($value),
            $crate::Either::Three($inner) => $crate::Either::Three($value),
        }
    };
}

/// An `Either` of the expression, with the named type standing for the vector of this dimension. Any dimension but 2 or
/// 3 returns an error.
macro_rules! in_dimension {
    ($dimension:expr, $vector:ident => $value:expr) => {
        match $dimension {
            2 => {
                type $vector = touchproof::Vec2;
                $crate::Either::Two($value)
            }
            3 => {
                type $vector = touchproof::Vec3;
                $crate::Either::Three($value)
            }
            other => return Err($crate::Error::no_such_dimension(other)),
        }
    };
}

/// The type that holds a type of the library in either dimension.
macro_rules! either {
    ($name:ident $(<$life:lifetime>)?) => {
        $crate::Either<touchproof::$name<$($life,)? touchproof::Vec2>, touchproof::$name<$($life,)? touchproof::Vec3>>
    };
}

pub(crate) use {both, each, either, in_dimension, map};
