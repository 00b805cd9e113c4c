//! C's values, and how they become words.

use muro_bindings::{Failure, Result, Writer};
use std::ffi::{CStr, c_char};

/// C's `bool`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Flag(pub u8);

/// A string that ends in a zero.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(pub *const c_char);

/// A world, a shape or another object.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Handle(pub u64);

impl Handle {
    pub fn close(self) {
        muro_bindings::release(self.0);
    }
}

/// A vector, a pose, a cell or a triangle.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Tuple<T, const N: usize>(pub [T; N]);

/// A pointer and a count.
#[derive(Clone, Copy)]
pub struct List<T>(pub *const T, pub usize);

/// A pointer to a definition. Null stands for one with every field unset.
#[derive(Clone, Copy)]
pub struct Defined<T>(pub *const T);

/// What a definition's field holds until it is set.
pub trait Unset {
    const UNSET: Self;
}

/// As a `double`, this is a NaN that no arithmetic on numbers gives.
const UNSET_BITS: u64 = 0x7ff8_6d75_726f_0001;

macro_rules! unset {
    ($([$($generics:tt)*] $type:ty = $value:expr;)*) => {$(
        impl<$($generics)*> Unset for $type {
            const UNSET: Self = $value;
        }
    )*};
}

unset! {
    [] f64 = f64::from_bits(UNSET_BITS);
    [] u64 = UNSET_BITS;
    [] i64 = UNSET_BITS as i64;
    [] usize = 0;
    [] Text = Text(std::ptr::null());
    [] Handle = Handle(0);
    [T] *const T = std::ptr::null();
    [T: Unset] [T; 2] = [T::UNSET; 2];
    [const N: usize] Tuple<f64, N> = Tuple([f64::UNSET; N]);
}

/// A value that can be an argument.
pub trait Transmit: Copy {
    /// Writes its words. `field` is its name, for a failure.
    ///
    /// # Safety
    /// Every pointer in it is null, or points to what its type says.
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()>;

    /// Whether it counts as given, where it may be left out.
    fn is_set(self) -> bool {
        true
    }

    /// Writes the words of a list.
    ///
    /// # Safety
    /// `items` points to `count` items, each as for `send`.
    unsafe fn send_all(items: *const Self, count: usize, field: &str, request: &mut Writer) -> Result<()> {
        request.number(count as f64);
        // SAFETY: the caller vouches for each item.
        (0..count).try_for_each(|place| unsafe { items.add(place).read().send(field, request) })
    }
}

macro_rules! numbers {
    ($($type:ty: |$value:ident| $method:ident($words:expr), $is_set:expr;)*) => {$(
        impl Transmit for $type {
            unsafe fn send(self, _: &str, request: &mut Writer) -> Result<()> {
                let $value = self;
                request.$method($words);
                Ok(())
            }

            fn is_set(self) -> bool {
                ($is_set)(self)
            }
        }
    )*};
}

numbers! {
    f64: |number| number(number), |number: f64| number.to_bits() != UNSET_BITS;
    u64: |integer| wide(integer), |integer| integer != u64::UNSET;
    i64: |integer| number(integer as f64), |integer| integer != i64::UNSET;
    u32: |integer| number(integer.into()), |_| true;
    i32: |integer| number(integer.into()), |_| true;
    Flag: |flag| number(flag.0.min(1).into()), |_| true;
    Handle: |handle| number(handle.0 as f64), |handle: Handle| handle.0 != 0;
}

fn null(field: &str) -> Failure {
    Failure::in_field("NULL", field, "must not be NULL")
}

impl Transmit for u8 {
    unsafe fn send(self, _: &str, request: &mut Writer) -> Result<()> {
        request.number(self.into());
        Ok(())
    }

    unsafe fn send_all(bytes: *const u8, count: usize, _: &str, request: &mut Writer) -> Result<()> {
        // SAFETY: the caller vouches for `count` bytes.
        request.bytes(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(bytes, count) } });
        Ok(())
    }
}

impl Transmit for Text {
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {
        // SAFETY: it is not null, and the caller vouches that it is a string.
        let text = self.is_set().then(|| unsafe { CStr::from_ptr(self.0) }).ok_or_else(|| null(field))?;
        request.bytes(text.to_bytes());
        Ok(())
    }

    fn is_set(self) -> bool {
        !self.0.is_null()
    }
}

impl<T: Transmit, const N: usize> Transmit for Tuple<T, N> {
    /// A part that is unset is zero, so that `def.position.y = 1` means what it says. Four parts or more end in a
    /// quaternion, which is no rotation if it is all unset.
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {
        let is_unturned =
            self.0.last_chunk::<4>().is_some_and(|quaternion| !quaternion.iter().any(|part| part.is_set()));
        for (place, part) in self.0.into_iter().enumerate() {
            if part.is_set() {
                // SAFETY: the parts are numbers.
                unsafe { part.send(field, request) }?;
            } else {
                request.number(if is_unturned && place == N - 1 { 1.0 } else { 0.0 });
            }
        }
        Ok(())
    }

