//! Reads a TOML or JSON file into any `serde` type, with errors that name the file, the key and the line.
//!
//! ```
//! use muro_scene::document::Document;
//!
//! #[derive(serde::Deserialize)]
//! struct Ball {
//!     radius: f64,
//! }
//!
//! let document = Document::from_bytes("ball.toml", b"# A ball\nradius = -1.0");
//! let ball: Ball = document.parse()?;
//! assert!(ball.radius < 0.0);
//! let error = document.error_at("radius", "must be above zero");
//! assert_eq!(error.to_string(), "ball.toml, line 2: radius: must be above zero");
//! # Ok::<(), muro_scene::document::DocumentError>(())
//! ```

use std::cell::Cell;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use toml::de::{DeTable, DeValue};

/// The largest file that is read: room for an inline mesh of millions of triangles.
const MAX_BYTES: u64 = 256 << 20;

/// The text of a TOML or JSON file.
///
/// The file's ending picks the format, in any letter case; with another ending, text that starts with `{` is JSON.
/// Files over 256 MiB are refused, and so is nesting deeper than 128 levels in JSON or 80 in TOML.
#[derive(Clone, Debug)]
pub struct Document {
    path: PathBuf,
    text: String,
    is_json: bool,
}

impl Document {
    /// Reads a file, in any encoding that [`muro_levels::decode_text`] knows.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, DocumentError> {
        let path = path.as_ref();
        let failure = |message| DocumentError { path: path.to_owned(), key: None, line: None, message };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| failure(format!("cannot be read: {error}")))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(failure(format!("is larger than the limit of {} MiB", MAX_BYTES >> 20)));
        }
        Ok(Self::from_bytes(path, &bytes))
    }

    /// Takes a file's contents from memory. `path` picks the format and appears in errors.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Self {
        let path = path.as_ref().to_owned();
        let text = muro_levels::decode_text(bytes).into_owned();
        let ends_in = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        let is_json = ends_in("json") || (!ends_in("toml") && text.trim_start().starts_with('{'));
        Self { path, text, is_json }
    }

    /// Where the document came from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What it says.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the document. Numbers that are not finite are refused wherever they stand.
    ///
    /// Mark types `#[serde(deny_unknown_fields)]` to refuse misspelt keys. Inside untagged, internally tagged and
    /// flattened types `serde` loses its place, and errors point at the enclosing value.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, DocumentError> {
        if self.is_json { self.parse_json() } else { self.parse_toml() }
    }

    /// An error about the value at `key`, such as `body[2].shape.radius`, with the line on which it stands.
    /// Where the document leaves that key out, the line is that of the nearest enclosing value.
    pub fn error_at(&self, key: &str, message: impl fmt::Display) -> DocumentError {
        let steps: Vec<&str> = key.split(['.', '[', ']']).filter(|step| !step.is_empty()).collect();
        let line = (1..=steps.len()).rev().find_map(|length| self.line_of(&steps[..length]));
        self.error(key, line, message)
    }

    fn parse_json<T: DeserializeOwned>(&self) -> Result<T, DocumentError> {
        let failure = |key: &str, error: serde_json::Error| {
            let (line, message) = muro_levels::split_json_error(&error);
            self.error(key, line, message)
        };
        if !self.text.trim_start().starts_with('{') {
            return Err(self.error("", Some(1), "expected a JSON object, which starts with `{`"));
        }
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        let value = serde_path_to_error::deserialize(&mut parser)
            .map_err(|error| failure(&error.path().to_string(), error.into_inner()))?;
        parser.end().map_err(|error| failure("", error))?;
        Ok(value)
    }

    fn parse_toml<T: DeserializeOwned>(&self) -> Result<T, DocumentError> {
        let failure = |key: &str, error: toml::de::Error| self.error(key, self.toml_line(&error), toml_message(&error));
        let table = DeTable::parse(&self.text).map_err(|error| failure("", error))?;
        if let Some(key) = non_finite_in(table.get_ref()) {
            return Err(self.error_at(&key[1..], "must be a finite number"));
        }
        serde_path_to_error::deserialize(toml::Deserializer::from(table))
            .map_err(|error| failure(&error.path().to_string(), error.into_inner()))
    }

    /// Both parsers put a position on errors, so fail on purpose at the wanted value and read it off.
    fn line_of(&self, steps: &[&str]) -> Option<usize> {
        let found = Cell::new(false);
        let seek = Seek { steps, found: &found };
        let line = if self.is_json {
            seek.deserialize(&mut serde_json::Deserializer::from_str(&self.text)).err()?.line()
        } else {
            self.toml_line(&seek.deserialize(toml::Deserializer::parse(&self.text).ok()?).err()?)?
        };
        found.get().then_some(line)
    }

    fn toml_line(&self, error: &toml::de::Error) -> Option<usize> {
        Some(1 + self.text.bytes().take(error.span()?.start).filter(|&byte| byte == b'\n').count())
    }

    fn error(&self, key: &str, line: Option<usize>, message: impl fmt::Display) -> DocumentError {
        let key = Some(key.trim_end_matches(['.', '?']).to_owned()).filter(|key| !key.is_empty());
        DocumentError { path: self.path.clone(), key, line, message: message.to_string() }
    }
}

/// The parser's own words, except that it does not name its limit on nesting.
fn toml_message(error: &toml::de::Error) -> &str {
    let is_too_deep = ["recursion limit", "cannot recurse"].iter().any(|start| error.message().starts_with(start));
    if is_too_deep { "is nested deeper than the limit of 80 levels" } else { error.message() }
}

