//! One call from beginning to end, and the failure that it may leave.

use crate::results::{Destination, Reply};
use muro_bindings::{Result, Status, UNITS, Writer};
use std::cell::{Cell, RefCell};
use std::ffi::{CString, c_char};

thread_local! {
    /// A request and a reply, kept for their memory. They are gone while a thread ends, when a destructor may still call.
    static WORDS: Cell<[Writer; 2]> = const { Cell::new([Writer::new(), Writer::new()]) };
    /// The code, the message and the field of the last failure.
    static FAILURE: RefCell<[CString; 3]> = RefCell::default();
}

/// Has `send` write the arguments, calls the function with this number, and delivers its result.
///
/// # Safety
/// As for [`Destination::deliver`].
pub unsafe fn call(function: u32, send: impl Fn(&mut Writer) -> Result<()>, destination: impl Destination) -> Status {
    let (status, words) = exchange(function, &send);
    // SAFETY: the caller vouches for the destination.
    unsafe { destination.deliver((status == Status::Ok).then(|| Reply::new(words[1].words())).as_mut()) };
    _ = WORDS.try_with(|kept| kept.set(words));
    status
}

fn exchange(function: u32, send: &dyn Fn(&mut Writer) -> Result<()>) -> (Status, [Writer; 2]) {
    let [mut request, mut reply] = WORDS.try_with(Cell::take).unwrap_or_default();
    request.clear();
    let outcome = send(&mut request).and_then(|()| muro_bindings::call(&UNITS, function, request.words(), &mut reply));
    let Err(failure) = outcome else { return (Status::Ok, [request, reply]) };
    let texts = [failure.code, failure.message, failure.field];
    _ = FAILURE
        .try_with(|last| last.replace(texts.map(|text| CString::new(text.replace('\0', "\\0")).unwrap_or_default())));
    (failure.status, [request, reply])
}

fn last_failure(part: usize) -> *const c_char {
    FAILURE.try_with(|last| last.borrow()[part].as_ptr()).unwrap_or(c"".as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn muro_error_code() -> *const c_char {
    last_failure(0)
}

#[unsafe(no_mangle)]
extern "C" fn muro_error_message() -> *const c_char {
    last_failure(1)
}

#[unsafe(no_mangle)]
extern "C" fn muro_error_field() -> *const c_char {
    last_failure(2)
}

#[unsafe(no_mangle)]
extern "C" fn muro_open_objects() -> usize {
    muro_bindings::open_handles()
}

#[unsafe(no_mangle)]
extern "C" fn muro_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// For the Python package: a call in words. The reply stays valid until this thread's next call.
#[unsafe(no_mangle)]
unsafe extern "C" fn muro_private_call(
    function: u32,
    request: *const u64,
    request_count: usize,
    reply: &mut *const u64,
    reply_count: &mut usize,
) -> Status {
    let mut words = WORDS.take();
    // SAFETY: the package passes that many words, and never null.
    let request = unsafe { std::slice::from_raw_parts(request, request_count) };
    let status = muro_bindings::answer(&UNITS, function, request, &mut words[1]);
    (*reply, *reply_count) = (words[1].words().as_ptr(), words[1].words().len());
    WORDS.set(words);
    status
}

/// For the Python package: closes an object of any type.
#[unsafe(no_mangle)]
extern "C" fn muro_private_close(handle: u64) {
    muro_bindings::release(handle);
}
