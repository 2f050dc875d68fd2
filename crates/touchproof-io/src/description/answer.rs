//! The claim that an answer makes, for whoever checks it.

use serde_json::Value;

use crate::error::{refuse, shortened};
use crate::json::fields::{self, Fields, mismatch};
use crate::{Dimension, Result};

/// Characters in one `"p/q"`. No true proof comes near, and longer ones would only keep a checker busy.
const RATIO_CHARACTERS: usize = 100_000;

/// The verdict and proof of one answer from `query`. Its other fields are not read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnswerSpec {
    /// The verdict.
    pub touching: bool,
    /// An axis or a simplex. `None` where the answer has `null`, or another kind of proof.
    pub proof: Option<ProofSpec>,
    /// A `point` or a `tree`, as written. Whoever checks it reads it.
    #[doc(hidden)]
    pub concave_proof: Option<Value>,
}

/// A proof as written. Each point has one coordinate for each axis.
#[derive(Clone, Debug, PartialEq)]
pub enum ProofSpec {
    /// A world direction on which all of `b` lies beyond all of `a`.
    Axis(Vec<Coordinate>),
    /// Pairs of local points, of `a` and of `b`.
    Simplex(Vec<[Vec<Coordinate>; 2]>),
}

/// An exact number in a proof.
#[derive(Clone, Debug, PartialEq)]
pub enum Coordinate {
    /// A finite float.
    Float(f64),
    /// `"p/q"` in decimal digits, where `p` may be negative and `q` is above 0.
    Ratio(String),
}

impl AnswerSpec {
    /// Reads the answer to a pair of this dimension.
    pub fn from_json(value: &Value, dimension: Dimension) -> Result<Self> {
        let fields = Fields::of(value, "an answer")?;
        if let Some(error) = fields.optional("error", fields::text)? {
            refuse!("it has no verdict, only the error {:?}", shortened(error));
        }
        let touching = fields.required("touching", fields::boolean)?;
        if ["point", "tree"].iter().any(|kind| value["proof"].get(kind).is_some()) {
            return Ok(Self { touching, proof: None, concave_proof: Some(value["proof"].clone()) });
        }
        let proof = fields.optional("proof", |value| proof(value, dimension.axes()))?;
        Ok(Self { touching, proof, concave_proof: None })
    }
}

fn proof(value: &Value, axes: usize) -> Result<ProofSpec> {
    let point = |value: &Value| match value.as_array() {
        Some(items) if items.len() == axes => fields::list(value, axes, coordinate),
        _ => Err(mismatch(&format!("a list of {axes} coordinates"), value)),
    };
    let pair = |value: &Value| {
        let fields = Fields::of(value, "two points")?;
        Ok([fields.required("a", point)?, fields.required("b", point)?])
    };
    let fields = Fields::of(value, "a proof")?.allow(&[&["axis", "simplex"]], "a proof")?;
    fields.either("axis", "simplex")?;
    match fields.optional("axis", point)? {
        Some(axis) => Ok(ProofSpec::Axis(axis)),
        None => fields.required("simplex", |pairs| fields::list(pairs, axes + 1, pair)).map(ProofSpec::Simplex),
    }
}

fn coordinate(value: &Value) -> Result<Coordinate> {
    let is_whole = |digits: &str| !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
    let is_ratio = |text: &str| {
        let parts = text.strip_prefix('-').unwrap_or(text).split_once('/');
        parts.is_some_and(|(p, q)| is_whole(p) && is_whole(q.trim_start_matches('0')))
    };
    match value {
        Value::String(text) if text.len() <= RATIO_CHARACTERS && is_ratio(text) => Ok(Coordinate::Ratio(text.clone())),
        _ => value.as_f64().map(Coordinate::Float).ok_or_else(|| mismatch("a number or \"p/q\"", value)),
    }
}
