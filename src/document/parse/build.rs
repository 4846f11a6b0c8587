//! The one serde visitor behind both syntaxes. Unlike `Value`'s own, it notices repeated keys and keeps to limits.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_json::{Map, Number, Value, map::Entry};

use crate::document::{
    Syntax,
    limits::{Limit, MAX_DEPTH, MAX_VALUES},
};

pub struct Builder<'t> {
    text: &'t str,
    syntax: Syntax,
    depth: usize,
    values: usize,
    pub repeated_key: Option<String>,
    /// The limit that stopped the build, which serde's errors cannot carry.
    pub exceeded: Option<Limit>,
}

impl<'t> Builder<'t> {
    pub fn new(text: &'t str, syntax: Syntax) -> Self {
        Self { text, syntax, depth: 0, values: 0, repeated_key: None, exceeded: None }
    }

    pub fn build<'de, D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<Value, D::Error> {
        self.values += 1;
        self.require(self.values <= MAX_VALUES, Limit::Values)?;
        deserializer.deserialize_any(self)
    }

    fn descend<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        self.require(self.depth <= MAX_DEPTH, Limit::Depth)
    }

    fn require<E: de::Error>(&mut self, is_within: bool, limit: Limit) -> Result<(), E> {
        if is_within {
            return Ok(());
        }
        self.exceeded = Some(limit);
        Err(E::custom("limit exceeded"))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.build(deserializer)
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i128<E>(self, value: i128) -> Result<Value, E> {
        Ok((value as f64).into())
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok((value as f64).into())
    }

    /// A `Value` has no infinity, so that stays text: a schema can then object to it, as it would not to null.
    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(match Number::from_f64(value) {
            Some(number) => number.into(),
            None if value.is_nan() => ".nan".into(),
            None => if value > 0.0 { ".inf" } else { "-.inf" }.into(),
        })
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    /// A value with a `!tag`, which is ignored.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        tagged.variant::<de::IgnoredAny>()?.1.newtype_variant_seed(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        self.descend()?;
        let mut items = Vec::new();
        while let Some(item) = source.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(Value::Array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Value, A::Error> {
        self.descend()?;
        let mut map = Map::with_capacity(if self.depth == 1 { 14 } else { 3 });
        let mut merged = Vec::new();
        while let Some(key) = source.next_key_seed(KeyReader { text: self.text, syntax: self.syntax })? {
            match (key, source.next_value_seed(&mut *self)?) {
                (Key::Merge, Value::Array(bases)) => merged.extend(bases),
                (Key::Merge, base) => merged.push(base),
                (Key::Named(name), value) => match map.entry(name) {
                    Entry::Vacant(entry) => drop(entry.insert(value)),
                    Entry::Occupied(mut entry) => {
                        self.repeated_key = Some(entry.key().clone());
                        entry.insert(value);
                    }
                },
            }
        }
        for base in merged {
            let Value::Object(base) = base else { return Err(de::Error::custom("`<<` can only merge maps")) };
            for (name, value) in base {
                map.entry(name).or_insert(value);
            }
        }
        self.depth -= 1;
        Ok(Value::Object(map))
    }
}

enum Key {
    Named(String),
    Merge,
}

/// Reads any scalar key as it is spelled, so that `2024` and `1.0` are names like any other.
struct KeyReader<'t> {
    text: &'t str,
    syntax: Syntax,
}

impl<'de> DeserializeSeed<'de> for KeyReader<'_> {
    type Value = Key;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Key, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for KeyReader<'_> {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text as a key")
    }

    fn visit_str<E>(self, name: &str) -> Result<Key, E> {
        Ok(Key::Named(name.to_owned()))
    }

    /// Only a bare `<<` merges. Serde does not say whether a key had quotes, but a borrowed one shows where it lies.
    fn visit_borrowed_str<E: de::Error>(self, name: &'de str) -> Result<Key, E> {
        if name == "<<" && self.syntax == Syntax::Yaml {
            let offset = name.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
            if self.text.get(..offset).is_some_and(|before| !before.ends_with(['"', '\''])) {
                return Ok(Key::Merge);
            }
        }
        self.visit_str(name)
    }
}
