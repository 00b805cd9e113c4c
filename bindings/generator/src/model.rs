//! The description, as data.

use std::collections::BTreeSet;

/// A part of the interface that is a module of its own in JavaScript and Python.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The engine in two dimensions.
    D2,
    /// The engine in three dimensions.
    D3,
    /// The level loaders.
    Levels,
}

impl Unit {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::D2, Self::D3, Self::Levels];

    /// The name of its module.
    pub fn name(self) -> &'static str {
        ["d2", "d3", "levels"][self as usize]
    }

    /// What it is, as a sentence.
    pub(crate) fn title(self) -> &'static str {
        ["Muro in two dimensions.", "Muro in three dimensions.", "Muro's level loaders."][self as usize]
    }

    /// What its names begin with in C.
    pub(crate) fn prefix(self) -> &'static str {
        ["muro2", "muro3", "muro"][self as usize]
    }
}

/// The types that a program holds by a handle, with their documentation.
pub(crate) const CLASSES: [(&str, &str); 5] = [
    ("World", "Bodies that move in fixed ticks, and never get through a wall."),
    ("Shape", "A shape in its own frame. It never changes, and any number of bodies and worlds can share it."),
    (
        "Checkpoint",
        "A world's whole state at one moment, for `restore`. It shares all shapes and static bodies with the world.",
    ),
    (
        "Ragdoll",
        "The parts of a ragdoll that has been added. They are ordinary bodies and joints, and stay when it is closed.",
    ),
    ("Clock", "Counts how many fixed ticks each frame is owed."),
];

/// What a word may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Real,
    Signed,
    Unsigned,
}

/// A few numbers of one kind, which each language's own code reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuple {
    pub name: &'static str,
    pub scalar: Scalar,
    pub width: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Number,
    Count,
    /// 64 bits, under a name such as `BodyId`.
    Wide(&'static str),
    Text,
    Path,
    Json,
    Bytes,
    Tuple(Tuple),
    Option(Box<Type>),
    Pair(Box<Type>),
    List(Box<Type>),
    Bulk(Box<Type>),
    Class(String),
    /// A choice, a record or a definition.
    Named(String),
}

impl Type {
    /// The type that it holds, if it is a container.
    pub fn inner(&self) -> Option<&Type> {
        match self {
            Self::Option(inner) | Self::Pair(inner) | Self::List(inner) | Self::Bulk(inner) => Some(inner),
            _ => None,
        }
    }

    /// Itself, or what it holds if it is optional.
    pub fn present(&self) -> &Type {
        if let Self::Option(inner) = self { inner } else { self }
    }

    pub fn is_optional(&self) -> bool {
        matches!(self, Self::Option(_))
    }

    /// The kind and the count of the numbers of an item in bulk.
    pub fn numbers(&self) -> (Scalar, usize) {
        match self {
            Self::Tuple(tuple) => (tuple.scalar, tuple.width),
            Self::Count => (Scalar::Unsigned, 1),
            _ => (Scalar::Real, 1),
        }
    }
}

/// A field, or a variant.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub doc: String,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Choice,
    Record,
    Definition,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub form: Form,
    pub name: String,
    /// The engine's type, whose documentation it borrows.
    pub origin: String,
    pub doc: String,
    /// Whether both dimensions have the same.
    pub shared: bool,
    pub fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    Value,
    Shared,
    Exclusive,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub name: String,
    pub ty: Type,
    pub passing: Passing,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub number: usize,
    /// Its module, from that of its unit.
    pub module: String,
    pub name: String,
    pub doc: String,
    /// The class whose method or constructor it is.
    pub class: Option<String>,
    pub is_method: bool,
    /// They include a method's receiver.
    pub arguments: Vec<Argument>,
    pub result: Option<Type>,
    pub is_fallible: bool,
    /// Whether WebAssembly lacks it.
    pub is_native: bool,
}

impl Function {
    /// Its arguments, without a method's receiver.
    pub fn parameters(&self) -> &[Argument] {
        &self.arguments[usize::from(self.is_method)..]
    }
}

/// The description of one unit.
#[derive(Clone, Debug)]
pub struct Api {
    /// Which unit it is.
    pub unit: Unit,
    /// For each item of the description, the names in it.
    pub mentions: Vec<BTreeSet<String>>,
    pub(crate) declarations: Vec<Declaration>,
    pub(crate) functions: Vec<Function>,
}

impl Api {
    pub(crate) fn declaration(&self, name: &str) -> &Declaration {
        let found = self.declarations.iter().find(|declaration| declaration.name == name);
        found.unwrap_or_else(|| panic!("the description uses the type `{name}`, but does not declare it"))
    }

    /// The definition that a type names, if it names one.
    pub(crate) fn definition(&self, ty: &Type) -> Option<&Declaration> {
        let Type::Named(name) = ty else { return None };
        Some(self.declaration(name)).filter(|declaration| declaration.form == Form::Definition)
    }

    /// Whether an argument of this type can be left out, when all later ones are.
    pub(crate) fn is_omittable(&self, ty: &Type) -> bool {
        let all_optional = |definition: &Declaration| definition.fields.iter().all(|field| field.ty.is_optional());
        ty.is_optional() || self.definition(ty).is_some_and(all_optional)
    }

    /// How many of a function's parameters must be given.
    pub(crate) fn required(&self, function: &Function) -> usize {
        // A body without a shape is rare, so that must be said.
        let is_required = |argument: &Argument| !self.is_omittable(&argument.ty) || argument.name == "shape";
        function.parameters().iter().rposition(is_required).map_or(0, |place| place + 1)
    }

    /// Whether a type is one that passes a test, or holds one at any depth.
    pub(crate) fn holds(&self, ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
        let in_fields = |name: &str| self.declaration(name).fields.iter().any(|field| self.holds(&field.ty, test));
        test(ty)
            || ty.inner().is_some_and(|inner| self.holds(inner, test))
            || matches!(ty, Type::Named(name) if in_fields(name))
    }

    /// Whether some argument holds the declared type.
    pub(crate) fn is_input(&self, name: &str) -> bool {
        let mut arguments = self.functions.iter().flat_map(|function| &function.arguments);
        arguments.any(|argument| self.holds(&argument.ty, &|ty| matches!(ty, Type::Named(own) if own == name)))
    }

    /// Whether some result holds the declared type.
    pub(crate) fn is_output(&self, name: &str) -> bool {
        let mut results = self.functions.iter().flat_map(|function| &function.result);
        results.any(|result| self.holds(result, &|ty| matches!(ty, Type::Named(own) if own == name)))
    }

    /// The declarations, each after those that it uses.
    pub(crate) fn ordered(&self) -> Vec<&Declaration> {
        let uses = |user: &Declaration, used: &&Declaration| {
            self.holds(&Type::Named(user.name.clone()), &|ty| matches!(ty, Type::Named(name) if *name == used.name))
        };
        let mut ordered: Vec<_> = self.declarations.iter().collect();
        ordered.sort_by_cached_key(|user| self.declarations.iter().filter(|used| uses(user, used)).count());
        ordered
    }

    /// The functions of a class, or with `None` the free ones.
    pub(crate) fn functions_of<'a>(&'a self, class: Option<&'a str>) -> impl Iterator<Item = &'a Function> {
        self.functions.iter().filter(move |function| function.class.as_deref() == class)
    }

    /// The classes that it has, with their documentation.
    pub(crate) fn classes(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        CLASSES.into_iter().filter(|(name, _)| self.functions_of(Some(name)).next().is_some())
    }
}
