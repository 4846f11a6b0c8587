//! Drawing the state. Only the rows in view are built.

mod footer;
mod list;
mod tabs;

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::Style,
    text::Line,
};

use super::{
    action::Action,
    app::App,
    tab::Tab,
    theme::{Role, Theme},
    widget,
};
use crate::{
    base::{truncate, width},
    view::Tone,
};

/// Below this many columns, the panes are one above the other.
const WIDE: u16 = 100;

pub fn screen(frame: &mut Frame, app: &mut App, theme: &Theme) {
    let whole = frame.area();
    let notice = footer::notice(app, whole.width.saturating_sub(4));
    // The notice's first line lies on the panes' border, so that a short one moves nothing.
    let more = notice.len().saturating_sub(1) as u16;
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(more), Constraint::Length(1)];
    let [top, body, below, bottom] = whole.layout(&Layout::vertical(rows));

    tabs::draw(frame, top, app, theme);
    let panes = if app.tab == Tab::Inbox && !app.is_zoomed { overview(frame, body, app, theme) } else { body };
    let (list, page) = split(panes, app);
    list::draw(frame, list, app, theme);
    detail(frame, page, app, theme);
    if notice.is_empty() && app.dialog.is_none() {
        more_below(frame, page, app, theme);
    }

    let notice_area = Rect { y: below.y.saturating_sub(1), height: more + 1, ..whole }.intersection(whole);
    footer::draw_notice(frame, notice_area, &notice, theme);
    match &mut app.dialog {
        Some(dialog) => {
            frame.buffer_mut().set_style(body, Style::reset().patch(theme.style(Role::Muted)).dim());
            dialog.draw(frame, Rect { height: whole.height - top.height, y: top.bottom(), ..whole }, theme);
        }
        None => footer::draw(frame, bottom, app, theme),
    }
}

/// Returns the room that is left.
fn overview(frame: &mut Frame, area: Rect, app: &mut App, theme: &Theme) -> Rect {
    let inset = Margin::new(1, 0);
    let rows = app.overview.overview.height(area.inner(inset).width).min(area.height / 4);
    let [top, rest] = area.layout(&Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]));
    app.overview.overview.draw(frame, top.inner(inset), theme);
    rest
}

fn split(area: Rect, app: &App) -> (Rect, Rect) {
    let rows = u16::try_from(app.list().rows.len()).unwrap_or(u16::MAX).saturating_add(2);
    let fifths = if app.tab == Tab::Inbox { 3 } else { 2 };
    let layout = if app.is_zoomed {
        Layout::vertical([Constraint::Length(0), Constraint::Fill(1)])
    } else if app.list().rows.is_empty() {
        Layout::vertical([Constraint::Fill(1), Constraint::Length(0)])
    } else if area.width < WIDE {
        Layout::vertical([
            Constraint::Length(rows.min((u32::from(area.height) * fifths / 5) as u16).max(3)),
            Constraint::Fill(1),
        ])
    } else {
        let share = if app.tab == Tab::Inbox { area.width / 2 } else { (area.width / 5 * 2).clamp(42, 90) };
        Layout::horizontal([Constraint::Length(share), Constraint::Fill(1)])
    };
    area.layout(&layout).into()
}

fn detail(frame: &mut Frame, area: Rect, app: &mut App, theme: &Theme) {
    let (title, place) = app.detail.as_ref().map_or(("", ""), |detail| (&detail.title, &detail.place));
    let inner = widget::pane(frame, area, theme, title, app.is_zoomed);
    if !place.starts_with(title) {
        corner(frame, area, title, place, theme);
    }
    // One column to the right, for a margin, and so that the scrollbar lies on the border.
    app.areas.detail = Rect { x: inner.x + 1, ..inner }.intersection(area);
    if let Some(detail) = &mut app.detail {
        detail.scroll.draw(frame, app.areas.detail, theme);
    }
}

/// Names the key that reads on, since `j` moves in the list.
fn more_below(frame: &mut Frame, pane: Rect, app: &App, theme: &Theme) {
    if !pane.is_empty() && app.detail.as_ref().is_some_and(|detail| detail.scroll.has_more()) {
        let action = Action::DetailPageDown;
        let words = format!(" {} {} ", app.config.keymap.name_for(action), action.label());
        let border = Rect { y: pane.bottom() - 1, height: 1, ..pane }.inner(Margin::new(1, 0));
        frame.render_widget(Line::from(theme.span(&words, Tone::Muted)).right_aligned(), border);
    }
}

/// Writes `text` at the right of a pane's top border, if it fits beside the title.
fn corner(frame: &mut Frame, pane: Rect, title: &str, text: &str, theme: &Theme) {
    let room = usize::from(pane.width).saturating_sub(width(&truncate(title, pane.width.into())) + 7);
    let file_only = text.rsplit('/').next().unwrap_or(text);
    if let Some(text) = [text, file_only].into_iter().find(|text| (1..=room).contains(&width(text))) {
        let line = Line::from(theme.span(&format!(" {text} "), Tone::Muted)).right_aligned();
        frame.render_widget(line, Rect { height: pane.height.min(1), ..pane }.inner(Margin::new(1, 0)));
    }
}
