//! Chooses a union's member: by JSON type, by tag and by best fit.
//!
//! What need not know the union's type is not generic, so that it is compiled once.

use std::collections::BTreeMap;

use super::{DecodeError, Decoded, Exact, Object, Reader, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Kind {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(_) => Self::Number,
            Value::String(_) | Value::Utf16(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    pub fn name(self) -> &'static str {
        ["null", "a boolean", "a number", "a string", "an array", "an object"][self as usize]
    }
}

pub enum Route<T: 'static> {
    Pick(fn(&Value, &mut Reader) -> Decoded<T>),
    BestFit(&'static [Route<T>]),
    Switch(Switch<T>),
    /// For an open union with no tag: the members, the route if an object resembles several, and
    /// the variant if it resembles none.
    ByKeys(&'static [Outline<T>], &'static Route<T>, fn(Object) -> T),
}

/// A member, the keys that must all be there, and those of which one may be missing.
pub type Outline<T> = (Route<T>, &'static [&'static str], &'static [&'static str]);

/// The last three slices hold one item or none.
pub struct Switch<T: 'static> {
    pub key: &'static str,
    pub tags: &'static [&'static dyn Exact],
    pub cases: &'static [Route<T>],
    pub absent: &'static [Route<T>],
    pub otherwise: &'static [Route<T>],
    pub unknown: &'static [(&'static [Kind], fn(Object) -> T)],
}

/// Which candidate won, by the addresses of the candidates and of the value.
///
/// Without it, nested untagged unions would take time exponential in their depth.
pub type Fits = BTreeMap<(usize, *const Value), Decoded<usize>>;

pub fn by_kind<T>(routes: &[(Kind, Route<T>)], value: &Value, reader: &mut Reader) -> Decoded<T> {
    match routes.iter().find(|(kind, _)| *kind == Kind::of(value)) {
        Some((_, route)) => route.follow(value, reader),
        None => Err(wrong_kind(&mut routes.iter().map(|(kind, _)| *kind), value)),
    }
}

#[cold]
fn wrong_kind(expected: &mut dyn Iterator<Item = Kind>, value: &Value) -> DecodeError {
    DecodeError::mismatch(&expected.map(Kind::name).collect::<Vec<_>>().join(" or "), value)
}

impl<T> Route<T> {
    #[inline(never)]
    fn follow(&self, value: &Value, reader: &mut Reader) -> Decoded<T> {
        let next = match self {
            Self::Pick(read) => return read(value, reader),
            Self::BestFit(candidates) => {
                let mut best = None;
                let place = candidates.as_ptr() as usize;
                best_fit(place, candidates.len(), value, reader, &mut |index, least, reader| {
                    let result = candidates[index].follow(value, reader)?;
                    if reader.understood >= least {
                        best = Some(result);
                    }
                    Ok(())
                })?;
                return Ok(best.expect("a candidate won"));
            }
            Self::Switch(switch) => match find_case(switch.key, switch.tags, value)? {
                (Some(index), _) => &switch.cases[index],
                (None, kind) => {
                    let fallback = if kind == Kind::Null { switch.absent } else { switch.otherwise };
                    match (switch.unknown, fallback) {
                        ([(kinds, keep)], _) if kinds.contains(&kind) => return raw(value).map(keep),
                        (_, [route]) => route,
                        _ => return Err(wrong_tag(switch.key, switch.tags, value)),
                    }
                }
            },
            Self::ByKeys(outlines, several, keep) => {
                let entries = super::objects::entries(value)?;
                let mut alike = outlines.iter().filter(|each| resembles(entries, each.1, each.2));
                match (alike.next(), alike.next()) {
                    (None, _) => return raw(value).map(keep),
                    (Some((member, ..)), None) => member,
                    _ => several,
                }
            }
        };
        next.follow(value, reader)
    }
}

#[inline(never)]
fn raw(value: &Value) -> Decoded<Object> {
    super::objects::entries(value).cloned()
}

#[inline(never)]
fn resembles(entries: &Object, keys: &[&str], most: &[&str]) -> bool {
    let lacking = |keys: &[&str]| keys.iter().filter(|key| !entries.contains_key(**key)).count();
    lacking(keys) == 0 && lacking(most) <= 1
}

/// The case that an object's tag names, and the tag's type. A missing tag counts as null.
#[inline(never)]
fn find_case(key: &str, tags: &[&dyn Exact], value: &Value) -> Decoded<(Option<usize>, Kind)> {
    let tag = super::objects::entries(value)?.get(key).unwrap_or(&Value::Null);
    Ok((tags.iter().position(|each| each.is_named_by(tag)), Kind::of(tag)))
}

#[cold]
fn wrong_tag(key: &str, tags: &[&dyn Exact], value: &Value) -> DecodeError {
    match value.get(key) {
        Some(tag) => DecodeError::not_among(tags, tag).at_key(key),
        None => DecodeError::missing(key),
    }
}

/// Decodes a candidate, and keeps the result if the reader then understood at least so much.
type Attempt<'a> = &'a mut dyn FnMut(usize, usize, &mut Reader) -> Decoded<()>;

/// Keeps the result that understood the most, or else gives the error that got the furthest.
#[inline(never)]
fn best_fit(
    candidates: usize,
    count: usize,
    value: &Value,
    reader: &mut Reader,
    attempt: Attempt,
) -> Decoded<()> {
    let place = (candidates, value as *const Value);
    if let Some(winner) = reader.fits.get(&place) {
        return attempt(winner.clone()?, 0, reader);
    }
    let before = reader.understood;
    let (mut best, mut least) = (None, 0);
    let mut furthest: Option<DecodeError> = None;
    for index in 0..count {
        reader.understood = before;
        match (attempt(index, least, reader), &furthest) {
            (Ok(()), _) if reader.understood < least => {}
            (Ok(()), _) => (best, least) = (Some(index), reader.understood + 1),
            (Err(error), Some(earlier)) if error.progress() <= earlier.progress() => {}
            (Err(error), _) => furthest = Some(error),
        }
    }
    let Some(index) = best else {
        let mut error = furthest.unwrap_or_else(|| DecodeError::mismatch("no value", value));
        if error.progress() == DecodeError::missing("").progress() {
            error = DecodeError::new(format!(
                "expected a member of the union, got an object that no member fits, \
                 as each lacks a required key, such as {}",
                error.path().trim_start_matches(['$', '.'])
            ));
        }
        reader.fits.insert(place, Err(error.clone()));
        return Err(error);
    };
    reader.fits.insert(place, Ok(index));
    reader.understood = least - 1;
    Ok(())
}
