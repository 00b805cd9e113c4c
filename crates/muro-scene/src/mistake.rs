//! What is wrong with a scene, before its file and line are known.

use std::fmt::Display;

use muro::{Error, GeometryError};
use muro_levels::LevelError;

use crate::format::Table;

pub(crate) type Result<T> = std::result::Result<T, Mistake>;

/// Its key grows at the front on the way out of nested tables.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub key: String,
    pub message: String,
    /// The option or argument that the engine blames, if the mistake is an error of the engine's.
    field: Option<String>,
}

impl Mistake {
    pub fn new(key: &str, message: impl Display) -> Self {
        Self { key: key.into(), message: message.to_string(), field: None }
    }

    /// Points a mistake that has no key yet at the field that the engine blames, if `table` gives a key of that name.
    pub fn in_table(table: &impl Table, error: impl Into<Self>) -> Self {
        let mistake: Self = error.into();
        match table.given_keys().into_iter().find(|&key| mistake.field.as_deref() == Some(key)) {
            Some(key) if mistake.key.is_empty() => Self { key: key.into(), ..mistake },
            _ => mistake,
        }
    }
}

impl From<Error> for Mistake {
    fn from(error: Error) -> Self {
        Self { field: error.field(), ..Self::new("", error) }
    }
}

impl From<GeometryError> for Mistake {
    fn from(error: GeometryError) -> Self {
        Error::from(error).into()
    }
}

impl From<LevelError> for Mistake {
    fn from(error: LevelError) -> Self {
        Self::new("", error)
    }
}

pub(crate) trait Locate<T> {
    /// Puts a failure under `key`.
    fn under(self, key: impl Display) -> Result<T>;

    /// Puts a failure under `key`, and says whom it is about.
    fn about(self, key: impl Display, name: &str) -> Result<T>;
}

impl<T, E: Into<Mistake>> Locate<T> for std::result::Result<T, E> {
    fn under(self, key: impl Display) -> Result<T> {
        self.map_err(|error| {
            let inner: Mistake = error.into();
            let dot = if inner.key.is_empty() || inner.key.starts_with('[') { "" } else { "." };
            Mistake { key: format!("{key}{dot}{}", inner.key), ..inner }
        })
    }

    fn about(self, key: impl Display, name: &str) -> Result<T> {
        self.under(key).map_err(|inner| Mistake { message: format!("`{name}`: {}", inner.message), ..inner })
    }
}

pub(crate) fn ensure(holds: bool, key: &str, message: impl Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Mistake::new(key, message)) }
}

/// Refuses the first key of `table` that does not apply to `subject`, such as "a ball".
pub(crate) fn only_keys(table: &impl Table, subject: impl Display, applies: impl Fn(&str) -> bool) -> Result<()> {
    match table.given_keys().into_iter().find(|key| !applies(key)) {
        Some(key) => Err(Mistake::new(key, format!("does not apply to {subject}"))),
        None => Ok(()),
    }
}

/// Converts the value of an optional key: `optional!(body.velocity, vector::<D>)`.
macro_rules! optional {
    ($table:ident.$key:ident, $convert:expr) => {
        crate::mistake::Locate::under($table.$key.as_ref().map(|value| $convert(value)).transpose(), stringify!($key))
    };
}

/// The value of a key that must be there, converted if need be.
macro_rules! needed {
    ($table:ident.$key:ident) => {
        $table.$key.as_ref().ok_or_else(|| crate::mistake::Mistake::new(stringify!($key), "is missing"))
    };
    ($table:ident.$key:ident, $convert:expr) => {
        needed!($table.$key).and_then(|value| crate::mistake::Locate::under($convert(value), stringify!($key)))
    };
}

pub(crate) use {needed, optional};
