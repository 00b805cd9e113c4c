//! The functions that `page/engine.ts` calls. A request and its reply are JSON; drawings travel beside it as `f32`s.

// Exporting a name counts as unsafe. No pointer is ever read on this side.
#![allow(unsafe_code)]

use std::cell::RefCell;

use serde_json::json;

use crate::session::Session;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static REPLY: RefCell<String> = RefCell::default();
}

/// Makes a panic leave its message as the reply, for the page to show after the trap.
#[unsafe(no_mangle)]
extern "C" fn start() {
    std::panic::set_hook(Box::new(|panic| REPLY.set(panic.to_string())));
}

/// Makes room for a request, and returns where to write it.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(|request| request.as_mut_ptr())
}

/// Answers the request, which is `json_length` bytes of JSON and then the contents of a file, if any.
#[unsafe(no_mangle)]
extern "C" fn call(json_length: usize) {
    let mut request = REQUEST.take();
    let contents = request.split_off(json_length.min(request.len()));
    REPLY.take();
    let reply = SESSION.with_borrow_mut(|session| session.answer(&request, contents));
    REPLY.set(reply.unwrap_or_else(|error| json!({ "error": error.to_string() })).to_string());
}

#[unsafe(no_mangle)]
extern "C" fn reply_start() -> *const u8 {
    REPLY.with_borrow(|reply| reply.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn reply_length() -> usize {
    REPLY.with_borrow(String::len)
}

/// The numbers that the last frame's batches point into.
#[unsafe(no_mangle)]
extern "C" fn numbers_start() -> *const f32 {
    SESSION.with_borrow(|session| session.numbers().as_ptr())
}
