//! A JSON number that keeps every digit.

use std::fmt;
use std::str::FromStr;

use serde::ser::{Serialize, Serializer};

use super::{text, DecodeError};

/// Any JSON number. One that no integer and no double holds is kept as its text.
///
/// As in serde_json, `7` and `7.0` are not equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Held);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Held {
    Unsigned(u64),
    Negative(i64),
    /// The bits of a finite double.
    Double(u64),
    Text(Box<str>),
}

impl Number {
    /// The number, unless it is infinite or NaN.
    pub fn from_f64(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self(Held::Double(value.to_bits())))
    }

    /// The number, if it is written as an integer and fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.0 {
            Held::Unsigned(value) => value.try_into().ok(),
            Held::Negative(value) => Some(value),
            Held::Double(_) | Held::Text(_) => None,
        }
    }

    /// The number, if it is written as an integer and fits.
    pub fn as_u64(&self) -> Option<u64> {
        match self.0 {
            Held::Unsigned(value) => Some(value),
            Held::Negative(_) | Held::Double(_) | Held::Text(_) => None,
        }
    }

    /// The nearest double, unless that is infinite.
    pub fn as_f64(&self) -> Option<f64> {
        match self.0 {
            Held::Unsigned(value) => Some(value as f64),
            Held::Negative(value) => Some(value as f64),
            Held::Double(bits) => Some(f64::from_bits(bits)),
            Held::Text(ref text) => text.parse().ok().filter(|value: &f64| value.is_finite()),
        }
    }

    /// Whether it has a fraction or an exponent, and a double holds it.
    pub fn is_f64(&self) -> bool {
        matches!(self.0, Held::Double(_))
    }

    /// Reads a number that is known to be valid JSON.
    pub(crate) fn written_as(text: &str) -> Self {
        let held = if let Ok(value) = text.parse::<u64>() {
            Some(value.into())
        } else if text.contains(['.', 'e', 'E']) {
            exact_double(text).and_then(Self::from_f64)
        } else {
            text.parse::<i64>().ok().map(Self::from)
        };
        held.unwrap_or_else(|| Self(Held::Text(text.into())))
    }
}

/// The double that is written back as the same number, if there is one.
fn exact_double(text: &str) -> Option<f64> {
    let value: f64 = text.parse().ok()?;
    // A double holds any 15 digits, unless an exponent takes them out of its range.
    if text.len() <= 15 && value.is_normal() {
        return Some(value);
    }
    let shortest = serde_json::Number::from_f64(value)?.to_string();
    (shortest == text || scaled(&shortest)? == scaled(text)?).then_some(value)
}

/// The double that a peer meant by up to 17 digits, as in `0.10000000000000001` for 0.1.
fn near_double(text: &str) -> Option<f64> {
    let value = text.parse().ok().filter(|value: &f64| value.is_normal())?;
    let loses_fraction = value.fract() == 0.0 && value.abs() < (1_u64 << 53) as f64;
    (text.contains(['.', 'e', 'E']) && !loses_fraction && scaled(text)?.0.len() <= 17).then_some(value)
}

/// The digits with no zero at either end, and the power of ten that they lack.
fn scaled(text: &str) -> Option<(String, i64)> {
    let unsigned = text.trim_start_matches('-');
    let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{whole}{fraction}");
    let digits = all.trim_end_matches('0');
    if digits.is_empty() {
        return Some((String::new(), 0));
    }
    let zeros = i64::from(power.parse::<i32>().ok()?) + whole.len() as i64 - digits.len() as i64;
    Some((digits.trim_start_matches('0').to_owned(), zeros))
}

macro_rules! from_integers {
    ($($type:ty)*) => {$(
        impl From<$type> for Number {
            fn from(value: $type) -> Self {
                Self(match (u64::try_from(value), i64::try_from(value)) {
                    (Ok(unsigned), _) => Held::Unsigned(unsigned),
                    (_, Ok(negative)) => Held::Negative(negative),
                    _ => Held::Text(value.to_string().into()),
                })
            }
        }
    )*};
}

from_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl From<serde_json::Number> for Number {
    fn from(number: serde_json::Number) -> Self {
        Self::written_as(&number.to_string())
    }
}

impl FromStr for Number {
    type Err = DecodeError;

    fn from_str(text: &str) -> Result<Self, DecodeError> {
        super::from_str(text)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, target: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Held::Unsigned(value) => target.serialize_u64(value),
            Held::Negative(value) => target.serialize_i64(value),
            Held::Double(bits) => target.serialize_f64(f64::from_bits(bits)),
            Held::Text(ref digits) => match near_double(digits) {
                Some(value) if !text::takes_verbatim::<S>() => target.serialize_f64(value),
                _ => text::write_verbatim(digits, target),
            },
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
