//! The engine's public members and their documentation, read from its source.

use crate::Result;
use crate::model::{Api, Unit};
use crate::tokens::{Attributes, Tokens, sources};
use std::collections::BTreeMap;
use std::path::Path;

/// The documentation of each public type, under an empty name, and of its public methods, fields and variants.
#[derive(Default)]
pub struct Engine(BTreeMap<(String, String), String>);

impl Engine {
    /// Reads the crates that a unit stands on.
    pub fn read(checkout: &Path, unit: Unit) -> Result<Self> {
        let mut engine = Self::default();
        for name in if unit == Unit::Levels { &["muro-levels"][..] } else { &["muro", "muro-geometry"] } {
            for path in sources(&checkout.join("crates").join(name).join("src"))? {
                engine.items(Tokens::of_file(&path)?);
            }
        }
        Ok(engine)
    }

    /// The names of a type's public methods, fields and variants.
    pub fn members<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.keys().filter(move |(own, name)| own == owner && !name.is_empty()).map(|(_, name)| name.as_str())
    }

    /// Gives all that has no documentation of its own that of the engine's item of the same name.
    pub fn lend_documentation(&self, api: &mut Api) -> Result<()> {
        let mut lacking = Vec::new();
        let mut lend = |doc: &mut String, owner: &str, member: &str| match self.0.get(&(owner.into(), member.into())) {
            _ if !doc.is_empty() => {}
            Some(lent) => doc.clone_from(lent),
            None => lacking.push(format!("{owner}::{member}")),
        };
        for function in &mut api.functions {
            lend(&mut function.doc, function.class.as_deref().unwrap_or_default(), &function.name);
        }
        for declaration in &mut api.declarations {
            lend(&mut declaration.doc, &declaration.origin, "");
            declaration.fields.iter_mut().for_each(|field| lend(&mut field.doc, &declaration.origin, &field.name));
        }
        if lacking.is_empty() {
            Ok(())
        } else {
            Err(format!("these need documentation: {}", lacking.join(", ")).into())
        }
    }

    fn items(&mut self, mut tokens: Tokens) {
        while !tokens.is_empty() {
            let attributes = tokens.attributes();
            let (mut head, Some(mut body)) = tokens.item() else { continue };
            if attributes.is_hidden() {
                continue;
            }
            if head.eat("impl") {
                head.skip_generics();
                let owner = head.path().unwrap_or_default();
                while !body.is_empty() {
                    let (attributes, (mut head, _)) = (body.attributes(), body.item());
                    if head.eat("pub") && (head.eat("fn") || head.eat("const") && head.eat("fn")) {
                        self.note(&owner, head.word(), attributes);
                    }
                }
            } else if head.eat("pub") {
                let is_enum = head.eat("enum");
                let (true, Ok(owner)) = (is_enum || head.eat("struct"), head.word()) else { continue };
                self.note(&owner, Ok(String::new()), attributes);
                while !body.is_empty() {
                    let (attributes, mut member) = (body.attributes(), body.until(","));
                    if is_enum || member.eat("pub") {
                        self.note(&owner, member.word(), attributes);
                    }
                }
            }
        }
    }

    fn note(&mut self, owner: &str, member: Result<String>, attributes: Attributes) {
        if let (Ok(member), false) = (member, attributes.is_hidden()) {
            self.0.entry((owner.into(), member)).or_insert(attributes.doc);
        }
    }
}
