//! The custom values that editors attach to things.

use std::collections::BTreeMap;

use glam::DVec2;
use serde_json::Value;

/// Custom properties by name: Tiled's properties, LDtk's fields or glTF's extras.
pub type Properties = BTreeMap<String, Property>;

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A check box.
    Bool(bool),
    /// A number, or the id of a Tiled object.
    Number(f64),
    /// Text, a colour, a file name or the name of an enum's value.
    Text(String),
    /// An LDtk point: the centre of its cell, in the same coordinates as the rest of the level.
    Point(DVec2),
    /// An array.
    List(Vec<Property>),
    /// A class with members, or an LDtk reference.
    Table(Properties),
}

impl Property {
    /// `None` for null.
    pub(crate) fn from_json(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.as_f64()?),
            Value::String(text) => Self::Text(text.clone()),
            Value::Array(items) => Self::List(items.iter().filter_map(Self::from_json).collect()),
            Value::Object(_) => Self::Table(table_from_json(value)),
        })
    }

    /// Older editors store check boxes as text or numbers.
    pub(crate) fn as_flag(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            Self::Number(number) => Some(*number != 0.0),
            Self::Text(text) => match text.to_ascii_lowercase().as_str() {
                "true" | "yes" | "1" => Some(true),
                "false" | "no" | "0" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    /// Roughly the bytes that a copy takes.
    fn weight(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                Self::Table(table) => weight(table),
                _ => 0,
            }
    }
}

pub(crate) fn table_from_json(value: &Value) -> Properties {
    let members = value.as_object().into_iter().flatten();
    members.filter_map(|(name, value)| Some((name.clone(), Property::from_json(value)?))).collect()
}

/// Roughly the bytes that a copy takes.
pub(crate) fn weight(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| size_of::<String>() + name.len() + value.weight()).sum()
}
