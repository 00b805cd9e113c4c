//! Names that the caller gave in an option, matched against the names in a level.

use std::collections::BTreeSet;

use crate::Loader;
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

/// Whether a name fits a pattern, in which letter case is ignored and `*` stands for any text.
pub fn name_matches(pattern: &str, name: &str) -> bool {
    wildcard_match(&pattern.to_lowercase(), &name.to_lowercase())
}

/// `*` stands for any run of characters.
fn wildcard_match(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

/// The options that pick things by name.
pub(crate) struct Choices<'a>([Selection<'a>; 5]);

/// Which of those options name something.
#[derive(Clone, Copy, Default)]
pub(crate) struct Picked {
    pub solid: bool,
    pub ignored: bool,
    pub one_way: bool,
    pub sensor: bool,
}

impl<'a> Choices<'a> {
    pub fn new(options: &'a Loader) -> Self {
        Self([
            Selection::new("solid", &options.solid),
            Selection::new("also-solid", &options.also_solid),
            Selection::new("ignore", &options.ignore),
            Selection::new("one-way", &options.one_way),
            Selection::new("sensors", &options.sensors),
        ])
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Selection::is_empty)
    }

    /// What picks a thing with these names, or has picked the layer or group that it is in.
    pub fn pick(&mut self, names: &[impl AsRef<str>], outer: Picked) -> Picked {
        let [solid, also_solid, ignored, one_way, sensor] = self.0.each_mut().map(|selection| selection.matches(names));
        Picked {
            solid: outer.solid || solid || also_solid,
            ignored: outer.ignored || ignored,
            one_way: outer.one_way || one_way,
            sensor: outer.sensor || sensor,
        }
    }

    /// Fails if a pattern has matched nothing.
    pub fn finish(self) -> Result<()> {
        self.0.into_iter().try_for_each(Selection::finish)
    }
}
