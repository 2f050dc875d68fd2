//! The filters and kernels at every instruction set, on pairs chosen to strain their bounds.

mod close;
mod support_points;
mod verdicts;

#[allow(dead_code, reason = "the other test binary uses the rest")]
#[path = "../../../tests/library/support.rs"]
mod support;