    fn is_set(self) -> bool {
        self.0.into_iter().any(T::is_set)
    }
}

impl<T: Transmit> Transmit for [T; 2] {
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {
        if !self.into_iter().all(T::is_set) {
            return Err(Failure::in_field("MISSING", field, "needs both of its values"));
        }
        // SAFETY: the caller vouches for both.
        self.into_iter().try_for_each(|item| unsafe { item.send(field, request) })
    }

    fn is_set(self) -> bool {
        self.into_iter().any(T::is_set)
    }
}

impl<T: Transmit> Transmit for *const T {
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {
        // SAFETY: the caller vouches that it is null or valid.
        unsafe { self.as_ref().ok_or_else(|| null(field))?.send(field, request) }
    }

    fn is_set(self) -> bool {
        !self.is_null()
    }
}

impl<T: Transmit> Transmit for List<T> {
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {
        if self.0.is_null() && self.1 > 0 {
            return Err(null(field));
        }
        // A count of -1 ends here, and not in a crash.
        if u32::try_from(self.1).is_err() {
            return Err(Failure::in_field("OUT_OF_RANGE", field, "must have fewer than 2³² items"));
        }
        // SAFETY: the caller vouches for the items.
        unsafe { T::send_all(self.0, self.1, field, request) }
    }

    fn is_set(self) -> bool {
        !self.0.is_null() || self.1 > 0
    }
}

/// A struct of options. It begins with its size, which is smaller in a program that was built with an earlier header.
pub trait Definition: Copy {
    const UNSET: Self;

    /// Writes each field that is set.
    ///
    /// # Safety
    /// As for [`Transmit::send`].
    unsafe fn send_fields(&self, request: &mut Writer) -> Result<()>;
}

impl<T: Definition> Transmit for T {
    unsafe fn send(self, _: &str, request: &mut Writer) -> Result<()> {
        // SAFETY: the caller vouches for the fields.
        unsafe { self.send_fields(request) }?;
        request.number(0.0);
        Ok(())
    }

    unsafe fn send_all(mut items: *const T, count: usize, field: &str, request: &mut Writer) -> Result<()> {
        request.number(count as f64);
        for _ in 0..count {
            // SAFETY: the caller vouches for each item, and the next begins where its size says.
            unsafe {
                Defined(items).send(field, request)?;
                items = items.byte_add(items.cast::<u64>().read() as usize);
            }
        }
        Ok(())
    }
}

impl<T: Definition> Transmit for Defined<T> {
    unsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {
        let mut whole = T::UNSET;
        // SAFETY: a definition begins with its size.
        if let Some(&size) = unsafe { self.0.cast::<u64>().as_ref() } {
            if size < 8 || size > size_of::<T>() as u64 || !size.is_multiple_of(align_of::<T>() as u64) {
                let complaint = "was not made by its _default function, or its header is newer than the library";
                return Err(Failure::in_field("BAD_SIZE", field, complaint));
            }
            // SAFETY: both have that many bytes, and any bits are a valid field.
            unsafe { (&raw mut whole).cast::<u8>().copy_from_nonoverlapping(self.0.cast(), size as usize) };
        }
        // SAFETY: the caller vouches for the fields.
        unsafe { whole.send(field, request) }
    }

    fn is_set(self) -> bool {
        !self.0.is_null()
    }
}

/// Unsets every field of a definition of `size` bytes.
///
/// # Safety
/// `definition` is null, or has room for that many.
pub unsafe fn init<T: Definition>(definition: *mut T, size: usize) {
    let unset = T::UNSET;
    if !definition.is_null() && size >= 8 {
        // SAFETY: neither is passed.
        unsafe {
            definition.cast::<u8>().copy_from_nonoverlapping((&raw const unset).cast(), size.min(size_of::<T>()));
            definition.cast::<u64>().write(size as u64);
        }
    }
}

/// Writes a definition's field, if it is set.
///
/// # Safety
/// As for [`Transmit::send`].
pub unsafe fn send_field(place: u32, value: impl Transmit, field: &str, request: &mut Writer) -> Result<()> {
    if !value.is_set() {
        return Ok(());
    }
    request.number(place.into());
    // SAFETY: the caller vouches for it.
    unsafe { value.send(field, request) }
}

/// Writes an argument that may be left out.
///
/// # Safety
/// As for [`Transmit::send`].
pub unsafe fn send_optional(value: impl Transmit, field: &str, request: &mut Writer) -> Result<()> {
    if !value.is_set() {
        request.number(0.0);
    }
    // SAFETY: the caller vouches for it.
    unsafe { send_field(1, value, field, request) }
}
