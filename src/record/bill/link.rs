//! `[[links]]` between the wiki's pages.

use memchr::memmem;

use super::cell::unescape;
use crate::{base::percent, citation::PaperId, document::markdown::Literals};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    /// The page, without any `#heading` or `|label`.
    pub target: String,
    /// Where the `[[` is.
    pub offset: usize,
}

/// The links in a Markdown text, outside code, math and comments.
///
/// The parser's own wiki links are not used, since in a table it cuts `[[page|label]]` in two.
pub fn links(text: &str) -> Vec<Link> {
    let written = memmem::find_iter(text.as_bytes(), "]]").filter_map(|end| {
        let before = &text[..end];
        let (before, inner) = before.split_at(before.rfind(['[', ']', '\n'])? + 1);
        let before = before.strip_suffix("[[")?;
        let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        Some(Link { target: target(inner).filter(|_| !is_escaped)?, offset: before.len() })
    });
    let mut links: Vec<Link> = written.collect();
    if !links.is_empty() {
        let literals = Literals::of(text, 0);
        links.retain(|link| literals.at(link.offset).is_none());
    }
    links
}

/// The link to a paper. What would end the link or its table cell is percent-encoded.
pub fn link_to(paper: &PaperId) -> String {
    let spell = |c: char| match c.is_control() || "%[]|#\\<>`,".contains(c) {
        true => percent::encode_path(&c.to_string()),
        false => c.to_string(),
    };
    format!("[[{}]]", paper.as_str().chars().map(spell).collect::<String>())
}

fn target(inner: &str) -> Option<String> {
    let inner = unescape(inner);
    let page = inner.split(['|', '#']).next()?.trim_end_matches('\\').trim();
    // `[[7,1,3]]` and `[[n,k,d]]` are how physicists name a quantum code.
    let is_notation = page.contains(',') && page.split(',').all(|part| part.trim().len() <= 4);
    (!page.is_empty() && !is_notation).then(|| percent::decode(page).into_owned())
}
