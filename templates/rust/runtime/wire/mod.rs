//! The wire rules. A value is first captured as JSON, since a tag may follow the keys it explains.

// A protocol need not use every kind of type.
#![allow(dead_code, unused_imports, unused_macros)]

mod error;
mod macros;
mod numbers;
mod objects;
mod print;
mod quick;
mod raw;
mod tape;
mod text;
mod unions;
mod values;

use std::fmt::{self, Debug};

use serde::de::DeserializeOwned;
use serde::Serialize;
use serde_json::value::RawValue;

pub use error::DecodeError;
pub(crate) use macros::*;
pub use numbers::Number;
pub use objects::Extra;
pub(crate) use objects::{Fields, Writer};
pub(crate) use print::{Printer, Shown};
pub(crate) use quick::*;
pub use raw::{to_value, Object, Value};
pub(crate) use tape::Node;
pub(crate) use unions::{by_kind, Kind, Route, Switch};
pub use values::Never;
pub(crate) use values::{read_enum, Exact, ItemWriter, Items};

pub type Decoded<T> = Result<T, DecodeError>;

/// A type of this protocol, or a container of such types.
pub trait Wire: Serialize + DeserializeOwned + Debug {
    #[doc(hidden)]
    fn read(value: &Value, reader: &mut Reader) -> Decoded<Self>;

    /// The string that this is on the wire, if it is one.
    #[doc(hidden)]
    fn text(&self) -> Option<&str> {
        None
    }

    /// The string that this has under a key, if it is an object.
    #[doc(hidden)]
    fn text_at(&self, _key: &str) -> Option<&str> {
        None
    }

    /// `Debug`, with the secrets in maps and raw JSON masked.
    #[doc(hidden)]
    fn show(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(self, f)
    }
}

/// The state of one decoding.
#[derive(Default)]
pub struct Reader {
    /// The declared keys and known enum values met so far, which decide a best fit.
    understood: usize,
    fits: unions::Fits,
}

/// Decodes JSON text.
pub fn from_str<T: Wire>(text: &str) -> Decoded<T> {
    from_slice(text.as_bytes())
}

/// Decodes JSON text in UTF-8.
pub fn from_slice<T: Wire>(bytes: &[u8]) -> Decoded<T> {
    read(&parse(bytes)?)
}

/// Decodes parsed JSON: a `json::Value`, a `serde_json::Value`, or whatever else serializes as JSON.
pub fn from_value<T: Wire>(value: &(impl Serialize + ?Sized)) -> Decoded<T> {
    from_slice(&serde_json::to_vec(value).map_err(DecodeError::syntax)?)
}

pub(crate) fn read<T: Wire>(value: &Value) -> Decoded<T> {
    T::read(value, &mut Reader::default())
}

fn parse(bytes: &[u8]) -> Decoded<Value> {
    let valid: &RawValue = serde_json::from_slice(bytes).map_err(DecodeError::syntax)?;
    let mut tokens = Vec::new();
    text::scan(valid.get(), &mut tokens).map_err(DecodeError::new)?;
    Ok(Node(&tokens).to_value())
}

pub fn constant(text: &str) -> Value {
    parse(text.as_bytes()).expect("a constant is valid JSON")
}

/// The tag that a discriminator implies, as the type of its field.
pub(crate) fn implied<T: Wire>(tag: &str) -> T {
    read(&tag.into()).expect("a field takes its own tag")
}
