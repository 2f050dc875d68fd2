//! Status codes, their messages, and the wall that no panic passes.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{c_char, c_void, CString};
use std::panic::{catch_unwind, AssertUnwindSafe};

use touchproof_dynamic::{Error, ErrorKind, Result};

use crate::edge::{c_text, free};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum tp_status {
    TP_OK = 0,
    /// A bad pointer, number, length, name or dimension.
    TP_ERROR_ARGUMENT = 1,
    /// A scene or a world has nothing of this id or name.
    TP_ERROR_NOT_FOUND = 2,
    /// A file or a text could not be read.
    TP_ERROR_INPUT = 3,
    /// A world cannot go on, as when a driven body leaves others no room.
    TP_ERROR_STALLED = 4,
    /// A fault in the library. If the call was to change a handle, do no more with that than free it.
    TP_ERROR_INTERNAL = 5,
}

thread_local!(static MESSAGE: RefCell<CString> = RefCell::default());

#[inline(always)]
pub(crate) fn call(work: impl FnOnce() -> Result<()>) -> tp_status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => tp_status::TP_OK,
        Ok(Err(error)) => refused(error),
        Err(panic) => panicked(panic),
    }
}

#[cold]
fn refused(error: Error) -> tp_status {
    remember(&error.to_string());
    match error.kind() {
        ErrorKind::Argument => tp_status::TP_ERROR_ARGUMENT,
        ErrorKind::NotFound => tp_status::TP_ERROR_NOT_FOUND,
        ErrorKind::Input => tp_status::TP_ERROR_INPUT,
        ErrorKind::Stalled => tp_status::TP_ERROR_STALLED,
    }
}

#[cold]
fn panicked(panic: Box<dyn Any + Send>) -> tp_status {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    remember(&format!("a fault in touchproof: {}", cause.unwrap_or("it has no message")));
    tp_status::TP_ERROR_INTERNAL
}

/// A destructor may call the library after its thread's message is gone.
fn remember(message: &str) {
    let _ = MESSAGE.try_with(|last| last.replace(c_text(message)));
}

/// Why this thread's latest failed call failed. It is never NULL, and lasts until the thread's next failure.
#[no_mangle]
pub extern "C" fn tp_last_error() -> *const c_char {
    static EMPTY: c_char = 0;
    MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(&EMPTY)
}

/// The library's version, such as "0.1.0".
#[no_mangle]
pub extern "C" fn tp_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Frees a list or a text that the library gave. Like every function that frees, it passes over NULL.
#[no_mangle]
pub unsafe extern "C" fn tp_free(list: *mut c_void) {
    free(list);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_any_thread_becomes_a_status() {
        let mut answers = vec![std::mem::MaybeUninit::<bool>::uninit(); 100_000];
        let status = call(|| crate::batch::each_row(&mut answers, 2, |row| Ok(row < 99_000 || panic!("a bug"))));
        assert_eq!(status, tp_status::TP_ERROR_INTERNAL);
        assert_eq!(MESSAGE.with_borrow(Clone::clone).to_str(), Ok("a fault in touchproof: a bug"));
    }
}
