//! Why a value was refused, and where.

use std::fmt;

use super::{Exact, Kind, Value};

const SHOWN_CHOICES: usize = 8;
const SHOWN_CHARACTERS: usize = 60;
const MISSING: &str = "expected a required key, got an object without it";

/// A value that its type does not allow, or text that is not JSON.
#[derive(Clone, PartialEq, Eq)]
pub struct DecodeError(Box<Fault>);

/// Boxed, so that a result is no larger than its value, and cheap to pass on.
#[derive(Clone, PartialEq, Eq)]
struct Fault {
    message: String,
    /// Innermost first, since they are added while the error travels outward.
    steps: Vec<String>,
}

impl DecodeError {
    /// Where the fault is, such as `$.items[2].name`.
    pub fn path(&self) -> String {
        let steps = self.0.steps.iter().rev();
        steps.fold("$".to_owned(), |path, step| path + step)
    }

    /// What was expected, and what came.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Fault { message: message.into(), steps: Vec::new() }))
    }

    pub(crate) fn syntax(error: serde_json::Error) -> Self {
        Self::new(error.to_string())
    }

    #[cold]
    pub(crate) fn missing(key: &str) -> Self {
        Self::new(MISSING).at_key(key)
    }

    /// Names the value's type alone: the value could be a secret.
    #[cold]
    pub(crate) fn mismatch(expected: &str, value: &Value) -> Self {
        Self::new(format!("expected {expected}, got {}", Kind::of(value).name()))
    }

    #[cold]
    pub(crate) fn not_among(choices: &[&dyn Exact], value: &Value) -> Self {
        let first = choices.iter().take(SHOWN_CHOICES);
        let mut shown: Vec<_> = first.map(|choice| choice.json().to_string()).collect();
        match choices.len() {
            0 => shown.push("no value".to_owned()),
            count if count > SHOWN_CHOICES => shown.push(format!("{} more", count - SHOWN_CHOICES)),
            _ => {}
        }
        let expected = shown.join(" or ");
        if value.is_array() || value.is_object() {
            return Self::mismatch(&expected, value);
        }
        let got: String = value.to_string().chars().take(SHOWN_CHARACTERS).collect();
        Self::new(format!("expected {expected}, got {got}"))
    }

    #[cold]
    pub(crate) fn at_key(mut self, key: &str) -> Self {
        let is_plain = key.starts_with(|c: char| !c.is_ascii_digit())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        self.0.steps.push(if is_plain {
            format!(".{key}")
        } else {
            format!("[{}]", Value::from(key))
        });
        self
    }

    #[cold]
    pub(crate) fn at_index(mut self, index: usize) -> Self {
        self.0.steps.push(format!("[{index}]"));
        self
    }

    /// How far decoding got, to choose among the errors of a union's members.
    pub(crate) fn progress(&self) -> (usize, bool) {
        (self.0.steps.len(), self.0.message != MISSING)
    }
}

impl fmt::Debug for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fault { message, steps } = &*self.0;
        f.debug_struct("DecodeError").field("message", message).field("steps", steps).finish()
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path(), self.0.message)
    }
}

impl std::error::Error for DecodeError {}
