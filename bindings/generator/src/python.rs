//! Writes a unit as a typed Python module, on top of the code in `bindings/python/muro`.

use crate::model::{Api, Declaration, Form, Function, Scalar, Type};
use crate::prose;
use heck::ToSnakeCase;

/// The functions that may take long, and so let other threads run meanwhile. All the loaders do too.
const LONG: [&str; 10] = [
    "step",
    "step_by",
    "cast_rays",
    "add_level",
    "mesh",
    "to_snapshot",
    "from_snapshot",
    "write_snapshot",
    "read_snapshot",
    "overlapping_pairs",
];

const IMPORTS: &str = "
from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _get, _put
from ._native import call as _call
from ._native import call_for_bytes as _call_for_bytes
from ._owned import Owned as _Owned
from .values import *
";

/// The module's text.
pub fn write(api: &Api) -> String {
    let mut text = docstring(api.unit.title(), "") + IMPORTS;
    let classes = api.classes().map(|(name, _)| name);
    let types = api.declarations.iter().map(|declaration| declaration.name.as_str());
    let functions = api.functions_of(None).map(|function| function.name.as_str());
    emit!(text, "\n__all__ = {:?}\n", classes.chain(types).chain(functions).collect::<Vec<_>>());
    for declaration in api.ordered() {
        text += &match declaration.form {
            Form::Choice => choice(declaration),
            Form::Record => record(api, declaration),
            Form::Definition => definition(api, declaration),
        };
    }
    for (class, doc) in api.classes() {
        emit!(text, "\nclass {class}(_Owned):\n{}\n    __slots__ = ()\n", docstring(doc, "    "));
        text.extend(api.functions_of(Some(class)).map(|own| function(api, own, "    ")));
    }
    text.extend(api.functions_of(None).map(|own| function(api, own, "")));
    text
}

fn docstring(doc: &str, indent: &str) -> String {
    let keep = |name: &str| name == "None" || crate::model::CLASSES.iter().any(|(class, _)| *class == name);
    let lines = prose::lines(doc, &|name| if keep(name) { name.into() } else { name.to_snake_case() });
    format!("{indent}\"\"\"{}\"\"\"\n", lines.join(&format!("\n{indent}")).replace(&format!("\n{indent}\n"), "\n\n"))
}

fn choice(Declaration { name, fields, doc, .. }: &Declaration) -> String {
    let values: Vec<_> = fields.iter().map(|variant| variant.name.to_snake_case()).collect();
    let meanings = fields.iter().map(|variant| format!("\n\n`{}`: {}", variant.name, variant.doc));
    let doc = docstring(&(doc.clone() + &meanings.collect::<String>()), "");
    format!("{name} = Literal{values:?}\n{doc}_all_{name}: list[{name}] = {values:?}\n\n")
}

fn record(api: &Api, Declaration { name, fields, doc, .. }: &Declaration) -> String {
    let mut text = format!("\nclass {name}(NamedTuple):\n{}\n", docstring(doc, "    "));
    for field in fields {
        text += &format!("    {}: {}\n{}", field.name, output(&field.ty), docstring(&field.doc, "    "));
    }
    if api.is_input(name) {
        emit!(text, "\n\ndef _put_{name}(w: _put.Words, value: {name}, field: str) -> None:");
        emit!(text, "    _put.check_length(value, {}, field)", fields.len());
        for (place, field) in fields.iter().enumerate() {
            emit!(text, "    {}", put(api, &field.ty, &format!("value[{place}]"), "field"));
        }
    }
    let reader = if has_bytes(api, &Type::Named(name.clone())) { "Reader" } else { "Next" };
    let values: Vec<_> = fields.iter().map(|field| get(api, &field.ty)).collect();
    text + &format!("\n\ndef _get_{name}(r: _get.{reader}) -> {name}:\n    return {name}({})\n\n", values.join(", "))
}

