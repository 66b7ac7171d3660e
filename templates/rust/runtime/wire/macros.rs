//! One macro for each kind of type, which implements its traits from a few rules.
//!
//! They expand among the protocol's own names, so they spell out every path that is not reserved.
//! What is marked `#[inline]` is compiled only for the types that a program uses it on.

macro_rules! deserialize_by_reading {
    ($name:ident) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(
                source: D,
            ) -> std::result::Result<Self, D::Error> {
                $crate::wire::quickly(source)
            }
        }
    };
}

/// Implements `Wire`, `Serialize` and `Deserialize`.
macro_rules! codec {
    (
        $name:ident;
        $(quick($node:ident) $quick:block)?
        read($value:ident, $reader:pat) $read:block
        write($this:ident, $target:ident) $write:block
        $($more:item)*
    ) => {
        // A type with a `Never` in it makes some of this unreachable.
        #[allow(unreachable_code, unused_mut, unused_variables)]
        impl Wire for $name {
            #[inline(never)]
            fn read($value: &json::Value, $reader: &mut wire::Reader) -> wire::Decoded<Self> $read
            $($more)*
        }

        #[allow(unreachable_code, unreachable_patterns, unused_mut, unused_variables)]
        impl wire::Quick for $name {
            $(#[inline] fn quick($node: wire::Node) -> Option<Self> $quick)?
        }

        #[allow(unreachable_code, unused_mut, unused_variables)]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&$this, $target: S)
                -> std::result::Result<S::Ok, S::Error> $write
        }

        wire::deserialize_by_reading!($name);
    };
}

/// Implements `Eq` and `Hash`. JSON has no NaN, and equal values are written alike.
macro_rules! key {
    ($name:ident) => {
        impl std::cmp::Eq for $name {}

        impl std::hash::Hash for $name {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                state.write(&serde_json::to_vec(self).unwrap_or_default())
            }
        }
    };
}

/// The first expression. A field with an implied tag has two, and any other just its usual start.
macro_rules! either {
    ($first:expr $(, $second:expr)?) => {
        $first
    };
}

macro_rules! object {
    (
        $name:ident;
        $(tag $tag_key:literal = $tag:literal;)*
        $(required $key:literal => $field:ident $(: $argument:ty)? $(= $implied:expr)?;)*
        $(optional $optional_key:literal => $optional:ident $(= $optional_implied:expr)?;)*
        $(three_state $three_key:literal => $three:ident $(= $three_implied:expr)?;)*
        $(secret $secret:ident;)*
    ) => {
        impl $name {
            /// Makes one from its required fields.
            #[allow(unreachable_code, unused_variables, clippy::all)]
            #[inline]
            pub fn new($($($field: $argument,)?)*) -> Self {
                Self {
                    $($field: wire::either!($($implied,)? $field.into()),)*
                    $($optional: wire::either!($($optional_implied,)? None),)*
                    $($three: wire::either!($($three_implied,)? None),)*
                    extra: Extra::default(),
                }
            }
        }

        wire::key!($name);

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let secrets = &[$(stringify!($secret)),*];
                let mut printer = wire::Printer::start(f, stringify!($name), secrets);
                $(printer.field(stringify!($field), &self.$field);)*
                $(printer.optional(stringify!($optional), &self.$optional);)*
                $(printer.optional(stringify!($three), &self.$three);)*
                printer.end(&self.extra)
            }
        }

        wire::codec! {
            $name;
            quick(node) {
                let slots = &mut [
                    $(($tag_key, None),)* $(($key, None),)*
                    $(($optional_key, None),)* $(($three_key, None),)*
                ];
                let mut slots = wire::Slots::of(node, slots)?;
                $(slots.tag(&$tag)?;)*
                Some(Self {
                    $($field: slots.required()?,)*
                    $($optional: slots.optional()?,)*
                    $($three: slots.three_state()?,)*
                    extra: slots.extra()?,
                })
            }
            read(value, reader) {
                let mut fields = wire::Fields::of(value, reader)?;
                let declared = &[$($tag_key,)* $($key,)* $($optional_key,)* $($three_key,)*];
                $(fields.tag($tag_key, &$tag)?;)*
                Ok(Self {
                    $($field: fields.required($key)?,)*
                    $($optional: fields.optional($optional_key)?,)*
                    $($three: fields.three_state($three_key)?,)*
                    extra: fields.extra(declared)?,
                })
            }
            write(self, target) {
                let mut writer = wire::Writer::start(target, &self.extra)?;
                $(writer.required($tag_key, wire::literal(&$tag))?;)*
                $(writer.required($key, &self.$field)?;)*
                $(writer.optional($optional_key, &self.$optional)?;)*
                $(writer.optional($three_key, &self.$three)?;)*
                writer.end()
            }
            #[inline]
            fn text_at(&self, key: &str) -> Option<&str> {
                match key {
                    $($tag_key => wire::Exact::as_text(&$tag),)*
                    $($key => Wire::text(&self.$field),)*
                    $($optional_key => Wire::text(&self.$optional),)*
                    $($three_key => Wire::text(&self.$three),)*
                    _ => Wire::text(self.extra.get(key)?),
                }
            }
        }
    };
}

