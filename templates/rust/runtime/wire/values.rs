//! Scalars, literals, enums and containers.

use std::collections::BTreeMap;
use std::fmt;

use serde::ser::{Error as _, Serialize, SerializeSeq, Serializer};

use super::print::{show_entries, Shown};
use super::{DecodeError, Decoded, Number, Reader, Value, Wire};

/// The type of a place where no value is valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Never {}

impl Wire for Never {
    fn read(value: &Value, _: &mut Reader) -> Decoded<Self> {
        Err(DecodeError::mismatch("no value", value))
    }
}

impl Serialize for Never {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        match *self {}
    }
}

super::deserialize_by_reading!(Never);
super::deserialize_by_reading!(Number);
super::deserialize_by_reading!(Value);

/// Where serde_json has parsed it, the integer `-0` is a double.
fn minus_zero<T: Default>(value: &Value) -> Option<T> {
    (value.as_number() == Number::from_f64(-0.0).as_ref()).then(T::default)
}

macro_rules! plain {
    ($($type:ty, $expected:literal, $convert:expr;)*) => {$(
        impl Wire for $type {
            fn read(value: &Value, _: &mut Reader) -> Decoded<Self> {
                let convert: fn(&Value) -> Option<Self> = $convert;
                convert(value).ok_or_else(|| DecodeError::mismatch($expected, value))
            }
        }
    )*};
}

plain! {
    (), "null", |value| value.is_null().then_some(());
    bool, "a boolean", Value::as_bool;
    i64, "a 64-bit integer", |value| value.as_i64().or_else(|| minus_zero(value));
    u64, "an unsigned 64-bit integer", |value| value.as_u64().or_else(|| minus_zero(value));
    Number, "a number", |value| value.as_number().cloned();
}

impl Wire for Value {
    fn read(value: &Value, _: &mut Reader) -> Decoded<Self> {
        Ok(value.clone())
    }
}

impl Wire for String {
    fn read(value: &Value, _: &mut Reader) -> Decoded<Self> {
        match value {
            Value::String(text) => Ok(text.clone()),
            Value::Utf16(_) => Err(DecodeError::new("a String cannot hold half of a surrogate pair")),
            _ => Err(DecodeError::mismatch("a string", value)),
        }
    }

    fn text(&self) -> Option<&str> {
        Some(self)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn read(value: &Value, reader: &mut Reader) -> Decoded<Self> {
        match value {
            Value::Null => Ok(None),
            _ => T::read(value, reader).map(Some),
        }
    }

    fn text(&self) -> Option<&str> {
        self.as_ref()?.text()
    }

    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.as_ref().map(Shown), f)
    }
}

impl<T: Wire> Wire for Box<T> {
    fn read(value: &Value, reader: &mut Reader) -> Decoded<Self> {
        T::read(value, reader).map(Box::new)
    }

    fn text_at(&self, key: &str) -> Option<&str> {
        T::text_at(self, key)
    }

    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::show(self, f)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn read(value: &Value, reader: &mut Reader) -> Decoded<Self> {
        Items::of(value, reader)?.rest()
    }

    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Shown)).finish()
    }
}

impl<T: Wire> Wire for BTreeMap<String, T> {
    fn read(value: &Value, reader: &mut Reader) -> Decoded<Self> {
        let mut entries = BTreeMap::new();
        for (key, item) in super::objects::entries(value)? {
            let item = T::read(item, reader).map_err(|error| error.at_key(key))?;
            entries.insert(key.clone(), item);
        }
        Ok(entries)
    }

    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        show_entries(&mut map, self);
        map.finish()
    }
}

macro_rules! native_tuples {
    ($(($($item:ident)+))*) => {$(
        impl<$($item: Wire),+> Wire for ($($item,)+) {
            fn read(value: &Value, reader: &mut Reader) -> Decoded<Self> {
                let mut items = Items::of(value, reader)?;
                let tuple = ($(items.required::<$item>()?,)+);
                items.end(tuple)
            }

            #[allow(non_snake_case)]
            fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let ($($item,)+) = self;
                fmt::Debug::fmt(&($(Shown($item),)+), f)
            }
        }
    )*};
}

