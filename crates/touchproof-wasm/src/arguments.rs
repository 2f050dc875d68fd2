//! A call's arguments: numbers, read in the order that JavaScript wrote them, and at most one text.

use serde_json::Value;
use touchproof_dynamic::{Cast, Error, Groups, Id, Motion, Placed, Pose, Ray, Result, Shape, pose_width};

use crate::store::Handles;

pub struct Arguments<'a> {
    unread: &'a [f64],
    pub text: &'a [u8],
}

impl<'a> Arguments<'a> {
    pub fn new(numbers: &'a [f64], text: &'a [u8]) -> Self {
        Self { unread: numbers, text }
    }

    #[inline(always)]
    pub fn numbers(&mut self, count: usize) -> &'a [f64] {
        let (taken, rest) = self.unread.split_at(count);
        self.unread = rest;
        taken
    }

    #[inline(always)]
    pub fn number(&mut self) -> f64 {
        self.numbers(1)[0]
    }

    /// A count, a dimension or a handle. What is negative becomes too large to be any of them.
    #[inline(always)]
    pub fn index(&mut self) -> usize {
        (self.number() as i32).cast_unsigned() as usize
    }

    pub fn flag(&mut self) -> bool {
        self.number() != 0.0
    }

    /// A count, and then as many numbers.
    #[inline(always)]
    pub fn list(&mut self) -> &'a [f64] {
        let count = self.index();
        self.numbers(count)
    }

    /// The same, as indices. `what` names the list in an error.
    pub fn whole_numbers<T: TryFrom<i64>>(&mut self, what: &str) -> Result<Vec<T>> {
        let whole = |(at, &number): (usize, &f64)| {
            let found = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
            found.ok_or_else(|| Error::argument(format_args!("{what}[{at}] is {number}, which is no index")))
        };
        self.list().iter().enumerate().map(whole).collect()
    }

    pub fn pose(&mut self, dimension: usize) -> Result<Pose> {
        Pose::from_row(dimension, self.numbers(pose_width(dimension)))
    }

    /// A shape's handle, and the row of its pose.
    #[inline(always)]
    pub fn placed<'s>(&mut self, shapes: &'s Handles<Shape>) -> Result<Placed<'s>> {
        let shape = shapes.get(self.index())?;
        shape.at_row(self.numbers(pose_width(shape.dimension())))
    }

    /// The same, to be kept.
    pub fn shape_and_pose<'s>(&mut self, shapes: &'s Handles<Shape>) -> Result<(&'s Shape, Pose)> {
        let shape = shapes.get(self.index())?;
        Ok((shape, self.pose(shape.dimension())?))
    }

    #[inline]
    pub fn ray(&mut self) -> Ray<'a> {
        Ray { origin: self.list(), direction: self.list(), max_time: self.number() }
    }

    pub fn motion(&mut self) -> Motion<'a> {
        Motion { velocity: self.list(), spin: self.list() }
    }

    pub fn cast(&mut self) -> Cast {
        Cast { duration: self.number(), margin: self.number(), sliding: self.flag() }
    }

    pub fn groups(&mut self) -> Groups {
        Groups { member_of: self.number() as u32, meets: self.number() as u32 }
    }

    /// An id that [`id_number`] gave. `latest_at` finds the id that has an index now.
    pub fn id(&mut self, latest_at: impl Fn(usize) -> Result<Id>) -> Result<Id> {
        let number = self.number();
        let latest = latest_at(number as u64 as u32 as usize)?;
        if id_number(latest) == number { Ok(latest) } else { Err(touchproof::Error::StaleHandle.into()) }
    }

    pub fn json(&self) -> Result<Value> {
        serde_json::from_slice(self.text).map_err(Error::argument)
    }
}

/// The low bits of an id, as many as a JavaScript number holds. They have its index, and tell it from the two million
/// ids that last had that index.
pub fn id_number(id: Id) -> f64 {
    (id.to_bits() % (1 << f64::MANTISSA_DIGITS)) as f64
}
