//! What is wrong with a scene, before its file and line are known.

use std::fmt::Display;

use crate::format::Table;

pub(crate) type Result<T> = std::result::Result<T, Mistake>;

/// Its key grows at the front on the way out of nested tables.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub key: String,
    pub message: String,
}

impl Mistake {
    pub fn new(key: &str, message: impl Display) -> Self {
        Self { key: key.into(), message: message.to_string() }
    }

    /// For an error of the engine, which names the argument at fault in words: points at the key of `table` that
    /// those words spell, if there is one.
    pub fn in_table(table: &impl Table, error: impl Display) -> Self {
        let message = error.to_string();
        let words = message.replace('-', " ");
        let named = table.given_keys().into_iter().filter(|key| {
            let subject = words.split(" must ").next().unwrap_or_default();
            format!(" {subject} ").contains(&format!(" {} ", key.replace('_', " ")))
        });
        Self { key: named.max_by_key(|key| key.len()).unwrap_or_default().into(), message }
    }
}

impl<E: std::error::Error> From<E> for Mistake {
    fn from(error: E) -> Self {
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