/// Gives an integer literal the type `i64`, where it would default to `i32`.
pub fn literal<T: super::Exact>(value: &T) -> &T {
    value
}

macro_rules! choice {
    (
        $name:ident;
        $(variant $variant:ident;)*
        $(literal $unit:ident = $literal:literal;)*
        $(unknown $unknown:ident;)?
        $(tag $tag_key:literal;)?
        $(on $kind:ident => $route:tt;)*
    ) => {
        $(impl $name {
            /// The string that tells the members apart on the wire, also in an unknown one.
            #[inline]
            pub fn tag(&self) -> Option<&str> {
                Wire::text_at(self, $tag_key)
            }
        })?

        impl std::fmt::Debug for $name {
            #[inline]
            #[allow(unused_variables)]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match *self {
                    $(Self::$variant(ref held) => {
                        f.debug_tuple(stringify!($variant)).field(&wire::Shown(held)).finish()
                    })*
                    $(Self::$unit => f.write_str(stringify!($unit)),)*
                    $(Self::$unknown(ref raw) => {
                        f.debug_tuple(stringify!($unknown)).field(&wire::Shown(raw)).finish()
                    })?
                }
            }
        }

        wire::key!($name);
        wire::codec! {
            $name;
            quick(node) {
                match node.kind() {
                    $(wire::Kind::$kind => wire::short_cut!($name, node, $route),)*
                    _ => None,
                }
            }
            read(value, reader) {
                static ROUTES: &[(wire::Kind, wire::Route<$name>)] =
                    &[$((wire::Kind::$kind, wire::route!($name, $route))),*];
                wire::by_kind(ROUTES, value, reader)
            }
            write(self, target) {
                match *self {
                    $(Self::$variant(ref held) => held.serialize(target),)*
                    $(Self::$unit => wire::literal(&$literal).serialize(target),)*
                    $(Self::$unknown(ref raw) => raw.serialize(target),)?
                }
            }
            #[inline]
            fn text_at(&self, key: &str) -> Option<&str> {
                match *self {
                    $(Self::$variant(ref held) => Wire::text_at(held, key),)*
                    $(Self::$unit => None,)*
                    $(Self::$unknown(ref raw) => raw.get(key)?.as_str(),)?
                }
            }
        }
    };
}

