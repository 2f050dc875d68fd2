//! One call from JavaScript: the buffers that it goes through, and the report of a panic.

use std::cell::RefCell;

use touchproof_dynamic::{ErrorKind, Result};

use crate::answer::Answer;
use crate::arguments::Arguments;
use crate::store::Store;

/// What a call returns if it was refused, or if a world stalled. The answer's text is then the cause.
const REFUSED: i32 = -1;
const STALLED: i32 = -2;

#[derive(Default)]
struct Module {
    numbers: Vec<f64>,
    text: Vec<u8>,
    answer: Answer,
    store: Store,
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
    /// Apart from the module, which stays borrowed after a panic.
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Gives the count of the answer's numbers. Their address takes the place of the first argument, which saves a call.
pub fn serve(work: fn(&mut Store, &mut Arguments, &mut Answer) -> Result<()>) -> i32 {
    MODULE.with_borrow_mut(|Module { numbers, text, answer, store }| {
        answer.clear();
        match work(store, &mut Arguments::new(numbers, text), answer) {
            Ok(()) => {
                numbers[0] = answer.numbers.as_ptr().expose_provenance() as f64;
                // Memory has room for fewer than 2³¹ of them.
                answer.numbers.len() as i32
            }
            Err(error) => {
                answer.text = error.to_string().into_bytes();
                if error.kind() == ErrorKind::Stalled { STALLED } else { REFUSED }
            }
        }
    })
}

/// Exports functions that [`serve`] can take, under their own names.
macro_rules! export {
    ($($name:ident),+ $(,)?) => {
        #[expect(unsafe_code, reason = "an export needs a plain name")]
        mod exports {$(
            #[unsafe(no_mangle)]
            extern "C" fn $name() -> i32 {
                $crate::call::serve(super::$name)
            }
        )+}
    };
}
pub(crate) use export;

/// Keeps what the buffer holds. Null if memory has no room.
fn resized<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> *mut T {
    if buffer.try_reserve_exact(length.saturating_sub(buffer.len())).is_err() {
        return std::ptr::null_mut();
    }
    buffer.resize(length, T::default());
    buffer.shrink_to_fit();
    buffer.as_mut_ptr()
}

#[expect(unsafe_code, reason = "an export needs a plain name")]
mod exports {
    use super::{MODULE, PANIC, resized};

    #[unsafe(no_mangle)]
    extern "C" fn keep_panics() {
        std::panic::set_hook(Box::new(|panic| PANIC.set(panic.to_string())));
    }

    #[unsafe(no_mangle)]
    extern "C" fn panic_text() -> *const u8 {
        PANIC.with_borrow(|text| text.as_ptr())
    }

    #[unsafe(no_mangle)]
    extern "C" fn panic_length() -> usize {
        PANIC.with_borrow(String::len)
    }

    #[unsafe(no_mangle)]
    extern "C" fn argument_numbers(length: usize) -> *mut f64 {
        MODULE.with_borrow_mut(|module| resized(&mut module.numbers, length))
    }

    #[unsafe(no_mangle)]
    extern "C" fn argument_text(length: usize) -> *mut u8 {
        MODULE.with_borrow_mut(|module| resized(&mut module.text, length))
    }

    #[unsafe(no_mangle)]
    extern "C" fn answer_text() -> *const u8 {
        MODULE.with_borrow(|module| module.answer.text.as_ptr())
    }

    #[unsafe(no_mangle)]
    extern "C" fn answer_length() -> usize {
        MODULE.with_borrow(|module| module.answer.text.len())
    }
}
