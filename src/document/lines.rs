//! Byte offsets, seen as lines and columns.

/// Where each line of a text starts.
#[derive(Debug, Clone)]
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        let later_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1);
        Self([0].into_iter().chain(later_starts).collect())
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset)
    }

    /// The line, and the column in characters, both counted from 1.
    pub fn position(&self, text: &str, offset: usize) -> (usize, usize) {
        let offset = text.floor_char_boundary(offset);
        let line = self.line(offset);
        let start = self.0[line - 1].max(bom_len(text));
        (line, text.get(start..offset).map_or(0, |before| before.chars().count()) + 1)
    }
}

/// The length of the byte order mark, if the text has one.
pub fn bom_len(text: &str) -> usize {
    if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Where the line that holds `offset` stops, before its line break.
pub fn line_end(text: &str, offset: usize) -> usize {
    offset + text[offset..].lines().next().map_or(0, str::len)
}

/// Where the line after the one that holds `offset` starts.
pub fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |newline| offset + newline + 1)
}

pub fn column(text: &str, offset: usize) -> usize {
    offset - line_start(text, offset)
}

/// Whether only spaces and tabs come before `offset` on its line.
pub fn begins_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The spaces and tabs that begin the line that holds `offset`.
pub fn margin(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A line's number of leading spaces, and the rest of it.
pub fn split_indent(line: &str) -> (usize, &str) {
    let rest = line.trim_start_matches(' ');
    (line.len() - rest.len(), rest)
}

/// The first offset from `offset` on that is neither white space nor in a YAML comment.
pub fn skip_trivia(text: &str, mut offset: usize) -> usize {
    loop {
        match text.as_bytes().get(offset) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => offset += 1,
            Some(b'#') => offset = next_line(text, offset),
            _ => return offset,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_any_offset_is_safe() {
        let text = "\u{feff}é: 1\r\nb: 2";
        let lines = Lines::of(text);
        let positions = [0, 3, 4, 5, 10, usize::MAX].map(|offset| lines.position(text, offset));
        assert_eq!(positions, [(1, 1), (1, 1), (1, 1), (1, 2), (2, 1), (2, 5)]);
        assert_eq!(lines.line(usize::MAX), 2);
    }
}
