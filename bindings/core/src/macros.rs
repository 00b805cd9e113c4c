//! The forms in which the description declares things. `muro-generator` reads the same text.
//!
//! Whatever has no documentation of its own takes that of the engine's item of the same name.

/// Functions that are the engine's own, with the same arguments.
macro_rules! forward {
    ($owner:ident; $($(#[doc = $doc:literal])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        $(pub fn $name($($argument: $type),*) $(-> $result)? {
            $owner::$name($($argument),*)
        })*
    };
}

/// An enum that is only given out. The engine's variants may carry data, which is left behind.
macro_rules! outcome {
    ($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $own_doc:literal])* $variant:ident,)* }) => {
        impl $crate::wire::Put for $name {
            fn put(&self, writer: &mut $crate::wire::Writer) {
                let place = [$(matches!(self, $name::$variant { .. })),*].iter().position(|&matches| matches);
                writer.number(place.expect("the description lists every variant") as f64);
            }
        }
    };
}

/// An enum that is taken in too. A variant that carries data is followed by the value that it stands for.
macro_rules! choice {
    ($(#[doc = $doc:literal])* $name:ident { $($(#[doc = $own_doc:literal])* $variant:ident $(($data:expr))?,)* }) => {
        outcome! { $name { $($variant,)* } }

        impl $crate::wire::Take for $name {
            fn take(reader: &mut $crate::wire::Reader) -> $crate::failure::Result<Self> {
                let variants = [$($name::$variant $(($data))?),*];
                Ok(variants[reader.whole(0.0, variants.len() as f64 - 1.0)? as usize])
            }
        }
    };
}

/// Plain data that is given out. With `struct`, it declares the type as well. Otherwise `field: T` reads a field,
/// `field(): T` calls a method, and `field: T = expression` works the value out.
macro_rules! record {
    ($(#[doc = $doc:literal])* struct $name:ident { $($(#[doc = $own_doc:literal])* $field:ident: $type:ty,)* }) => {
        pub struct $name {
            $(pub $field: $type,)*
        }

        record! { $name as record { $($field: $type,)* } }
    };
    (
        $(#[doc = $doc:literal])* $name:ty as $it:ident {
            $($(#[doc = $own_doc:literal])* $field:ident $(($($none:tt)*))?: $type:ty $(= $value:expr)?,)*
        }
    ) => {
        impl $crate::wire::Put for $name {
            fn put(&self, writer: &mut $crate::wire::Writer) {
                let $it = self;
                $(<$type as $crate::wire::Put>::put(&either!($($value)?; $it.$field $(($($none)*))?), writer);)*
            }
        }
    };
}

/// Options that are taken in. Those in the first braces are read by hand, and must be given unless they are an `Option`.
/// Those in the second are all optional, and `apply` hands them to one of the engine's builders in this order: `field: T`
/// to its method of that name, and `field: T => expression` in any other way.
///
/// C lays the fields out in this order, so a new one goes at the very end.
macro_rules! definition {
    (
        $(#[doc = $doc:literal])* $name:ident { $($(#[doc = $given_doc:literal])* $given:ident: $given_type:ty,)* }
        $(for $builder:ty as $def:ident {
            $($(#[doc = $own_doc:literal])* $field:ident: $type:ty $(=> $apply:expr)?,)*
        })?
    ) => {
        #[derive(Clone)]
        pub struct $name {
            $(pub $given: $given_type,)*
            $($(pub $field: Option<$type>,)*)?
        }

        impl $crate::wire::Take for $name {
            fn take(reader: &mut $crate::wire::Reader) -> $crate::failure::Result<Self> {
                #[allow(non_camel_case_types)]
                enum Place { End, $($given,)* $($($field,)*)? }
                $(let mut $given = None;)*
                $($(let mut $field = None;)*)?
                loop {
                    match reader.whole(0.0, u32::MAX.into())? as u32 {
                        place if place == Place::End as u32 => break,
                        $(place if place == Place::$given as u32 => {
                            $given = Some(reader.field(stringify!($given), $crate::wire::Take::set)?);
                        })*
                        $($(place if place == Place::$field as u32 => {
                            $field = Some(reader.field(stringify!($field), $crate::wire::Take::set)?);
                        })*)?
                        _ => return Err($crate::failure::Failure::internal("a definition has an unknown field")),
                    }
                }
                Ok(Self {
                    $($given: $given.map_or_else(|| $crate::wire::Take::absent(stringify!($given)), Ok)?,)*
                    $($($field,)*)?
                })
            }
        }

        $(impl $name {
            pub fn apply(&self, mut $def: $builder) -> $crate::failure::Result<$builder> {
                $(if let Some($field) = Clone::clone(&self.$field) {
                    $def = either!($($apply)?; $def.$field($field));
                })*
                Ok($def)
            }
        })?
    };
}

/// The first expression if there is one, or else the second.
macro_rules! either {
    (; $second:expr) => {
        $second
    };
    ($first:expr; $second:expr) => {
        $first
    };
}
