//! The list pane.

use ratatui::{
    Frame,
    layout::{Margin, Rect},
    text::Line,
};

use super::corner;
use crate::{
    base::{Kind, count, truncate, width},
    history::Group,
    snapshot::Order,
    tui::{
        action::Action,
        app::App,
        read::{Row, RowKind},
        tab::Tab,
        theme::Theme,
        widget::{self, Scroll},
    },
    view::{Page, Text, Tone, bar, padded, pages},
};

const BADGE: usize = 3;
const STANDING: usize = "unconfirmed".len();
/// A name with less room than this takes the state's too. The mark still tells the state.
const NARROWEST_NAME: usize = 16;
/// A title with less room than this is left out.
const NARROWEST_TITLE: usize = 20;
/// Columns are measured on this many rows, so that they neither cost much nor move while scrolling.
const MEASURED: usize = 100;

/// The widths in which the rows line up.
#[derive(Clone, Copy)]
struct Columns {
    id: usize,
    state: usize,
}

pub fn draw(frame: &mut Frame, area: Rect, app: &mut App, theme: &Theme) {
    let title = title(app);
    let inner = widget::pane(frame, area, theme, &title, !app.is_zoomed);
    corner(frame, area, &title, &aside(app), theme);
    app.areas.list = inner;
    if app.list().rows.is_empty() {
        let mut advice = Scroll::new(Page::default().paragraph(advice(app)).clone());
        return advice.draw(frame, inner.inner(Margin::new(1, 0)), theme);
    }
    let mut cursor = std::mem::take(&mut app.list_mut().cursor);
    let widths = Columns { id: id_columns(app), state: state_columns(app) };
    cursor.draw(frame, inner, theme, app.list().rows.len(), |row, columns| line(app, row, columns, widths, theme));
    app.list_mut().cursor = cursor;
}

fn title(app: &App) -> String {
    let list = app.list();
    let total = match app.tab.kind() {
        Some(kind) => app.overview.counts.get(&kind).copied().unwrap_or(list.matches.len()),
        None if app.tab == Tab::Inbox => app.overview.inbox.len(),
        None => app.uncommitted.groups.len(),
    };
    let mut title = match list.shape.filter.as_str() {
        "" if list.rows.is_empty() => app.tab.label().to_owned(),
        "" => format!("{} · {}/{}", app.tab.label(), list.cursor.row + 1, list.rows.len()),
        filter => format!("/{} · {} of {total}", truncate(filter, 40), list.matches.len()),
    };
    if !list.marks.is_empty() {
        title += &format!(" · {} marked", list.marks.len());
    }
    if app.tab == Tab::Cards && app.options.blind {
        title += " · blind";
    }
    title
}

/// Triage's progress, or the order if it was chosen.
fn aside(app: &App) -> String {
    match (app.tab, app.overview.counts.get(&Kind::Papers), app.list().shape.order) {
        (Tab::Papers, Some(&total @ 1..), _) => {
            let triaged = total - app.overview.pending;
            format!("{} {triaged} of {total} triaged", bar(triaged, total, 6))
        }
        (Tab::Papers, ..) | (_, _, None) => String::new(),
        (_, _, Some(order)) => format!("by {order}"),
    }
}

/// What an empty list says.
fn advice(app: &App) -> Text {
    let key = |action| app.config.keymap.name_for(action);
    let places = &app.snapshot.project().config.places;
    let text = match (app.tab, &app.uncommitted.trouble) {
        (Tab::Changes, Some(trouble)) => return app.config.keymap.error_text(trouble),
        _ if !app.list().is_settled() || (app.tab == Tab::Inbox && !app.has_whole_inbox()) => "Reading…".to_owned(),
        _ if let Some(mistake) = &app.list().mistake => return app.config.keymap.error_text(mistake),
        _ if !app.list().shape.filter.is_empty() => {
            format!("Nothing matches. {} changes the filter, and {} clears it.", key(Action::Filter), key(Action::Back))
        }
        (Tab::Inbox, _) => format!("Nothing needs you now. {} goes on to the records.", key(Action::NextTab)),
        (Tab::Claims, _) => format!("No claims yet. {} writes the first.", key(Action::New)),
        (Tab::Papers, _) => {
            let folders: Vec<_> = places.sweeps.iter().map(|folder| format!("{folder}/")).collect();
            format!("No papers yet. Put a sweep's JSON in {}, and they appear here.", folders.join(" or "))
        }
        (Tab::Cards, _) => format!("No cards yet. {} writes the first, under {}/.", key(Action::New), places.cards),
        (Tab::Audits, _) => "No audits yet. A PROOF_AUDIT.json anywhere in the repository appears here.".to_owned(),
        (Tab::Bills, _) => format!("No bills yet. Accepting a paper that has one writes it in {}/.", places.bills),
        (Tab::Theorems, _) => "No Lean file here declares a theorem.".to_owned(),
        (Tab::Changes, _) => {
            format!("Nothing to commit. Your edits wait here until {} commits them.", key(Action::Commit))
        }
    };
    Text::toned(text, Tone::Muted)
}

