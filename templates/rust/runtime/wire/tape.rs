//! JSON as a flat list of tokens. Unlike a `Value`, it borrows its strings and needs one allocation.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, IntoDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::wire::capture::{Captured, TOO_DEEP};
use crate::wire::Kind;

/// As in `capture.rs`, where a project's own copy may keep these two private.
const MAX_DEPTH: usize = 127;
const NUMBER_MARK: &str = "$serde_json::private::Number";

/// An array or an object has the number of tokens inside it. Keys and values take turns.
pub enum Token<'de> {
    Lent(&'de str),
    Scalar(Value),
    Array(usize),
    Object(usize),
}

pub fn record<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Token<'de>>, D::Error> {
    let mut tape = Vec::with_capacity(24);
    Recorder(&mut tape, 0).deserialize(source)?;
    Ok(tape)
}

/// The tokens of one value.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a [Token<'a>]);

impl<'a> Node<'a> {
    #[inline]
    pub fn kind(self) -> Kind {
        match &self.0[0] {
            Token::Lent(_) => Kind::String,
            Token::Scalar(value) => Kind::of(value),
            Token::Array(_) => Kind::Array,
            Token::Object(_) => Kind::Object,
        }
    }

    #[inline]
    pub fn text(self) -> Option<&'a str> {
        match &self.0[0] {
            Token::Lent(text) => Some(text),
            Token::Scalar(value) => value.as_str(),
            _ => None,
        }
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Self> {
        let mut rest = &self.0[1..];
        std::iter::from_fn(move || {
            let item;
            (item, rest) = rest.split_at(match rest.first()? {
                Token::Array(inside) | Token::Object(inside) => 1 + inside,
                _ => 1,
            });
            Some(Node(item))
        })
    }

    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let mut items = self.items();
        std::iter::from_fn(move || Some((items.next()?.text()?, items.next()?)))
    }

    /// The string under a key. The last of a repeated key counts.
    pub fn text_at(self, key: &str) -> Option<&'a str> {
        self.entries().filter(|entry| entry.0 == key).last()?.1.text()
    }

    pub fn to_value(self) -> Value {
        match &self.0[0] {
            Token::Lent(text) => Value::from(*text),
            Token::Scalar(value) => value.clone(),
            Token::Array(_) => self.items().map(Node::to_value).collect(),
            Token::Object(_) => self.entries().map(|(key, item)| (key, item.to_value())).collect(),
        }
    }
}

/// The tape, and the depth of the next value.
struct Recorder<'a, 'de>(&'a mut Vec<Token<'de>>, usize);

impl<'de> Recorder<'_, 'de> {
    fn below(&mut self) -> Recorder<'_, 'de> {
        Recorder(self.0, self.1 + 1)
    }

    /// Makes room for a container's token, and returns where it is.
    fn open<E: Error>(&mut self, deepest: usize) -> Result<usize, E> {
        if self.1 > deepest {
            return Err(E::custom(TOO_DEEP));
        }
        self.0.push(Token::Array(0));
        Ok(self.0.len() - 1)
    }
}

impl<'de> DeserializeSeed<'de> for Recorder<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident($type:ty))*) => {$(
        fn $visit<E: Error>(self, value: $type) -> Result<(), E> {
            Captured::deserialize(value.into_deserializer()).map(|it| self.0.push(Token::Scalar(it.0)))
        }
    )*};
}

impl<'de> Visitor<'de> for Recorder<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    scalars! {
        visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128)
        visit_f64(f64) visit_str(&str) visit_string(String)
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<(), E> {
        self.0.push(Token::Lent(value));
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.push(Token::Scalar(Value::Null));
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        self.deserialize(source)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut source: A) -> Result<(), A::Error> {
        let start = self.open(MAX_DEPTH - 1)?;
        while source.next_element_seed(self.below())?.is_some() {}
        self.0[start] = Token::Array(self.0.len() - start - 1);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut source: A) -> Result<(), A::Error> {
        // A marked number may lie one level below the limit.
        let start = self.open(MAX_DEPTH)?;
        let mut key = start + 1;
        while source.next_key_seed(self.below())?.is_some() {
            if Node(&self.0[key..]).text().is_none() {
                return Err(A::Error::custom("expected a string as a key"));
            }
            source.next_value_seed(self.below())?;
            key = self.0.len();
        }
        // The mark lends its key and owns its digits. A peer's object lends both or neither.
        if let [_, Token::Lent(NUMBER_MARK), Token::Scalar(Value::String(digits))] = &self.0[start..] {
            if let Ok(number) = digits.parse() {
                self.0.truncate(start);
                self.0.push(Token::Scalar(Value::Number(number)));
                return Ok(());
            }
        }
        self.0[start] = Token::Object(self.0.len() - start - 1);
        (self.1 < MAX_DEPTH).then_some(()).ok_or_else(|| A::Error::custom(TOO_DEEP))
    }
}
