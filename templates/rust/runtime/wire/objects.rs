//! Reading, writing and printing an object.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{DecodeError, Decoded, Exact, Object, Reader, Value, Wire};

/// The keys of an object that its type does not declare. It dereferences to a map.
///
/// It also remembers which optional fields came as `null`, so that they are written that way again.
#[derive(Clone)]
pub struct Extra<T = Value>(Option<Box<Kept<T>>>);

/// Boxed, since every struct has room for it and few have any.
#[derive(Clone, PartialEq)]
struct Kept<T> {
    entries: BTreeMap<String, T>,
    nulls: Vec<&'static str>,
}

impl<'a, T: 'a> Kept<T> {
    const EMPTY: Self = Self { entries: BTreeMap::new(), nulls: Vec::new() };
    const NOTHING: &'a Self = &Self { entries: BTreeMap::new(), nulls: Vec::new() };
}

impl<T> Extra<T> {
    fn kept(&self) -> &Kept<T> {
        self.0.as_deref().unwrap_or(Kept::NOTHING)
    }

    pub(crate) fn is_unused(&self) -> bool {
        self.is_empty() && self.kept().nulls.is_empty()
    }
}

impl<T> Default for Extra<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> PartialEq for Extra<T> {
    fn eq(&self, other: &Self) -> bool {
        self.kept() == other.kept()
    }
}

impl<T: Eq> Eq for Extra<T> {}

impl<T> From<BTreeMap<String, T>> for Extra<T> {
    fn from(entries: BTreeMap<String, T>) -> Self {
        Self(Some(Box::new(Kept { entries, nulls: Vec::new() })))
    }
}

impl<T> Deref for Extra<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        &self.kept().entries
    }
}

impl<T> DerefMut for Extra<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0.get_or_insert_with(|| Box::new(Kept::EMPTY)).entries
    }
}

impl<T: Wire> Debug for Extra<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nulls = self.kept().nulls.iter().map(|key| (key, Value::Null));
        let mut map = f.debug_map();
        super::print::show_entries(&mut map, self.iter());
        map.entries(nulls).finish()
    }
}

pub fn entries(value: &Value) -> Decoded<&Object> {
    value.as_object().ok_or_else(|| DecodeError::mismatch("an object", value))
}

/// Reads an object's fields. A copy of these in every struct's code would slow the build.
pub struct Fields<'a> {
    entries: &'a Object,
    reader: &'a mut Reader,
    found: usize,
    nulls: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    #[inline(never)]
    pub fn of(value: &'a Value, reader: &'a mut Reader) -> Decoded<Self> {
        Ok(Self { entries: entries(value)?, reader, found: 0, nulls: Vec::new() })
    }

    #[inline(never)]
    fn find(&mut self, key: &str) -> Option<&'a Value> {
        if self.found == self.entries.len() {
            return None;
        }
        let value = self.entries.get(key)?;
        self.found += 1;
        self.reader.understood += usize::from(!value.is_null());
        Some(value)
    }

    fn read<T: Wire>(&mut self, key: &str, value: &Value) -> Decoded<T> {
        T::read(value, self.reader).map_err(|error| error.at_key(key))
    }

    #[inline(never)]
    pub fn tag(&mut self, key: &str, tag: &'static dyn Exact) -> Decoded<()> {
        let value = self.find(key).ok_or_else(|| DecodeError::missing(key))?;
        tag.require(value).map_err(|error| error.at_key(key))
    }

    #[inline(never)]
    pub fn required<T: Wire>(&mut self, key: &str) -> Decoded<T> {
        let value = self.find(key).ok_or_else(|| DecodeError::missing(key))?;
        self.read(key, value)
    }

    #[inline(never)]
    pub fn optional<T: Wire>(&mut self, key: &'static str) -> Decoded<Option<T>> {
        match self.find(key) {
            Some(Value::Null) => self.nulls.push(key),
            Some(value) => return self.read(key, value).map(Some),
            None => {}
        }
        Ok(None)
    }

    #[inline(never)]
    pub fn three_state<T: Wire>(&mut self, key: &str) -> Decoded<Option<T>> {
        self.find(key).map(|value| self.read(key, value)).transpose()
    }

    #[inline(never)]
    pub fn extra<T: Wire>(mut self, declared: &[&str]) -> Decoded<Extra<T>> {
        if self.found == self.entries.len() && self.nulls.is_empty() {
            return Ok(Extra(None));
        }
        let mut entries = BTreeMap::new();
        for (key, value) in self.entries {
            if !declared.contains(&key.as_str()) {
                entries.insert(key.clone(), self.read(key, value)?);
            }
        }
        Ok(Extra(Some(Box::new(Kept { entries, nulls: self.nulls }))))
    }
}

/// Writes an object's fields. One that is set wins over an extra key of the same name.
pub struct Writer<'a, M, T> {
    target: M,
    extra: &'a Kept<T>,
    shadowed: Vec<&'static str>,
}

impl<'a, M: SerializeMap, T: Serialize> Writer<'a, M, T> {
    pub fn start<S>(target: S, extra: &'a Extra<T>) -> Result<Self, M::Error>
    where
        S: Serializer<SerializeMap = M, Error = M::Error>,
    {
        Ok(Self { target: target.serialize_map(None)?, extra: extra.kept(), shadowed: Vec::new() })
    }

    #[inline(never)]
    pub fn required<V: Serialize>(&mut self, key: &'static str, value: &V) -> Result<(), M::Error> {
        if self.extra.entries.contains_key(key) {
            self.shadowed.push(key);
        }
        self.target.serialize_entry(key, value)
    }

    pub fn optional<V: Serialize>(
        &mut self,
        key: &'static str,
        value: &Option<V>,
    ) -> Result<(), M::Error> {
        match value {
            Some(value) => self.required(key, value),
            None if self.extra.nulls.contains(&key) => self.required(key, &()),
            None => Ok(()),
        }
    }

    pub fn end(mut self) -> Result<M::Ok, M::Error> {
        for (key, value) in &self.extra.entries {
            if !self.shadowed.contains(&key.as_str()) {
                self.target.serialize_entry(key, value)?;
            }
        }
        self.target.end()
    }
}
