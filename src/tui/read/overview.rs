//! What is shown of the repository as a whole.

use std::{collections::HashMap, sync::Arc};

use super::Generation;
use crate::{
    base::{Error, Kind, truncate},
    history::{self, Group},
    record::summary::PaperState,
    report,
    snapshot::Snapshot,
    tui::widget::Scroll,
    view::pages,
};

#[derive(Default)]
pub struct Overview {
    pub generation: Generation,
    pub inbox: Arc<Vec<report::Item>>,
    pub overview: Scroll,
    /// For the kinds that are loaded.
    pub counts: HashMap<Kind, usize>,
    pub pending: usize,
}

impl Overview {
    pub fn of(snapshot: &Snapshot, generation: Generation) -> Self {
        let loaded = Kind::SHOWN.iter().filter(|kind| snapshot.corpus().has(**kind));
        let papers = snapshot.list(Kind::Papers).iter().filter_map(|record| record.paper());
        Self {
            generation,
            inbox: Arc::new(report::inbox(snapshot, report::today())),
            overview: Scroll::new(pages::overview(snapshot)),
            counts: loaded.map(|&kind| (kind, snapshot.list(kind).len())).collect(),
            pending: papers
                .filter(|paper| paper.state == PaperState::Pending && !paper.has_my_vote(snapshot.project()))
                .count(),
        }
    }
}

#[derive(Default)]
pub struct Uncommitted {
    pub generation: Generation,
    pub groups: Vec<Arc<Group>>,
    /// With how far it is ahead of its upstream and behind it.
    pub branch: Option<String>,
    /// Why the changes could not be read.
    pub trouble: Option<Error>,
}

impl Uncommitted {
    pub fn of(snapshot: &Snapshot, generation: Generation) -> Self {
        let branch = snapshot.project().git().ok().flatten().and_then(|git| {
            let (ahead, behind) = git.ahead_and_behind().unwrap_or_default();
            let marks = [
                (ahead > 0).then(|| format!(" ↑{ahead}")),
                (behind > 0).then(|| format!(" ↓{behind}")),
                git.is_merging().then(|| " merging".into()),
            ];
            Some(
                marks
                    .into_iter()
                    .flatten()
                    .fold(truncate(&git.branch()?, 24).into_owned(), |branch, mark| branch + &mark),
            )
        });
        let (groups, trouble) = match history::changes(snapshot) {
            Ok(changes) => (changes.groups.into_iter().map(Arc::new).collect(), None),
            Err(error) => (Vec::new(), Some(error)),
        };
        Self { generation, groups, branch, trouble }
    }

    pub fn edits(&self) -> usize {
        self.groups.iter().map(|group| group.edits.len()).sum()
    }
}
