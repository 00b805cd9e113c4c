//! What the subcommands of the `muro` program share: exit statuses, output files and pictures.
//!
//! The program's command line is its stable interface. This library is not, and may change in any release.

#![doc(hidden)]

pub mod canvas;
mod exit;
pub mod output;

pub use exit::{Failure, Outcome, exit_status};

/// The programs in the manual's pages on levels, audits and billiards, run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/audit.md")]
#[doc = include_str!("../../../docs/billiards.md")]
#[doc = include_str!("../../../docs/levels.md")]
struct Manual;
