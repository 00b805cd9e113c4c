//! Writes the structs and the exported functions of the C library, on top of the code in `bindings/c/src`.

use super::layout::{self, Delivery, item_of, type_name};
use crate::model::{Api, Declaration, Field, Form, Function, Type};

const EXPORT: &str = "#[unsafe(no_mangle)]\nunsafe extern \"C\" fn";

/// The Rust behind the header.
pub fn exports(apis: &[Api]) -> String {
    let mut text = String::new();
    for (api, declaration) in layout::declarations(apis).filter(|(_, declaration)| declaration.form != Form::Choice) {
        let (name, is_definition) = (type_name(api, &declaration.name), declaration.form == Form::Definition);
        emit!(
            text,
            "#[repr(C)]\n#[derive(Clone, Copy)]\nstruct {name} {{{}",
            if is_definition { "\nsize: u64," } else { "" }
        );
        let slots = declaration.fields.iter().flat_map(|field| layout::field_slots(api, declaration, field));
        text.extend(slots.map(|slot| format!("{}: {},\n", slot.name, slot.rust)));
        text += "}\n";
        text += &if is_definition { definition(api, declaration) } else { record(api, declaration) };
    }
    for api in apis {
        for (class, _) in api.classes() {
            emit!(text, "{EXPORT} {}_close(object: Handle) {{\nobject.close();\n}}", type_name(api, class));
        }
        text.extend(api.functions.iter().map(|own| function(api, own)));
    }
    text
}

/// The expression for the value that some slots make up.
fn gathered(api: &Api, owner: &str, name: &str, ty: &Type) -> String {
    match ty.present() {
        present if item_of(api, present).is_some() => format!("List({owner}{name}, {owner}{name}_count)"),
        present if api.definition(present).is_some() => format!("Defined({owner}{name})"),
        _ => format!("{owner}{name}"),
    }
}

fn definition(api: &Api, declaration: &Declaration) -> String {
    let name = type_name(api, &declaration.name);
    let mut text = format!("impl Definition for {name} {{\nconst UNSET: Self = Self {{\nsize: 0,\n");
    let slots = declaration.fields.iter().flat_map(|field| layout::field_slots(api, declaration, field));
    text.extend(slots.map(|slot| format!("{}: Unset::UNSET,\n", slot.name)));
    text += "};\nunsafe fn send_fields(&self, request: &mut Writer) -> Result<()> {\nunsafe {\n";
    for (place, Field { name, ty, .. }) in declaration.fields.iter().enumerate() {
        emit!(text, "send_field({}, {}, {name:?}, request)?;", place + 1, gathered(api, "self.", name, ty));
    }
    text += "}\nOk(())\n}\n}\n";
    text + &format!(
        "{EXPORT} {name}_init(definition: *mut {name}, size: usize) {{\nunsafe {{ init(definition, size) }}\n}}\n"
    )
}

fn record(api: &Api, declaration: &Declaration) -> String {
    let name = type_name(api, &declaration.name);
    let mut text = format!("impl Receive for {name} {{\nfn receive(reply: &mut Reply) -> Self {{\n");
    let mut names = Vec::new();
    for field in &declaration.fields {
        let slots: Vec<_> = layout::field_slots(api, declaration, field).into_iter().map(|slot| slot.name).collect();
        match (&slots[..], field.ty.is_optional()) {
            ([value], _) => emit!(text, "let {value} = Receive::receive(reply);"),
            ([has, value], true) => emit!(text, "let ({has}, {value}) = reply.optional();"),
            ([items, count], false) => emit!(text, "let ({items}, {count}) = reply.list();"),
            _ => panic!("C has no form for the optional list `{}`", field.name),
        }
        names.extend(slots);
    }
    emit!(text, "Self {{ {} }}\n}}\n}}", names.join(", "));
    if api.is_input(&declaration.name) {
        emit!(
            text,
            "impl Transmit for {name} {{\nunsafe fn send(self, field: &str, request: &mut Writer) -> Result<()> {{"
        );
        text.extend(names.iter().map(|name| format!("unsafe {{ self.{name}.send(field, request) }}?;\n")));
        text += "Ok(())\n}\n}\n";
    }
    text
}

fn function(api: &Api, function: &Function) -> String {
    let slots = layout::signature(api, function);
    let parameters: Vec<_> = slots.iter().map(|slot| format!("{}: {}", slot.name, slot.rust)).collect();
    let mut text =
        format!("{EXPORT} {}({}) -> Status {{\n", layout::function_name(api, function), parameters.join(", "));
    text += "let send = |_request: &mut Writer| {\n";
    for argument in &function.arguments {
        let (name, value) = (&argument.name, gathered(api, "", &argument.name, &argument.ty));
        match argument.ty.is_optional() {
            true => emit!(text, "unsafe {{ send_optional({value}, {name:?}, _request) }}?;"),
            false => emit!(text, "unsafe {{ {value}.send({name:?}, _request) }}?;"),
        }
    }
    let destination = match function.result.as_ref().map(|ty| layout::result_slots(api, ty).0) {
        None => "()",
        Some(Delivery::Value) => "ToValue(result)",
        Some(Delivery::Optional) => "ToOptional(result, found)",
        Some(Delivery::List) => "ToList(result, result_count)",
        Some(Delivery::Allocated) => "ToAllocated(result)",
    };
    text + &format!("Ok(())\n}};\nunsafe {{ call({}, send, {destination}) }}\n}}\n", function.number)
}
