//! Names that the caller gave in an option, matched against the names in a level.

use std::collections::BTreeSet;

use crate::error::{ErrorKind, Result};

/// How many of the level's names an error lists.
const NAMES_SHOWN: usize = 40;

/// A list of patterns that remembers which of them have matched, so that a misspelt one is reported.
pub(crate) struct Selection<'a> {
    option: &'static str,
    patterns: &'a [String],
    used: Vec<bool>,
    seen: BTreeSet<String>,
}

impl<'a> Selection<'a> {
    pub fn new(option: &'static str, patterns: &'a [String]) -> Self {
        Self { option, patterns, used: vec![false; patterns.len()], seen: BTreeSet::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether any pattern matches any of the names.
    pub fn matches(&mut self, names: &[impl AsRef<str>]) -> bool {
        let mut any = false;
        for name in names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty() && !self.patterns.is_empty()) {
            if self.seen.len() < NAMES_SHOWN && !name.contains('/') {
                self.seen.insert(name.to_owned());
            }
            let name = name.to_lowercase();
            for (pattern, used) in self.patterns.iter().zip(&mut self.used) {
                if wildcard_match(&pattern.to_lowercase(), &name) {
                    (*used, any) = (true, true);
                }
            }
        }
        any
    }

    /// Fails if a pattern has matched nothing.
    pub fn finish(self) -> Result<()> {
        let Some(unused) = self.used.iter().position(|used| !used) else { return Ok(()) };
        let names = self.seen.into_iter().collect::<Vec<_>>().join(", ");
        let hint = if names.is_empty() { String::new() } else { format!("; its names include: {names}") };
        Err(ErrorKind::BadOption
            .error(format!("{}: nothing in the level is named `{}`{hint}", self.option, self.patterns[unused])))
    }
}

/// `*` stands for any run of characters.
fn wildcard_match(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}
