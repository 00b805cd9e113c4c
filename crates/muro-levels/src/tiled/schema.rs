//! Tiled's files, in the shape of its JSON format. [`super::xml`] brings the XML format into the same shape.

use std::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeOwned, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::Result;
use crate::json::{malformed_json, parse_json};
use crate::property::table_from_json;
use crate::source::Budget;
use crate::{Properties, Property, decode_text};

/// Parses either format. `root` is the name that the outermost XML element must have.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], root: &str, budget: &mut Budget) -> Result<T> {
    let text = decode_text(bytes);
    if text.trim_start().starts_with('{') {
        budget.spend_on_json(bytes)?;
        return parse_json(bytes);
    }
    serde_json::from_value(super::xml::to_json(&text, root, budget)?).map_err(malformed_json)
}

#[derive(Deserialize)]
pub struct Map {
    pub orientation: Option<String>,
    #[serde(default)]
    pub height: f64,
    pub tilewidth: f64,
    pub tileheight: f64,
    #[serde(default)]
    pub hexsidelength: f64,
    pub staggeraxis: Option<String>,
    pub staggerindex: Option<String>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub class: String,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub x: f64,
    pub y: f64,
    pub width: u32,
    pub height: u32,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

pub enum Data {
    Ids(Vec<u32>),
    Text(String),
}

// By hand, because an untagged enum would first copy each id into a value eight times its size.
impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a list of tile ids, or text")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Text(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }
        deserializer.deserialize_any(Either)
    }
}

/// What is `None` comes from the object's template, if it has one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Tiled 1.9 wrote `class` where other versions write `type`.
    pub class: Option<String>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: Option<u32>,
    pub source: Option<String>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Point,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub fillmode: String,
    pub grid: Option<TilesetGrid>,
    pub tiles: Vec<Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TilesetGrid {
    pub orientation: String,
    pub width: f64,
    pub height: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub objectgroup: Option<Box<Layer>>,
}

fn properties<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Properties, D::Error> {
    Value::deserialize(deserializer).map(|value| named_values(&value))
}

/// A list of `{ name, type, value }`, or the plain table that classes and older files use.
fn named_values(value: &Value) -> Properties {
    let Some(entries) = value.as_array() else { return table_from_json(value) };
    entries.iter().filter_map(|entry| Some((entry["name"].as_str()?.into(), typed_value(entry)?))).collect()
}

/// XML holds every value as text, beside its type.
fn typed_value(entry: &Value) -> Option<Property> {
    let value = &entry["value"];
    match (entry["type"].as_str().unwrap_or_default(), value.as_str()) {
        ("class", _) => Some(Property::Table(named_values(entry.get("properties").unwrap_or(value)))),
        ("list", _) => Some(Property::List(value.as_array().into_iter().flatten().filter_map(typed_value).collect())),
        ("bool", Some(text)) => Some(Property::Bool(text == "true" || text == "1")),
        ("int" | "float" | "object", Some("")) => Some(Property::Number(0.0)),
        ("int" | "float" | "object", Some(text)) => {
            text.parse().ok().filter(|x: &f64| x.is_finite()).map(Property::Number)
        }
        _ => Property::from_json(value),
    }
}
