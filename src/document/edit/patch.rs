//! Walking the old and the new value together, and collecting a splice for each difference.

use std::{collections::HashSet, ops::Range};

use serde_json::Value;

use super::{Rewrite, align::Alignment};
use crate::{
    base::{Pointer, Step},
    document::{
        Change, Syntax,
        lines::{begins_line, margin},
        tree::{Entry, Form, Node},
        write::{Model, Writer},
    },
};

pub struct Patch<'a> {
    pub text: &'a str,
    pub writer: Writer<'a>,
    rewrite: &'a Rewrite<'a>,
    /// The places that are set as a whole. In any other list, items keep their positions.
    assigned: HashSet<&'a [Step]>,
    splices: Vec<(Range<usize>, String)>,
}

impl<'a> Patch<'a> {
    pub(super) fn new(writer: Writer<'a>, rewrite: &'a Rewrite<'a>) -> Self {
        let sets = rewrite.batch.iter().filter(|change| matches!(change, Change::Set(..)));
        let assigned = sets.map(|change| change.pointer().steps()).collect();
        Self { text: writer.text, writer, rewrite, assigned, splices: Vec::new() }
    }

    /// The patched text, or `None` if the layout is so odd that two splices collide.
    pub fn run(mut self, root: &Node) -> Result<Option<String>, String> {
        let Rewrite { old, new, .. } = *self.rewrite;
        if !self.mend(root, old, new, &Pointer::default(), Model::NONE)? {
            self.replace_root(root, new);
        }
        // The sort is stable, so insertions at one place stay in the order in which they were made: inner ones first.
        self.splices.sort_by_key(|(range, _)| (range.start, range.end));
        let mut patched = String::with_capacity(self.text.len());
        let mut copied = 0;
        for (range, replacement) in &self.splices {
            let Some(unchanged) = self.text.get(copied..range.start) else { return Ok(None) };
            patched += unchanged;
            patched += &replacement.replace('\n', self.writer.style.newline);
            copied = range.end;
        }
        Ok(Some(patched + &self.text[copied..]))
    }

    pub fn splice(&mut self, range: Range<usize>, replacement: impl Into<String>) {
        self.splices.push((range, replacement.into()));
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.splice(offset..offset, text);
    }

    /// The model for an entry that is added next to `neighbour`. Items look alike; the values of keys do not.
    pub fn model_beside<'n>(&self, neighbour: &'n Entry, siblings: Model<'n>) -> Model<'n> {
        siblings.beside(Some(neighbour).filter(|entry| entry.key.is_none()), self.text)
    }

    /// Changes a list or map entry by entry. Gives `false` if `node` has to be replaced as a whole instead.
    fn mend(&mut self, node: &Node, old: &Value, new: &Value, at: &Pointer, outer: Model) -> Result<bool, String> {
        let entries = node.entries();
        let Some(alignment) = self.align(entries, old, new, at) else { return Ok(false) };
        if alignment.keeps_none() && alignment.first.is_empty() {
            return Ok(false);
        }
        let siblings = self.writer.among(entries, outer);
        let mut changed_keys = HashSet::new();
        for (index, (entry, entry_edit)) in entries.iter().zip(&alignment.entry_edits).enumerate() {
            let Some((old, new)) = entry_edit.change else { continue };
            let at = entry.name().map_or_else(|| at.index(index), |name| at.key(name));
            if entry.name().is_some_and(|name| !changed_keys.insert(name)) {
                return Err(format!("`{at}` is a duplicate key; remove one of the two by hand first"));
            }
            if !self.mend(&entry.value, old, new, &at, siblings)? {
                let model = siblings.replacing(&entry.value, self.text);
                match node.form {
                    Form::Block(_) => self.replace_in_block(entry, new, model),
                    _ => self.replace_in_flow(entry, new, model),
                }
            }
        }
        if alignment.adds_or_removes() {
            match node.form {
                Form::Block(_) => self.rearrange_block(entries, &alignment, siblings),
                _ => self.rearrange_flow(node, &alignment, siblings),
            }
        }
        Ok(true)
    }

    fn align<'v>(&self, entries: &[Entry], old: &'v Value, new: &'v Value, at: &Pointer) -> Option<Alignment<'v>> {
        match (old, new, &entries.first()?.key) {
            (Value::Object(old), Value::Object(new), Some(_)) => {
                Some(Alignment::of_maps(entries, old, new, &(self.rewrite.order)(at)))
            }
            (Value::Array(old), Value::Array(new), None) if old.len() == entries.len() => {
                if let [Change::Remove(removed)] = self.rewrite.batch
                    && let Some([Step::Index(index)]) = removed.steps().strip_prefix(at.steps())
                    && *index < old.len()
                {
                    return Some(Alignment::without_item(old.len(), *index));
                }
                let is_assigned = (0..=at.steps().len()).any(|depth| self.assigned.contains(&at.steps()[..depth]));
                Some(if is_assigned { Alignment::by_content(old, new) } else { Alignment::by_position(old, new) })
            }
            _ => None,
        }
    }

    fn replace_root(&mut self, root: &Node, new: &Value) {
        if root.span.is_empty() {
            return self.insert(self.text.len(), self.writer.document(new) + "\n");
        }
        let start = root.span.start;
        let written = if self.rewrite.syntax == Syntax::Yaml && begins_line(self.text, start) {
            self.writer.document(new).replace('\n', &format!("\n{}", margin(self.text, start)))
        } else {
            self.writer.flow(new, Model::NONE.replacing(root, self.text), Some(""))
        };
        self.splice(root.span.clone(), written);
    }
}
