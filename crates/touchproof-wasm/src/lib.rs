//! The WebAssembly module of the npm package in `js/`. Its exports are private to that package.
//!
//! No export takes a pointer. JavaScript writes a call's arguments into buffers that the module
//! owns, and reads the answer from others. So there is no `unsafe` block, and no generated glue.

// For any other target the crate is empty, and only clippy reads it.
#![cfg(any(target_arch = "wasm32", clippy))]

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!("the module needs `-C target-feature=+simd128`, which `npm run build` in js/ passes");

mod answer;
mod arguments;
mod batch;
mod call;
mod joints;
#[cfg(feature = "lab")]
mod lab;
mod placed;
mod scene;
mod shape;
mod store;
mod world;
