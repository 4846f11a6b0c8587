//! Finding the next record after a broken one.
//!
//! Inside a broken record neither quotes nor brackets can be trusted, and indentation may be absent. So every `{"key":`
//! is a candidate, and the work is to pass over the record's own rebuttals, which look much like papers.

use memchr::{memchr, memmem};

use super::shape::{Break, is_list_name, key_at, measure, skip_blanks, starts_line};

/// Where the first record after the broken one at `start` opens.
pub fn next_record(text: &[u8], start: usize) -> Option<usize> {
    let json_lines = starts_line(text, start) && text[start..].starts_with(b"{\"");
    let (mut at, mut last_inner, mut in_inner_list) = (start + 1, start, false);
    loop {
        let brace = at + memchr(b'{', text.get(at..)?)?;
        at = skip_blanks(text, brace + 1);
        if key_at(text, at).is_none() {
            continue;
        }
        let before = text[..brace].trim_ascii_end();
        let gap = &text[last_inner..brace];
        // The key tells where the rebuttals begin even if their bracket is what is missing.
        let rebuttals = memmem::rfind(gap, b"rebuttal_papers").map(|key| &gap[key..]);
        in_inner_list = opens_inner_list(before)
            || rebuttals.or(in_inner_list.then_some(gap)).is_some_and(|inside| !closes_list(inside));
        let shape = measure(text, brace);
        let is_inner = in_inner_list || before.ends_with(b":");
        if !is_inner || (shape.keys.has_id && shape.keys.has_verdict) || (json_lines && starts_line(text, brace)) {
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

/// Whether a list ends here, or is `null`. A `]` in some text, as in `see [1]`, does not count.
fn closes_list(gap: &[u8]) -> bool {
    let ends_list = |at: usize| matches!(gap[..at].trim_ascii_end().last(), Some(b'}' | b',' | b'"' | b'['));
    let value = gap.strip_prefix(b"rebuttal_papers\":").map(<[u8]>::trim_ascii_start);
    value.is_some_and(|value| value.starts_with(b"null")) || memchr::memchr_iter(b']', gap).any(ends_list)
}
