//! The files and folders that a check is about.

use std::collections::HashSet;

use super::narrow;
use crate::{
    base::{Key, Kind, RelPath},
    corpus::folders_of,
    finding::Finding,
    project::{Role, config::Places},
    snapshot::Snapshot,
};

pub(super) const CITING_FILES: [Kind; 3] = [Kind::Claims, Kind::Receipts, Kind::Audits];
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

    /// Whether it is all notes, sweeps and bills, for which only the wiki's places need be listed.
    pub fn is_in_wiki(&self, places: &Places) -> bool {
        let is_in_wiki =
            |path: &RelPath| matches!(Role::of(path.as_str(), places), Some(Role::Note | Role::Sweep | Role::Bill));
        !self.paths.is_empty() && self.paths.iter().all(is_in_wiki)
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
        snapshot.load(&[Kind::Files]);
        let (mut wiki, mut evidence, mut kinds) = (Vec::new(), Vec::new(), HashSet::new());
        let (corpus, places) = (snapshot.corpus(), &snapshot.project().config.places);
        let is_folder = |path: &RelPath| path.under(&corpus.project.root).is_dir();
        let is_in_a_place =
            |path: &RelPath| places.folders().any(|place| path == place || path.inside(place).is_some());
        for path in &self.paths {
            match corpus.role(path) {
                Some(Role::Note | Role::Sweep | Role::Bill) => wiki.push(path.clone()),
                Some(Role::Receipt | Role::Audit) => evidence.push(path.clone()),
                None if !is_in_a_place(path) || !is_folder(path) => evidence.push(path.clone()),
                // A claim can name a theorem without its file.
                Some(Role::Lean) => kinds.extend(CITING_FILES),
                Some(Role::Page) => kinds.extend(CITING_FILES.into_iter().chain([Kind::Papers])),
                role => kinds.extend(role.and_then(Role::kind)),
            }
        }
        if self.paths.iter().any(is_folder) {
            let within = corpus.listing().files.iter().filter(|(path, _)| self.holds(path));
            kinds.extend(within.filter_map(|(_, role)| role.kind()));
        }
        snapshot.load(&Vec::from_iter(kinds));
        load_about(snapshot, &evidence, narrow::about_evidence, &CITING_FILES);
        load_about(snapshot, &wiki, narrow::about_wiki, &[Kind::Papers]);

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
        let is_here = |file: &&Key| file.kind == Kind::Files && self.holds_text(&file.id);
        let is_about = |file: &Key| {
            // An audit names its inputs from its own folder.
            let nearby = file.id.strip_prefix(finding.path.folder()).and_then(|rest| rest.strip_prefix('/'));
            // A claim calls its receipts by their names alone.
            let name = file.id.rsplit('/').next().unwrap_or_default();
            finding.message.contains(nearby.unwrap_or(&file.id))
                || format!(" {}", finding.message).contains(&format!(" {name} "))
                || (file.id.ends_with(".lean") && is_from_lean())
        };
        self.holds(&finding.path)
            || snapshot.get(&finding.record).is_some_and(|record| {
                self.holds(&record.home.path) || record.reads.iter().filter(is_here).any(is_about)
            })
    }

    /// The claims, papers, cards and audits that lie here.
    pub fn count_records(&self, snapshot: &Snapshot) -> usize {
        let counted = snapshot.all().filter(|record| COUNTED.contains(&record.key.kind) && record.is_listed());
        let lies_here =
            |key| snapshot.corpus().entries(key).iter().any(|entry| entry.key == *key && self.holds(&entry.path));
        counted.filter(|record| self.holds(&record.home.path) || lies_here(&record.key)).count()
    }
}

/// Takes the narrow way to these files if there is one, and else loads the whole of their kinds.
fn load_about(snapshot: &mut Snapshot, files: &[RelPath], narrowly: Narrowing, kinds: &[Kind]) {
    if files.is_empty() {
        return;
    }
    match narrowly(snapshot, files) {
        Some(narrow) => *snapshot = narrow,
        None => snapshot.load(kinds),
    }
}

type Narrowing = fn(&Snapshot, &[RelPath]) -> Option<Snapshot>;
