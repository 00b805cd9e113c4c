//! Writes a unit as a TypeScript module, on top of the code in `bindings/js/src`.

use crate::model::{Api, Declaration, Form, Function, Scalar, Type};
use crate::prose;
use heck::ToLowerCamelCase;

/// The module's text.
pub fn write(api: &Api) -> String {
    let mut text = comment(api.unit.title(), "");
    emit!(text, r#"import {{ Engine }} from "../engine.js";"#);
    emit!(text, r#"import * as own from "../owned.js";"#);
    emit!(text, r#"import {{ request }} from "../request.js";"#);
    emit!(text, r#"import type * as v from "../values.js";"#);
    emit!(text, "import code from \"../wasm/{}.js\";\n", api.unit.name());
    emit!(text, "const engine = new Engine(code);\nconst reply = engine.reply;\n");
    emit!(text, "/** @internal */\nexport const usage = (): {{ handles: number; bytes: number }} => engine.usage();\n");
    for declaration in api.ordered() {
        text += &comment(&declaration.doc, "");
        text += &if declaration.form == Form::Choice { choice(declaration) } else { interface(api, declaration) };
    }
    for (class, doc) in api.classes() {
        emit!(text, "{}export class {class} extends own.Owned {{", comment(doc, ""));
        emit!(text, "  /** Keeps it apart from the other classes, and from the other dimension's. */");
        emit!(text, "  declare private readonly is{class}: never;");
        if !api.functions_of(Some(class)).any(|function| function.name == "new") {
            emit!(text, "  private constructor() {{\n    super(engine, own.refuseNew({class:?}));\n  }}\n");
        }
        text.extend(api.functions_of(Some(class)).map(|own| function(api, own)));
        text += "}\n\n";
    }
    text.extend(api.functions_of(None).map(|own| function(api, own)));
    text
}

fn comment(doc: &str, indent: &str) -> String {
    let rename = |name: &str| match name {
        "None" => "null".into(),
        _ => name.to_lower_camel_case(),
    };
    let is_class = |name: &str| crate::model::CLASSES.iter().any(|(class, _)| *class == name);
    prose::block_comment(&prose::lines(doc, &|name| if is_class(name) { name.into() } else { rename(name) }), indent)
}

fn choice(Declaration { name, fields, .. }: &Declaration) -> String {
    let mut text = format!("export type {name} =\n");
    let values: Vec<_> = fields.iter().map(|variant| format!("{:?}", variant.name.to_lower_camel_case())).collect();
    for (variant, value) in fields.iter().zip(&values) {
        emit!(text, "{}  | {value}", comment(&variant.doc, "  "));
    }
    text + &format!(";\nconst all{name}: readonly {name}[] = [{}];\n\n", values.join(", "))
}

fn interface(api: &Api, declaration: &Declaration) -> String {
    let Declaration { name, fields, form, .. } = declaration;
    let is_definition = *form == Form::Definition;
    let keys: Vec<_> = fields.iter().map(|field| field.name.to_lower_camel_case()).collect();
    let mut text = format!("export interface {name} {{\n");
    for (field, key) in fields.iter().zip(&keys) {
        text += &comment(&field.doc, "  ");
        match (is_definition, field.ty.is_optional()) {
            (true, true) => emit!(text, "  {key}?: {} | undefined;", input(field.ty.present())),
            (true, false) => emit!(text, "  {key}: {};", input(&field.ty)),
            (false, _) => emit!(text, "  {key}: {};", output(&field.ty)),
        }
    }
    text += "}\n";
    if api.is_input(name) {
        emit!(text, "const keysOf{name} = new Set({keys:?});");
        emit!(text, "function put{name}(value: {name}, field: string): void {{");
        emit!(text, "  request.object(value, keysOf{name}, field);");
        for (place, (field, key)) in fields.iter().zip(&keys).enumerate() {
            let put = put(api, field.ty.present(), &format!("${key}"), &format!("{key:?}"));
            emit!(text, "  const ${key} = value.{key};");
            match is_definition {
                true => {
                    emit!(text, "  if (${key} !== undefined) {{\n    request.word({});\n    {put};\n  }}", place + 1)
                }
                false => emit!(text, "  {put};"),
            }
        }
        text += if is_definition { "  request.word(0);\n}\n" } else { "}\n" };
    }
    if api.is_output(name) {
        let values = fields.iter().zip(&keys).map(|(field, key)| format!("    {key}: {},\n", get(api, &field.ty)));
        emit!(text, "function get{name}(): {name} {{\n  return {{\n{}  }};\n}}", values.collect::<String>());
    }
    text + "\n"
}

fn function(api: &Api, function: &Function) -> String {
    if function.is_native {
        return String::new();
    }
    let (name, required) = (function.name.to_lower_camel_case(), api.required(function));
    let (mut parameters, mut puts) = (Vec::new(), String::new());
    if let (true, Some(class)) = (function.is_method, &function.class) {
        emit!(puts, "      request.handle(this, {class}, {class:?}, \"this\");");
    }
    for (place, argument) in function.parameters().iter().enumerate() {
        let key = argument.name.to_lower_camel_case();
        let put = put(api, &argument.ty, &key, &format!("{key:?}"));
        parameters.push(format!("{key}{}: {}", if place < required { "" } else { "?" }, input(&argument.ty)));
        match place < required || argument.ty.is_optional() {
            true => emit!(puts, "      {put};"),
            false => emit!(puts, "      if ({key} === undefined) request.word(0);\n      else {put};"),
        }
    }
    let (count, parameters) = (parameters.len(), parameters.join(", "));
    let result = function.result.as_ref().map_or("void".into(), output);
    let mut end = function.result.as_ref().map_or(String::new(), |ty| format!("    return {};\n", get(api, ty)));
    let mut text = comment(&function.doc, "  ");
    match (&function.class, function.is_method) {
        _ if name == "new" => {
            emit!(text, "  constructor({parameters}) {{");
            end = "    super(engine, reply.number());\n".into();
        }
        (None, _) => emit!(text, "  export function {name}({parameters}): {result} {{"),
        (_, false) => emit!(text, "  static {name}({parameters}): {result} {{"),
        (_, true) => {
            emit!(text, "  {name}({parameters}): {result} {{");
            emit!(text, "    if (arguments.length > {count}) request.refuseArguments({name:?}, {count});");
        }
    }
    // A getter among the arguments may make a call of its own, which then builds on top of this one's words.
    emit!(
        text,
        "    const $start = request.length;\n    try {{\n{puts}      engine.call({}, $start);",
        function.number
    );
    text + "    } finally {\n      request.length = $start;\n    }\n" + &end + "  }\n\n"
}

fn input(ty: &Type) -> String {
    match ty {
        Type::Wide("Bits") => "v.U64".into(),
        Type::Bytes => "v.BytesLike".into(),
        Type::Tuple(tuple) => format!("v.{}Like", tuple.name),
        Type::Option(inner) => format!("{} | null", input(inner)),
        Type::Pair(inner) => format!("readonly [{0}, {0}]", input(inner)),
        Type::Bulk(inner) if matches!(**inner, Type::Tuple(_)) => {
            format!("ArrayLike<number> | ArrayLike<{}>", input(inner))
        }
        Type::List(inner) | Type::Bulk(inner) if **inner == Type::Text => "readonly string[]".into(),
        Type::List(inner) | Type::Bulk(inner) => format!("ArrayLike<{}>", input(inner)),
        _ => output(ty),
    }
}

fn output(ty: &Type) -> String {
    match ty {
        Type::Bool => "boolean".into(),
        Type::Number | Type::Count => "number".into(),
        Type::Wide("Bits") => "bigint".into(),
        Type::Wide(name) => format!("v.{name}"),
        Type::Text | Type::Path => "string".into(),
        Type::Json => "v.Properties".into(),
        Type::Bytes => "Uint8Array".into(),
        Type::Tuple(tuple) => format!("v.{}", tuple.name),
        Type::Option(inner) => format!("{} | null", output(inner)),
        Type::Pair(inner) => format!("[{0}, {0}]", output(inner)),
        Type::Bulk(inner) if !matches!(**inner, Type::Wide(_)) => typed_array(inner).into(),
        Type::List(inner) | Type::Bulk(inner) => format!("{}[]", output(inner)),
        Type::Class(name) | Type::Named(name) => name.clone(),
    }
}

fn typed_array(item: &Type) -> &'static str {
    match item.numbers().0 {
        Scalar::Real => "Float64Array",
        Scalar::Signed => "Int32Array",
        Scalar::Unsigned => "Uint32Array",
    }
}

/// The expression that writes `value`, and names `field` if that is of another type.
fn put(api: &Api, ty: &Type, value: &str, field: &str) -> String {
    let plain = |method: &str| format!("request.{method}({value}, {field})");
    let each = |inner: &Type| format!("(item) => {}", put(api, inner, "item", field));
    match ty {
        Type::Bool => plain("flag"),
        Type::Number | Type::Count => plain("number"),
        Type::Wide(_) => plain("wide"),
        Type::Text | Type::Path | Type::Json => plain("text"),
        Type::Bytes => plain("bytes"),
        Type::Tuple(tuple) => plain(&tuple.name.to_lowercase()),
        Type::Option(inner) => format!("request.isGiven({value}) && {}", put(api, inner, value, field)),
        Type::Pair(inner) => format!("request.pair({value}, {field}, {})", each(inner)),
        Type::Bulk(inner) if matches!(**inner, Type::Tuple(_)) => {
            format!("request.rows<{}>({value}, {}, {field}, {})", input(inner), inner.numbers().1, each(inner))
        }
        Type::List(inner) | Type::Bulk(inner) => format!("request.list({value}, {field}, {})", each(inner)),
        Type::Class(name) => format!("request.handle({value}, {name}, {name:?}, {field})"),
        Type::Named(name) if api.declaration(name).form == Form::Choice => {
            format!("request.choice({value}, all{name}, {field})")
        }
        Type::Named(name) => format!("put{name}({value}, {field})"),
    }
}

/// The expression that reads a value.
fn get(api: &Api, ty: &Type) -> String {
    match ty {
        Type::Bool => "reply.flag()".into(),
        Type::Number | Type::Count => "reply.number()".into(),
        Type::Wide("Bits") => "BigInt(reply.wide())".into(),
        Type::Wide(_) => "reply.wide()".into(),
        Type::Text | Type::Path => "reply.text()".into(),
        Type::Json => "JSON.parse(reply.text())".into(),
        Type::Bytes => "reply.bytes()".into(),
        Type::Tuple(tuple) => format!("reply.{}()", tuple.name.to_lowercase()),
        Type::Option(inner) => format!("reply.flag() ? {} : null", get(api, inner)),
        Type::Pair(inner) => format!("[{0}, {0}]", get(api, inner)),
        Type::Bulk(inner) if !matches!(**inner, Type::Wide(_)) => {
            format!("new {}(reply.rows({}))", typed_array(inner), inner.numbers().1)
        }
        Type::List(inner) | Type::Bulk(inner) => format!("reply.list((): {} => {})", output(inner), get(api, inner)),
        Type::Class(name) => format!("own.adopt({name}.prototype, engine, reply.number())"),
        Type::Named(name) if api.declaration(name).form == Form::Choice => format!("reply.choice(all{name})"),
        Type::Named(name) => format!("get{name}()"),
    }
}
