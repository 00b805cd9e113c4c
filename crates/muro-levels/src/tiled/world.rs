//! Tiled's worlds: maps in files of their own, each with its place.

use std::path::Path;

use glam::DVec2;
use regex_lite::RegexBuilder;
use serde::Deserialize;

use crate::error::{ErrorKind, Result, malformed};
use crate::json::parse_json;
use crate::map::draft::LayerDraft;
use crate::selection::Selection;
use crate::source::Source;
use crate::{Warning, WarningKind};

/// Each pattern is tried on each file of the folder, in time proportional to its compiled size in bytes.
const MOST_PATTERNS: usize = 100;
const LARGEST_PATTERN: usize = 1 << 16;

#[derive(Default, Deserialize)]
#[serde(default)]
struct World {
    maps: Vec<Entry>,
    patterns: Vec<Pattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    file_name: String,
    #[serde(default)]
    x: f64,
    #[serde(default)]
    y: f64,
}

/// Places the maps whose file names hold two numbers.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<f64>,
    multiplier_y: Option<f64>,
    #[serde(default)]
    offset_x: f64,
    #[serde(default)]
    offset_y: f64,
}

pub(crate) fn read(
    path: &Path,
    bytes: &[u8],
    source: &mut Source<'_>,
    chosen: &mut Selection<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<LayerDraft>> {
    source.budget.spend_on_json(bytes)?;
    let World { mut maps, patterns } = parse_json(bytes)?;
    if patterns.len() > MOST_PATTERNS {
        return Err(ErrorKind::TooLarge.error(format!("has more than the limit of {MOST_PATTERNS} patterns")));
    }
    if !patterns.is_empty() {
        let unlisted = "the world's patterns need a folder on disk to search: list its maps under `maps`";
        match source.names_beside(path) {
            Some(names) => patterns.iter().try_for_each(|pattern| pattern.find(&names, &mut maps))?,
            None if maps.is_empty() => return Err(ErrorKind::Unsupported.error(unlisted)),
            None => warnings.push(WarningKind::Unread.warning(unlisted)),
        }
    }
    if maps.is_empty() {
        return Err(ErrorKind::Empty.error("the world has no maps"));
    }
    let mut drafts = Vec::new();
    for (file, entry) in maps.iter().enumerate() {
        let base = entry.file_name.rsplit(['/', '\\']).next().unwrap_or_default();
        let name = base.rsplit_once('.').map_or(base, |(stem, _)| stem);
        if chosen.is_empty() || chosen.matches(&[name, base]) {
            let (path, bytes) = source.follow(path, &entry.file_name)?;
            let layers = super::read(&path, &bytes, source, DVec2::new(entry.x, entry.y));
            let layers = layers.map_err(|error| error.in_file(&path))?;
            source.budget.spend::<u8>(name.len().saturating_mul(layers.len()))?;
            drafts.extend(layers.into_iter().map(|layer| LayerDraft { level: Some(name.into()), file, ..layer }));
        }
    }
    Ok(drafts)
}

impl Pattern {
    fn find(&self, names: &[String], maps: &mut Vec<Entry>) -> Result<()> {
        let wrong = |cause: &dyn std::fmt::Display| malformed(format!("the pattern `{}`: {cause}", self.regexp));
        let pattern =
            RegexBuilder::new(&self.regexp).size_limit(LARGEST_PATTERN).build().map_err(|error| wrong(&error))?;
        if pattern.captures_len() != 3 {
            return Err(wrong(&"it must capture two numbers"));
        }
        for (name, found) in names.iter().filter_map(|name| Some((name, pattern.captures(name)?))) {
            let number = |group| {
                let number = found.get(group).and_then(|text| text.as_str().parse::<i32>().ok());
                number
                    .map(f64::from)
                    .ok_or_else(|| wrong(&format_args!("what it captures of `{name}` is not a number")))
            };
            maps.push(Entry {
                file_name: name.clone(),
                x: number(1)? * self.multiplier_x.unwrap_or(1.0) + self.offset_x,
                y: number(2)? * self.multiplier_y.unwrap_or(1.0) + self.offset_y,
            });
        }
        Ok(())
    }
}
