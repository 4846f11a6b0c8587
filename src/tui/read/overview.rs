//! What is shown of the repository as a whole.

use std::{collections::HashMap, sync::Arc};

use super::Generation;
use crate::{
    base::{Error, Kind},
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
        let loaded = Kind::LISTED.iter().filter(|kind| snapshot.corpus().has(**kind));
        let papers = snapshot.list(Kind::Papers).iter().filter_map(|record| record.paper());
        Self {
            generation,
            inbox: Arc::new(report::inbox(snapshot, report::today())),
            overview: Scroll::new(pages::overview(snapshot)),
            counts: loaded.map(|&kind| (kind, snapshot.list(kind).len())).collect(),
            pending: papers.filter(|paper| paper.state == PaperState::Pending).count(),
        }
    }
}

#[derive(Default)]
pub struct Uncommitted {
    pub generation: Generation,
    pub groups: Vec<Arc<Group>>,
    pub branch: Option<String>,
    /// Why the changes could not be read.
    pub trouble: Option<Error>,
}

impl Uncommitted {
    pub fn of(snapshot: &Snapshot, generation: Generation) -> Self {
        let branch = snapshot.project().git().ok().flatten().and_then(|git| git.branch());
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
