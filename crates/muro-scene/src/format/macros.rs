//! The two patterns that the format is made of.

/// Declares a table: the keys before the semicolon must be given, and the others may be left out.
///
/// Tables are flat, even where a `type` decides which keys apply, because inside a tagged enum `serde` loses the
/// line of a mistake.
macro_rules! table {
    (
        $(#[$meta:meta])* $name:ident {
            $($(#[$needed_meta:meta])* $needed:ident: $needed_type:ty),*;
            $($(#[$key_meta:meta])* $key:ident: $key_type:ty,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields, expecting = "a table")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$needed_meta])* pub $needed: $needed_type,)*
            $(
                $(#[$key_meta])*
                #[serde(default, skip_serializing_if = "crate::format::Optional::is_left_out")]
                pub $key: $key_type,
            )*
        }

        impl $name {
            /// The table with only the keys that must be given.
            #[allow(clippy::new_without_default)]
            pub fn new($($needed: $needed_type),*) -> Self {
                Self { $($needed,)* $($key: Default::default(),)* }
            }
        }

        impl crate::format::Table for $name {
            fn given_keys(&self) -> Vec<&'static str> {
                let keys = [$((stringify!($key), crate::format::Optional::is_left_out(&self.$key))),*];
                keys.into_iter().filter_map(|(key, left_out): (&str, bool)| (!left_out).then_some(key)).collect()
            }
        }
    };
}

/// Declares a choice of words, which are read in any letter case.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident { $($(#[$word_meta:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$word_meta])* $variant,)+
        }

        impl $name {
            /// The word as a scene spells it.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.word())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
                let text = String::deserialize(parser)?;
                let found = [$(Self::$variant),+].into_iter().find(|own| own.word().eq_ignore_ascii_case(&text));
                found.ok_or_else(|| {
                    serde::de::Error::custom(format!("`{text}` is not one of: {}", [$($word),+].join(", ")))
                })
            }
        }
    };
}
