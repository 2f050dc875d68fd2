//! Reading and writing through a caller's pointers. A pointer that is not null is trusted to be what the header says.

use std::ffi::{c_char, c_void, CStr};
use std::ptr::{null_mut, NonNull};

use touchproof_dynamic::{Error, ErrorKind, Id, Result};

extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    pub(crate) fn free(pointer: *mut c_void);
}

/// Calls one of this module's functions on an argument, and tells it the argument's name.
macro_rules! take {
    ($function:ident($pointer:expr $(, $more:expr)*)) => { $crate::edge::$function(stringify!($pointer), $pointer $(, $more)*)? };
}

#[cold]
fn null(name: &str) -> Error {
    Error::argument(format_args!("{name} is NULL"))
}

#[inline(always)]
pub unsafe fn input<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    pointer.as_ref().ok_or_else(|| null(name))
}

#[inline(always)]
pub unsafe fn edited<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    pointer.as_mut().ok_or_else(|| null(name))
}

/// Refuses a count that no array can have, such as a negative one that was cast.
fn length_of<T>(name: &str, count: usize, width: usize) -> Result<usize> {
    let length = count.checked_mul(width).filter(|&length| std::alloc::Layout::array::<T>(length).is_ok());
    length.ok_or_else(|| Error::argument(format_args!("{name} cannot have {count} items")))
}

/// An array of `count` rows of `width` items.
#[inline]
pub unsafe fn rows<'a, T>(name: &str, pointer: *const T, count: usize, width: usize) -> Result<&'a [T]> {
    match length_of::<T>(name, count, width)? {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        length => Ok(std::slice::from_raw_parts(pointer, length)),
    }
}

#[inline]
pub unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    rows(name, pointer, count, 1)
}

/// Points of a dimension, which is checked before anything is read.
#[inline]
pub unsafe fn vectors<'a>(name: &str, pointer: *const f64, count: usize, dimension: u32) -> Result<&'a [f64]> {
    rows(name, pointer, count, axes(dimension)?)
}

/// Points in space, to be changed where they are.
pub unsafe fn edited_points<'a>(name: &str, pointer: *mut f64, count: usize) -> Result<&'a mut [[f64; 3]]> {
    let points = outputs(name, pointer.cast::<[f64; 3]>(), count)?;
    Ok(points.assume_init_mut())
}

pub unsafe fn optional_array<'a, T>(pointer: *const T, count: usize) -> Option<&'a [T]> {
    (!pointer.is_null()).then(|| std::slice::from_raw_parts(pointer, count))
}

pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    optional_text(name, pointer)?.ok_or_else(|| null(name))
}

pub unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| CStr::from_ptr(pointer).to_str()).transpose();
    text.map_err(|_| Error::argument(format_args!("{name} is not UTF-8")))
}

#[inline]
pub fn axes(dimension: u32) -> Result<usize> {
    match dimension {
        2 | 3 => Ok(dimension as usize),
        _ => Err(Error::argument(format_args!("the dimension must be 2 or 3, not {dimension}"))),
    }
}

/// The part of a struct's vector that its dimension has.
#[inline]
pub fn vector_field<'a>(name: &str, vector: &'a [f64; 3], dimension: usize) -> Result<&'a [f64]> {
    match dimension {
        2 if vector[2] != 0.0 => Err(Error::argument(format_args!("the z of {name} must be zero in 2D"))),
        _ => Ok(&vector[..dimension]),
    }
}

/// The same for a spin or a torque.
pub fn spin_field<'a>(name: &str, spin: &'a [f64; 3], dimension: usize) -> Result<&'a [f64]> {
    match dimension {
        2 if spin[..2] != [0.0; 2] => Err(Error::argument(format_args!("{name} must lie along z in 2D"))),
        2 => Ok(&spin[2..]),
        _ => Ok(spin),
    }
}

#[inline]
pub fn unused(name: &str, reserved: &[u64]) -> Result<()> {
    match reserved.iter().all(|&word| word == 0) {
        true => Ok(()),
        false => Err(Error::argument(format_args!("{name} is not zero; was the struct initialised?"))),
    }
}

pub fn known(name: &str, bits: u64) -> Result<Id> {
    Id::from_bits(bits).ok_or_else(|| Error::new(ErrorKind::NotFound, format_args!("{name} is 0, which is no id")))
}

/// Where an answer goes. It is no reference, so it may be uninitialised, or be one of the call's inputs.
pub struct Output<T>(NonNull<T>);

#[inline(always)]
pub unsafe fn output<T>(name: &str, pointer: *mut T) -> Result<Output<T>> {
    NonNull::new(pointer).map(Output).ok_or_else(|| null(name))
}

pub unsafe fn optional_output<T>(pointer: *mut T) -> Option<Output<T>> {
    NonNull::new(pointer).map(Output)
}

impl<T> Output<T> {
    #[inline(always)]
    pub fn set(self, value: T) -> Result<()> {
        // SAFETY: whoever made this vouched for the pointer.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

impl<T> Output<*mut T> {
    pub fn set_handle(self, value: T) -> Result<()> {
        self.set(Box::into_raw(Box::new(value)))
    }
}

impl Output<*mut c_char> {
    pub fn set_text(self, text: &str) -> Result<()> {
        self.set(copied(c_text(text).as_bytes_with_nul())?.cast())
    }
}

pub unsafe fn free_handle<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(Box::from_raw(handle));
    }
}

pub fn c_text(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// A caller's array, to be filled.
pub unsafe fn outputs<'a, T>(name: &str, pointer: *mut T, count: usize) -> Result<&'a mut [std::mem::MaybeUninit<T>]> {
    match length_of::<T>(name, count, 1)? {
        0 => Ok(&mut []),
        _ if pointer.is_null() => Err(null(name)),
        length => Ok(std::slice::from_raw_parts_mut(pointer.cast(), length)),
    }
}

/// Where a list goes that the library allocates.
pub struct ListOutput<T>(Output<*mut T>, Output<usize>);

pub unsafe fn list<T>(name: &str, items: *mut *mut T, count: *mut usize) -> Result<ListOutput<T>> {
    Ok(ListOutput(output(name, items)?, output("count", count)?))
}

impl<T: Copy> ListOutput<T> {
    pub fn set(self, items: impl IntoIterator<Item = T>) -> Result<()> {
        let items: Vec<_> = items.into_iter().collect();
        self.0.set(copied(&items)?)?;
        self.1.set(items.len())
    }
}

/// A copy from `malloc`, so that one function frees every list and text.
fn copied<T: Copy>(items: &[T]) -> Result<*mut T> {
    if items.is_empty() {
        return Ok(null_mut());
    }
    // SAFETY: the block is new, has the size of the items, and is aligned for any type of the header.
    unsafe {
        let copy = NonNull::new(malloc(size_of_val(items)).cast::<T>());
        let copy = copy.ok_or_else(|| Error::argument("the answer does not fit in memory"))?.as_ptr();
        copy.copy_from_nonoverlapping(items.as_ptr(), items.len());
        Ok(copy)
    }
}