fn definition(api: &Api, Declaration { name, fields, doc, .. }: &Declaration) -> String {
    let mut text = format!("\nclass {name}(TypedDict):\n{}\n", docstring(doc, "    "));
    for field in fields {
        let ty = if field.ty.is_optional() { format!("NotRequired[{}]", input(&field.ty)) } else { input(&field.ty) };
        text += &format!("    {}: {ty}\n{}", field.name, docstring(&field.doc, "    "));
    }
    emit!(text, "\n\n_fields_of_{name}: _put.Fields = {{");
    for (place, field) in fields.iter().enumerate() {
        let put = put(api, field.ty.present(), "value", "field");
        emit!(text, "    {:?}: ({}, lambda w, value, field: {put}),", field.name, place + 1);
    }
    text + "}\n\n"
}

/// A definition that comes last is given as keywords.
fn function(api: &Api, function: &Function, indent: &str) -> String {
    let is_constructor = function.name == "new";
    let required = api.required(function);
    let mut parameters = Vec::from_iter((function.is_method || is_constructor).then(|| "self".to_owned()));
    let mut body = vec![format!("w: _put.Words = [{}]", if function.is_method { "self._handle" } else { "" })];
    for (place, argument) in function.parameters().iter().enumerate() {
        let (name, ty) = (&argument.name, input(&argument.ty));
        let is_last = place + 1 == function.parameters().len();
        parameters.push(match api.definition(&argument.ty) {
            Some(_) if is_last => format!("**{name}: Unpack[{ty}]"),
            _ if place < required => format!("{name}: {ty}"),
            _ => format!("{name}: {ty} = None"),
        });
        body.push(put(api, &argument.ty, name, &format!("{name:?}")));
    }
    let is_long = function.class.is_none() || LONG.contains(&function.name.as_str());
    let call = format!("({}, w, {})", function.number, if is_long { "True" } else { "False" });
    body.extend(match &function.result {
        None => vec![format!("_call{call}")],
        Some(_) if is_constructor => vec![format!("self._handle = _call{call}[0]")],
        Some(ty) if has_bytes(api, ty) => {
            vec![format!("r = _get.Reader(_call_for_bytes{call})"), format!("return {}", get(api, ty))]
        }
        Some(ty) => vec![format!("r = iter(_call{call}).__next__"), format!("return {}", get(api, ty))],
    });
    let (name, result) = match &function.result {
        _ if is_constructor => ("__init__", "None".into()),
        result => (function.name.as_str(), result.as_ref().map_or("None".into(), output)),
    };
    let is_static = function.class.is_some() && !function.is_method && !is_constructor;
    let mut text = if is_static { format!("{indent}@staticmethod\n") } else { String::new() };
    emit!(text, "{indent}def {name}({}) -> {result}:", parameters.join(", "));
    text += &docstring(&function.doc, &format!("{indent}    "));
    body.iter().for_each(|line| emit!(text, "{indent}    {line}"));
    text + "\n"
}

/// Whether a result has more than single numbers in it.
fn has_bytes(api: &Api, ty: &Type) -> bool {
    api.holds(ty, &|ty| matches!(ty, Type::Text | Type::Path | Type::Json | Type::Bytes | Type::Bulk(_)))
}

fn input(ty: &Type) -> String {
    match ty {
        Type::Path => "str | os.PathLike[str]".into(),
        Type::Bytes => "BytesLike".into(),
        Type::Wide(_) => "Integer".into(),
        Type::Tuple(tuple) => format!("{}Like", tuple.name),
        Type::Option(inner) => format!("{} | None", input(inner)),
        Type::Pair(inner) => format!("Sequence[{}]", input(inner)),
        Type::List(inner) => format!("Collection[{}]", input(inner)),
        Type::Bulk(inner) if matches!(**inner, Type::Tuple(_)) => format!("ArrayLike | Sequence[{}]", input(inner)),
        Type::Bulk(_) => "ArrayLike".into(),
        _ => output(ty),
    }
}

