//! The functions that `src/engine.ts` calls. The cargo features choose which unit they reach.

// Exporting a name counts as unsafe. No pointer is ever read on this side.
#![allow(unsafe_code)]

use muro_bindings::{Status, Unit, Writer};
use std::cell::RefCell;

const UNITS: &[Unit] = &[
    #[cfg(feature = "d2")]
    muro_bindings::d2::call,
    #[cfg(feature = "d3")]
    muro_bindings::d3::call,
    #[cfg(feature = "levels")]
    muro_bindings::levels::call,
];

thread_local! {
    static REQUEST: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
    static REPLY: RefCell<Writer> = const { RefCell::new(Writer::new()) };
    static PANIC: RefCell<Writer> = const { RefCell::new(Writer::new()) };
}

/// Makes a panic leave its message for [`panic_message`], since all that the caller sees is a trap.
#[unsafe(no_mangle)]
extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let mut message = Writer::new();
        message.bytes(panic.to_string().as_bytes());
        PANIC.set(message);
    }));
}

/// Where the text of the last panic is, or null. Running out of memory leaves none.
#[unsafe(no_mangle)]
extern "C" fn panic_message() -> *const u64 {
    PANIC.with_borrow(|message| message.words().first().map_or(std::ptr::null(), std::ptr::from_ref))
}

/// Makes room for requests of so many words, and returns where to write them, or null if memory has run out.
#[unsafe(no_mangle)]
extern "C" fn reserve(words: usize) -> *mut u64 {
    let mut request = Vec::new();
    if request.try_reserve_exact(words).is_err() {
        return std::ptr::null_mut();
    }
    request.resize(words, 0);
    REQUEST.set(request);
    REQUEST.with_borrow_mut(|request| request.as_mut_ptr())
}

/// Answers the request, and returns the address of the reply, plus one after a failure.
#[unsafe(no_mangle)]
extern "C" fn call(function: u32, words: usize) -> usize {
    // Both are taken out, so that a trap leaves neither borrowed.
    let (request, mut reply) = (REQUEST.take(), REPLY.take());
    let status = muro_bindings::answer(UNITS, function, &request[..words], &mut reply);
    let address = reply.words().as_ptr().addr() + usize::from(status != Status::Ok);
    REQUEST.set(request);
    REPLY.set(reply);
    address
}

#[unsafe(no_mangle)]
extern "C" fn release(handle: f64) {
    muro_bindings::release(handle as u64);
}

#[unsafe(no_mangle)]
extern "C" fn open_handles() -> usize {
    muro_bindings::open_handles()
}
