//! `[[links]]` between the wiki's pages.

use std::collections::HashMap;

use memchr::memmem;

use super::lines::{Line, visible};
use crate::{base::percent, citation::PaperId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    /// The page, without any `#heading` or `|label`.
    pub target: String,
    /// Where the `[[` is.
    pub offset: usize,
}

/// The links in a Markdown text, outside code and comments.
pub fn links(text: &str) -> Vec<Link> {
    if memmem::find(text.as_bytes(), b"[[").is_none() {
        return Vec::new();
    }
    visible(text, 0).iter().flat_map(|line: &Line| links_in_line(line.text, line.start)).collect()
}

/// The link to a paper. What would end the link or its table cell is percent-encoded.
pub fn link_to(paper: &PaperId) -> String {
    let spell = |c: char| match c.is_control() || "%[]|#\\<>`,".contains(c) {
        true => percent::encode_path(&c.to_string()),
        false => c.to_string(),
    };
    format!("[[{}]]", paper.as_str().chars().map(spell).collect::<String>())
}

/// The links in one line, or part of one, that begins at `start`.
pub fn links_in_line(line: &str, start: usize) -> Vec<Link> {
    let bytes = line.as_bytes();
    let mut last_runs = None;
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(rest) = bytes.get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest {
            [b'\\', ..] => 2,
            [b'`', ..] => {
                let length = rest.iter().take_while(|&&byte| byte == b'`').count();
                // Knowing each length's last run saves searching the line again for every one that is unmatched.
                let last_runs: &HashMap<_, _> = last_runs.get_or_insert_with(|| backtick_runs(bytes).collect());
                let closed = last_runs.get(&length).is_some_and(|&last| last > at);
                let closer = closed.then(|| backtick_runs(&rest[length..]).find(|run| run.0 == length)).flatten();
                length + closer.map_or(0, |(_, offset)| offset + length)
            }
            [b'<', b'!', b'-', b'-', ..] => memmem::find(rest, b"-->").unwrap_or(rest.len()),
            [b'[', b'[', inner @ ..] => {
                let length = inner.iter().take_while(|byte| !matches!(byte, b'[' | b']')).count();
                if inner[length..].starts_with(b"]]") {
                    found.extend(
                        target(&line[at + 2..at + 2 + length]).map(|target| Link { target, offset: start + at }),
                    );
                    length + 4
                } else {
                    1
                }
            }
            _ => 1,
        };
    }
    found
}

fn target(inner: &str) -> Option<String> {
    let page = inner.split(['|', '#']).next()?.trim_end_matches('\\').trim();
    // `[[7,1,3]]` and `[[n,k,d]]` are how physicists name a quantum code.
    let is_notation = page.contains(',') && page.split(',').all(|part| part.trim().len() <= 4);
    (!page.is_empty() && !is_notation).then(|| percent::decode(page).into_owned())
}

/// The length and offset of each run of backticks.
fn backtick_runs(bytes: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let mut at = 0;
    bytes.chunk_by(|a, b| a == b).filter_map(move |run| {
        at += run.len();
        (run[0] == b'`').then_some((run.len(), at - run.len()))
    })
}
