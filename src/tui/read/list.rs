//! The rows of a tab.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Generation;
use crate::{
    base::{Error, Key, Kind},
    history::Group,
    report::{Item, Review},
    snapshot::{Order, Query, Snapshot},
    tui::tab::Tab,
};

#[derive(Clone)]
pub struct Row {
    /// What the cursor and the marks hold on to. For a group of changes, one of its files.
    pub key: Key,
    pub kind: RowKind,
}

/// What a row stands for.
#[derive(Clone)]
pub enum RowKind {
    Record,
    Concern(Arc<Item>),
    Group(Arc<Group>),
}

/// What the reviewer has asked of a list.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shape {
    pub filter: String,
    pub order: Option<Order>,
    /// The record to put the cursor on once the rows are there.
    pub seek: Option<Key>,
}

pub enum Source {
    /// With the rows that the same filter and order gave before, which are to stay where they are.
    Records {
        kind: Kind,
        earlier: Option<Arc<Vec<Row>>>,
        is_blind: bool,
    },
    Inbox(Arc<Vec<Item>>),
    Changes(Vec<Arc<Group>>),
}

pub struct Listing {
    pub tab: Tab,
    pub shape: Shape,
    pub generation: Generation,
    pub rows: Arc<Vec<Row>>,
    /// The rows that the filter matches now.
    pub matches: Arc<Vec<Key>>,
    /// The words to highlight.
    pub words: String,
    /// Why the filter can match nothing.
    pub mistake: Option<Error>,
}

impl Listing {
    pub fn of(
        snapshot: &Snapshot,
        generation: Generation,
        tab: Tab,
        shape: Shape,
        source: Source,
        review: Option<&Review>,
    ) -> Self {
        let mut mistake = None;
        let (mut rows, words, earlier) = match source {
            Source::Records { kind, earlier, is_blind } => {
                let (mut query, mut order) = (Query::parse(&shape.filter, snapshot, kind), shape.order);
                if is_blind && kind == Kind::Cards {
                    query.blind();
                    order = order.filter(|order| *order != Order::State);
                }
                let records = query.select(snapshot, kind, order);
                mistake = query.mistake.take();
                let rows: Vec<_> = records.iter().map(|record| Row::record(record.key.clone())).collect();
                (rows, query.words().collect::<Vec<_>>().join(" "), earlier)
            }
            Source::Inbox(items) => (concerns(snapshot, &items, &shape.filter), shape.filter.clone(), None),
            Source::Changes(groups) => (changes(groups, &shape.filter), shape.filter.clone(), None),
        };
        rows.retain(|row: &Row| {
            tab == Tab::Changes || review.is_none_or(|review| review.deltas.contains_key(&row.key))
        });
        let matches = Arc::new(rows.iter().map(|row| row.key.clone()).collect());
        if let Some(earlier) = earlier {
            rows = merged(&earlier, rows, |key| snapshot.get(key).is_some());
        }
        // A sweep's record with no id is in no list, but the inbox leads to it.
        let is_unlisted =
            |key: &&Key| Tab::of(key.kind) == Some(tab) && snapshot.get(key).is_some_and(|record| !record.is_listed());
        if let Some(key) = shape.seek.as_ref().filter(is_unlisted).filter(|key| rows.iter().all(|row| row.key != **key))
        {
            rows.insert(0, Row::record(key.clone()));
        }
        Self { tab, shape, generation, rows: Arc::new(rows), matches, words, mistake }
    }
}

impl Row {
    fn record(key: Key) -> Self {
        Self { key, kind: RowKind::Record }
    }

    /// A file that no other group has, and the record's own rather than a log, if there is one.
    fn group(group: Arc<Group>) -> Option<Self> {
        let file = group.paths.iter().find(|path| !path.as_str().starts_with(".referee/")).or(group.paths.last())?;
        Some(Self { key: Key::file(file), kind: RowKind::Group(group) })
    }
}

/// Those that say the filter's words, or whose record the filter matches.
fn concerns(snapshot: &Snapshot, items: &[Item], filter: &str) -> Vec<Row> {
    let kinds = Kind::LISTED.iter().filter(|_| filter.contains(':'));
    let records = kinds.flat_map(|&kind| Query::parse(filter, snapshot, kind).select(snapshot, kind, None));
    let matched: HashSet<_> = records.map(|record| record.key.clone()).collect();
    let said = |item: &Item| format!("{} {}  {}", item.concern, item.subject, item.matter);
    let items = items.iter().filter(|item| matched.contains(&item.key) || says(|| said(item), filter));
    items.map(|item| Row { key: item.key.clone(), kind: RowKind::Concern(Arc::new(item.clone())) }).collect()
}

fn changes(mut groups: Vec<Arc<Group>>, filter: &str) -> Vec<Row> {
    groups.retain(|group| {
        let summaries = group.edits.iter().map(|edit| edit.summary.as_str());
        says(|| summaries.chain(group.paths.iter().map(|path| path.as_str())).collect::<Vec<_>>().join(" "), filter)
    });
    groups.into_iter().filter_map(Row::group).collect()
}

fn says(text: impl FnOnce() -> String, filter: &str) -> bool {
    filter.trim().is_empty() || {
        let text = text().to_lowercase();
        filter.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

/// The earlier rows that still exist, in their order, with each new row after the one that it follows in `fresh`.
fn merged(earlier: &[Row], fresh: Vec<Row>, exists: impl Fn(&Key) -> bool) -> Vec<Row> {
    let known: HashSet<_> = earlier.iter().map(|row| &row.key).collect();
    let mut followers: HashMap<Option<&Key>, Vec<Row>> = HashMap::default();
    let mut last = None;
    for row in fresh {
        match known.get(&row.key) {
            Some(&key) => last = Some(key),
            None => followers.entry(last).or_default().push(row),
        }
    }
    let mut rows = followers.remove(&None).unwrap_or_default();
    rows.reserve(earlier.len());
    for row in earlier.iter().filter(|row| exists(&row.key)) {
        rows.push(row.clone());
        rows.extend(followers.remove(&Some(&row.key)).into_iter().flatten());
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_keep_their_places_and_new_ones_find_theirs() {
        let rows = |ids: &str| ids.split(' ').map(|id| Row::record(Key::new(Kind::Papers, id))).collect::<Vec<_>>();
        let merged = merged(&rows("a gone decided b"), rows("first b after-b a"), |key| &*key.id != "gone");
        let ids: Vec<_> = merged.iter().map(|row| &*row.key.id).collect();
        assert_eq!(ids, ["first", "a", "decided", "b", "after-b"]);
    }
}
