//! The C library: `touchproof-dynamic` and robots behind pointers and status codes.
//!
//! This crate is only the edge, and the one place in the project with `unsafe`. Every pointer is read or written by a
//! function of `edge`, and every call runs inside `status::call`. The documentation of each item becomes its comment in
//! `include/touchproof.h`.
#![allow(non_camel_case_types, reason = "the names are those of the header")]
#![allow(clippy::missing_safety_doc, reason = "the rules are the same for all, and stand at the top of the header")]

#[macro_use]
mod edge;

// The header lists them in this order.
mod status;

mod pose;

mod shape;

mod files;

mod answers;

mod pair;

mod batch;

mod scene;

mod robot;

mod robot_queries;

mod world;

mod body;

mod joint;

mod world_queries;
