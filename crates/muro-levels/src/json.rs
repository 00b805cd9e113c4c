//! Reads JSON as leniently as glTF asks.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{ErrorKind, LevelError, Result};
use crate::text::decode_text;

/// glTF lets an integer be written `4.0` or `4e0`, and the last of two equal keys count. Few files need that, so it
/// is left to a second, slower attempt.
pub(crate) fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = decode_text(bytes);
    let parsed = serde_json::from_str(&text).or_else(|strict| {
        if !strict.is_data() {
            return Err(strict);
        }
        // Only the strict error has a line, so it is the better one unless it blames something that is allowed.
        parse_leniently(&text).map_err(|lenient| if blames_what_is_allowed(&text, &strict) { lenient } else { strict })
    });
    parsed.map_err(malformed_json)
}

fn parse_leniently<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let mut value = serde_json::from_str(text)?;
    make_integers(&mut value);
    T::deserialize(value)
}

fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(fields) => fields.values_mut().for_each(make_integers),
        _ => {
            if let Some(whole) = value.as_f64().and_then(as_integer) {
                *value = whole.into();
            }
        }
    }
}

/// Up to 10¹⁵, an `f64` holds every integer exactly.
fn as_integer(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}

/// Whether the parser stopped just after an integer written as a float, or just after a key. Unknown keys are
/// skipped, so only a repeated one can stop it.
fn blames_what_is_allowed(text: &str, error: &serde_json::Error) -> bool {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let Some((before, after)) = text.split_at_checked(line_start + error.column()) else { return false };
    let token = before.rsplit([':', ',', '[']).next().unwrap_or_default().trim_start();
    let is_float = token.contains(['.', 'e', 'E']) || token == "-0";
    after.trim_start().starts_with(':') || (is_float && token.parse().ok().and_then(as_integer).is_some())
}

/// The parser's limit on nesting, in its words and in ours.
const TOO_DEEP: [&str; 2] = ["recursion limit exceeded", "is nested deeper than the limit of 128 levels"];

pub(crate) fn malformed_json(error: serde_json::Error) -> LevelError {
    let (line, message) = split_json_error(&error);
    let kind = if message == TOO_DEEP[1] { ErrorKind::TooLarge } else { ErrorKind::Malformed };
    line.into_iter().fold(kind.error(message), LevelError::on_line)
}

/// The line of an error, if it has one, and its message without the place.
pub fn split_json_error(error: &serde_json::Error) -> (Option<usize>, String) {
    // `serde_json` gives its message only with the place appended. Were that worded otherwise, it would merely stay.
    let place = format!(" at line {} column {}", error.line(), error.column());
    let message = error.to_string();
    let message = message.trim_end_matches(&place);
    (Some(error.line()).filter(|&line| line > 0), if message == TOO_DEEP[0] { TOO_DEEP[1] } else { message }.into())
}
