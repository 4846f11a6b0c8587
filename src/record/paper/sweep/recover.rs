//! Finding the next record after a broken one.
//!
//! Inside a broken record neither quotes nor brackets can be trusted, and indentation may be absent. So every `{"key":`
//! is a candidate, and the work is to pass over the record's own rebuttals, which look much like papers.

use memchr::memchr;

use super::shape::{Break, is_list_name, key_at, measure, skip_blanks, starts_line};

/// Where the first record after the broken one at `start` opens.
pub fn next_record(text: &[u8], start: usize) -> Option<usize> {
    let json_lines = starts_line(text, start) && text[start..].starts_with(b"{\"");
    let (mut at, mut last_inner, mut in_inner_list) = (start + 1, start, false);
    loop {
        let brace = at + memchr(b'{', text.get(at..)?)?;
        at = brace + 1;
        if key_at(text, skip_blanks(text, at)).is_none() {
            continue;
        }
        let before = text[..brace].trim_ascii_end();
        let opens_list = opens_inner_list(before);
        in_inner_list = opens_list || (in_inner_list && !closes_list(&text[last_inner..brace]));
        let shape = measure(text, brace);
        let is_inner = in_inner_list || before.ends_with(b":");
        if !is_inner || (shape.traits.has_id && shape.traits.has_verdict) || (json_lines && starts_line(text, brace)) {
            return Some(brace);
        }
        last_inner = brace;
        match shape.end {
            Ok(end) => (at, last_inner) = (end, end - 1),
            Err((Break::TooDeep, deepest)) => at = deepest,
            Err(_) => {}
        }
    }
}

/// Whether the text ends in `"key": [`, for a key that does not name a list of papers.
fn opens_inner_list(before: &[u8]) -> bool {
    let key = before.strip_suffix(b"[").and_then(|rest| rest.trim_ascii_end().strip_suffix(b":"));
    key.is_some_and(|key| !key.trim_ascii_end().rsplit(|&byte| byte == b'"').nth(1).is_some_and(is_list_name))
}

/// Whether a `]` follows an object here, as opposed to standing in some text.
fn closes_list(gap: &[u8]) -> bool {
    memchr::memchr_iter(b']', gap).any(|at| matches!(gap[..at].trim_ascii_end().last(), Some(b'}' | b',' | b'"')))
}
