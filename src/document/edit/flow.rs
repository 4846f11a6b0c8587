//! Splices between brackets: all of JSON, and YAML's flow style.

use serde_json::Value;

use super::{align::Alignment, patch::Patch};
use crate::document::{
    lines::{begins_line, line_start, margin, next_line, skip_trivia},
    tree::{Entry, Node},
    write::{Field, Model},
};

impl<'a> Patch<'a> {
    pub fn replace_in_flow(&mut self, entry: &Entry, new: &Value, model: Model) {
        let old = entry.value.span.clone();
        // YAML may leave out a value, and then its colon too.
        let lead = match &entry.key {
            _ if !old.is_empty() => "",
            Some(key) if key.span.end == old.start => ": ",
            _ => " ",
        };
        let written = self.writer.flow(new, model, self.own_margin(entry));
        self.splice(old, format!("{lead}{written}"));
    }

    /// Adds and removes entries, and the commas between them.
    pub fn rearrange_flow(&mut self, node: &Node, alignment: &Alignment, siblings: Model) {
        let entries = node.entries();
        let has_own_lines = begins_line(self.text, node.span.end - 1)
            && entries.iter().all(|entry| {
                let comma_is_beside = |comma| !self.text[entry.end()..comma].contains('\n');
                begins_line(self.text, entry.start) && self.comma_after(entry).is_none_or(comma_is_beside)
            });
        if has_own_lines && !alignment.keeps_none() {
            self.rearrange_lines(entries, alignment, siblings);
        } else {
            self.rearrange_inline(node, alignment, siblings);
        }
    }

    /// Works on whole lines, so that a comment stays with the entry that it is beside.
    fn rearrange_lines(&mut self, entries: &[Entry], alignment: &Alignment, siblings: Model) {
        let text = self.text;
        let ends_in_comma = entries.last().and_then(|last| self.comma_after(last)).is_some();
        let last_kept = alignment.entry_edits.iter().rposition(|entry_edit| !entry_edit.is_removed);
        let indent = margin(text, entries[0].start);
        for added in self.flow_entries(&alignment.first, &entries[0], siblings) {
            self.insert(line_start(text, entries[0].start), format!("{indent}{added},\n"));
        }
        for (index, (entry, entry_edit)) in entries.iter().zip(&alignment.entry_edits).enumerate() {
            if entry_edit.is_removed {
                self.splice(self.lines_of(entry), "");
                continue;
            }
            let final_comma = if ends_in_comma || Some(index) != last_kept { "," } else { "" };
            let added = self.flow_entries(&entry_edit.followers, entry, siblings);
            match (self.comma_after(entry), added.is_empty() && final_comma.is_empty()) {
                (Some(comma), true) => self.splice(comma..comma + 1, ""),
                (None, false) => self.insert(entry.end(), ","),
                _ => {}
            }
            if !added.is_empty() {
                let added = added.join(&format!(",\n{indent}"));
                self.insert(next_line(text, entry.end()), format!("{indent}{added}{final_comma}\n"));
            }
        }
    }

    fn rearrange_inline(&mut self, node: &Node, alignment: &Alignment, siblings: Model) {
        let entries = node.entries();
        let (first, last) = (&entries[0], &entries[entries.len() - 1]);
        let gaps = || entries.windows(2).map(|pair| &self.text[pair[0].end()..pair[1].start]);
        let has_comments = gaps().any(|gap| gap.contains('#'));
        let separator = match (gaps().find(|gap| gap.trim_matches(' ') == ","), self.own_margin(last)) {
            (Some(gap), _) => gap.to_owned(),
            (None, Some(margin)) => format!(",\n{margin}"),
            (None, None) => self.writer.style.comma.to_owned(),
        };
        let leading = self.flow_entries(&alignment.first, first, siblings);
        if alignment.keeps_none() {
            return self.splice(first.start..last.end(), leading.join(&separator));
        }
        for added in leading {
            self.insert(first.start, added + &separator);
        }
        let leading_removals = alignment.leading_removals();
        for (index, (entry, entry_edit)) in entries.iter().zip(&alignment.entry_edits).enumerate() {
            for added in self.flow_entries(&entry_edit.followers, entry, siblings) {
                self.insert(entry.end(), format!("{separator}{added}"));
            }
            if !entry_edit.is_removed {
                continue;
            }
            if has_comments {
                // The gaps have to stay. That can leave a trailing comma, which YAML allows.
                self.splice(entry.start..entry.end(), "");
                if let Some(comma) = self.comma_after(entry) {
                    self.splice(comma..comma + 1, "");
                }
            } else if index < leading_removals {
                self.splice(entry.start..entries[index + 1].start, "");
            } else {
                self.splice(entries[index - 1].end()..entry.end(), "");
            }
        }
    }

    fn flow_entries(&self, fields: &[Field], neighbour: &Entry, siblings: Model) -> Vec<String> {
        let write =
            |&field| self.writer.flow_entry(field, self.model_beside(neighbour, siblings), self.own_margin(neighbour));
        fields.iter().map(write).collect()
    }

    /// The indentation of an entry that begins its line.
    fn own_margin(&self, entry: &Entry) -> Option<&'a str> {
        begins_line(self.text, entry.start).then(|| margin(self.text, entry.start))
    }

    fn comma_after(&self, entry: &Entry) -> Option<usize> {
        Some(skip_trivia(self.text, entry.end())).filter(|&offset| self.text[offset..].starts_with(','))
    }
}
