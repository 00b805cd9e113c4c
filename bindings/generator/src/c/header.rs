//! Writes `muro.h`.

use super::layout::{self, Delivery, type_name};
use crate::model::{Api, Declaration, Form, Function};
use crate::prose;
use heck::{ToShoutySnakeCase, ToSnakeCase};

/// The line of the preamble that the generated part takes the place of.
const PLACE: &str = "/* The generator writes the rest here. */\n";

/// The whole header.
pub fn header(preamble: &str, apis: &[Api]) -> String {
    let mut text = String::new();
    for api in apis {
        for (class, doc) in api.classes() {
            let name = type_name(api, class);
            emit!(text, "{}typedef struct {name} {{\n    uint64_t handle;\n}} {name};\n", comment(doc, ""));
            emit!(text, "/** Frees it. Closing it again does nothing, and any other use then gives MURO_CLOSED. */");
            emit!(text, "void {name}_close({name} {});\n", class.to_snake_case());
        }
    }
    for (api, declaration) in layout::declarations(apis) {
        text += &comment(&declaration.doc, "");
        text += &if declaration.form == Form::Choice { choice(api, declaration) } else { structure(api, declaration) };
    }
    for api in apis {
        emit!(text, "/* {} */\n", api.unit.title());
        let owners = api.classes().map(|(class, _)| Some(class)).chain([None]);
        text.extend(owners.flat_map(|owner| api.functions_of(owner)).map(|own| function(api, own)));
    }
    assert!(preamble.contains(PLACE), "the preamble has no place for the generated part");
    preamble.replace(PLACE, &text)
}

fn comment(doc: &str, indent: &str) -> String {
    let rename = |name: &str| if name == "None" { "NULL".into() } else { name.to_snake_case() };
    prose::block_comment(&prose::lines(doc, &rename), indent)
}

fn choice(api: &Api, declaration: &Declaration) -> String {
    let name = type_name(api, &declaration.name);
    let mut text = format!("typedef int64_t {name};\nenum {{\n");
    for (number, variant) in declaration.fields.iter().enumerate() {
        let constant = format!("{}_{}", name.to_uppercase(), variant.name.to_shouty_snake_case());
        emit!(text, "{}    {constant} = {number},", comment(&variant.doc, "    "));
    }
    text + "};\n\n"
}

fn structure(api: &Api, declaration: &Declaration) -> String {
    let (name, is_definition) = (type_name(api, &declaration.name), declaration.form == Form::Definition);
    let mut text = format!("typedef struct {name} {{\n");
    if is_definition {
        emit!(text, "    /** It is set by {name}_default. */\n    uint64_t size;");
    }
    for field in &declaration.fields {
        let needed = if is_definition && !field.ty.is_optional() { " It must be given." } else { "" };
        text += &comment(&format!("{}{needed}", field.doc.trim_end()), "    ");
        layout::field_slots(api, declaration, field).iter().for_each(|slot| emit!(text, "    {};", slot.c));
    }
    emit!(text, "}} {name};");
    if is_definition {
        emit!(text, "/** What {name}_default calls. `size` is that of the struct. */");
        emit!(text, "void {name}_init({name} *definition, size_t size);");
        emit!(text, "/** One with every field unset. */\nstatic inline {name} {name}_default(void) {{");
        emit!(
            text,
            "    {name} definition;\n    {name}_init(&definition, sizeof definition);\n    return definition;\n}}"
        );
    }
    text + "\n"
}

fn function(api: &Api, function: &Function) -> String {
    let parameters: Vec<_> = layout::signature(api, function).into_iter().map(|slot| slot.c).collect();
    let optional = function.parameters().iter().filter(|argument| argument.ty.is_optional());
    let mut doc = format!("{}\n\n", function.doc);
    doc.extend(optional.map(|argument| format!("`{}` may be left out. ", argument.name)));
    if let Some((Delivery::List | Delivery::Allocated, _)) =
        function.result.as_ref().map(|ty| layout::result_slots(api, ty))
    {
        doc += "Free `*result` with `muro_free`.";
    }
    format!("{}muro_status {}({});\n\n", comment(&doc, ""), layout::function_name(api, function), parameters.join(", "))
}
