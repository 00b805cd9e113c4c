//! Writes the Rust that reads a call's arguments, calls the description's function and writes its result.

use crate::model::{Api, Argument, Function, Passing, Type};

/// The function `call` of one unit.
pub fn write(api: &Api) -> String {
    let mut text = String::from("/// This unit's [`Unit`](crate::Unit).\n");
    emit!(
        text,
        "pub fn call(function: u32, reader: &mut crate::Reader, writer: &mut crate::Writer) -> crate::Result<Option<()>> {{"
    );
    emit!(text, "let run: fn(&mut crate::Reader, &mut crate::Writer) -> crate::Result<()> = match function {{");
    for function in &api.functions {
        let condition = if function.is_native { r#"#[cfg(not(target_family = "wasm"))] "# } else { "" };
        emit!(text, "{condition}{} => |_reader, _writer| {{\n{}Ok(())\n}},", function.number, body(function));
    }
    text + "_ => return Ok(None),\n};\nrun(reader, writer).map(Some)\n}\n"
}

fn body(function: &Function) -> String {
    let mut text = String::new();
    // Nothing is locked until all is read, since reading a shape locks that.
    for Argument { name, ty, passing } in &function.arguments {
        let held = match (ty, passing) {
            (_, Passing::Value) => "",
            (Type::Class(_), _) => ": crate::handles::Handle<_>",
            (Type::Option(_), _) => ": Option<crate::handles::Handle<_>>",
            _ => ": Vec<_>",
        };
        emit!(text, "let {name}{held} = _reader.field({name:?}, crate::wire::Take::take)?;");
    }
    let passed = function.arguments.iter().map(|Argument { name, ty, passing }| match (ty, passing) {
        (_, Passing::Value) => name.clone(),
        (_, Passing::Exclusive) => format!("&mut *{name}.write()?"),
        (Type::Class(_), _) => format!("&*{name}.read()?"),
        (Type::Option(_), _) => format!("{name}.as_ref().map(crate::handles::Handle::read).transpose()?.as_deref()"),
        _ => format!("&{name}"),
    });
    let tried = if function.is_fallible { "?" } else { "" };
    let call = format!("{}::{}({}){tried}", function.module, function.name, passed.collect::<Vec<_>>().join(", "));
    match function.result {
        None => emit!(text, "{call};"),
        Some(Type::Class(_)) => emit!(text, "_writer.handle({call});"),
        Some(_) => emit!(text, "crate::wire::Put::put(&{call}, _writer);"),
    }
    text
}
