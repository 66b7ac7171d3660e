//! JSON text. serde_json checks its syntax, but would round its numbers, so it is split here.

use std::any::type_name;

use serde::ser::{Error, Serialize, Serializer};
use serde_json::value::RawValue;

use super::tape::{Token, MAX_DEPTH, TOO_DEEP};
use super::{Number, Value};

const MALFORMED: &str = "expected JSON, got malformed text";

/// Whether a serializer's or a deserializer's error type is serde_json's, and so whether it is.
#[inline]
pub fn is_serde_json<E>() -> bool {
    type_name::<E>() == type_name::<serde_json::Error>()
}

/// Whether a serializer keeps any number's digits.
pub fn takes_verbatim<S: Serializer>() -> bool {
    let builds_tree = type_name::<S::Ok>() == type_name::<serde_json::Value>();
    // A tree holds this number only under `arbitrary_precision`.
    is_serde_json::<S::Error>() && (!builds_tree || "1e999".parse::<serde_json::Number>().is_ok())
}

/// Writes JSON text as it is, or fails where the target would alter it.
pub fn write_verbatim<S: Serializer>(text: &str, target: S) -> Result<S::Ok, S::Error> {
    if !takes_verbatim::<S>() {
        return Err(S::Error::custom("only JSON text can hold this number or string exactly"));
    }
    serde_json::from_str::<&RawValue>(text).map_err(S::Error::custom)?.serialize(target)
}

/// A JSON string of these UTF-16 code units.
pub fn quote(units: &[u16]) -> String {
    let mut text = String::from('"');
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(plain) if plain >= ' ' && plain != '"' && plain != '\\' => text.push(plain),
            Ok(special) => text += &format!("\\u{:04x}", u32::from(special)),
            Err(half) => text += &format!("\\u{:04x}", half.unpaired_surrogate()),
        }
    }
    text + "\""
}

/// Lists the tokens of a text that serde_json has found valid.
pub fn scan<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) -> Result<(), &'static str> {
    let bytes = text.as_bytes();
    // The innermost open container. Until it closes, its token has the place of the one around it.
    let mut open = usize::MAX;
    let mut scratch = String::new();
    let mut depth = 0;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = string(text, at, tokens, &mut scratch)?,
            b'[' | b'{' if depth == MAX_DEPTH => return Err(TOO_DEEP),
            b'[' | b'{' => {
                tokens.push(Token::Array(open));
                open = tokens.len() - 1;
                depth += 1;
            }
            b']' | b'}' => {
                let Some(&Token::Array(outer)) = tokens.get(open) else { return Err(MALFORMED) };
                let inside = tokens.len() - open - 1;
                tokens[open] = if byte == b']' { Token::Array(inside) } else { Token::Object(inside) };
                open = outer;
                depth -= 1;
            }
            b'-' | b'0'..=b'9' => {
                let is_digit = |each: &&u8| matches!(each, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
                let end = at + bytes[at..].iter().take_while(is_digit).count();
                tokens.push(Token::Scalar(Value::Number(Number::written_as(&text[at..end]))));
                at = end - 1;
            }
            // No other letter of these three words starts a token.
            b'n' => tokens.push(Token::Scalar(Value::Null)),
            b't' => tokens.push(Token::Scalar(Value::Bool(true))),
            b'f' => tokens.push(Token::Scalar(Value::Bool(false))),
            _ => {}
        }
        at += 1;
    }
    if depth > 0 || tokens.is_empty() {
        return Err(MALFORMED);
    }
    Ok(())
}

/// Adds the string whose opening quote is at `start`, and returns where its closing one is.
#[inline]
fn string<'a>(
    text: &'a str,
    start: usize,
    tokens: &mut Vec<Token<'a>>,
    scratch: &mut String,
) -> Result<usize, &'static str> {
    let end = next_special(text.as_bytes(), start + 1).ok_or(MALFORMED)?;
    if text.as_bytes()[end] == b'"' {
        tokens.push(Token::Borrowed(&text[start + 1..end]));
        return Ok(end);
    }
    let (value, end) = unescape(text, start, scratch).ok_or(MALFORMED)?;
    if matches!(value, Value::Utf16(_)) && text[end + 1..].trim_start().starts_with(':') {
        return Err("a key has half of a surrogate pair");
    }
    tokens.push(Token::Scalar(value));
    Ok(end)
}

/// The place of the next quote or backslash. It tests eight bytes at a time.
#[inline]
fn next_special(bytes: &[u8], mut at: usize) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xFF;
    while let Some(chunk) = bytes.get(at..at + 8) {
        let word = u64::from_le_bytes(chunk.try_into().ok()?);
        let equal_to = |byte: u8| {
            let difference = word ^ (ONES * u64::from(byte));
            difference.wrapping_sub(ONES) & !difference & (ONES << 7)
        };
        match equal_to(b'"') | equal_to(b'\\') {
            0 => at += 8,
            found => return Some(at + found.trailing_zeros() as usize / 8),
        }
    }
    Some(at + bytes.get(at..)?.iter().position(|&byte| byte == b'"' || byte == b'\\')?)
}

/// Reads a string that has escapes, and finds its closing quote.
fn unescape(text: &str, start: usize, scratch: &mut String) -> Option<(Value, usize)> {
    let bytes = text.as_bytes();
    // All that came before `scratch`, once there has been half of a surrogate pair.
    let mut units = Vec::new();
    let mut at = start + 1;
    scratch.clear();
    loop {
        let end = next_special(bytes, at)?;
        scratch.push_str(text.get(at..end)?);
        if bytes[end] == b'"' && units.is_empty() {
            return Some((Value::String(scratch.clone()), end));
        }
        if bytes[end] == b'"' {
            units.extend(scratch.encode_utf16());
            return Some((Value::Utf16(units), end));
        }
        let (code, length) = escape(&text[end..])?;
        at = end + length;
        if let Some(letter) = char::from_u32(code) {
            scratch.push(letter);
        } else {
            units.extend(std::mem::take(scratch).encode_utf16());
            units.push(code as u16);
        }
    }
}

/// The code point and the length of the escape that starts a text, or of two that are a pair.
#[inline]
fn escape(text: &str) -> Option<(u32, usize)> {
    let letter = match *text.as_bytes().get(1)? {
        b'b' => 0x08,
        b'f' => 0x0C,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'u' => {
            let unit = |at: usize| u32::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
            return Some(match (unit(0)?, unit(6)) {
                (high @ 0xD800..=0xDBFF, Some(low @ 0xDC00..=0xDFFF)) => {
                    (0x10000 + (((high & 0x3FF) << 10) | (low & 0x3FF)), 12)
                }
                (single, _) => (single, 6),
            });
        }
        itself => itself,
    };
    Some((letter.into(), 2))
}
