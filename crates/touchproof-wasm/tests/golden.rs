//! The library's golden tests, for `js/test/support/golden.js` to run in WebAssembly.
//!
//! The test harness can print nothing there, and a panic ends the run. It takes the tests one at a time in the order of
//! their names, so the first and the last here tell the host how it went.
#![cfg(target_arch = "wasm32")]
#![allow(dead_code, reason = "the helpers also serve other tests")]

#[path = "../../touchproof/tests/library/catalogue.rs"]
mod catalogue;
#[path = "../../touchproof/tests/library/golden_queries.rs"]
mod golden_queries;
#[path = "../../touchproof/tests/library/golden_worlds.rs"]
mod golden_worlds;
#[path = "../../touchproof/tests/library/stage.rs"]
mod stage;
#[path = "../../touchproof/tests/library/support.rs"]
mod support;

#[expect(unsafe_code, reason = "an import must be declared")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn panicked(text: *const u8, length: usize);
    safe fn finished();
}

#[test]
fn a_panic_reaches_the_host() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        panicked(text.as_ptr(), text.len());
    }));
}

#[test]
fn the_run_has_finished() {
    finished();
}
