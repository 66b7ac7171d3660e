//! A short cut past `Value`, for objects, arrays, strings and unions with a string tag.
//!
//! `Wire::read` has the rules. It reads every other part, and words every error.

use std::collections::BTreeMap;

use serde::de::Deserializer;

use super::tape::{self, Node, Token};
use super::{Exact, Extra, Fields, Kind, Never, Number, Object, Reader, Value, Wire};

pub trait Quick: Wire {
    /// What `read` would give, or `None` where it would fail.
    fn quick(node: Node) -> Option<Self> {
        slowly(node)
    }
}

pub fn quickly<'de, T: Quick, D: Deserializer<'de>>(source: D) -> Result<T, D::Error> {
    tape::read(source, |node| match T::quick(node) {
        Some(value) => Ok(value),
        None => super::read(&node.to_value()),
    })
}

#[inline(never)]
pub fn slowly<T: Wire>(node: Node) -> Option<T> {
    match node.0 {
        [Token::Scalar(value)] => T::read(value, &mut Reader::default()).ok(),
        _ => T::read(&node.to_value(), &mut Reader::default()).ok(),
    }
}

/// Apart, so that a union's frame has no room for each of its members.
#[inline(never)]
pub fn pick<T: Quick, U>(node: Node, variant: impl FnOnce(T) -> U) -> Option<U> {
    T::quick(node).map(variant)
}

#[inline]
pub fn is_tag<T: Exact>(text: Option<&str>, tag: &T) -> bool {
    text.is_some() && text == tag.as_text()
}

/// An object's values, in the order of its declared keys.
pub struct Slots<'a> {
    declared: std::slice::Iter<'a, (&'static str, Option<Node<'a>>)>,
    /// The undeclared keys, and the optional ones that came as null.
    rest: Option<Object>,
    nulls: Vec<&'static str>,
}

impl<'a> Slots<'a> {
    pub fn of(node: Node<'a>, slots: &'a mut [(&'static str, Option<Node<'a>>)]) -> Option<Self> {
        let Token::Object(_) = node.0[0] else { return None };
        let mut rest = None;
        for (key, item) in node.entries() {
            match slots.iter_mut().find(|slot| slot.0 == key) {
                Some(slot) => slot.1 = Some(item),
                None => drop(rest.get_or_insert_with(Object::new).insert(key.into(), item.to_value())),
            }
        }
        Some(Self { declared: slots.iter(), rest, nulls: Vec::new() })
    }

    pub fn tag(&mut self, tag: &dyn Exact) -> Option<()> {
        let node = self.declared.next()?.1?;
        let fits = node.text().map_or_else(|| tag.is(&node.to_value()), |text| tag.as_text() == Some(text));
        fits.then_some(())
    }

    #[inline(never)]
    pub fn required<T: Quick>(&mut self) -> Option<T> {
        T::quick(self.declared.next()?.1?)
    }

    #[inline(never)]
    pub fn optional<T: Quick>(&mut self) -> Option<Option<T>> {
        match *self.declared.next()? {
            (key, Some(node)) if node.kind() == Kind::Null => {
                self.rest.get_or_insert_with(Object::new).insert(key.into(), Value::Null);
                self.nulls.push(key);
            }
            (_, Some(node)) => return T::quick(node).map(Some),
            (_, None) => {}
        }
        Some(None)
    }

    #[inline(never)]
    pub fn three_state<T: Quick>(&mut self) -> Option<Option<T>> {
        self.declared.next()?.1.map_or(Some(None), |node| T::quick(node).map(Some))
    }

    #[inline(never)]
    pub fn extra<T: Wire>(self) -> Option<Extra<T>> {
        let Some(rest) = self.rest else { return Some(Extra::default()) };
        let (rest, mut reader) = (Value::Object(rest), Reader::default());
        let mut fields = Fields::of(&rest, &mut reader).ok()?;
        for key in &self.nulls {
            fields.optional::<()>(key).ok()?;
        }
        fields.extra(&self.nulls).ok()
    }
}

impl Quick for String {
    #[inline]
    fn quick(node: Node) -> Option<Self> {
        node.text().map(str::to_owned)
    }
}

impl Quick for Value {
    fn quick(node: Node) -> Option<Self> {
        Some(node.to_value())
    }
}

impl<T: Quick> Quick for Option<T> {
    fn quick(node: Node) -> Option<Self> {
        match node.kind() {
            Kind::Null => Some(None),
            _ => T::quick(node).map(Some),
        }
    }
}

impl<T: Quick> Quick for Box<T> {
    fn quick(node: Node) -> Option<Self> {
        T::quick(node).map(Box::new)
    }
}

impl<T: Quick> Quick for Vec<T> {
    fn quick(node: Node) -> Option<Self> {
        let Token::Array(_) = node.0[0] else { return None };
        let mut items = Vec::with_capacity(node.items().count());
        for item in node.items() {
            items.push(T::quick(item)?);
        }
        Some(items)
    }
}

macro_rules! slow {
    ($($type:ty),*; $(($($item:ident)+))*) => {
        $(impl Quick for $type {})*
        $(impl<$($item: Wire),+> Quick for ($($item,)+) {})*
    };
}

impl<T: Wire> Quick for BTreeMap<String, T> {}
slow! {
    (), bool, i64, u64, Number, Never;
    (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F)
}
