//! Borders, titles and key hints.

use ratatui::{
    Frame,
    layout::{Constraint, Rect},
    symbols::merge::MergeStrategy,
    text::{Line, Span},
    widgets::{Block, BorderType, Clear, Padding},
};

use crate::{
    base::{truncate, width},
    tui::theme::{Role, Theme},
    view::readable,
};

/// Draws a border with a title, and returns the area inside it.
pub fn pane(frame: &mut Frame, area: Rect, theme: &Theme, title: &str, focused: bool) -> Rect {
    draw(frame, area, bordered(area, theme, title, focused).merge_borders(MergeStrategy::Fuzzy))
}

/// Clears a box in the middle of `area` with room for `(columns, rows)`, or for what fits, and returns that room.
pub fn dialog(
    frame: &mut Frame,
    area: Rect,
    theme: &Theme,
    title: &str,
    keys: &[(&str, &str)],
    (columns, rows): (u16, u16),
) -> Rect {
    let area = area.centered(Constraint::Length(columns.saturating_add(4)), Constraint::Length(rows.saturating_add(2)));
    frame.render_widget(Clear, area);
    // A wide character just left of the box would cover its border.
    for y in area.top()..area.bottom() {
        let left = area.x.checked_sub(1).and_then(|x| frame.buffer_mut().cell_mut((x, y)));
        if let Some(cell) = left.filter(|cell| width(cell.symbol()) > 1) {
            cell.set_char(' ');
        }
    }
    let mut block = bordered(area, theme, title, true).padding(Padding::horizontal(1));
    let mut keys = hints(theme, keys, area.width.saturating_sub(4));
    if !keys.spans.is_empty() {
        keys.spans.insert(0, Span::raw(" "));
        keys.spans.push(Span::raw(" "));
        block = block.title_bottom(keys);
    }
    draw(frame, area, block)
}

/// As many `(key, meaning)` pairs as fit whole into `columns`.
pub fn hints(theme: &Theme, keys: &[(&str, &str)], columns: u16) -> Line<'static> {
    let mut line = Line::default();
    for (key, meaning) in keys {
        let gap = if line.spans.is_empty() { "" } else { "   " };
        let hint = [Span::raw(gap), theme.span(key, Role::Key), Span::raw(" "), theme.span(meaning, Role::Muted)];
        if line.width() + hint.iter().map(Span::width).sum::<usize>() > columns.into() {
            break;
        }
        line.spans.extend(hint);
    }
    line
}

fn bordered(area: Rect, theme: &Theme, title: &str, focused: bool) -> Block<'static> {
    let border = theme.style(if focused { Role::BorderFocused } else { Role::Border });
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(border);
    match truncate(&readable(title), area.width.saturating_sub(4).into()) {
        title if title.is_empty() => block,
        title => block.title(theme.span(&format!(" {title} "), Role::Strong)),
    }
}

fn draw(frame: &mut Frame, area: Rect, block: Block) -> Rect {
    let inner = block.inner(area);
    frame.render_widget(block, area);
    inner.intersection(area)
}
