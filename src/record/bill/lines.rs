//! The lines of a Markdown text, without those that only show things: code blocks and comments.

use crate::document::bom_len;
use std::collections::HashSet;

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
    /// The line without its ending.
    pub text: &'a str,
}

/// One of the four lines with which git marks a conflict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Ours,
    Base,
    Theirs,
    End,
}

impl Line<'_> {
    pub fn marker(&self) -> Option<Marker> {
        let (sign, marker) = match self.text.as_bytes().first()? {
            b'<' => ('<', Marker::Ours),
            b'|' => ('|', Marker::Base),
            b'=' => ('=', Marker::Theirs),
            b'>' => ('>', Marker::End),
            _ => return None,
        };
        let label = self.text.trim_start_matches(sign);
        (self.text.len() - label.len() >= 7 && (label.is_empty() || label.starts_with(' '))).then_some(marker)
    }
}

pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    text[start..].split_inclusive('\n').map(move |raw| {
        let line = Line { start, end: start + raw.len(), text: raw.trim_end_matches(['\n', '\r']) };
        start = line.end;
        line
    })
}

/// Where the text after the byte order mark and the frontmatter starts.
pub fn body_start(text: &str) -> usize {
    let start = bom_len(text);
    let mut lines = lines(text, start);
    if lines.next().is_none_or(|first| first.text.trim_end() != "---") {
        return start;
    }
    lines.find(|line| matches!(line.text.trim_end(), "---" | "...")).map_or(start, |last| last.end)
}

/// The lines from `start` on, with each code block and comment reduced to one empty line.
///
/// One that is never closed hides nothing, so that a slip cannot make a table vanish.
pub fn visible(text: &str, start: usize) -> Vec<Line<'_>> {
    let (mut shown, mut unclosed) = (Vec::new(), HashSet::new());
    let mut rest = lines(text, start);
    while let Some(line) = rest.next() {
        let Some(closer) = closer(line.text).filter(|closer| !unclosed.contains(&closer[..1])) else {
            shown.push(line);
            continue;
        };
        if let Some(last) = rest.find(|later| closes(later.text, closer)) {
            shown.push(Line { start: line.start, end: last.end, text: "" });
        } else {
            unclosed.insert(&closer[..1]);
            shown.push(line);
            rest = lines(text, line.end);
        }
    }
    shown
}

/// What would close the block that this line opens.
fn closer(line: &str) -> Option<&str> {
    let line = line.trim_start();
    if line.starts_with("<!--") {
        return (!line.contains("-->")).then_some("-->");
    }
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let (fence, info) = line.split_at(line.len() - line.trim_start_matches(sign).len());
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

fn closes(line: &str, closer: &str) -> bool {
    match closer {
        "-->" => line.contains(closer),
        fence => line.trim().strip_prefix(fence).is_some_and(|rest| rest.trim_start_matches(&fence[..1]).is_empty()),
    }
}
