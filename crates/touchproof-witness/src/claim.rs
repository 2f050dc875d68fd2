//! Judges a verdict, with its proof or without one.

use crate::{Error, Flaw, Form, Pair, Proof, Shape};

/// Within this share of the pair's size of tangency, a curved solid may be called touching without a proof.
const TANGENCY: f64 = 1e-9;

/// What the witness makes of a verdict.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ruling {
    /// Its proof holds.
    Proved,
    /// It has no proof, and the oracle says the same.
    Confirmed,
    /// It calls a curved solid touching without a proof, and the gap is at most 1e-9 of the pair's size.
    Tangent,
    /// Its proof does not hold.
    Flawed(Flaw),
    /// Its proof argues for the opposite verdict.
    Contradicted,
    /// It has no proof, and the oracle says the opposite.
    Refuted,
}

impl<const D: usize> Pair<D> {
    /// Judges the claim that the shapes are `touching`: by its proof if it has one, and otherwise by the oracle.
    pub fn judge(&self, touching: bool, proof: Option<&Proof<D>>) -> Result<Ruling, Error> {
        let (a, b) = self.solids()?;
        if let Some(proof) = proof {
            let ruling = if proof.claims_touching() == touching { Ruling::Proved } else { Ruling::Contradicted };
            return Ok(proof.check(&a, &b).map_or_else(Ruling::Flawed, |()| ruling));
        }
        let truth = a.touches(&b);
        if truth == Ok(touching) {
            Ok(Ruling::Confirmed)
        } else if touching && a.has_curve_within(&b, TANGENCY * self.size())? {
            Ok(Ruling::Tangent)
        } else {
            truth.map(|_| Ruling::Refuted)
        }
    }

    /// The larger of the shapes' reach from their own origins and the distance between those origins, rounded.
    pub fn size(&self) -> f64 {
        let between: [f64; D] = std::array::from_fn(|axis| self.b.position[axis] - self.a.position[axis]);
        length(&between).max(reach(&self.a)).max(reach(&self.b))
    }
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().fold(0.0, |sum, &value| libm::hypot(sum, value))
}

/// A part of a compound is taken to reach straight outwards.
fn reach<const D: usize>(shape: &Shape<D>) -> f64 {
    let furthest = |points: &[[f64; D]]| points.iter().map(|point| length(point)).fold(0.0, f64::max);
    match &shape.form {
        Form::Cylinder { half_height, radius } | Form::Cone { half_height, radius } => length(&[*half_height, *radius]),
        Form::Ellipsoid { radii } => radii.iter().copied().fold(0.0, f64::max),
        Form::Polygon { outer: points, .. } | Form::Mesh { vertices: points, .. } => furthest(points),
        Form::Compound { parts } => parts.iter().map(|part| length(&part.position) + reach(part)).fold(0.0, f64::max),
        form => form.points_and_radius().map_or(0.0, |(points, radius)| furthest(&points) + radius),
    }
}
