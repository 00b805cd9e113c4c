//! How the description's types and functions look in C, and in the Rust types of `bindings/c/src`.

use crate::model::{Api, Declaration, Field, Form, Function, Scalar, Type};
use heck::ToSnakeCase;

/// One field or parameter, in both languages.
pub struct Slot {
    pub name: String,
    /// Its whole declaration in C.
    pub c: String,
    /// Its type in Rust.
    pub rust: String,
}

/// A type in both languages.
pub struct Spelling {
    /// A declaration, with `@` in place of the name.
    pub c: String,
    pub rust: String,
}

impl Spelling {
    fn new(c: impl ToString, rust: impl ToString) -> Self {
        Self { c: format!("{} @", c.to_string()), rust: rust.to_string() }
    }

    fn slot(&self, name: &str) -> Slot {
        Slot { name: name.into(), c: self.c.replace('@', name), rust: self.rust.clone() }
    }

    fn mutable_pointer(&self) -> Self {
        let star = if self.c.contains("@[") { "(*@)" } else { "*@" };
        Self { c: self.c.replace('@', star), rust: format!("*mut {}", self.rust) }
    }

    fn constant_pointer(&self) -> Self {
        let pointer = self.mutable_pointer().c;
        let c = if self.c.contains('*') { self.c.replace('@', "const *@") } else { format!("const {pointer}") };
        Self { c, rust: format!("*const {}", self.rust) }
    }
}

/// The name in C of a class or a declared type.
pub fn type_name(api: &Api, name: &str) -> String {
    let is_shared = api.declarations.iter().any(|declaration| declaration.name == name && declaration.shared);
    format!("{}_{}", if is_shared { "muro" } else { api.unit.prefix() }, name.to_snake_case())
}

pub fn function_name(api: &Api, function: &Function) -> String {
    let owner = function.class.as_ref().map_or(api.unit.prefix().into(), |class| type_name(api, class));
    format!("{owner}_{}", function.name)
}

/// The item of a type that C sees as a pointer and a count.
pub fn item_of(api: &Api, ty: &Type) -> Option<Spelling> {
    match ty {
        Type::Bytes => Some(Spelling::new("uint8_t", "u8")),
        Type::List(item) | Type::Bulk(item) => Some(spell(api, item)),
        _ => None,
    }
}

/// A type that is one value in C.
pub fn spell(api: &Api, ty: &Type) -> Spelling {
    match ty {
        Type::Bool => Spelling::new("bool", "Flag"),
        Type::Number => Spelling::new("double", "f64"),
        Type::Count => Spelling::new("uint32_t", "u32"),
        Type::Wide("U64" | "Bits") => Spelling::new("uint64_t", "u64"),
        Type::Wide(name) => Spelling::new(format!("muro_{}", name.to_snake_case()), "u64"),
        Type::Text | Type::Path | Type::Json => Spelling { c: "const char *@".into(), rust: "Text".into() },
        Type::Tuple(tuple) => {
            let scalar = match tuple.scalar {
                Scalar::Real => "f64",
                Scalar::Signed => "i32",
                Scalar::Unsigned => "u32",
            };
            Spelling::new(format!("muro_{}", tuple.name.to_lowercase()), format!("Tuple<{scalar}, {}>", tuple.width))
        }
        Type::Pair(item) => {
            let item = spell(api, item);
            Spelling { c: item.c.replace('@', "@[2]"), rust: format!("[{}; 2]", item.rust) }
        }
        Type::Class(name) => Spelling::new(type_name(api, name), "Handle"),
        Type::Named(name) if api.declaration(name).form == Form::Choice => Spelling::new(type_name(api, name), "i64"),
        Type::Named(name) => Spelling::new(type_name(api, name), type_name(api, name)),
        Type::Bytes | Type::List(_) | Type::Bulk(_) | Type::Option(_) => panic!("C has no single value for {ty:?}"),
    }
}

