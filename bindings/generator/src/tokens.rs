//! A cursor over Rust's tokens.

use crate::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Tokens(VecDeque<TokenTree>);

/// What stands before an item.
#[derive(Default)]
pub struct Attributes {
    pub doc: String,
    /// All but the documentation, without white space.
    pub others: Vec<String>,
}

impl Attributes {
    pub fn is_hidden(&self) -> bool {
        self.others.iter().any(|attribute| attribute == "doc(hidden)")
    }
}

impl From<TokenStream> for Tokens {
    fn from(stream: TokenStream) -> Self {
        Self(stream.into_iter().collect())
    }
}

impl Tokens {
    pub fn of_file(path: &Path) -> Result<Self> {
        let stream = std::fs::read_to_string(path)?.parse::<TokenStream>();
        Ok(stream.map_err(|error| format!("{}: {error}", path.display()))?.into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Passes a word or a sign, if that comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = match self.0.front() {
            Some(TokenTree::Ident(word)) => word == text,
            Some(TokenTree::Punct(sign)) => text.chars().eq([sign.as_char()]),
            _ => false,
        };
        found && self.0.pop_front().is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self) -> Result<String> {
        let Some(TokenTree::Ident(word)) = self.0.front() else { return Err(self.unexpected("a name")) };
        let word = word.to_string();
        self.0.pop_front();
        Ok(word)
    }

    /// What is within the brackets that come next, if they are of this kind.
    pub fn group(&mut self, delimiter: Delimiter) -> Option<Self> {
        let Some(TokenTree::Group(group)) = self.0.front() else { return None };
        let inner = (group.delimiter() == delimiter).then(|| group.stream().into())?;
        self.0.pop_front();
        Some(inner)
    }

    pub fn braces(&mut self) -> Result<Self> {
        self.group(Delimiter::Brace).ok_or_else(|| self.unexpected("braces"))
    }

    pub fn attributes(&mut self) -> Attributes {
        let mut found = Attributes::default();
        while self.eat("#") {
            let inner = self.eat("!");
            let Some(mut attribute) = self.group(Delimiter::Bracket).filter(|_| !inner) else { continue };
            let whole = attribute.text();
            match (attribute.eat("doc") && attribute.eat("=")).then(|| syn::parse2::<syn::LitStr>(attribute.stream())) {
                Some(Ok(line)) => emit!(found.doc, "{}", line.value().trim()),
                _ => found.others.push(whole),
            }
        }
        found
    }

    /// Takes all up to the next such sign outside brackets, and passes that.
    pub fn until(&mut self, sign: &str) -> Self {
        let mut taken = VecDeque::new();
        while !self.is_empty() && !self.eat(sign) {
            taken.extend(self.0.pop_front());
        }
        Self(taken)
    }

    /// Takes an item, as what comes before its braces or its semicolon, and what is within the braces.
    pub fn item(&mut self) -> (Self, Option<Self>) {
        let mut head = VecDeque::new();
        while !self.is_empty() && !self.eat(";") {
            if let Some(body) = self.group(Delimiter::Brace) {
                return (Self(head), Some(body));
            }
            head.extend(self.0.pop_front());
        }
        (Self(head), None)
    }

    /// Passes generic parameters or arguments, if they come next.
    pub fn skip_generics(&mut self) {
        let mut depth = usize::from(self.eat("<"));
        while depth > 0 && !self.is_empty() {
            if self.eat("<") {
                depth += 1;
            } else if self.eat(">") {
                depth -= 1;
            } else {
                self.0.pop_front();
            }
        }
    }

    /// The last name of the path that comes next.
    pub fn path(&mut self) -> Result<String> {
        let mut name = self.word()?;
        while self.eat(":") && self.eat(":") {
            name = self.word()?;
        }
        Ok(name)
    }

    /// Every name, at any depth.
    pub fn words(&self) -> BTreeSet<String> {
        let words = |token: &TokenTree| match token {
            TokenTree::Ident(word) => BTreeSet::from([word.to_string()]),
            TokenTree::Group(group) => Self::from(group.stream()).words(),
            _ => BTreeSet::new(),
        };
        self.0.iter().flat_map(words).collect()
    }

    fn stream(&self) -> TokenStream {
        self.0.iter().cloned().collect()
    }

    fn text(&self) -> String {
        self.stream().to_string().replace(' ', "")
    }

    fn unexpected(&self, wanted: &str) -> Box<dyn std::error::Error> {
        format!("expected {wanted} before `{:.80}`", self.stream().to_string()).into()
    }
}

/// The Rust files in a folder and below it, in order.
pub fn sources(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(sources(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