/// A route is a `Variant`, a `(Variant = literal)`, a `[best, fit]`, a `{ like }` or a `{ switch }`.
macro_rules! route {
    ($name:ident, $variant:ident) => {
        wire::Route::Pick(|value, reader| Wire::read(value, reader).map($name::$variant))
    };
    ($name:ident, ($unit:ident = $literal:literal)) => {
        wire::Route::Pick(|value, _| {
            <dyn wire::Exact>::require(&$literal, value).map(|()| $name::$unit)
        })
    };
    ($name:ident, [$($candidate:tt),*]) => {
        wire::Route::BestFit(&[$(wire::route!($name, $candidate)),*])
    };
    ($name:ident, {
        $(like $keys:tt most $most:tt => $member:tt;)+
        several => $several:tt;
        other => $unknown:ident;
    }) => {
        wire::Route::ByKeys(
            &[$((wire::route!($name, $member), &$keys, &$most)),+],
            &wire::route!($name, $several),
            $name::$unknown,
        )
    };
    ($name:ident, {
        switch $key:literal;
        $(case $tag:literal => $case:tt;)*
        $(absent => $absent:tt;)?
        $(otherwise => $otherwise:tt;)?
        $(other $($kind:ident)|+ => $unknown:ident;)?
    }) => {
        wire::Route::Switch(wire::Switch {
            key: $key,
            tags: &[$(&$tag),*],
            cases: &[$(wire::route!($name, $case)),*],
            absent: &[$(wire::route!($name, $absent))?],
            otherwise: &[$(wire::route!($name, $otherwise))?],
            unknown: &[$((&[$(wire::Kind::$kind),+], $name::$unknown))?],
        })
    };
}

/// Follows a route as far as string tags decide it.
macro_rules! short_cut {
    ($name:ident, $node:ident, $variant:ident) => {
        wire::pick($node, $name::$variant)
    };
    ($name:ident, $node:ident, {
        switch $key:literal;
        $(case $tag:literal => $case:tt;)*
        $(absent => $absent:tt;)?
        $(otherwise => $otherwise:tt;)?
        $(other $($kind:ident)|+ => $unknown:ident;)?
    }) => {
        match $node.text_at($key) {
            $(text if wire::is_tag(text, &$tag) => wire::short_cut!($name, $node, $case),)*
            _ => wire::slowly($node),
        }
    };
    ($name:ident, $node:ident, $route:tt) => {
        wire::slowly($node)
    };
}

macro_rules! enumeration {
    (
        $name:ident;
        fn $getter:ident -> $borrowed:ty, from $raw:ty, by $borrow:expr;
        $(member $member:ident = $value:literal;)*
        $(synonym $synonym:ident = $main:ident;)*
        $(refuse $other:literal;)*
        $(open $unrecognized:ident;)?
        $(part_of $whole:ident;)?
    ) => {
        $(impl std::convert::From<$name> for $whole {
            #[inline]
            fn from(part: $name) -> Self {
                wire::read(&part.$getter().into()).expect("an enum takes its own members")
            }
        })?

        impl $name {
            $(pub const $synonym: Self = Self::$main;)*

            /// Its value on the wire.
            #[inline]
            pub fn $getter(&self) -> $borrowed {
                match *self {
                    $(Self::$member => $value,)*
                    $(Self::$unrecognized(ref raw) => $borrow(raw),)?
                }
            }
        }

        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(&self.$getter(), f)
            }
        }

        wire::codec! {
            $name;
            read(value, reader) {
                wire::read_enum::<_, $raw>(
                    value,
                    reader,
                    (&[$(&$value),*], &[$(Self::$member),*]),
                    &[$(&$other),*],
                    &[$(Self::$unrecognized)?],
                )
            }
            write(self, target) {
                self.$getter().serialize(target)
            }
            fn text(&self) -> Option<&str> {
                wire::WireValue::into_text(self.$getter())
            }
        }
    };
}

/// What an enum's getter gives.
pub trait WireValue<'a>: Sized {
    fn into_text(self) -> Option<&'a str> {
        None
    }
}

impl WireValue<'_> for i64 {}

impl<'a> WireValue<'a> for &'a str {
    fn into_text(self) -> Option<&'a str> {
        Some(self)
    }
}

macro_rules! string_enum {
    ($name:ident; $($rules:tt)*) => {
        wire::enumeration!($name; fn as_str -> &str, from String, by String::as_str; $($rules)*);

        impl std::str::FromStr for $name {
            type Err = DecodeError;

            #[inline]
            fn from_str(text: &str) -> wire::Decoded<Self> {
                wire::read(&text.into())
            }
        }
    };
}

