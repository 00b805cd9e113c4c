//! What the subcommands of the `muro` program share: exit statuses, output files and pictures.
//!
//! The program's command line is its stable interface. This library is not, and may change in any release.

pub mod canvas;
mod exit;
pub mod output;

pub use exit::{Failure, Outcome, exit_status};
