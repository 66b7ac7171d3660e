//! `Debug` without the secrets.

use std::fmt::{self, Debug};

use super::{Extra, Value, Wire};

const MASK: &str = "***";

// Each is compared with a name's words, in lower case and with a space around each.
const SECRET_PARTS: &[&str] = &["{secret parts}"];
const PUBLIC_ENDINGS: &[&str] = &["{public endings}"];
const SECRET_KEYS: &[&str] = &["{secret keys}"];

/// True for `DB_PASSWORD` and `privateKey`, but not for `maxTokens` or `TOKEN_TTL`.
fn is_secret_name(name: &str) -> bool {
    let mut words = String::from(" ");
    let mut previous = ' ';
    for letter in name.chars().chain([' ']) {
        let starts_word = previous.is_ascii_lowercase() && letter.is_ascii_uppercase();
        if starts_word || (previous.is_ascii_alphabetic() && !letter.is_ascii_alphabetic()) {
            words.push(' ');
        }
        if letter.is_ascii_alphabetic() {
            words.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    let is_public = PUBLIC_ENDINGS.iter().any(|ending| words.ends_with(ending));
    SECRET_KEYS.contains(&name) || (!is_public && SECRET_PARTS.iter().any(|part| words.contains(part)))
}

/// Prints a value with the secrets in its maps and raw JSON masked.
pub struct Shown<'a, T>(pub &'a T);

impl<T: Wire> Debug for Shown<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.show(f)
    }
}

/// No type declares these keys, so only a key's name can tell that it holds a secret.
pub fn show_entries<'a, T: Wire + 'a>(
    map: &mut fmt::DebugMap<'_, '_>,
    entries: impl IntoIterator<Item = (&'a String, &'a T)>,
) {
    for (key, value) in entries {
        if is_secret_name(key) {
            map.entry(key, &MASK);
        } else {
            map.entry(key, &Shown(value));
        }
    }
}

pub fn show_json(value: &Value, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match value {
        Value::Array(items) => items.show(f),
        Value::Object(entries) => entries.show(f),
        scalar => fmt::Display::fmt(scalar, f),
    }
}

/// Prints the fields that are set.
pub struct Printer<'a, 'b> {
    target: fmt::DebugStruct<'a, 'b>,
    secrets: &'a [&'a str],
}

impl<'a, 'b> Printer<'a, 'b> {
    pub fn start(f: &'a mut fmt::Formatter<'b>, name: &str, secrets: &'a [&'a str]) -> Self {
        Self { target: f.debug_struct(name), secrets }
    }

    pub fn field<T: Wire>(&mut self, name: &str, value: &T) {
        let shown: &dyn Debug = &Shown(value);
        let masked = if self.secrets.contains(&name) { &MASK } else { shown };
        self.target.field(name.trim_start_matches("r#"), masked);
    }

    pub fn optional<T: Wire>(&mut self, name: &str, value: &Option<T>) {
        if value.is_some() {
            self.field(name, value);
        }
    }

    pub fn end<T: Wire>(&mut self, extra: &Extra<T>) -> fmt::Result {
        if !extra.is_unused() {
            self.target.field("extra", extra);
        }
        self.target.finish()
    }
}
