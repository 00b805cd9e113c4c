//! Reads the description: each `pub fn`, and the forms of `bindings/core/src/macros.rs`.

use crate::Result;
use crate::model::{Api, Argument, CLASSES, Declaration, Field, Form, Function, Passing, Scalar, Tuple, Type, Unit};
use crate::tokens::{Attributes, Tokens, sources};
use heck::ToSnakeCase;
use proc_macro2::Delimiter;
use std::path::Path;

/// How far apart the numbers of two units' functions begin.
const NUMBERS_PER_UNIT: usize = 1000;

/// Reads one unit from the source folder of `muro-bindings`.
pub fn read(folder: &Path, unit: Unit) -> Result<Api> {
    let mut api = Api { unit, mentions: Vec::new(), declarations: Vec::new(), functions: Vec::new() };
    let parts = if unit == Unit::Levels { &["levels"][..] } else { &["shared", "each", unit.name()] };
    for &part in parts {
        for path in sources(&folder.join(part))? {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let module = if part == "each" { format!("each::{stem}") } else { stem.into() };
            let mut file = File { api: &mut api, module, shared: part == "shared" };
            file.items(Tokens::of_file(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
        }
    }
    Ok(api)
}

struct File<'a> {
    api: &'a mut Api,
    module: String,
    shared: bool,
}

impl File<'_> {
    fn items(&mut self, mut tokens: Tokens) -> Result<()> {
        while !tokens.is_empty() {
            let attributes = tokens.attributes();
            let (mut head, body) = tokens.item();
            let Some(body) = body.filter(|_| !head.words().contains("use")) else { continue };
            self.api.mentions.push(head.words().into_iter().chain(body.words()).collect());
            if head.eat("pub") && head.eat("fn") {
                self.function(attributes, head)?;
            } else if head.eat("forward") {
                self.forwarded(body)?;
            } else if head.eat("choice") || head.eat("outcome") {
                self.declare(Form::Choice, body)?;
            } else if head.eat("record") {
                self.declare(Form::Record, body)?;
            } else if head.eat("definition") {
                self.declare(Form::Definition, body)?;
            }
        }
        Ok(())
    }

    fn forwarded(&mut self, mut tokens: Tokens) -> Result<()> {
        tokens.until(";");
        while !tokens.is_empty() {
            let attributes = tokens.attributes();
            tokens.expect("fn")?;
            self.function(attributes, tokens.until(";"))?;
        }
        Ok(())
    }

    /// A function is a method if its first argument is named after its class, and else belongs to the class that it returns.
    fn function(&mut self, attributes: Attributes, mut tokens: Tokens) -> Result<()> {
        let name = tokens.word()?;
        let mut list = tokens.group(Delimiter::Parenthesis).ok_or_else(|| format!("`{name}` cannot be generic"))?;
        let mut arguments = Vec::new();
        while !list.is_empty() {
            arguments.push(self.argument(list.until(","))?);
        }
        let has_result = tokens.eat("-") && tokens.eat(">");
        let is_fallible = tokens.eat("Result") && tokens.eat("<");
        let is_unit = !has_result || tokens.group(Delimiter::Parenthesis).is_some();
        let result = if is_unit { None } else { Some(self.ty(&mut tokens)?) };
        let class_of = |ty: &Type| if let Type::Class(class) = ty { Some(class.clone()) } else { None };
        let receiver =
            arguments.first().and_then(|first| class_of(&first.ty).filter(|own| own.to_snake_case() == first.name));
        self.api.functions.push(Function {
            number: NUMBERS_PER_UNIT * self.api.unit as usize + self.api.functions.len(),
            module: self.module.clone(),
            name,
            doc: attributes.doc,
            is_method: receiver.is_some(),
            class: receiver.or_else(|| result.as_ref().and_then(class_of)),
            arguments,
            result,
            is_fallible,
            is_native: attributes.others.iter().any(|attribute| attribute == r#"cfg(not(target_family="wasm"))"#),
        });
        Ok(())
    }

    fn argument(&self, mut tokens: Tokens) -> Result<Argument> {
        let name = tokens.word()?;
        tokens.expect(":")?;
        let mut after_ampersand = tokens.clone();
        after_ampersand.until("&");
        let passing = match (after_ampersand.is_empty(), after_ampersand.eat("mut")) {
            (true, _) => Passing::Value,
            (_, false) => Passing::Shared,
            (_, true) => Passing::Exclusive,
        };
        Ok(Argument { name, ty: self.ty(&mut tokens)?, passing })
    }

    fn declare(&mut self, form: Form, mut tokens: Tokens) -> Result<()> {
        let doc = tokens.attributes().doc;
        let (mut head, body) = tokens.item();
        head.eat("struct");
        let name = head.word()?;
        let mut fields = self.fields(form, body.ok_or_else(|| format!("`{name}` needs braces"))?)?;
        // The loaders' `Collider`, `Layer` and `Object` have a prefix, which keeps them apart from the engine's in C.
        let mut origin = name.strip_prefix("Map").unwrap_or(&name).to_owned();
        if tokens.eat("for") {
            origin = tokens.until("as").path()?;
            tokens.word()?;
            let optional = |field: Field| Field { ty: Type::Option(field.ty.into()), ..field };
            fields.extend(self.fields(form, tokens.braces()?)?.into_iter().map(optional));
        }
        self.api.declarations.push(Declaration { form, name, origin, doc, shared: self.shared, fields });
        Ok(())
    }

    fn fields(&self, form: Form, mut tokens: Tokens) -> Result<Vec<Field>> {
        let mut fields = Vec::new();
        while !tokens.is_empty() {
            let doc = tokens.attributes().doc;
            let mut field = tokens.until(",");
            let name = field.word()?;
            field.until(":");
            fields.push(Field { name, doc, ty: if form == Form::Choice { Type::Count } else { self.ty(&mut field)? } });
        }
        Ok(fields)
    }

    fn ty(&self, tokens: &mut Tokens) -> Result<Type> {
        _ = tokens.eat("&") && tokens.eat("mut");
        if let Some(mut inner) = tokens.group(Delimiter::Bracket) {
            let item = self.ty(&mut inner.until(";"))?.into();
            return Ok(if inner.is_empty() { Type::List(item) } else { Type::Pair(item) });
        }
        let name = tokens.path()?;
        let container = match name.as_str() {
            "Option" => Type::Option,
            "Vec" => Type::List,
            "Bulk" => Type::Bulk,
            _ => return Ok(named(name, self.api.unit == Unit::D2)),
        };
        tokens.expect("<")?;
        Ok(container(self.ty(tokens)?.into()))
    }
}

fn named(name: String, is_flat: bool) -> Type {
    let tuple = |name, scalar, width| Type::Tuple(Tuple { name, scalar, width });
    match (name.as_str(), is_flat) {
        ("bool", _) => Type::Bool,
        ("f64", _) | ("Angular" | "Rotation", true) => Type::Number,
        ("u32" | "usize" | "TileKind", _) => Type::Count,
        ("u64", _) => Type::Wide("U64"),
        ("Bits", _) => Type::Wide("Bits"),
        ("BodyId", _) => Type::Wide("BodyId"),
        ("JointId", _) => Type::Wide("JointId"),
        ("String", _) => Type::Text,
        ("Path", _) => Type::Path,
        ("Json", _) => Type::Json,
        ("Bytes", _) => Type::Bytes,
        ("DVec2", _) | ("Vector", true) => tuple("Vec2", Scalar::Real, 2),
        ("DVec3" | "Vector" | "Angular", _) => tuple("Vec3", Scalar::Real, 3),
        ("DQuat" | "Rotation", _) => tuple("Quat", Scalar::Real, 4),
        ("Pose", true) => tuple("Pose2", Scalar::Real, 3),
        ("Pose", false) => tuple("Pose3", Scalar::Real, 7),
        ("IVec2", _) | ("Cell", true) => tuple("Cell2", Scalar::Signed, 2),
        ("Cell", false) => tuple("Cell3", Scalar::Signed, 3),
        ("Triangle", _) => tuple("Triangle", Scalar::Unsigned, 3),
        _ if CLASSES.iter().any(|(class, _)| *class == name) => Type::Class(name),
        _ => Type::Named(name),
    }
}