/// The key path, with a leading dot, of a `nan` or `inf`. The parser has already limited the depth.
fn non_finite_in(table: &DeTable<'_>) -> Option<String> {
    fn search(value: &DeValue<'_>) -> Option<String> {
        match value {
            DeValue::Float(number) => number.as_str().parse().is_ok_and(|x: f64| !x.is_finite()).then(String::new),
            DeValue::Array(items) => {
                items.iter().enumerate().find_map(|(index, item)| Some(format!("[{index}]{}", search(item.get_ref())?)))
            }
            DeValue::Table(table) => non_finite_in(table),
            _ => None,
        }
    }
    table.iter().find_map(|(key, value)| Some(format!(".{}{}", key.get_ref(), search(value.get_ref())?)))
}

/// Walks down a key path, and fails on arrival.
#[derive(Clone, Copy)]
struct Seek<'a> {
    steps: &'a [&'a str],
    found: &'a Cell<bool>,
}

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.found.set(self.steps.is_empty());
        // Asking for the wrong type fails at the start of the value, before any of it is read.
        if self.steps.is_empty() { parser.deserialize_bool(self) } else { parser.deserialize_any(self) }
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a table or a list")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (step, steps) = self.steps.split_first().ok_or_else(|| de::Error::custom("found"))?;
        while let Some(key) = map.next_key::<String>()? {
            if key == *step {
                return map.next_value_seed(Seek { steps, ..self });
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (step, steps) = self.steps.split_first().ok_or_else(|| de::Error::custom("found"))?;
        for _ in 0..step.parse::<usize>().map_err(de::Error::custom)? {
            if list.next_element::<IgnoredAny>()?.is_none() {
                return Ok(());
            }
        }
        list.next_element_seed(Seek { steps, ..self }).map(drop)
    }
}

/// What is wrong with a document, and where. It prints as `scene.toml, line 8: body[0].mass: <message>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentError {
    path: PathBuf,
    key: Option<String>,
    line: Option<usize>,
    message: String,
}

impl DocumentError {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path to the value at fault, such as `body[2].shape.radius`.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for DocumentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.path.display())?;
        if let Some(line) = self.line {
            write!(formatter, ", line {line}")?;
        }
        if let Some(key) = &self.key {
            write!(formatter, ": {key}")?;
        }
        write!(formatter, ": {}", self.message)
    }
}

impl std::error::Error for DocumentError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Scene {
        body: Vec<Body>,
    }

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Body {
        name: String,
        velocity: Option<Vec<f64>>,
    }

    const TOML: &str = "[[body]]\nname = \"à\"\n[[body]]\nname = \"b\"\nvelocity = [3, 0]\n";
    const JSON: &str = "{\"body\": [\n{\"name\": \"à\"},\n{\n\"name\": \"b\",\n\"velocity\": [3, 0]}]}";

    fn parse(name: &str, text: &str) -> Result<Scene, DocumentError> {
        Document::from_bytes(name, text.as_bytes()).parse()
    }

    #[test]
    fn formats_and_encodings_agree() {
        let clean = parse("a.toml", TOML).unwrap();
        assert_eq!(clean.body[1].velocity, Some(vec![3.0, 0.0]));
        assert_eq!(parse("A.JSON", JSON).unwrap(), clean);
        assert_eq!(parse("scene", JSON).unwrap(), clean);
        assert_eq!(parse("a.toml", &format!("\u{feff}{}", TOML.replace('\n', "\r\n"))).unwrap(), clean);
        let wide: Vec<u8> = TOML.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(Document::from_bytes("a.toml", &wide).parse::<Scene>().unwrap(), clean);
    }

    #[test]
    fn mistakes_name_their_key_and_line() {
        for (name, text, infinite) in [("a.toml", TOML, "-inf"), ("a.json", JSON, "1e999")] {
            for (old, new, key) in [
                ("velocity", "velocty", "body[1].velocty"),
                ("3,", "\"fast\",", "body[1].velocity[0]"),
                ("0]", &format!("{infinite}]"), "body[1].velocity[1]"),
            ] {
                let error = parse(name, &text.replace(old, new)).unwrap_err();
                assert_eq!((error.path(), error.key(), error.line()), (Path::new(name), Some(key), Some(5)), "{error}");
            }
        }
    }

    #[test]
    fn later_checks_find_their_line() {
        for (name, text) in [("a.toml", TOML), ("a.json", JSON)] {
            let line = |key| Document::from_bytes(name, text.as_bytes()).error_at(key, "wrong").line();
            assert_eq!(line("body[0].name"), Some(2));
            assert_eq!(line("body[1].velocity"), Some(5));
            assert_eq!(line("body[1].mass"), Some(3));
            assert_eq!(line("world.gravity"), None);
        }
    }

    #[test]
    fn endless_nesting_is_refused() {
        let deep = "[".repeat(100_000);
        let dotted = format!("{}a = 1", "a.".repeat(100_000));
        for (name, text) in
            [("a.json", format!("{{\"a\":{deep}")), ("a.toml", format!("a = {deep}")), ("a.toml", dotted)]
        {
            let error = Document::from_bytes(name, text.as_bytes()).parse::<serde_json::Value>().unwrap_err();
            assert!(error.message().contains(if name == "a.json" { "limit of 128" } else { "limit of 80" }), "{error}");
        }
    }
}
