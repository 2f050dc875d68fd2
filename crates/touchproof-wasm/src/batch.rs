//! Batches. An operand with one row serves for every row of the others.

use std::borrow::Cow;

use touchproof_dynamic::{Error, Hit, Id, Pose, Ray, Result, Row, Separation, Shape, batch, pose_width};

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::call::export;
use crate::store::Store;

export!(batch_touches, batch_separations, batch_contains, batch_cast_rays);

pub struct Operand<'a> {
    name: &'static str,
    pub numbers: Cow<'a, [f64]>,
    width: usize,
    /// From one row to the next: the width, or 0 where there is only one.
    stride: usize,
}

impl<'a> Operand<'a> {
    fn new(name: &'static str, numbers: impl Into<Cow<'a, [f64]>>, width: usize) -> Result<Self> {
        let numbers = numbers.into();
        let count = numbers.len();
        if !count.is_multiple_of(width) {
            return Err(Error::argument(format_args!("{name} has {count} numbers, which is no multiple of {width}")));
        }
        Ok(Self { name, numbers, width, stride: if count == width { 0 } else { width } })
    }

    /// The rows of poses, given as such or as matrices.
    pub fn poses(name: &'static str, dimension: usize, given: &mut Arguments<'a>) -> Result<Self> {
        let (are_matrices, numbers, width) = (given.flag(), given.list(), pose_width(dimension));
        if !are_matrices {
            return Self::new(name, numbers, width);
        }
        let matrices = Self::new(name, numbers, (dimension + 1).pow(2))?;
        let mut rows = vec![0.0; matrices.len() * width];
        for (at, row) in rows.chunks_exact_mut(width).enumerate() {
            Pose::from_matrix_columns(dimension, matrices.row(at)).map_err(|error| error.in_row(at))?.put(row);
        }
        Self::new(name, rows, width)
    }

    fn len(&self) -> usize {
        self.numbers.len() / self.width
    }

    #[inline(always)]
    fn row(&self, at: usize) -> &[f64] {
        &self.numbers[at * self.stride..][..self.width]
    }

    fn rows_with(&self, other: &Self) -> Result<usize> {
        match (self.len(), other.len()) {
            (1, rows) | (rows, 1) => Ok(rows),
            (own, others) if own == others => Ok(own),
            (own, others) => {
                Err(Error::argument(format_args!("{} has {own} rows, and {} has {others}", self.name, other.name)))
            }
        }
    }
}

struct Pairs<'a> {
    dimension: usize,
    count: usize,
    sides: [(&'a Shape, Operand<'a>); 2],
}

impl<'a> Pairs<'a> {
    fn read<'given: 'a>(store: &'a Store, given: &mut Arguments<'given>) -> Result<Self> {
        let mut side = |name| -> Result<_> {
            let shape = store.shapes.get(given.index())?;
            Ok((shape, Operand::poses(name, shape.dimension(), given)?))
        };
        let (a, b) = (side("a")?, side("b")?);
        Ok(Self { dimension: batch::dimension_of(a.0, b.0)?, count: a.1.rows_with(&b.1)?, sides: [a, b] })
    }

    #[inline(always)]
    fn row(&self, at: usize) -> [(&Shape, &[f64]); 2] {
        let [(a, poses_a), (b, poses_b)] = &self.sides;
        [(a, poses_a.row(at)), (b, poses_b.row(at))]
    }
}

pub struct Rays<'a> {
    dimension: usize,
    count: usize,
    origins: Operand<'a>,
    directions: Operand<'a>,
    max_time: f64,
}

impl<'a> Rays<'a> {
    pub fn read(dimension: usize, given: &mut Arguments<'a>) -> Result<Self> {
        let origins = Operand::new("origins", given.list(), dimension)?;
        let directions = Operand::new("directions", given.list(), dimension)?;
        Ok(Self { dimension, count: origins.rows_with(&directions)?, origins, directions, max_time: given.number() })
    }

    #[inline(always)]
    fn row(&self, at: usize) -> Ray<'_> {
        Ray { origin: self.origins.row(at), direction: self.directions.row(at), max_time: self.max_time }
    }

    /// Casts each into a scene or a world.
    pub fn cast_among(&self, answer: &mut Answer, cast: impl Fn(&Ray) -> Result<Option<(Id, Hit)>>) -> Result<()> {
        answer.reserve(self.count, <Option<(Id, Hit)>>::width(self.dimension))?;
        for at in 0..self.count {
            answer.hit_among(self.dimension, cast(&self.row(at)).map_err(|error| error.in_row(at))?);
        }
        Ok(())
    }
}

fn batch_touches(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let pairs = Pairs::read(store, given)?;
    answer.reserve(pairs.count, 1)?;
    batch::touches(pairs.dimension, 0..pairs.count, |at| Ok(pairs.row(at)), |_, verdict| answer.push(verdict))
}

fn batch_separations(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let pairs = Pairs::read(store, given)?;
    answer.reserve(pairs.count, Separation::width(pairs.dimension))?;
    let separation = |[(a, row_a), (b, row_b)]: [(&Shape, &[f64]); 2]| a.at_row(row_a)?.separation(&b.at_row(row_b)?);
    for at in 0..pairs.count {
        answer.row(pairs.dimension, &separation(pairs.row(at)).map_err(|error| error.in_row(at))?);
    }
    Ok(())
}

fn batch_contains(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let placed = given.placed(&store.shapes)?;
    let points = Operand::new("points", given.list(), placed.dimension())?;
    answer.reserve(points.len(), 1)?;
    for at in 0..points.len() {
        answer.push(placed.contains(points.row(at)).map_err(|error| error.in_row(at))?);
    }
    Ok(())
}

fn batch_cast_rays(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    let placed = given.placed(&store.shapes)?;
    let rays = Rays::read(placed.dimension(), given)?;
    answer.reserve(rays.count, <Option<Hit>>::width(rays.dimension))?;
    batch::cast_rays(&placed, 0..rays.count, |at| rays.row(at), |_, hit| answer.row(rays.dimension, &hit))
}
