//! Reads any JSON value. Where `Value`'s own `Deserialize` would alter one, this refuses it.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};

/// The limit of serde_json's parser, applied to every other source too.
const MAX_DEPTH: usize = 127;
pub const TOO_DEEP: &str = "nested more than 127 levels deep";

/// Under `arbitrary_precision`, serde_json presents a number as an object with this one key.
const NUMBER_MARK: &str = "$serde_json::private::Number";

pub fn is_too_deep(value: &Value, depth: usize) -> bool {
    let below = |item| is_too_deep(item, depth + 1);
    match value {
        Value::Array(items) => depth == MAX_DEPTH || items.iter().any(below),
        Value::Object(entries) => depth == MAX_DEPTH || entries.values().any(below),
        _ => false,
    }
}

pub struct Captured(pub Value);

impl<'de> Deserialize<'de> for Captured {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Ok(Captured(AtDepth(0).deserialize(source)?.into()))
    }
}

/// A value, with strings that were lent by the input set apart.
enum Part<'de> {
    Lent(&'de str),
    Owned(Value),
}

impl From<Part<'_>> for Value {
    fn from(part: Part<'_>) -> Self {
        match part {
            Part::Lent(text) => text.into(),
            Part::Owned(value) => value,
        }
    }
}

#[derive(Clone, Copy)]
struct AtDepth(usize);

impl AtDepth {
    fn below<E: Error>(self) -> Result<Self, E> {
        if self.0 < MAX_DEPTH {
            Ok(AtDepth(self.0 + 1))
        } else {
            Err(E::custom(TOO_DEEP))
        }
    }
}

impl<'de> DeserializeSeed<'de> for AtDepth {
    type Value = Part<'de>;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Part<'de>, D::Error> {
        source.deserialize_any(self)
    }
}

fn owned<'de, E>(value: impl Into<Value>) -> Result<Part<'de>, E> {
    Ok(Part::Owned(value.into()))
}

fn past_64_bits<E: Error>() -> E {
    E::custom("a number past 64 bits needs the `exact-numbers` feature")
}

/// The parser rounds an integer past 64 bits to a double, and does not say. That leaves 16 or 17
/// digits, where a number that was written as a double, such as `1e21`, mostly has few.
fn looks_rounded(value: f64) -> bool {
    let is_wide = value <= i64::MIN as f64 || value >= u64::MAX as f64;
    is_wide && value.abs() < f64::MAX && format!("{value:.14e}").parse() != Ok(value)
}

fn wide_integer<'de, E: Error>(digits: String) -> Result<Part<'de>, E> {
    match digits.parse::<Number>() {
        Ok(number) if number.to_string() == digits => owned(number),
        _ => Err(past_64_bits()),
    }
}

impl<'de> Visitor<'de> for AtDepth {
    type Value = Part<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Part<'de>, E> {
        owned(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Part<'de>, E> {
        owned(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, source: D) -> Result<Part<'de>, D::Error> {
        self.deserialize(source)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Part<'de>, E> {
        owned(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Part<'de>, E> {
        owned(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Part<'de>, E> {
        owned(value)
    }

    fn visit_i128<E: Error>(self, value: i128) -> Result<Part<'de>, E> {
        wide_integer(value.to_string())
    }

    fn visit_u128<E: Error>(self, value: u128) -> Result<Part<'de>, E> {
        wide_integer(value.to_string())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Part<'de>, E> {
        if looks_rounded(value) && !cfg!(feature = "exact-numbers") {
            return Err(past_64_bits());
        }
        owned(Number::from_f64(value).ok_or_else(|| E::custom("expected a finite number"))?)
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<Part<'de>, E> {
        Ok(Part::Lent(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Part<'de>, E> {
        owned(value)
    }

    fn visit_string<E>(self, value: String) -> Result<Part<'de>, E> {
        owned(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Part<'de>, A::Error> {
        let below = self.below()?;
        let mut items = Vec::<Value>::new();
        while let Some(item) = source.next_element_seed(below)? {
            items.push(item.into());
        }
        owned(items)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Part<'de>, A::Error> {
        let mut entries = Map::new();
        // A marked number may lie one level below the limit, so the check comes last.
        if self.0 > MAX_DEPTH {
            return Err(A::Error::custom(TOO_DEEP));
        }
        let below = AtDepth(self.0 + 1);
        while let Some(key) = source.next_key_seed(below)? {
            let key = match key {
                Part::Lent(key) => Cow::Borrowed(key),
                Part::Owned(Value::String(key)) => Cow::Owned(key),
                Part::Owned(_) => return Err(A::Error::custom("expected a string as a key")),
            };
            let item = source.next_value_seed(below)?;
            // The mark lends its key and owns its digits. A peer's object lends both or neither.
            if let (Cow::Borrowed(NUMBER_MARK), Part::Owned(Value::String(digits))) = (&key, &item)
            {
                if let (true, Ok(number)) = (entries.is_empty(), digits.parse::<Number>()) {
                    return owned(number);
                }
            }
            entries.insert(key.into_owned(), item.into());
        }
        self.below()?;
        owned(entries)
    }
}
