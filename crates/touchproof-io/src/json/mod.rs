//! JSON as people type it, with errors that find their way back to a line.

mod census;
mod document;
pub(crate) mod fields;
mod records;
mod strict;

pub use document::Document;
pub use records::{Record, Records};
