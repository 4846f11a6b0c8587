//! The page beside the list.

use std::sync::Arc;

use super::Generation;
use crate::{
    base::{Key, Kind, Result, count},
    history::{self, Group},
    project::Project,
    report,
    snapshot::Snapshot,
    tui::{keymap::Keymap, widget::Scroll},
    view::{
        Page, Text, Tone,
        pages::{self, Options},
    },
};

/// Nobody reads more of a diff or a list than this, and laying it all out would be felt.
const DIFF_LINES: usize = 3000;
const LISTED_EDITS: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Record(Options),
    History,
    Changes,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    pub key: Key,
    pub topic: Topic,
    pub generation: Generation,
}

impl Subject {
    /// Whether it is the same but for the generation.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.key, self.topic) == (&other.key, other.topic)
    }

    /// Whether its page has a part that is left out at first, so as not to hold up the rest.
    pub fn has_slow_part(&self) -> bool {
        match self.topic {
            Topic::Record(_) => self.key.kind == Kind::Papers,
            Topic::History => true,
            Topic::Changes => false,
        }
    }
}

pub struct Detail {
    pub subject: Subject,
    pub is_whole: bool,
    pub title: String,
    /// The file and the line.
    pub place: String,
    pub scroll: Scroll,
}

impl Detail {
    /// Laid out for `columns`, so that drawing it costs little.
    pub fn of(
        snapshot: &Snapshot,
        subject: Subject,
        group: Option<Arc<Group>>,
        mut above: Page,
        is_whole: bool,
        columns: u16,
        keymap: &Keymap,
    ) -> Self {
        let record = snapshot.get(&subject.key).filter(|_| group.is_none());
        let page = match (subject.topic, record, &group) {
            (_, _, Some(group)) => changes(snapshot.project(), group),
            (Topic::Record(options), Some(record), _) => {
                Ok(pages::record(snapshot, record, Options { brief: !is_whole, ..options }, &keymap.wording()))
            }
            (_, Some(_), _) if is_whole => report::log(snapshot, &subject.key).map(|events| pages::events(&events)),
            (_, Some(_), _) => Ok(remark("Reading the history…")),
            (_, None, _) => Ok(remark("It has no file of its own.")),
        };
        above.append(page.unwrap_or_else(|error| Page::default().paragraph(keymap.error_text(&error)).clone()));
        let mut scroll = Scroll::new(above);
        scroll.height(columns);
        let title = match subject.topic {
            Topic::Record(Options { source: true, .. }) => format!("{} · source", subject.key.id),
            Topic::Record(_) => subject.key.id.to_string(),
            Topic::History => format!("{} · history", subject.key.id),
            Topic::Changes => "Not committed yet".to_owned(),
        };
        let place = record.map(|record| format!("{}:{}", record.home.path, snapshot.line(record)));
        Self { subject, is_whole, title, place: place.unwrap_or_default(), scroll }
    }
}

fn remark(text: &str) -> Page {
    Page::default().paragraph(Text::toned(text, Tone::Muted)).clone()
}

fn changes(project: &Project, group: &Group) -> Result<Page> {
    let mut page = Page::default();
    for edit in group.edits.iter().take(LISTED_EDITS) {
        page.item(Text::toned("•", Tone::Muted), &*edit.summary);
    }
    if group.edits.len() > LISTED_EDITS {
        page.append(remark(&format!("and {}", count(group.edits.len() - LISTED_EDITS, "more edit"))));
    }
    let groups = std::slice::from_ref(group);
    page.blank().append(diff(groups, &history::diff(project, groups)?));
    Ok(page)
}

/// What a commit of these groups would hold, with a warning of what referee did not write.
pub fn diff(groups: &[Group], diff: &str) -> Page {
    let mut page = Page::default();
    for path in groups.iter().flat_map(|group| &group.hand_edited) {
        page.item(Text::toned("⚠", Tone::Warning), format!("{path} was also edited by hand, and goes in as it is"));
    }

    let end = diff.match_indices('\n').nth(DIFF_LINES).map_or(diff.len(), |(at, _)| at + 1);
    page.blank().diff(&diff[..end]);
    if end < diff.len() {
        let rest = count(diff[end..].lines().count(), "more line");
        page.blank().append(remark(&format!("and {rest}, which `referee diff` shows")));
    }
    page
}