fn line(app: &App, index: usize, columns: usize, widths: Columns, theme: &Theme) -> Line<'static> {
    let list = app.list();
    let Row { key, kind } = &list.rows[index];
    let mut line = Line::default();
    if !list.marks.is_empty() {
        line.push_span(theme.span(if list.marks.contains(key) { "█ " } else { "  " }, Tone::Marked));
    }
    let (mark, name, side) = match (kind, app.snapshot.get(key)) {
        (RowKind::Concern(item), _) => {
            let subject = padded(Text::toned(&item.subject, Tone::Strong), widths.id);
            (pages::concern_mark(item.concern), subject.and(format!("  {}", item.matter), Tone::Plain), Text::new())
        }
        (RowKind::Group(group), _) => {
            let files = format!("{} ", count(group.paths.len() + group.evidence.len(), "file"));
            (group_mark(group), group_name(group), Text::toned(files, Tone::Muted))
        }
        (RowKind::Record, Some(record)) => {
            let pages::Row { mark, name, state, standing, badge } = pages::row(&app.snapshot, record, app.options);
            let state = if list.shape.order == Some(Order::Domain) { domain(app, index) } else { state };
            let mut state = padded(state, widths.state);
            // The mark tells of a change, and the page has the rest.
            if matches!(app.tab, Tab::Claims | Tab::Cards)
                && columns >= NARROWEST_NAME + widths.state + STANDING + BADGE + 5
            {
                state = state.and(" ", Tone::Plain).then(padded(standing, STANDING));
            }
            let has_room = columns >= NARROWEST_NAME + state.width() + BADGE + 4;
            let side = if has_room { state } else { Text::new() }.and(" ", Tone::Plain).then(padded(badge, BADGE));
            let mut name = Text::toned(name, if list.marks.contains(key) { Tone::Marked } else { Tone::Plain });
            let has_title = key.kind == Kind::Claims && *record.title != *key.id;
            // The mark, and a gap on either side of the title, take the rest.
            let room = columns.saturating_sub(widths.id.max(name.width()) + side.width() + 6);
            if has_title && room >= NARROWEST_TITLE {
                name = padded(name, widths.id).and(format!("  {}", truncate(&record.title, room)), Tone::Muted);
            }
            (mark, name, side)
        }
        (RowKind::Record, None) => (" ".into(), Text::toned(&*key.id, Tone::Muted), Text::new()),
    };
    line.spans.extend(theme.line(&mark.and(" ", Tone::Plain)).spans);
    let name_end = columns.saturating_sub(side.width() + 1);
    for span in &name.0 {
        let text = truncate(&span.text, name_end.saturating_sub(line.width()));
        line.spans.extend(widget::highlight(&text, &list.words, theme.style(span.tone), theme));
    }
    line.push_span(" ".repeat((name_end + 1).saturating_sub(line.width())));
    line.spans.extend(theme.line(&side).spans);
    line
}

/// The width of the longest id. One that would take much of the row stands out of line instead.
fn id_columns(app: &App) -> usize {
    let most = usize::from(app.areas.list.width) * 2 / 5;
    let ids = app.list().rows.iter().take(MEASURED).map(|row| &row.key.id);
    let ids = ids.filter(|id| id.len() <= most && (app.tab != Tab::Inbox || !id.contains('/')));
    ids.map(|id| width(id)).max().unwrap_or(0)
}

/// The width of the longest state.
fn state_columns(app: &App) -> usize {
    match app.tab {
        Tab::Cards if app.list().shape.order == Some(Order::Domain) => {
            (usize::from(app.areas.list.width) * 2 / 5).min(32)
        }
        Tab::Cards => 6,
        Tab::Papers | Tab::Bills => 11,
        Tab::Audits => {
            let records = app.list().rows.iter().take(MEASURED).filter_map(|row| app.snapshot.get(&row.key));
            records.map(|record| pages::row(&app.snapshot, record, app.options).state.width()).max().unwrap_or(0)
        }
        _ => 15,
    }
}

/// The domain's name beside its first card, and a line beside the others.
fn domain(app: &App, index: usize) -> Text {
    let folder = |index: usize| Some(app.snapshot.get(&app.list().rows[index].key)?.home.path.folder());
    match folder(index) {
        own if index > 0 && own == folder(index - 1) => Text::toned("│", Tone::Muted),
        own => {
            let (folder, cards) = (own.unwrap_or_default(), &app.snapshot.project().config.places.cards);
            let name = folder.strip_prefix(cards.as_str()).unwrap_or(folder).trim_start_matches('/');
            Text::toned(truncate(name, state_columns(app)), Tone::Heading)
        }
    }
}

fn group_mark(group: &Group) -> Text {
    if group.hand_edited.is_empty() { Text::toned("●", Tone::Accent) } else { Text::toned("⚠", Tone::Warning) }
}

fn group_name(group: &Group) -> Text {
    let last = Text::from(group.edits.last().map_or("", |edit| &edit.summary));
    match group.edits.len() {
        0 | 1 => last,
        edits => Text::toned(format!("{edits} edits  "), Tone::Strong).then(last),
    }
}
