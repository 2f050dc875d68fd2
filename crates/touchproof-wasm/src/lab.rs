//! The lab's engine and witness, for a page that has no server.

use std::time::Duration;

use touchproof_dynamic::{Error, Result};
use touchproof_lab::Tab;

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::call::export;
use crate::store::Store;

export!(lab_open, lab_answer);

#[expect(unsafe_code, reason = "an import must be declared")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

/// Runs the self-check, and starts with no pair and no world.
fn lab_open(store: &mut Store, _: &mut Arguments, _: &mut Answer) -> Result<()> {
    store.lab = Some(Tab::open(|| Duration::from_secs_f64(milliseconds() / 1000.0)).map_err(Error::argument)?);
    Ok(())
}

/// Takes a message from the page as text, and gives the reply so.
fn lab_answer(store: &mut Store, given: &mut Arguments, answer: &mut Answer) -> Result<()> {
    answer.text = store.lab.as_mut().ok_or_else(|| Error::argument("the lab is not open"))?.answer(given.text);
    Ok(())
}
