//! What `touchproof check` finds, shared by the program and the lab. None of it is a stable interface.

#![expect(missing_docs, reason = "every item is hidden")]

mod envelope;
mod findings;
mod notes;
mod pair;
mod parts;
mod precision;
#[doc(hidden)]
pub mod report;
mod robot;
mod rules;
#[doc(hidden)]
pub mod wording;

#[doc(hidden)]
pub use {
    findings::Findings,
    pair::{Finding, Status},
    parts::{Assembly, Inputs, Remark, STANDARD_INPUT},
    robot::{obstacles_in, with_flags},
    rules::{Demands, Rules, length},
};
