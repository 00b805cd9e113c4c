//! How a subcommand ends: its exit status and its last message.

use std::error::Error;
use std::fmt::Display;
use std::io;
use std::process::ExitCode;

/// How a subcommand that ran to its end turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Exit status 0.
    Done,
    /// Exit status 1: an audit found something.
    Found,
}

/// Why a subcommand stopped early. `?` makes one from any error.
#[derive(Debug, PartialEq, Eq)]
pub enum Failure {
    /// Bad input, or output that cannot be written: exit status 2, with this message.
    Message(String),
    /// The reader of the output has seen enough, as in `muro ... | head`: exit status 0, in silence.
    ClosedPipe,
}

impl Failure {
    /// A failure with this message.
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let closed = std::iter::successors(Some(&error as &dyn Error), |&error| error.source()).any(|cause| {
            let direct = cause.downcast_ref::<io::Error>().map(io::Error::kind);
            let in_json = cause.downcast_ref::<serde_json::Error>().and_then(serde_json::Error::io_error_kind);
            direct.or(in_json) == Some(io::ErrorKind::BrokenPipe)
        });
        if closed { Self::ClosedPipe } else { Self::new(error) }
    }
}

/// Prints a failure's message to stderr, and gives the exit status.
pub fn exit_status(result: Result<Outcome, Failure>) -> ExitCode {
    match result {
        Ok(Outcome::Done) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Ok(Outcome::Found) => ExitCode::from(1),
        Err(Failure::Message(message)) => {
            crate::output::note(format_args!("error: {message}"));
            ExitCode::from(2)
        }
    }
}
