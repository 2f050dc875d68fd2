//! A file as a list of named parts.

use std::ops::Range;

use super::content::{Content, Request, make_unique};
use super::{FileOptions, Unit};
use crate::error::refuse;
use crate::{Dimension, Geometry, Result, ShapeSpec, limits};

/// One named object of a mesh file, or one feature of an outline file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// Its name in the file. One without a name has the file's; a repeated name gets `#2`, `#3` and so on.
    pub name: String,
    /// Three for a mesh, two for an outline.
    pub dimension: Dimension,
    /// The shape, at the origin, or why this part is not one.
    pub shape: Result<ShapeSpec>,
    /// How far rounding in the file may have moved a coordinate. It is an estimate, from the digits of the numbers.
    pub rounding: f64,
    /// How far its facets may be from the curves that the file describes. It is 0 where the file holds only facets.
    pub faceting: f64,
    /// Whether it is the sheet that the other parts are cut from.
    pub is_sheet: bool,
}

impl Part {
    /// How many parts [`FileOptions::shells`] would make of it.
    #[doc(hidden)]
    pub fn shells(&self) -> usize {
        match self.shape.as_ref().map(ShapeSpec::geometry) {
            Ok(Geometry::Mesh(mesh)) => mesh.solids().len(),
            _ => 1,
        }
    }

    fn into_shells(self) -> Vec<Self> {
        let Ok(Geometry::Mesh(mesh)) = self.shape.as_ref().map(ShapeSpec::geometry) else { return vec![self] };
        let part = |solid| Self { shape: Ok(ShapeSpec::new(Geometry::Mesh(solid))), ..self.clone() };
        mesh.solids().into_iter().map(part).collect()
    }
}

/// All that was read from one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileParts {
    /// At least one, in the file's order.
    pub parts: Vec<Part>,
    /// The unit that the file states, before any conversion.
    pub unit: Option<Unit>,
    /// How the file was understood, such as which outlines became holes.
    pub notes: Vec<String>,
    /// What was left out, with a count of each kind.
    pub warnings: Vec<String>,
}

impl FileParts {
    pub(super) fn of(content: &Content, scale: f64, options: &FileOptions) -> Result<Self> {
        let ((kind, dimension), names) = (content.natural_kind(), content.names());
        let request = Request::new(kind, None, None, [scale; 3], options);
        let factor = scale.abs() * content.factor_to(options.unit);
        let part = |objects: Range<usize>| {
            let worst = |a: (f64, f64, bool), b: (f64, f64, bool)| (a.0.max(b.0), a.1.max(b.1), a.2 && b.2);
            let (rounding, faceting, is_sheet) =
                objects.clone().map(|at| content.traits(at)).fold((0.0, 0.0, true), worst);
            let name = names[objects.start].to_owned();
            let shape = content.geometry(objects, &request).map(ShapeSpec::new);
            Part { name, dimension, shape, rounding: rounding * factor, faceting: faceting * factor, is_sheet }
        };
        let step = if options.whole { names.len() } else { 1 };
        let mut parts: Vec<_> = (0..names.len()).step_by(step).map(|first| part(first..first + step)).collect();
        if options.shells {
            parts = parts.into_iter().flat_map(Part::into_shells).collect();
            make_unique(parts.iter_mut().map(|part| &mut part.name).collect(), "");
        }
        if parts.len() > limits::BODIES {
            refuse!("it holds more than the limit of {} parts", limits::BODIES);
        }
        let facts = content.facts();
        Ok(Self { parts, unit: facts.unit, notes: facts.notes.clone(), warnings: facts.warnings() })
    }
}
