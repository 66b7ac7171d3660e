//! Keeps serde_json from rounding an integer past 64 bits, which it does without a word.

use serde_json::{Number, Value};

use super::{capture::Captured, DecodeError, Decoded};

const TOO_WIDE: &str = "a number past 64 bits needs the `exact-numbers` feature";

/// Parses JSON text. The text tells a wide double from a rounded integer, as `Captured` cannot.
pub fn parse(bytes: &[u8]) -> Decoded<Value> {
    let parsed = match serde_json::from_slice(bytes) {
        Ok(Captured(value)) => Ok(value),
        Err(error) if error.to_string().starts_with(TOO_WIDE) => serde_json::from_slice(bytes),
        Err(error) => Err(error),
    };
    let value = parsed.map_err(DecodeError::syntax)?;
    // Such an integer has at least 19 digits, so it fills one of these chunks.
    let has_digits = bytes.chunks_exact(10).any(|chunk| chunk.iter().all(u8::is_ascii_digit));
    match has_digits.then(|| first_rounded(bytes)).flatten() {
        Some(offset) => Err(DecodeError::new(format!("{TOO_WIDE} at byte {offset}"))),
        None => Ok(value),
    }
}

fn first_rounded(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut in_string) = (0, false);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => at += 1,
            b'-' | b'0'..=b'9' if !in_string => {
                let number = bytes[at..].split(|each| b",]} \t\r\n".contains(each)).next()?;
                if number.len() >= 20 && is_rounded(std::str::from_utf8(number).ok()?) {
                    return Some(at);
                }
                at += number.len() - 1;
            }
            _ => {}
        }
        at += 1;
    }
    None
}

fn is_rounded(number: &str) -> bool {
    let written_back = number.parse::<Number>().map(|parsed| parsed.to_string());
    !number.contains(['.', 'e', 'E']) && written_back.ok().as_deref() != Some(number)
}
