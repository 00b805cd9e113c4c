//! Rewrites Tiled's XML (`.tmx`, `.tsx`, `.tx`) in the shape of its JSON, so that one reader serves both.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value, json};

use crate::error::{ErrorKind, Result, malformed};
use crate::source::Budget;

/// The deepest nesting of elements, which bounds every recursion over the result.
const MAX_DEPTH: usize = 64;

/// About what a small JSON table takes.
const TABLE_BYTES: usize = 768;

/// The elements whose numbers are read. The format asks that unknown ones be ignored, whatever they hold.
const MEASURED: &[&str] =
    &["map", "group", "layer", "chunk", "objectgroup", "object", "tileset", "tile", "tileoffset", "grid", "image"];

/// The attributes that are read and hold numbers.
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "id", "gid", "firstgid", "x", "y", "width", "height", "rotation", "tilewidth", "tileheight", "hexsidelength",
    "offsetx", "offsety", "parallaxx", "parallaxy",
];

#[derive(Default)]
struct Element {
    name: String,
    fields: Map<String, Value>,
    text: String,
}

pub fn to_json(text: &str, root: &str, budget: &mut Budget) -> Result<Value> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader, root, budget).map_err(|error| {
        let read = text.bytes().take(reader.buffer_position() as usize);
        error.on_line(1 + read.filter(|&byte| byte == b'\n').count())
    })
}

fn read_root(reader: &mut Reader<&[u8]>, root: &str, budget: &mut Budget) -> Result<Value> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        match (reader.read_event().map_err(malformed)?, open.last_mut()) {
            (Event::Start(tag), _) => {
                open.push(element(&tag)?);
                if open[0].name != root {
                    return Err(malformed(format!("expected Tiled's <{root}>, found <{}>", open[0].name)));
                }
                if open.len() > MAX_DEPTH {
                    return Err(
                        ErrorKind::TooLarge.error(format!("is nested deeper than the limit of {MAX_DEPTH} elements"))
                    );
                }
            }
            (Event::End(_), _) => match (open.pop().unwrap_or_default(), open.last_mut()) {
                (child, Some(parent)) => adopt(parent, child, budget)?,
                (whole, None) => return Ok(whole.fields.into()),
            },
            (Event::Text(text), Some(element)) => element.text.push_str(&String::from_utf8_lossy(&text)),
            (Event::CData(text), Some(element)) => element.text.push_str(&String::from_utf8_lossy(&text)),
            (Event::GeneralRef(name), Some(element)) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                element.text.push_str(&quick_xml::escape::unescape(&reference).map_err(malformed)?);
            }
            (Event::Eof, Some(element)) => return Err(malformed(format!("the file ends inside <{}>", element.name))),
            (Event::Eof, None) => return Err(malformed(format!("expected Tiled's <{root}>, as XML or JSON"))),
            _ => {}
        }
    }
}

fn element(tag: &BytesStart<'_>) -> Result<Element> {
    let mut element = Element { name: String::from_utf8_lossy(tag.name().as_ref()).into(), ..Element::default() };
    // The check for repeated attributes would take quadratic time.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(malformed)?;
        let key = String::from_utf8_lossy(attribute.key.as_ref()).into_owned();
        let escaped = String::from_utf8_lossy(&attribute.value);
        let text = quick_xml::escape::unescape(&escaped).map_err(malformed)?;
        let value = if NUMBERS.contains(&key.as_str()) && MEASURED.contains(&element.name.as_str()) {
            number(&text).map_err(|error| error.within(&key))?
        } else {
            text.into()
        };
        element.fields.insert(key, value);
    }
    Ok(element)
}

fn number(text: &str) -> Result<Value> {
    let fraction = || text.trim().parse::<f64>().ok().filter(|number| number.is_finite()).map(Value::from);
    let number = text.trim().parse::<i64>().ok().map(Value::from).or_else(fraction);
    number.ok_or_else(|| malformed(format!("`{text}` is not a finite number")))
}

impl Element {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    fn push(&mut self, key: &str, value: impl Into<Value>) {
        match self.fields.get_mut(key) {
            Some(Value::Array(list)) => list.push(value.into()),
            _ => self.set(key, vec![value.into()]),
        }
    }

    /// Stores the text under `key`, unless an attribute or the children have filled it.
    fn with_text_as(mut self, key: &str) -> Map<String, Value> {
        self.fields.entry(key).or_insert(self.text.into());
        self.fields
    }
}

/// Files a finished element where the JSON format has it. Those that have no bearing on collision are dropped.
fn adopt(parent: &mut Element, mut child: Element, budget: &mut Budget) -> Result<()> {
    let name = std::mem::take(&mut child.name);
    let is_cell = name == "tile" && parent.name != "tileset";
    budget.spend::<u8>(if is_cell { size_of::<Value>() } else { TABLE_BYTES })?;
    match (parent.name.as_str(), name.as_str()) {
        ("map" | "group", kind @ ("layer" | "objectgroup" | "group")) => {
            child.set("type", if kind == "layer" { "tilelayer" } else { kind });
            parent.push("layers", child.fields);
        }
        ("map", "tileset") => parent.push("tilesets", child.fields),
        ("tileset", "tile") => parent.push("tiles", child.fields),
        ("objectgroup", "object") => parent.push("objects", child.fields),
        ("template", "tileset" | "object")
        | ("tileset", "tileoffset" | "grid")
        | ("tile", "objectgroup")
        | ("object", "text") => {
            parent.set(&name, child.fields);
        }
        ("tile", "image") => {
            parent.set("imagewidth", child.fields.remove("width"));
            parent.set("imageheight", child.fields.remove("height"));
        }
        ("layer", "data") => parent.fields.extend(child.with_text_as("data")),
        ("data", "chunk") => parent.push("chunks", child.with_text_as("data")),
        ("data" | "chunk", "tile") => parent.push("data", child.fields.remove("gid").unwrap_or(0.into())),
        ("object", "point" | "ellipse" | "capsule") => parent.set(&name, true),
        ("object", "polygon" | "polyline") => {
            let text = child.fields.get("points").and_then(Value::as_str).unwrap_or_default();
            budget.spend::<[u8; TABLE_BYTES]>(text.matches(',').count())?;
            parent.set(&name, points(text)?);
        }
        (_, "properties") => parent.fields.extend(child.fields),
        ("properties", "property") => parent.push("properties", child.with_text_as("value")),
        ("property" | "item", "item") => parent.push("value", child.with_text_as("value")),
        _ => {}
    }
    Ok(())
}

fn points(text: &str) -> Result<Vec<Value>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').ok_or_else(|| malformed(format!("`{pair}` is not a point")))?;
        Ok(json!({ "x": number(x)?, "y": number(y)? }))
    };
    text.split_ascii_whitespace().map(point).collect()
}
