//! Chooses a union's member: by JSON type, by tag and by best fit.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{DecodeError, Decoded, Exact, Reader};
use crate::json::Object;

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
            Value::String(_) => Self::String,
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
    if let Some((_, route)) = routes.iter().find(|(kind, _)| *kind == Kind::of(value)) {
        return route.follow(value, reader);
    }
    let expected: Vec<_> = routes.iter().map(|(kind, _)| kind.name()).collect();
    Err(DecodeError::mismatch(&expected.join(" or "), value))
}

impl<T> Route<T> {
    fn follow(&self, value: &Value, reader: &mut Reader) -> Decoded<T> {
        match self {
            Self::Pick(read) => read(value, reader),
            Self::BestFit(candidates) => best_fit(candidates, value, reader),
            Self::Switch(switch) => switch.follow(value, reader),
            Self::ByKeys(outlines, several, keep) => {
                let entries = super::objects::entries(value)?;
                let lacking = |keys: &[&str]| keys.iter().filter(|key| !entries.contains_key(**key)).count();
                let mut alike = outlines.iter().filter(|(_, keys, most)| lacking(keys) == 0 && lacking(most) <= 1);
                match (alike.next(), alike.next()) {
                    (None, _) => Ok(keep(entries.clone())),
                    (Some((member, ..)), None) => member.follow(value, reader),
                    _ => several.follow(value, reader),
                }
            }
        }
    }
}

impl<T> Switch<T> {
    fn follow(&self, value: &Value, reader: &mut Reader) -> Decoded<T> {
        let entries = super::objects::entries(value)?;
        let found = entries.get(self.key);
        let tag = found.unwrap_or(&Value::Null);
        if let Some(index) = self.tags.iter().position(|each| each.is_named_by(tag)) {
            return self.cases[index].follow(value, reader);
        }
        let fallback = if tag.is_null() { self.absent } else { self.otherwise };
        match (self.unknown, fallback) {
            ([(kinds, keep)], _) if kinds.contains(&Kind::of(tag)) => Ok(keep(entries.clone())),
            (_, [route]) => route.follow(value, reader),
            _ if found.is_none() => Err(DecodeError::missing(self.key)),
            _ => Err(DecodeError::not_among(self.tags, tag).at_key(self.key)),
        }
    }
}

/// The result that understood the most, or else the error that got the furthest.
fn best_fit<T>(candidates: &[Route<T>], value: &Value, reader: &mut Reader) -> Decoded<T> {
    let place = (candidates.as_ptr() as usize, value as *const Value);
    if let Some(winner) = reader.fits.get(&place) {
        return candidates[winner.clone()?].follow(value, reader);
    }
    let before = reader.understood;
    let mut best: Option<(usize, usize, T)> = None;
    let mut furthest = DecodeError::mismatch("no value", value);
    for (index, candidate) in candidates.iter().enumerate() {
        reader.understood = before;
        match (candidate.follow(value, reader), &best) {
            (Ok(_), Some((_, score, _))) if *score >= reader.understood => {}
            (Ok(result), _) => best = Some((index, reader.understood, result)),
            (Err(error), _) if index == 0 || error.progress() > furthest.progress() => {
                furthest = error
            }
            (Err(_), _) => {}
        }
    }
    let Some((index, score, result)) = best else {
        if furthest.progress() == DecodeError::missing("").progress() {
            let key = furthest.path();
            furthest = DecodeError::new(format!(
                "expected a member of the union, got an object that no member fits, \
                 as each lacks a required key, such as {}",
                key.trim_start_matches(['$', '.'])
            ));
        }
        reader.fits.insert(place, Err(furthest.clone()));
        return Err(furthest);
    };
    reader.fits.insert(place, Ok(index));
    reader.understood = score;
    Ok(result)
}