native_tuples!((A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

/// Reads an array by position.
pub struct Items<'a> {
    items: &'a [Value],
    next: usize,
    reader: &'a mut Reader,
}

impl<'a> Items<'a> {
    pub fn of(value: &'a Value, reader: &'a mut Reader) -> Decoded<Self> {
        match value {
            Value::Array(items) => Ok(Self { items, next: 0, reader }),
            _ => Err(DecodeError::mismatch("an array", value)),
        }
    }

    pub fn optional<T: Wire>(&mut self) -> Decoded<Option<T>> {
        let index = self.next;
        let Some(item) = self.items.get(index) else { return Ok(None) };
        self.next += 1;
        T::read(item, self.reader).map(Some).map_err(|error| error.at_index(index))
    }

    pub fn required<T: Wire>(&mut self) -> Decoded<T> {
        self.optional()?.ok_or_else(|| self.wrong_length("more than"))
    }

    pub fn rest<T: Wire>(&mut self) -> Decoded<Vec<T>> {
        let mut rest = Vec::with_capacity(self.items.len() - self.next);
        while let Some(item) = self.optional()? {
            rest.push(item);
        }
        Ok(rest)
    }

    pub fn end<T>(&mut self, tuple: T) -> Decoded<T> {
        if self.next < self.items.len() {
            return Err(self.wrong_length("at most"));
        }
        Ok(tuple)
    }

    fn wrong_length(&self, bound: &str) -> DecodeError {
        DecodeError::new(format!("expected {bound} {} items, got {}", self.next, self.items.len()))
    }
}

/// Writes a tuple's items, of which only the last ones may be absent.
pub struct ItemWriter<S> {
    target: S,
    has_gap: bool,
}

impl<S: SerializeSeq> ItemWriter<S> {
    pub fn start<T: Serializer<SerializeSeq = S, Error = S::Error>>(target: T) -> Result<Self, S::Error> {
        Ok(Self { target: target.serialize_seq(None)?, has_gap: false })
    }

    pub fn item<V: Serialize>(&mut self, item: Option<&V>) -> Result<(), S::Error> {
        match item {
            Some(_) if self.has_gap => Err(S::Error::custom("a tuple has an item after an absent one")),
            Some(item) => self.target.serialize_element(item),
            None => {
                self.has_gap = true;
                Ok(())
            }
        }
    }

    pub fn end(self) -> Result<S::Ok, S::Error> {
        self.target.end()
    }
}

/// A literal.
pub trait Exact: Sync {
    fn json(&self) -> Value;

    fn is(&self, value: &Value) -> bool;

    /// Whether a tag names this case. `1.0` names the case of `1`, which then refuses it.
    fn is_named_by(&self, tag: &Value) -> bool {
        self.is(tag)
    }

    fn as_text(&self) -> Option<&'static str> {
        None
    }
}

impl dyn Exact {
    pub fn require(&self, value: &Value) -> Decoded<()> {
        if self.is(value) {
            return Ok(());
        }
        Err(DecodeError::not_among(&[self], value))
    }
}

impl Exact for &'static str {
    fn json(&self) -> Value {
        Value::from(*self)
    }

    fn is(&self, value: &Value) -> bool {
        value.as_str() == Some(self)
    }

    fn as_text(&self) -> Option<&'static str> {
        Some(self)
    }
}

impl Exact for bool {
    fn json(&self) -> Value {
        Value::from(*self)
    }

    fn is(&self, value: &Value) -> bool {
        value.as_bool() == Some(*self)
    }
}

impl Exact for i64 {
    fn json(&self) -> Value {
        Value::from(*self)
    }

    fn is(&self, value: &Value) -> bool {
        value.as_i64().or_else(|| minus_zero(value)) == Some(*self)
    }

    fn is_named_by(&self, tag: &Value) -> bool {
        self.is(tag) || (*self as f64).is(tag)
    }
}

impl Exact for f64 {
    fn json(&self) -> Value {
        Value::from(*self)
    }

    fn is(&self, value: &Value) -> bool {
        value.as_number().is_some_and(Number::is_f64) && value.as_f64() == Some(*self)
    }
}

/// Reads an enum: `members[i]` is written as `values[i]`, and `others` are always refused.
pub fn read_enum<T: Clone, Raw: Wire>(
    value: &Value,
    reader: &mut Reader,
    (values, members): (&[&dyn Exact], &[T]),
    others: &[&dyn Exact],
    unrecognized: &[fn(Raw) -> T],
) -> Decoded<T> {
    if let Some(index) = position(values, value) {
        reader.understood += 1;
        return Ok(members[index].clone());
    }
    match unrecognized {
        [keep] if position(others, value).is_none() => Raw::read(value, reader).map(keep),
        _ => Err(DecodeError::not_among(values, value)),
    }
}

#[inline(never)]
fn position(literals: &[&dyn Exact], value: &Value) -> Option<usize> {
    literals.iter().position(|each| each.is(value))
}

impl Reader {
    pub(crate) fn flags(&mut self, value: &Value) -> Decoded<u64> {
        self.understood += 1;
        u64::read(value, self)
    }
}
