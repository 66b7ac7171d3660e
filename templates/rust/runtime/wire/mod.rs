//! The wire rules. A value is first captured as JSON, since a tag may follow the keys it explains.

// A protocol need not use every kind of type.
#![allow(dead_code, unused_imports, unused_macros)]

mod capture;
mod error;
mod macros;
mod numbers;
mod objects;
mod print;
mod unions;
mod values;

use std::fmt::{self, Debug};

use serde::de::DeserializeOwned;
use serde::Serialize;
use serde_json::Value;

pub use error::DecodeError;
pub(crate) use macros::*;
pub use objects::Extra;
pub(crate) use objects::{Fields, Writer};
pub(crate) use print::{Printer, Shown};
pub(crate) use unions::{by_kind, Kind, Route, Switch};
pub use values::Never;
pub(crate) use values::{read_enum, write_items, Exact, Items};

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
    T::read(&numbers::parse(bytes)?, &mut Reader::default())
}

/// Decodes parsed JSON.
pub fn from_value<T: Wire>(value: &Value) -> Decoded<T> {
    if capture::is_too_deep(value, 0) {
        return Err(DecodeError::new(capture::TOO_DEEP));
    }
    T::read(value, &mut Reader::default())
}

pub fn constant(text: &str) -> Value {
    serde_json::from_str(text).expect("a constant is valid JSON")
}