macro_rules! integer_enum {
    ($name:ident; $($rules:tt)*) => {
        wire::enumeration!($name; fn value -> i64, from i64, by i64::clone; $($rules)*);

        impl std::convert::TryFrom<i64> for $name {
            type Error = DecodeError;

            #[inline]
            fn try_from(value: i64) -> wire::Decoded<Self> {
                wire::read(&value.into())
            }
        }
    };
}

macro_rules! bitset {
    ($name:ident; $($(#[$doc:meta])* flag $flag:ident = $bits:literal;)*) => {
        impl $name {
            $($(#[$doc])* pub const $flag: Self = Self($bits);)*

            /// Whether every bit of `flags` is set.
            pub const fn contains(self, flags: Self) -> bool {
                self.0 & flags.0 == flags.0
            }
        }

        wire::operator!($name, BitOr::bitor, |a, b| a | b);
        wire::operator!($name, BitAnd::bitand, |a, b| a & b);
        wire::operator!($name, Sub::sub, |a, b| a & !b);
        wire::codec! {
            $name;
            read(value, reader) { reader.flags(value).map(Self) }
            write(self, target) { target.serialize_u64(self.0) }
        }
    };
}

macro_rules! operator {
    ($name:ident, $trait:ident::$method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl std::ops::$trait for $name {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($bits)
            }
        }
    };
}

macro_rules! exact {
    ($name:ident; is $literal:literal;) => {
        wire::codec! {
            $name;
            read(value, _) { <dyn wire::Exact>::require(&$literal, value).map(|()| Self) }
            write(self, target) { wire::literal(&$literal).serialize(target) }
            fn text(&self) -> Option<&str> {
                wire::Exact::as_text(&$literal)
            }
        }
    };
}

macro_rules! newtype {
    ($name:ident;) => {
        impl std::fmt::Debug for $name {
            #[inline]
            #[allow(unused_variables)]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($name)).field(&wire::Shown(&self.0)).finish()
            }
        }

        wire::key!($name);
        wire::codec! {
            $name;
            read(value, reader) { Wire::read(value, reader).map(Self) }
            write(self, target) { self.0.serialize(target) }
        }
    };
}

macro_rules! tuple {
    ($name:ident; $(required $item:tt;)* $(optional $optional:tt;)* $(rest $rest:tt;)?) => {
        impl std::fmt::Debug for $name {
            #[inline]
            #[allow(unused_variables)]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_tuple(stringify!($name))
                    $(.field(&wire::Shown(&self.$item)))*
                    $(.field(&wire::Shown(&self.$optional)))*
                    $(.field(&wire::Shown(&self.$rest)))?
                    .finish()
            }
        }

        wire::key!($name);
        wire::codec! {
            $name;
            read(value, reader) {
                let mut items = wire::Items::of(value, reader)?;
                #[allow(clippy::init_numbered_fields)]
                let tuple = Self {
                    $($item: items.required()?,)*
                    $($optional: items.optional()?,)*
                    $($rest: items.rest()?,)?
                };
                items.end(tuple)
            }
            write(self, target) {
                let mut writer = wire::ItemWriter::start(target)?;
                $(writer.item(Some(&self.$item))?;)*
                $(writer.item(self.$optional.as_ref())?;)*
                $(self.$rest.iter().try_for_each(|item| writer.item(Some(item)))?;)?
                writer.end()
            }
        }
    };
}

macro_rules! method {
    ($name:ident, $wire_name:literal, $params:ty $(=> $result:ty)?) => {
        impl super::Method for $name {
            const NAME: &'static str = $wire_name;
            type Params = $params;
        }

        $(impl super::Request for $name {
            type Result = $result;
        })?
    };
}

pub(crate) use {
    bitset, choice, codec, deserialize_by_reading, either, enumeration, exact, integer_enum, key,
    method, newtype, object, operator, route, short_cut, string_enum, tuple,
};
