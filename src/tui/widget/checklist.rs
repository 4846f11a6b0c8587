//! A list to tick.

use crossterm::event::{KeyCode, KeyEvent, MouseEvent};
use ratatui::{Frame, layout::Rect, text::Line};

use super::{Cursor, Outcome, cancels, movement};
use crate::{base::truncate, tui::theme::Theme, view::Tone};

/// Space or a click ticks a row, and Enter is `Done` with the ticks in the order of the rows.
#[derive(Debug, Clone)]
pub struct Checklist {
    rows: Vec<(String, bool)>,
    cursor: Cursor,
}

impl Checklist {
    /// Each row's label, and whether it starts ticked.
    pub fn new(rows: Vec<(String, bool)>) -> Self {
        Self { rows, cursor: Cursor::default() }
    }

    pub fn on_key(&mut self, key: KeyEvent) -> Outcome<Vec<bool>> {
        match (movement(key, self.cursor.page()), key.code) {
            (Some(by), _) => self.cursor.step(by, self.rows.len()),
            (_, KeyCode::Char(' ')) => self.tick(self.cursor.row),
            (_, KeyCode::Enter) => return Outcome::Done(self.rows.iter().map(|&(_, ticked)| ticked).collect()),
            _ if cancels(key) => return Outcome::Cancelled,
            _ => return Outcome::Ignored,
        }
        Outcome::Handled
    }

    pub fn on_mouse(&mut self, mouse: MouseEvent) -> Outcome<Vec<bool>> {
        match self.cursor.on_mouse(mouse, self.rows.len()) {
            Outcome::Ignored => return Outcome::Ignored,
            Outcome::Done(row) => self.tick(row),
            Outcome::Handled | Outcome::Cancelled => {}
        }
        Outcome::Handled
    }

    pub fn height(&self) -> u16 {
        self.rows.len().try_into().unwrap_or(u16::MAX)
    }

    /// Whether any label is too long for a row of `columns`.
    pub fn is_cut(&self, columns: u16) -> bool {
        let room = usize::from(columns.saturating_sub(Cursor::MARGIN)).saturating_sub("[ ] ".len());
        self.rows.iter().any(|(label, _)| truncate(label, room) != label.as_str())
    }

    /// The label under the cursor, which may be too long for its row.
    pub fn label(&self) -> &str {
        self.rows.get(self.cursor.row).map_or("", |(label, _)| label)
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, theme: &Theme) {
        self.cursor.draw(frame, area, theme, self.rows.len(), |row, columns| {
            let (label, ticked) = &self.rows[row];
            let tick = if *ticked { theme.span("[✓] ", Tone::Good) } else { theme.span("[ ] ", Tone::Muted) };
            let label = theme.span(&truncate(label, columns.saturating_sub(tick.width())), Tone::Plain);
            Line::from(vec![tick, label])
        });
    }

    fn tick(&mut self, row: usize) {
        if let Some((_, ticked)) = self.rows.get_mut(row) {
            *ticked = !*ticked;
        }
    }
}
