//! Lets the validator read a [`ValueRef`] in place.

use std::{borrow::Cow, iter, slice};

use jsonschema::{
    JsonType,
    json::{Array, Json, Node, NodeIdentity, Object, cmp},
};
use serde_json::{Number, Value};

use crate::document::{Member, ValueRef};

#[derive(Debug)]
pub struct Borrowed;

impl Json for Borrowed {
    type Node<'a> = &'a ValueRef<'a>;
    type PreparedKey = Box<str>;
    type StringBuffer = ();

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> Box<str> {
        key.into()
    }

    fn with_string_node<T>((): &mut (), text: &str, read: impl FnOnce(Self::Node<'_>) -> T) -> T {
        read(&text.into())
    }
}

impl<'a> Node<'a, Borrowed> for &'a ValueRef<'a> {
    type Object = Self;
    type Array = Self;
    type Number = &'a Number;

    fn as_object(&self) -> Option<Self> {
        matches!(self, ValueRef::Map(_)).then_some(self)
    }

    fn as_array(&self) -> Option<Self> {
        matches!(self, ValueRef::List(_)).then_some(self)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<&'a Number> {
        if let ValueRef::Number(number) = self { Some(number) } else { None }
    }

    fn as_boolean(&self) -> Option<bool> {
        if let ValueRef::Bool(truth) = self { Some(*truth) } else { None }
    }

    fn is_null(&self) -> bool {
        ValueRef::is_null(self)
    }

    fn json_type(&self) -> JsonType {
        match self {
            ValueRef::Null => JsonType::Null,
            ValueRef::Bool(_) => JsonType::Boolean,
            ValueRef::Number(_) => JsonType::Number,
            ValueRef::Text(_) => JsonType::String,
            ValueRef::List(_) => JsonType::Array,
            ValueRef::Map(_) => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &Value) -> bool {
        match self {
            ValueRef::Text(text) => expected.as_str() == Some(text),
            other => cmp::equal(&ValueRef::to_value(other), expected),
        }
    }

    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Owned(ValueRef::to_value(self))
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Some(NodeIdentity::new(std::ptr::from_ref(*self).addr()))
    }
}

impl<'a> Object<'a, Borrowed> for &'a ValueRef<'a> {
    type Node = Self;
    type MemberName = &'a str;
    type MembersIter = iter::Map<slice::Iter<'a, Member<'a>>, fn(&'a Member<'a>) -> (&'a str, Self)>;

    fn len(&self) -> usize {
        ValueRef::members(self).len()
    }

    fn get(&self, key: &Box<str>) -> Option<Self> {
        ValueRef::get(self, key)
    }

    fn members(&self) -> Self::MembersIter {
        ValueRef::members(self).iter().map(|(name, value)| (name, value))
    }
}

impl<'a> Array<'a, Borrowed> for &'a ValueRef<'a> {
    type Node = Self;
    type ElementsIter = slice::Iter<'a, ValueRef<'a>>;

    fn len(&self) -> usize {
        self.items().len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.items().iter()
    }
}
