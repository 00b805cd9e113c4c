//! What Muro offers to other languages, and the one way in which they call it.
//!
//! The modules `shared`, `each`, `d2`, `d3` and `levels` are the *description*: they are compiled here, and
//! `muro-generator` reads them to write each language's functions, types and documentation. See `docs/bindings.md`.

#[macro_use]
mod macros;

pub mod d2;
pub mod d3;
mod failure;
mod handles;
pub mod levels;
mod shared;
mod values;
mod wire;

pub use failure::{Failure, Result, Status};
pub use handles::{open_handles, release};
pub use wire::{Reader, Writer};

/// The functions of one unit. It reads a function's arguments and writes its result, or gives `None` if the number is
/// another unit's.
pub type Unit = fn(u32, &mut Reader, &mut Writer) -> Result<Option<()>>;

/// Every unit. A WebAssembly module takes only one, so that the linker drops the others.
pub const UNITS: [Unit; 3] = [d2::call, d3::call, levels::call];

/// Calls the function with this number, and replaces the contents of `reply` with its result.
///
/// A panic becomes a failure wherever the platform can unwind.
pub fn call(units: &[Unit], function: u32, request: &[u64], reply: &mut Writer) -> Result<()> {
    reply.clear();
    let run = std::panic::AssertUnwindSafe(|| {
        for unit in units {
            if unit(function, &mut Reader::new(request), reply)?.is_some() {
                return Ok(());
            }
        }
        Err(Failure::internal(format!("there is no function number {function}")))
    });
    std::panic::catch_unwind(run).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Failure::internal(text.unwrap_or("a panic")))
    })
}

/// [`call`] for a caller that sees only words. After a failure, `reply` holds its code, its message and its field.
pub fn answer(units: &[Unit], function: u32, request: &[u64], reply: &mut Writer) -> Status {
    let Err(failure) = call(units, function, request, reply) else { return Status::Ok };
    reply.clear();
    [&failure.code, &failure.message, &failure.field].into_iter().for_each(|text| reply.bytes(text.as_bytes()));
    failure.status
}
