//! The files and folders that a check is about.

use std::collections::HashSet;

use crate::{
    corpus::folders_of,
    finding::Finding,
    key::{Key, Kind},
    path::RelPath,
    project::Role,
    snapshot::Snapshot,
};

/// The kinds whose records cite files.
const CITING: [Kind; 3] = [Kind::Claims, Kind::Receipts, Kind::Audits];
const COUNTED: [Kind; 4] = [Kind::Claims, Kind::Papers, Kind::Cards, Kind::Audits];

/// With no paths, the whole repository.
#[derive(Default)]
pub struct Scope {
    paths: Vec<RelPath>,
    named: HashSet<RelPath>,
}

impl Scope {
    pub fn of(paths: Vec<RelPath>) -> Self {
        Self { named: paths.iter().cloned().collect(), paths }
    }

    pub fn paths(&self) -> &[RelPath] {
        &self.paths
    }

    pub fn holds(&self, path: &RelPath) -> bool {
        self.holds_text(path.as_str())
    }

    fn holds_text(&self, path: &str) -> bool {
        self.paths.is_empty() || folders_of(path).chain([path]).any(|place| self.named.contains(place))
    }

    /// Loads the kinds that can have findings here, and any named file that discovery skips.
    pub fn load(&self, snapshot: &mut Snapshot) {
        if self.paths.is_empty() {
            return snapshot.load(Kind::LISTED);
        }
        if let Some(narrow) = super::narrow::about_papers(snapshot, &self.paths) {
            return *snapshot = narrow;
        }
        let corpus = snapshot.corpus();
        let listed = corpus.listing().files.iter().filter(|(path, _)| self.holds(path)).map(|(_, role)| *role);
        let named = self.paths.iter().filter_map(|path| corpus.role(path));
        let mut kinds: HashSet<_> = listed.chain(named).filter_map(Role::kind).chain([Kind::Files]).collect();
        let may_be_evidence = |path: &RelPath| match corpus.role(path) {
            Some(role) => matches!(role, Role::Lean | Role::Page),
            None => {
                !snapshot.project().config.places.folders().any(|place| path == place || path.inside(place).is_some())
            }
        };
        if self.paths.iter().any(may_be_evidence) {
            kinds.extend(CITING);
        }
        snapshot.load(&Vec::from_iter(kinds));

        let is_skipped = |path: &&RelPath| snapshot.corpus().loaded_source(path).is_none();
        let has_role = |path: &&RelPath| snapshot.corpus().role(path).and_then(Role::kind).is_some();
        let skipped: Vec<_> = self.paths.iter().filter(is_skipped).filter(has_role).cloned().collect();
        if !skipped.is_empty() {
            snapshot.reread(&skipped);
        }
    }

    /// Whether the finding or its record lies here, or it speaks of a file here that the record cites.
    pub fn concerns(&self, snapshot: &Snapshot, finding: &Finding) -> bool {
        // What Lean says of a proof is placed at the claim, and need not name the file.
        let is_from_lean = || finding.rule.to_string().starts_with("lean/");
        let is_about = |file: &Key| {
            // An audit names its inputs from its own folder.
            let nearby = file.id.strip_prefix(finding.path.folder()).and_then(|rest| rest.strip_prefix('/'));
            let is_named = finding.message.contains(nearby.unwrap_or(&file.id));
            file.kind == Kind::Files
                && self.holds_text(&file.id)
                && (is_named || (file.id.ends_with(".lean") && is_from_lean()))
        };
        self.holds(&finding.path)
            || snapshot
                .get(&finding.record)
                .is_some_and(|record| self.holds(&record.home.path) || record.reads.iter().any(is_about))
    }

    /// The claims, papers, cards and audits that lie here.
    pub fn count_records(&self, snapshot: &Snapshot) -> usize {
        let counted = snapshot.all().filter(|record| COUNTED.contains(&record.key.kind) && record.is_listed());
        let lies_here =
            |key| snapshot.corpus().entries(key).iter().any(|entry| entry.key == *key && self.holds(&entry.path));
        counted.filter(|record| self.holds(&record.home.path) || lies_here(&record.key)).count()
    }
}
