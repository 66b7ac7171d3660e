//! Raw JSON. `serde_json::Value` would round long numbers, unless the whole build changed for it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Index;
use std::str::FromStr;

use serde::ser::{Serialize, Serializer};

use super::{text, DecodeError, Number};

/// Any JSON object.
pub type Object = BTreeMap<String, Value>;

/// Any JSON value, with nothing rounded. A `serde_json::Value` converts `into` one.
///
/// `Display` gives its JSON text, and `Debug` masks secrets.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    Array(Vec<Value>),
    Object(Object),
    /// A string with half of a surrogate pair, which a `String` cannot hold.
    Utf16(Vec<u16>),
}

macro_rules! accessors {
    ($($variant:ident: $is:ident, $as:ident -> $type:ty $(, $as_mut:ident)?;)*) => {$(
        /// Whether the value is of this type.
        pub fn $is(&self) -> bool {
            matches!(self, Self::$variant(_))
        }

        /// The value, if it is of this type.
        pub fn $as(&self) -> Option<&$type> {
            let Self::$variant(held) = self else { return None };
            Some(held)
        }

        $(/// The value, if it is of this type.
        pub fn $as_mut(&mut self) -> Option<&mut $type> {
            let Self::$variant(held) = self else { return None };
            Some(held)
        })?
    )*};
}

impl Value {
    accessors! {
        Number: is_number, as_number -> Number;
        String: is_string, as_str -> str;
        Array: is_array, as_array -> Vec<Value>, as_array_mut;
        Object: is_object, as_object -> Object, as_object_mut;
    }

    /// Whether the value is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The value, if it is a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        let Self::Bool(held) = self else { return None };
        Some(*held)
    }

    /// As [`Number::as_i64`].
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number()?.as_i64()
    }

    /// As [`Number::as_u64`].
    pub fn as_u64(&self) -> Option<u64> {
        self.as_number()?.as_u64()
    }

    /// As [`Number::as_f64`].
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number()?.as_f64()
    }

    /// The value under a key, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.get(key)
    }
}

static NULL: Value = Value::Null;

/// Gives `Null` where there is no such key.
impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&NULL)
    }
}

/// Gives `Null` where there is no such item.
impl Index<usize> for Value {
    type Output = Self;

    fn index(&self, index: usize) -> &Self {
        self.as_array().and_then(|items| items.get(index)).unwrap_or(&NULL)
    }
}

macro_rules! conversions {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Number: Number, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize;
    String: String, &str;
    Object: Object;
}

/// As in serde_json, an infinity or NaN gives `Null`.
impl From<f64> for Value {
    fn from(value: f64) -> Self {
        Number::from_f64(value).map_or(Self::Null, Self::Number)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::Array(items.into_iter().map(T::into).collect())
    }
}

impl From<serde_json::Value> for Value {
    fn from(value: serde_json::Value) -> Self {
        use serde_json::Value as Theirs;
        match value {
            Theirs::Null => Self::Null,
            Theirs::Bool(flag) => Self::Bool(flag),
            Theirs::Number(number) => Self::Number(number.into()),
            Theirs::String(text) => Self::String(text),
            Theirs::Array(items) => items.into(),
            Theirs::Object(entries) => {
                Self::Object(entries.into_iter().map(|(key, item)| (key, item.into())).collect())
            }
        }
    }
}

impl PartialEq<serde_json::Value> for Value {
    fn eq(&self, other: &serde_json::Value) -> bool {
        let ours: Self = other.clone().into();
        *self == ours
    }
}

impl PartialEq<&str> for Value {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == Some(other)
    }
}

impl FromStr for Value {
    type Err = DecodeError;

    fn from_str(text: &str) -> Result<Self, DecodeError> {
        super::from_str(text)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => target.serialize_unit(),
            Self::Bool(flag) => target.serialize_bool(*flag),
            Self::Number(number) => number.serialize(target),
            Self::String(text) => target.serialize_str(text),
            Self::Array(items) => target.collect_seq(items),
            Self::Object(entries) => target.collect_map(entries),
            Self::Utf16(units) => text::write_verbatim(&text::quote(units), target),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::print::show_json(self, f)
    }
}

/// A model, or a type of your own, as raw JSON. Unlike `serde_json::to_value`, it holds any number.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value, DecodeError> {
    super::from_value(value)
}
