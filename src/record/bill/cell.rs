//! Table cells: finding them in a row, and keeping text in them as text.

use std::ops::Range;

use crate::base::single_spaced;

/// What a cell will read back as: one line, with `�` for anything that could steer a terminal.
pub fn cell_text(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    single_spaced(text).replace(steers, "\u{fffd}")
}

/// The text as Markdown. Only what would mean something is escaped, so that `$\alpha$` and `known_bill` stay legible.
pub fn escape(text: &str) -> String {
    let text = cell_text(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        let is_markup = match c {
            '|' | '[' | '<' | '`' | '*' | '~' => true,
            '\\' => after.chars().next().is_none_or(|next| next.is_ascii_punctuation()),
            // It would close a comment left open above, and so hide the table.
            '>' => text[..at].ends_with("--"),
            '&' => after.starts_with(|next: char| next == '#' || next.is_ascii_alphanumeric()),
            '_' => !(text[..at].ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub fn unescape(cell: &str) -> String {
    let mut text = String::with_capacity(cell.len());
    let mut chars = cell.chars().peekable();
    while let Some(c) = chars.next() {
        text.push(chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
    }
    text
}

/// The span of each cell in a row, between its pipes. A pipe in `[[page|label]]` parts nothing.
pub fn spans(row: &str) -> Vec<Range<usize>> {
    let bytes = row.as_bytes();
    let mut start = row.trim_start().strip_prefix('|').map_or(0, |rest| row.len() - rest.len());
    let (mut spans, mut at) = (Vec::with_capacity(4), start);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest {
            [b'\\', ..] => 2,
            [b'[', b'[', inner @ ..] => {
                let length = inner.iter().take_while(|byte| !matches!(byte, b'[' | b']')).count();
                if inner[length..].starts_with(b"]]") { length + 4 } else { 1 }
            }
            [b'|', ..] => {
                spans.push(start..at);
                start = at + 1;
                1
            }
            _ => 1,
        };
    }
    if !row[start..].trim().is_empty() {
        spans.push(start..row.len());
    }
    spans
}

pub fn cells(row: &str) -> Vec<&str> {
    spans(row).into_iter().map(|span| row[span].trim()).collect()
}

pub fn join(cells: &[impl AsRef<str>]) -> String {
    let mut row = String::from("|");
    for cell in cells.iter().map(AsRef::as_ref) {
        row.extend([" ", cell, if cell.is_empty() { "|" } else { " |" }]);
    }
    row
}
