//! Where each value lies and how it is written: one tree for both YAML and JSON.

mod json;
mod yaml;

use std::ops::Range;

use super::Syntax;

#[derive(Debug)]
pub struct Node {
    /// Without anchor, tag, or anything that trails. An omitted value is empty, just after its `:` or `-`.
    pub span: Range<usize>,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Scalar(Quoting),
    /// Can only be replaced as a whole: an alias, or the pair without braces in `[a: b]`.
    Opaque,
    /// A list or map laid out by indentation. It has at least one entry.
    Block(Vec<Entry>),
    /// A list or map between brackets.
    Flow(Vec<Entry>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Plain,
    Single,
    Double,
    Literal,
    Folded,
}

impl Quoting {
    pub fn is_block(self) -> bool {
        matches!(self, Self::Literal | Self::Folded)
    }
}

/// An item of a list, or a key with its value.
#[derive(Debug)]
pub struct Entry {
    /// Its first byte: that of the key, the dash or the item.
    pub start: usize,
    pub key: Option<Key>,
    /// The end of what introduces the value: the `:` or `-`, and any anchor and tag.
    pub lead_end: usize,
    pub value: Node,
}

#[derive(Debug)]
pub struct Key {
    pub name: String,
    pub span: Range<usize>,
}

impl Entry {
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }

    pub fn end(&self) -> usize {
        self.value.span.end
    }
}

impl Node {
    /// The tree of a text that has no byte order mark.
    pub fn of(text: &str, syntax: Syntax) -> Option<Self> {
        match syntax {
            Syntax::Yaml => yaml::tree(text),
            Syntax::Json | Syntax::LooseJson => json::tree(text),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.form {
            Form::Block(entries) | Form::Flow(entries) => entries,
            Form::Scalar(_) | Form::Opaque => &[],
        }
    }

    /// The entry that gives `name` its value: the last, if there are several.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries().iter().rfind(|entry| entry.name() == Some(name))
    }

    pub fn quoting(&self) -> Option<Quoting> {
        if let Form::Scalar(quoting) = self.form { Some(quoting) } else { None }
    }

    /// Whether it is a `|` or `>` scalar.
    pub fn is_text_block(&self) -> bool {
        self.quoting().is_some_and(Quoting::is_block)
    }

    /// This node and all below it, in the order of the text.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.entries().iter().rev().map(|entry| &entry.value));
            Some(node)
        })
    }
}
