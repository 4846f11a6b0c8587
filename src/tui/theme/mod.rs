//! How meanings look.

mod files;
#[cfg(test)]
mod tests;

pub use files::ThemeFiles;
use ratatui::{
    buffer::Buffer,
    style::{Color, Style},
    text::{Line, Span},
};
use serde::Deserialize;

use crate::{
    base::one_line,
    view::{Text, Tone},
};

/// Something that a theme gives a style: each [`Tone`], and the parts of the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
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
    /// Under everything else.
    Screen,
    /// Laid over the row that has the cursor, after that row is drawn.
    Selection,
    /// Laid over the letters that a filter matched.
    Match,
    Border,
    BorderFocused,
    Tab,
    TabActive,
    /// The name of a key, in a hint.
    Key,
}

const ROLES: usize = Role::Key as usize + 1;

impl From<Tone> for Role {
    fn from(tone: Tone) -> Self {
        match tone {
            Tone::Plain => Self::Plain,
            Tone::Muted => Self::Muted,
            Tone::Strong => Self::Strong,
            Tone::Heading => Self::Heading,
            Tone::Accent => Self::Accent,
            Tone::Code => Self::Code,
            Tone::Good => Self::Good,
            Tone::Bad => Self::Bad,
            Tone::Warning => Self::Warning,
            Tone::Note => Self::Note,
            Tone::Added => Self::Added,
            Tone::Removed => Self::Removed,
            Tone::Marked => Self::Marked,
        }
    }
}

/// A style for every [`Role`]. The default one styles nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Theme([Style; ROLES]);

impl Theme {
    pub fn style(&self, role: impl Into<Role>) -> Style {
        self.0[role.into() as usize]
    }

    /// `text` on one printable line.
    pub fn span(&self, text: &str, role: impl Into<Role>) -> Span<'static> {
        Span::styled(one_line(text).into_owned(), self.style(role))
    }

    /// `text` on one printable line.
    pub fn line(&self, text: &Text) -> Line<'static> {
        text.0.iter().map(|span| self.span(&span.text, span.tone)).collect()
    }

    /// Gives the screen's colours to every cell of a finished frame that has none of its own.
    pub fn fill(&self, buffer: &mut Buffer) {
        let screen = self.style(Role::Screen);
        for cell in &mut buffer.content {
            for (colour, own) in [(&mut cell.fg, screen.fg), (&mut cell.bg, screen.bg)] {
                if *colour == Color::Reset {
                    *colour = own.unwrap_or_default();
                }
            }
        }
    }
}
