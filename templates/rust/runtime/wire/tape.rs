//! JSON as a flat list of tokens. Unlike a `Value`, it borrows its strings and needs one allocation.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{text, DecodeError, Decoded, Kind, Number, Value};

/// The limit of serde_json's parser, applied to every other source too.
pub const MAX_DEPTH: usize = 127;
pub const TOO_DEEP: &str = "nested more than 127 levels deep";

/// Under `arbitrary_precision`, serde_json presents a number as an object with this one key.
const NUMBER_MARK: &str = "$serde_json::private::Number";
/// Asked for a newtype of this name, serde_json presents the value's text under this one key.
/// `RawValue` asks in the same way, but cannot go on if the source turns out to have no text.
const TEXT_MARK: &str = "$serde_json::private::RawValue";

/// An array or an object has the number of tokens inside it. Keys and values take turns.
pub enum Token<'de> {
    Borrowed(&'de str),
    Scalar(Value),
    Array(usize),
    Object(usize),
}

/// Reads the next value of a source: from its text if it has that, so that no digit is lost.
#[inline]
pub fn read<'de, T, D: Deserializer<'de>>(source: D, decode: fn(Node) -> Decoded<T>) -> Result<T, D::Error> {
    let mut tape = Tape { tokens: Vec::with_capacity(24), is_parsed: false };
    if text::is_serde_json::<D::Error>() {
        source.deserialize_newtype_struct(TEXT_MARK, Recorder(&mut tape, 0))?;
    } else {
        tape.is_parsed = true;
        source.deserialize_any(Recorder(&mut tape, 0))?;
    }
    let mut owned = String::new();
    let outcome = tape.into_tokens(&mut owned).and_then(|tokens| decode(Node(&tokens)));
    outcome.map_err(D::Error::custom)
}

struct Tape<'de> {
    tokens: Vec<Token<'de>>,
    /// The source gave the value itself, as another format or one of serde's buffers does.
    is_parsed: bool,
}

impl<'a> Tape<'a> {
    /// `owned` is a home for a text that cannot be borrowed from the source.
    fn into_tokens(mut self, owned: &'a mut String) -> Decoded<Vec<Token<'a>>> {
        let json = match &mut self.tokens[..] {
            _ if self.is_parsed => return Ok(self.tokens),
            [Token::Object(_), Token::Borrowed(TEXT_MARK), Token::Borrowed(json)] => *json,
            [Token::Object(_), Token::Borrowed(TEXT_MARK), Token::Scalar(Value::String(json))] => {
                std::mem::swap(owned, json);
                owned
            }
            _ => return Ok(self.tokens),
        };
        self.tokens.clear();
        text::scan(json, &mut self.tokens).map_err(DecodeError::new)?;
        Ok(self.tokens)
    }
}

/// The tokens of one value.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a [Token<'a>]);

impl<'a> Node<'a> {
    #[inline]
    pub fn kind(self) -> Kind {
        match &self.0[0] {
            Token::Borrowed(_) => Kind::String,
            Token::Scalar(value) => Kind::of(value),
            Token::Array(_) => Kind::Array,
            Token::Object(_) => Kind::Object,
        }
    }

    #[inline]
    pub fn text(self) -> Option<&'a str> {
        match &self.0[0] {
            Token::Borrowed(text) => Some(text),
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
            Token::Borrowed(text) => Value::from(*text),
            Token::Scalar(value) => value.clone(),
            Token::Array(_) => Value::Array(self.items().map(Node::to_value).collect()),
            Token::Object(_) => {
                Value::Object(self.entries().map(|(key, item)| (key.into(), item.to_value())).collect())
            }
        }
    }
}

/// The tape, and the depth of the next value.
struct Recorder<'a, 'de>(&'a mut Tape<'de>, usize);

impl<'de> Recorder<'_, 'de> {
    fn below(&mut self) -> Recorder<'_, 'de> {
        Recorder(self.0, self.1 + 1)
    }

    /// Makes room for a container's token, and returns where it is.
    fn open<E: Error>(&mut self, deepest: usize) -> Result<usize, E> {
        if self.1 > deepest {
            return Err(E::custom(TOO_DEEP));
        }
        self.0.tokens.push(Token::Array(0));
        Ok(self.0.tokens.len() - 1)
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
            self.0.tokens.push(Token::Scalar(value.into()));
            Ok(())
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
        visit_str(&str) visit_string(String)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        let number = Number::from_f64(value).ok_or_else(|| E::custom("expected a finite number"))?;
        self.0.tokens.push(Token::Scalar(Value::Number(number)));
        Ok(())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        self.0.is_parsed = true;
        self.deserialize(source)
    }

    fn visit_borrowed_str<E>(self, value: &'de str) -> Result<(), E> {
        self.0.tokens.push(Token::Borrowed(value));
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.0.tokens.push(Token::Scalar(Value::Null));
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
        self.0.tokens[start] = Token::Array(self.0.tokens.len() - start - 1);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut source: A) -> Result<(), A::Error> {
        // A marked number may lie one level below the limit.
        let start = self.open(MAX_DEPTH)?;
        let mut key = start + 1;
        while source.next_key_seed(self.below())?.is_some() {
            if Node(&self.0.tokens[key..]).text().is_none() {
                return Err(A::Error::custom("expected a string as a key"));
            }
            source.next_value_seed(self.below())?;
            key = self.0.tokens.len();
        }
        // The mark's key is borrowed and its digits are not. In a peer's object, both are or neither.
        if let [_, Token::Borrowed(NUMBER_MARK), Token::Scalar(Value::String(digits))] = &self.0.tokens[start..] {
            if let Ok(number) = digits.parse() {
                self.0.tokens.truncate(start);
                self.0.tokens.push(Token::Scalar(Value::Number(number)));
                return Ok(());
            }
        }
        self.0.tokens[start] = Token::Object(self.0.tokens.len() - start - 1);
        (self.1 < MAX_DEPTH).then_some(()).ok_or_else(|| A::Error::custom(TOO_DEEP))
    }
}
