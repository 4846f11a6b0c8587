//! Cutting a long YAML list into items that can be parsed and edited alone.

use std::ops::Range;

use super::lines::{bom_len, split_indent};

/// The whole lines of each item of the block list under the top-level `key`, or `None` for any other shape.
///
/// The ranges are contiguous: comments and blank lines go with the item above them. Only indentation is looked at,
/// so a piece can fail to parse where the whole file would not, as when it uses another item's anchor.
pub fn split_list(text: &str, key: &str) -> Option<Vec<Range<usize>>> {
    if has_odd_line_breaks(&text[bom_len(text)..]) {
        return None;
    }
    let mut items: Vec<Range<usize>> = Vec::new();
    let mut dash_column = None;
    let (mut in_document, mut in_list) = (false, false);
    let mut end = bom_len(text);
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([text.len()]) {
        let start = std::mem::replace(&mut end, line_end);
        let (indent, content) = split_indent(text[start..end].trim_ascii_end());
        if !is_trivia(content) {
            let is_item = matches!(content.as_bytes(), [b'-'] | [b'-', b' ' | b'\t', ..]);
            if in_list && is_item && indent == *dash_column.get_or_insert(indent) {
                items.push(start..end);
            } else if indent > 0 {
                if in_list && indent <= dash_column? {
                    return None;
                }
            } else if is_item && in_list || content.starts_with("---") && in_document {
                return None;
            } else {
                let value = content.strip_prefix(key).and_then(|rest| rest.trim_ascii_start().strip_prefix(':'));
                // With no space after it, the colon is part of some other key, and a `#` starts no comment.
                let value = value.filter(|value| value.is_empty() || value.starts_with([' ', '\t']));
                if value.is_some_and(|value| !is_trivia(value) || !items.is_empty()) {
                    return None;
                }
                in_list = value.is_some();
            }
            in_document = true;
        }
        if in_list && let Some(item) = items.last_mut() {
            item.end = end;
        }
    }
    Some(items).filter(|items| !items.is_empty())
}

/// libyaml also breaks lines at these, and skips a stray byte order mark, so they could hide an item from the scan.
fn has_odd_line_breaks(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\r', bytes).any(|offset| bytes.get(offset + 1) != Some(&b'\n'))
        || ["\u{85}", "\u{2028}", "\u{2029}", "\u{feff}"]
            .iter()
            .any(|odd| memchr::memmem::find(bytes, odd.as_bytes()).is_some())
}

fn is_trivia(text: &str) -> bool {
    matches!(text.trim_ascii_start().as_bytes(), [] | [b'#', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Option<Vec<&str>> {
        Some(split_list(text, "claims")?.into_iter().map(|range| &text[range]).collect())
    }

    #[test]
    fn items_are_whole_contiguous_lines() {
        let text = "# top\n---\nother:\n- x\nclaims: # all\n  # first\n  - id: a\n    b:\n    - c\n\n# next\n  -\n    id: b\nz: 1\n";
        assert_eq!(pieces(text).unwrap(), ["  - id: a\n    b:\n    - c\n\n# next\n", "  -\n    id: b\n"]);
        assert_eq!(pieces("\u{feff}claims:\r\n- a\r\n- b").unwrap(), ["- a\r\n", "- b"]);
    }

    #[test]
    fn other_shapes_are_declined() {
        for text in [
            "",
            "claims:\n",
            "claims: [a]\n",
            "claims:#b:\n- a\n",
            "claims:\n- a\r- b\n",
            "claims:\n  a:\n  - b\n",
            "claims: &all\n- a\n",
            "claims:\n- a\n---\nb: 1\n",
            "claims:\n- a\nclaims:\n- b\n",
            "claims:\n  - a\n- b\n",
            "claims:\n    - a\n  - b\n",
        ] {
            assert_eq!(pieces(text), None, "{text:?}");
        }
    }
}