fn count(name: &str) -> Slot {
    Spelling::new("size_t", "usize").slot(&format!("{name}_count"))
}

/// The slots of a value that is given, or that a struct holds.
fn given(api: &Api, name: &str, ty: &Type) -> Vec<Slot> {
    match item_of(api, ty) {
        Some(item) => vec![item.constant_pointer().slot(name), count(name)],
        None if api.definition(ty).is_some() => vec![spell(api, ty).constant_pointer().slot(name)],
        None => vec![spell(api, ty).slot(name)],
    }
}

/// The slots of a struct's field. In a definition, a flag or a count is wide enough to be unset.
pub fn field_slots(api: &Api, declaration: &Declaration, Field { name, ty, .. }: &Field) -> Vec<Slot> {
    match (declaration.form, ty.present()) {
        (Form::Definition, Type::Bool) => vec![Spelling::new("muro_flag", "i64").slot(name)],
        (Form::Definition, Type::Count) => vec![Spelling::new("int64_t", "i64").slot(name)],
        (Form::Record, present) if ty.is_optional() => [spell(api, &Type::Bool).slot(&format!("has_{name}"))]
            .into_iter()
            .chain(given(api, name, present))
            .collect(),
        (_, present) => given(api, name, present),
    }
}

/// The slots of an argument. An optional one is a pointer that may be null, or a handle that may be zero.
pub fn argument_slots(api: &Api, name: &str, ty: &Type) -> Vec<Slot> {
    match ty {
        Type::Option(inner) if item_of(api, inner).is_none() && !matches!(**inner, Type::Class(_)) => {
            vec![spell(api, inner).constant_pointer().slot(name)]
        }
        _ => given(api, name, ty.present()),
    }
}

/// How a result reaches the caller.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// It is written to the caller's variable.
    Value,
    /// The same, with a flag for whether there is one.
    Optional,
    /// It is allocated, and comes with its count.
    List,
    /// It holds pointers, and so is allocated.
    Allocated,
}

pub fn result_slots(api: &Api, ty: &Type) -> (Delivery, Vec<Slot>) {
    let out = |spelling: Spelling, name| spelling.mutable_pointer().slot(name);
    let allocated = |item: Spelling| out(item.mutable_pointer(), "result");
    let has_pointers = api.holds(ty, &|ty| matches!(ty, Type::Text | Type::Json) || item_of(api, ty).is_some());
    match (item_of(api, ty), ty) {
        (Some(item), _) => {
            (Delivery::List, vec![allocated(item), out(Spelling::new("size_t", "usize"), "result_count")])
        }
        (_, Type::Option(inner)) => {
            assert!(!has_pointers, "C has no form for an optional result that holds pointers");
            (Delivery::Optional, vec![out(spell(api, inner), "result"), out(spell(api, &Type::Bool), "found")])
        }
        _ if has_pointers => (Delivery::Allocated, vec![allocated(spell(api, ty))]),
        (_, Type::Pair(_)) => {
            let pair = spell(api, ty);
            (Delivery::Value, vec![Slot { rust: pair.mutable_pointer().rust, ..pair.slot("result") }])
        }
        _ => (Delivery::Value, vec![out(spell(api, ty), "result")]),
    }
}

/// All of a function's parameters.
pub fn signature(api: &Api, function: &Function) -> Vec<Slot> {
    let arguments = function.arguments.iter().flat_map(|argument| argument_slots(api, &argument.name, &argument.ty));
    arguments.chain(function.result.iter().flat_map(|ty| result_slots(api, ty).1)).collect()
}

/// Each unit's declarations, without those that an earlier unit has already.
pub fn declarations(apis: &[Api]) -> impl Iterator<Item = (&Api, &Declaration)> {
    let own =
        apis.iter().enumerate().flat_map(|(place, api)| api.ordered().into_iter().map(move |own| (place, api, own)));
    own.filter(|(place, _, declaration)| *place == 0 || !declaration.shared)
        .map(|(_, api, declaration)| (api, declaration))
}
