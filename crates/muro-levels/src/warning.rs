//! What a loader guessed or left unread.

use std::fmt;

/// How many names a warning lists.
const NAMES_SHOWN: usize = 5;

/// The broad cause of a [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The file does not say clearly what is solid, so the loader chose.
    Guess,
    /// The file seems to use a [`Convention`](crate::Convention) that the loader was not told to follow.
    Convention,
    /// A part of the file that may hold walls was not read.
    Unread,
    /// A part of the file is damaged, and was left out.
    Damaged,
}

/// A doubt about what is solid. It prints as a sentence that names the option which settles it, if one does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
}

impl WarningKind {
    pub(crate) fn warning(self, message: impl fmt::Display) -> Warning {
        Warning { kind: self, message: message.to_string() }
    }
}

impl Warning {
    /// The broad cause.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// The first few different names, each in backticks, or `None` if there are none.
pub(crate) fn listed(names: impl IntoIterator<Item: AsRef<str>>) -> Option<String> {
    let mut shown: Vec<String> = Vec::new();
    for name in names {
        let quoted = format!("`{}`", name.as_ref());
        if !shown.contains(&quoted) {
            if shown.len() == NAMES_SHOWN {
                return Some(shown.join(", ") + " and more");
            }
            shown.push(quoted);
        }
    }
    (!shown.is_empty()).then(|| shown.join(", "))
}