fn output(ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".into(),
        Type::Number => "float".into(),
        Type::Count | Type::Wide("U64" | "Bits") => "int".into(),
        Type::Wide(name) => (*name).into(),
        Type::Text | Type::Path => "str".into(),
        Type::Json => "dict[str, Any]".into(),
        Type::Bytes => "bytes".into(),
        Type::Tuple(tuple) => tuple.name.into(),
        Type::Option(inner) => format!("{} | None", output(inner)),
        Type::Pair(inner) => format!("tuple[{0}, {0}]", output(inner)),
        Type::List(inner) => format!("list[{}]", output(inner)),
        Type::Bulk(inner) => format!("NDArray[{}]", dtype(inner)),
        Type::Class(name) | Type::Named(name) => name.clone(),
    }
}

fn dtype(item: &Type) -> &'static str {
    match (item, item.numbers().0) {
        (Type::Wide(_), _) => "np.uint64",
        (_, Scalar::Real) => "np.float64",
        (_, Scalar::Signed) => "np.int32",
        (_, Scalar::Unsigned) => "np.uint32",
    }
}

/// The expression that writes `value`, and names `field` if that is of another type.
fn put(api: &Api, ty: &Type, value: &str, field: &str) -> String {
    let plain = |function: &str| format!("_put.{function}(w, {value}, {field})");
    let with = |function: &str, more: &str| format!("_put.{function}(w, {value}, {field}, {more})");
    let each = |inner: &Type| format!("lambda w, value, field: {}", put(api, inner, "value", "field"));
    match ty {
        Type::Bool => plain("flag"),
        Type::Number | Type::Count => plain("number"),
        Type::Wide(_) => plain("wide"),
        Type::Text | Type::Json => plain("text"),
        Type::Path => plain("path"),
        Type::Bytes => plain("blob"),
        Type::Tuple(tuple) => plain(&tuple.name.to_lowercase()),
        Type::Option(inner) => with("optional", &each(inner)),
        Type::Pair(inner) => with("pair", &each(inner)),
        Type::List(inner) => with("items", &each(inner)),
        Type::Bulk(inner) if matches!(**inner, Type::Wide(_)) => plain("wides"),
        Type::Bulk(inner) => with("rows", &format!("{}, {}", inner.numbers().1, each(inner))),
        Type::Class(name) => with("handle", name),
        Type::Named(name) => match api.declaration(name).form {
            Form::Choice => with("choice", &format!("_all_{name}")),
            Form::Definition => with("definition", &format!("_fields_of_{name}")),
            Form::Record => format!("_put_{name}(w, {value}, {field})"),
        },
    }
}

/// The expression that reads a value.
fn get(api: &Api, ty: &Type) -> String {
    match ty {
        Type::Bool => "r() == 1".into(),
        Type::Number => "r()".into(),
        Type::Count => "int(r())".into(),
        Type::Wide(_) => "(int(r()) << 32) + int(r())".into(),
        Type::Text | Type::Path => "r.blob().decode()".into(),
        Type::Json => "r.json()".into(),
        Type::Bytes => "r.blob()".into(),
        Type::Tuple(tuple) => format!("_get.{}(r)", tuple.name.to_lowercase()),
        Type::Option(inner) => format!("({} if r() else None)", get(api, inner)),
        Type::Pair(inner) => format!("({0}, {0})", get(api, inner)),
        Type::List(inner) => format!("[{} for _ in range(int(r()))]", get(api, inner)),
        Type::Bulk(inner) if matches!(**inner, Type::Wide(_)) => "r.wides()".into(),
        Type::Bulk(inner) => format!("r.rows({}).astype({}, copy=False)", inner.numbers().1, dtype(inner)),
        Type::Class(name) => format!("{name}._adopt(r())"),
        Type::Named(name) if api.declaration(name).form == Form::Choice => format!("_all_{name}[int(r())]"),
        Type::Named(name) => format!("_get_{name}(r)"),
    }
}
