//! How words become C's values, and reach the caller.

use crate::arguments::{Flag, Handle, Text, Tuple};
use muro_bindings::Reader;
use std::ffi::c_void;

/// All the memory of one result. The first word of each block is spare, and that of the first points back here.
type Blocks = Vec<Vec<u64>>;

/// The words of a result, and the memory that its C form has needed so far.
pub struct Reply<'a> {
    reader: Reader<'a>,
    blocks: Blocks,
}

impl<'a> Reply<'a> {
    pub fn new(words: &'a [u64]) -> Self {
        Self { reader: Reader::new(words), blocks: Vec::new() }
    }

    /// Room for so many values, filled with zeros.
    fn room<T>(&mut self, count: usize) -> *mut T {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let mut block = vec![0; 1 + (count * size_of::<T>()).div_ceil(8)];
        let start = block.as_mut_ptr().wrapping_add(1).cast();
        self.blocks.push(block);
        start
    }

    fn several<T: Receive>(&mut self, count: usize) -> *mut T {
        let items = self.room::<T>(count);
        // SAFETY: there is room for each, and a block's memory stays where it is.
        (0..count).for_each(|place| unsafe { items.add(place).write(T::receive(self)) });
        items
    }

    pub fn list<T: Receive>(&mut self) -> (*const T, usize) {
        T::receive_all(self)
    }

    pub fn optional<T: Receive>(&mut self) -> (Flag, T) {
        let is_there = Flag::receive(self);
        (is_there, if is_there.0 == 1 { T::receive(self) } else { zero() })
    }

    /// Leaves the memory to the caller, until `muro_free` is given the first block.
    fn hand_over(&mut self) {
        if let Some(spare) = self.blocks.first_mut().map(Vec::as_mut_ptr) {
            let blocks = Box::into_raw(Box::new(std::mem::take(&mut self.blocks)));
            // SAFETY: the first word of a block is spare, and holds a pointer.
            unsafe { spare.cast::<*mut Blocks>().write(blocks) };
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn muro_free(result: *mut c_void) {
    if !result.is_null() {
        // SAFETY: the caller vouches that it is a result that has not been freed, so `hand_over` wrote the word before it.
        drop(unsafe { Box::from_raw(result.cast::<u64>().sub(1).cast::<*mut Blocks>().read()) });
    }
}

/// A value that can be a result. Zero bytes are a valid one.
pub trait Receive: Copy {
    fn receive(reply: &mut Reply) -> Self;

    /// Frees what a result holds that the caller does not want.
    fn discard(self) {}

    /// A list of them, which is null if it is empty.
    fn receive_all(reply: &mut Reply) -> (*const Self, usize) {
        match reply.reader.number() as usize {
            0 => (std::ptr::null(), 0),
            count => (reply.several(count), count),
        }
    }
}

fn zero<T: Receive>() -> T {
    // SAFETY: every result is made of numbers and raw pointers.
    unsafe { std::mem::zeroed() }
}

macro_rules! receive {
    ($([$($generics:tt)*] $type:ty: |$reply:ident| $value:expr;)*) => {$(
        impl<$($generics)*> Receive for $type {
            fn receive($reply: &mut Reply) -> Self {
                $value
            }
        }
    )*};
}

receive! {
    [] f64: |reply| reply.reader.number();
    [] u64: |reply| reply.reader.wide();
    [] i64: |reply| reply.reader.number() as i64;
    [] u32: |reply| reply.reader.number() as u32;
    [] i32: |reply| reply.reader.number() as i32;
    [] Flag: |reply| Flag(reply.reader.number() as u8);
    [] Text: |reply| Text(reply.list::<u8>().0.cast());
    [T: Receive, const N: usize] [T; N]: |reply| std::array::from_fn(|_| T::receive(reply));
    [T: Receive, const N: usize] Tuple<T, N>: |reply| Tuple(Receive::receive(reply));
}

impl Receive for Handle {
    fn receive(reply: &mut Reply) -> Self {
        Self(reply.reader.number() as u64)
    }

    fn discard(self) {
        self.close();
    }
}

impl Receive for u8 {
    fn receive(reply: &mut Reply) -> Self {
        reply.reader.number() as u8
    }

    /// A zero follows the bytes, so that they serve as a string too.
    fn receive_all(reply: &mut Reply) -> (*const u8, usize) {
        let bytes = reply.reader.bytes();
        let copy = reply.room::<u8>(bytes.len() + 1);
        // SAFETY: there is room for them.
        unsafe { copy.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        (copy, bytes.len())
    }
}

/// Where the caller wants a result.
pub trait Destination {
    /// Writes the result, or zeros after a failure.
    ///
    /// # Safety
    /// Each pointer is null, or may be written to.
    unsafe fn deliver(self, reply: Option<&mut Reply>);
}

pub struct ToValue<T>(pub *mut T);
pub struct ToOptional<T>(pub *mut T, pub *mut Flag);
pub struct ToList<T>(pub *mut *mut T, pub *mut usize);
pub struct ToAllocated<T>(pub *mut *mut T);

/// # Safety
/// The pointer is null, or may be written to.
unsafe fn write<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller vouches for it.
        unsafe { place.write(value) };
    }
}

/// # Safety
/// As for [`write`].
unsafe fn write_or_discard<T: Receive>(place: *mut T, value: T) {
    // SAFETY: the caller vouches for it.
    if place.is_null() { value.discard() } else { unsafe { place.write(value) } }
}

impl Destination for () {
    unsafe fn deliver(self, _: Option<&mut Reply>) {}
}

impl<T: Receive> Destination for ToValue<T> {
    unsafe fn deliver(self, reply: Option<&mut Reply>) {
        // SAFETY: the caller vouches for the pointer.
        unsafe { write_or_discard(self.0, reply.map_or_else(zero, T::receive)) };
    }
}

impl<T: Receive> Destination for ToOptional<T> {
    unsafe fn deliver(self, reply: Option<&mut Reply>) {
        let (found, value) = reply.map_or_else(|| (Flag(0), zero()), Reply::optional);
        // SAFETY: the caller vouches for both pointers.
        unsafe {
            write_or_discard(self.0, value);
            write(self.1, found);
        }
    }
}

impl<T: Receive> Destination for ToList<T> {
    unsafe fn deliver(self, mut reply: Option<&mut Reply>) {
        let (items, count) = reply.as_deref_mut().map_or((std::ptr::null(), 0), Reply::list::<T>);
        reply.into_iter().filter(|_| !self.0.is_null()).for_each(Reply::hand_over);
        // SAFETY: the caller vouches for both pointers.
        unsafe {
            write(self.0, items.cast_mut());
            write(self.1, count);
        }
    }
}

impl<T: Receive> Destination for ToAllocated<T> {
    unsafe fn deliver(self, mut reply: Option<&mut Reply>) {
        let result = reply.as_deref_mut().map_or(std::ptr::null_mut(), |reply| reply.several(1));
        reply.into_iter().filter(|_| !self.0.is_null()).for_each(Reply::hand_over);
        // SAFETY: the caller vouches for the pointer.
        unsafe { write(self.0, result) };
    }
}
