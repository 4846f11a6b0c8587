//! Text with meaning attached, and the ways to make any string safe to show.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// What a piece of text means. A theme decides how that looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tone {
    Plain,
    Muted,
    Strong,
    Heading,
    Accent,
    Code,
    Good,
    Bad,
    Warning,
    Note,
    Added,
    Removed,
    Marked,
}

/// A run of text in one tone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
}

/// Runs of text, one after another.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text(pub Vec<Span>);

impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn toned(text: impl Into<String>, tone: Tone) -> Self {
        Self::new().and(text, tone)
    }

    #[must_use]
    pub fn and(mut self, text: impl Into<String>, tone: Tone) -> Self {
        self.push(text, tone);
        self
    }

    pub fn push(&mut self, text: impl Into<String>, tone: Tone) {
        let text = text.into();
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.tone == tone => last.text.push_str(&text),
            _ => self.0.push(Span { text, tone }),
        }
    }

    /// This text, followed by `other`.
    #[must_use]
    pub fn then(self, other: Self) -> Self {
        other.0.into_iter().fold(self, |text, span| text.and(span.text, span.tone))
    }

    /// Keeps the first `bytes`, and says how much was cut.
    pub fn abridge(&mut self, bytes: usize) {
        if self.0.iter().map(|span| span.text.len()).sum::<usize>() <= bytes {
            return;
        }
        let (mut room, mut cut) = (bytes, 0);
        for Span { text, .. } in &mut self.0 {
            let kept = text.floor_char_boundary(room);
            room = if kept < text.len() { 0 } else { room - kept };
            cut += text.split_off(kept).chars().count();
        }
        self.0.retain(|span| !span.text.is_empty());
        self.push(format!("… ({cut} more characters)"), Tone::Muted);
    }

    /// The words without their tones.
    pub fn plain(&self) -> String {
        self.0.iter().map(|span| span.text.as_str()).collect()
    }

    /// The columns that its longest line takes once it is printable.
    pub fn width(&self) -> usize {
        printable(&self.plain()).lines().map(width).max().unwrap_or(0)
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self::toned(text, Tone::Plain)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self::toned(text, Tone::Plain)
    }
}

/// The columns that one printable line takes.
pub fn width(line: &str) -> usize {
    if line.is_ascii() { line.len() } else { line.graphemes(true).map(UnicodeWidthStr::width).sum() }
}

/// Spells out whatever could drive a terminal or reorder what it shows. Line breaks stay, and tabs become spaces.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        match c {
            '\t' => shown.push_str("    "),
            c if !is_unprintable(c) => shown.push(c),
            c if c.is_ascii() => shown.extend((c as u8).escape_ascii().map(char::from)),
            c => shown.extend(c.escape_unicode()),
        }
    }
    Cow::Owned(shown)
}

fn is_unprintable(c: char) -> bool {
    let reorders = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (c.is_control() && c != '\n')
}

/// Like [`printable`], with each line break and the space around it folded into one space.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if !text.contains('\n') {
        return text;
    }
    Cow::Owned(text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" "))
}

/// [`one_line`], cut to `columns` with an ellipsis. Only the start of a long text is looked at.
pub fn truncate(text: &str, columns: usize) -> Cow<'_, str> {
    // More than the longest emoji needs; only a pile of combining marks is cut early.
    const BYTES_PER_COLUMN: usize = 32;

    if columns == 0 {
        return Cow::Borrowed("");
    }
    let start = &text[..text.floor_char_boundary(columns.saturating_mul(BYTES_PER_COLUMN))];
    let line = one_line(start);
    if start.len() == text.len() && width(&line) <= columns {
        return line;
    }
    let mut used = 0;
    let fitting = line.graphemes(true).take_while(|grapheme| {
        used += grapheme.width();
        used < columns
    });
    Cow::Owned(fitting.chain(["…"]).collect())
}

/// A bar of `columns` cells, which is empty only for nothing and full only for everything.
pub fn bar(part: usize, whole: usize, columns: usize) -> String {
    let filled = if part == 0 || whole == 0 {
        0
    } else if part >= whole {
        columns
    } else {
        let share = (part as f64 / whole as f64 * columns as f64).round() as usize;
        share.max(1).min(columns.saturating_sub(1))
    };
    "█".repeat(filled) + &"░".repeat(columns - filled)
}
