//! What the files say, indexed by record. A corpus is a value: cloning it is cheap, and changing a clone
//! (to try an edit, say) leaves the original as it was.

mod entry;
mod read;
mod source;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
};

pub use entry::{Data, Entry, Layout};
use rayon::prelude::*;
use read::Reader;
pub use read::{any_bill, normalised, page_key};
use serde_json::Value;
pub use source::{Source, Stored};

use crate::{
    document,
    error::Result,
    external::lean,
    finding::{Fault, Spot},
    git::Recency,
    key::{Key, Kind},
    path::RelPath,
    problem::{Problem, ProblemKind},
    project::{Listing, Project, Role},
    rule::Rule,
};

/// The keys whose entries changed, and the `Files` key of each changed path.
pub type Touched = HashSet<Key>;

/// A file's planned bytes; `None` if it is to be deleted.
pub type Planned = Option<Arc<[u8]>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Present,
    Missing,
    /// A symbolic link takes it out of the repository.
    Outside,
}

#[derive(Clone)]
pub struct Corpus {
    pub project: Arc<Project>,
    listing: Arc<Listing>,
    loaded: Vec<Kind>,
    planned: imbl::HashMap<RelPath, Planned>,
    sources: imbl::HashMap<RelPath, Arc<Source>>,
    /// By path, then in the file's order.
    entries: imbl::HashMap<Key, Arc<[Arc<Entry>]>>,
    proofs: Arc<OnceLock<Vec<(RelPath, lean::Scan)>>>,
    recency: Arc<OnceLock<Option<Recency>>>,
}

impl Corpus {
    pub fn new(project: Project, listing: Listing) -> Self {
        Self {
            project: Arc::new(project),
            listing: Arc::new(listing),
            loaded: Vec::new(),
            planned: imbl::HashMap::new(),
            sources: imbl::HashMap::new(),
            entries: imbl::HashMap::new(),
            proofs: Arc::default(),
            recency: Arc::default(),
        }
    }

    pub fn listing(&self) -> &Listing {
        &self.listing
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.loaded.contains(&kind)
    }

    pub fn role(&self, path: &RelPath) -> Option<Role> {
        Role::of(path.as_str(), &self.project.config.places)
    }

    /// Reads the files of these kinds, and of those that they cannot be judged without.
    pub fn load(&mut self, kinds: &[Kind]) -> Touched {
        let mut new = Vec::new();
        for kind in kinds {
            let needed: &[Kind] = match kind {
                Kind::Papers | Kind::Bills => &[Kind::Files, Kind::Papers, Kind::Bills],
                Kind::Audits | Kind::Receipts => &[Kind::Files, Kind::Claims, *kind],
                _ => &[Kind::Files, *kind],
            };
            new.extend(needed.iter().filter(|kind| !self.has(**kind)));
        }
        if new.is_empty() {
            return Touched::new();
        }
        self.loaded.extend(&new);
        let is_new = |role: Role| role.kind().is_some_and(|kind| new.contains(&kind));
        let files =
            self.listing.files.par_iter().filter(|(path, role)| is_new(*role) && !self.sources.contains_key(path));
        let mut sources: Vec<_> =
            files.filter_map(|(path, role)| Some((path.clone(), Some(self.read(path, *role)?)))).collect();
        if new.contains(&Kind::Files) {
            sources.extend(self.unlisted().map(|source| (source.path.clone(), Some(Arc::new(source)))));
        }
        let mut touched = self.replace(sources);
        // Decisions and claims name records of kinds that were not loaded when they were read.
        touched.extend(
            self.entries
                .keys()
                .filter(|key| new.contains(&key.kind) && !touched.contains(key))
                .cloned()
                .collect::<Vec<_>>(),
        );
        touched
    }

    fn unlisted(&self) -> impl Iterator<Item = Source> {
        let misnamed = self
            .listing
            .misnamed
            .iter()
            .map(|path| (path, Fault::new(Rule::FileName, Spot::START, "the file's name is not Unicode")));
        let unreadable = self.listing.unreadable.iter().map(|(path, problem)| (path, problem.clone().into()));
        let reader = |path| Reader { project: &self.project, path, role: Role::Page, earlier: None };
        misnamed.chain(unreadable).map(move |(path, fault)| reader(path).faulty(fault))
    }

    /// Makes these the files' contents, whatever is on disk.
    pub fn plan(&mut self, files: impl IntoIterator<Item = (RelPath, Planned)>) -> Touched {
        let paths: Vec<_> =
            files.into_iter().map(|(path, bytes)| (self.planned.insert(path.clone(), bytes), path).1).collect();
        self.reread(&paths)
    }

    /// The planned contents are now on disk.
    pub fn settle(&mut self) {
        self.planned.clear();
    }

    /// Reads these files again, whether or not discovery would find them.
    pub fn reread(&mut self, paths: &[RelPath]) -> Touched {
        let wanted = |path: &RelPath| self.role(path).filter(|role| role.kind().is_some_and(|kind| self.has(kind)));
        let sources =
            paths.par_iter().filter_map(|path| Some((path.clone(), self.read(path, wanted(path)?)))).collect();
        let mut touched = self.replace(sources);
        touched.extend(paths.iter().map(Key::file));
        if paths.iter().any(|path| self.role(path) == Some(Role::Lean)) {
            self.proofs = Arc::default();
            touched.insert(Self::proofs_key());
        }
        touched
    }

    /// Lists the files again, and returns those of `changed` that matter, with any that came or went.
    pub fn relist(&mut self, changed: &[RelPath]) -> Result<Vec<RelPath>> {
        self.listing = Arc::new(Listing::of(&self.project.root, &self.project.config.places)?);
        let listed: HashSet<_> = self.listing.files.iter().map(|(path, _)| path).collect();
        let is_loaded = |role: &Role| role.kind().is_some_and(|kind| self.has(kind));
        let came = self.listing.files.iter().filter(|(path, role)| is_loaded(role) && !self.sources.contains_key(path));
        let went =
            self.sources.keys().filter(|path| !listed.contains(path) && self.presence(path) == Presence::Missing);
        // An ignored file is no record, but a claim may cite it.
        let is_ignored_record = |path: &RelPath| {
            matches!(self.role(path), Some(Role::Sweep | Role::Note | Role::Card | Role::Page | Role::Bill))
                && !listed.contains(path)
                && !self.sources.contains_key(path)
        };
        let changed = changed.iter().filter(|path| !is_ignored_record(path));
        let paths: HashSet<_> = changed.chain(came.map(|(path, _)| path)).chain(went).cloned().collect();
        Ok(paths.into_iter().collect())
    }

    /// `None` if there is no such file.
    fn read(&self, path: &RelPath, role: Role) -> Option<Arc<Source>> {
        let reader = Reader { project: &self.project, path, role, earlier: self.sources.get(path).map(Arc::as_ref) };
        let source = reader.read(|| self.bytes(path));
        let exists = || match self.planned.get(path) {
            Some(planned) => planned.is_some(),
            None => path.under(&self.project.root).symlink_metadata().is_ok(),
        };
        (source.text.is_some() || exists()).then(|| Arc::new(source))
    }

    /// Some other version of a file, such as git's, read as this corpus would read it.
    pub fn read_version(&self, path: &RelPath, bytes: Vec<u8>) -> Option<Arc<Source>> {
        let reader = Reader {
            project: &self.project,
            path,
            role: self.role(path)?,
            earlier: self.sources.get(path).map(Arc::as_ref),
        };
        Some(Arc::new(reader.read(|| Ok(bytes))))
    }

    fn replace(&mut self, sources: Vec<(RelPath, Option<Arc<Source>>)>) -> Touched {
        let mut replaced = HashSet::new();
        let mut arrivals: HashMap<Key, Vec<Arc<Entry>>> = HashMap::with_capacity(sources.len());
        for (path, new) in sources {
            let old = match &new {
                Some(source) => self.sources.insert(path.clone(), Arc::clone(source)),
                None => self.sources.remove(&path),
            };
            let changed = old.as_ref().map(|old| changed_keys(old, new.as_deref()));
            for key in changed.iter().flatten() {
                arrivals.entry((*key).clone()).or_default();
                replaced.insert(((*key).clone(), path.clone()));
            }
            for entry in new.iter().flat_map(|source| source.entries()) {
                for key in entry.keys().filter(|key| changed.as_ref().is_none_or(|changed| changed.contains(key))) {
                    arrivals.entry(key.clone()).or_default().push(Arc::clone(entry));
                }
            }
        }
        let mut touched = Touched::with_capacity(arrivals.len());
        for (key, mut entries) in arrivals {
            let stays = |entry: &&Arc<Entry>| !replaced.contains(&(key.clone(), entry.path.clone()));
            entries.extend(self.entries(&key).iter().filter(stays).cloned());
            entries.sort_by(|one, other| one.path.cmp(&other.path));
            if entries.is_empty() {
                self.entries.remove(&key);
            } else {
                self.entries.insert(key.clone(), entries.into());
            }
            touched.insert(key);
        }
        touched
    }

    /// The entries about a record, and those that mention it.
    pub fn entries(&self, key: &Key) -> &[Arc<Entry>] {
        self.entries.get(key).map_or(&[], |entries| entries)
    }

    pub fn loaded_source(&self, path: &RelPath) -> Option<&Arc<Source>> {
        self.sources.get(path)
    }

    /// A file in the given role. One that is not loaded is read now, since what a record cites is always read.
    pub fn source(&self, path: &RelPath, role: Role) -> Option<Arc<Source>> {
        self.sources.get(path).filter(|source| source.role == role).cloned().or_else(|| self.read(path, role))
    }

    pub fn stored(&self, entry: &Arc<Entry>) -> Stored {
        let role = if entry.key.kind == Kind::Audits { Role::Audit } else { Role::Receipt };
        let source = self.sources.get(&entry.path).cloned().or_else(|| self.read(&entry.path, role));
        let gone = || Arc::new(Source::new(entry.path.clone(), role, None, Vec::new()));
        Stored::new(source.unwrap_or_else(gone), entry)
    }

    /// An entry's fields as stored.
    pub fn fields(&self, entry: &Arc<Entry>) -> Value {
        match entry.audit() {
            Some(audit) if matches!(entry.layout, Layout::NoFields) => audit.fields(),
            _ => self.stored(entry).fields(),
        }
    }

    pub fn bytes(&self, path: &RelPath) -> Result<Vec<u8>, Problem> {
        match self.planned.get(path) {
            Some(Some(bytes)) => Ok(bytes.to_vec()),
            Some(None) => Err(Problem::new(ProblemKind::Unreadable, 0, "the file is deleted", "restore it")),
            None => document::read(&path.under(&self.project.root)),
        }
    }

    /// A cited file's text, if it is text and lies within the repository.
    pub fn cited_text(&self, path: &RelPath) -> Option<String> {
        (self.presence(path) == Presence::Present).then(|| self.bytes(path).and_then(document::decode).ok())?
    }

    pub fn presence(&self, path: &RelPath) -> Presence {
        let root = &self.project.root;
        match (self.planned.get(path), path.under(root).canonicalize()) {
            (Some(Some(_)), _) => Presence::Present,
            (Some(None), _) | (None, Err(_)) => Presence::Missing,
            (None, Ok(real)) if real.starts_with(root) => Presence::Present,
            (None, Ok(_)) => Presence::Outside,
        }
    }

    /// Every Lean file, scanned when a claim first names a theorem.
    pub fn proofs(&self) -> &[(RelPath, lean::Scan)] {
        // Not in parallel: a thread that waits for this may otherwise be handed work that waits for it too.
        self.proofs.get_or_init(|| {
            let mut paths: Vec<_> = self.listing.with_role(Role::Lean).collect();
            paths.sort();
            paths.into_iter().filter_map(|path| Some((path.clone(), lean::scan(&self.cited_text(path)?)))).collect()
        })
    }

    /// Touched whenever any Lean file is.
    pub fn proofs_key() -> Key {
        Key::new(Kind::Files, "/lean")
    }

    pub fn recency(&self) -> Option<&Recency> {
        self.recency.get_or_init(|| Recency::open(&self.project.root)).as_ref()
    }

    /// Touched whenever HEAD moves.
    pub fn history_key() -> Key {
        Key::new(Kind::Files, "/git")
    }

    pub fn head_moved(&mut self) -> Touched {
        self.recency = Arc::default();
        Touched::from([Self::history_key()])
    }
}

/// The keys of the entries that only one of two versions of a file has, or has in another order.
fn changed_keys<'s>(old: &'s Source, new: Option<&'s Source>) -> HashSet<&'s Key> {
    let (old, new) = (old.slots.as_slice(), new.map_or(&[][..], |new| &new.slots));
    let same = |(one, other): &(&source::Slot, &source::Slot)| Arc::ptr_eq(&one.entry, &other.entry);
    let front = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[front..], &new[front..]);

    // An entry is unchanged if it follows the last unchanged one in both versions.
    let mut places: HashMap<_, _> =
        old.iter().enumerate().map(|(place, slot)| (Arc::as_ptr(&slot.entry), place)).collect();
    let mut changed = HashSet::new();
    let mut reached = 0;
    for slot in new {
        match places.get(&Arc::as_ptr(&slot.entry)) {
            Some(&place) if place >= reached => {
                reached = place;
                places.remove(&Arc::as_ptr(&slot.entry));
            }
            _ => changed.extend(slot.entry.keys()),
        }
    }
    changed.extend(places.into_values().flat_map(|place| old[place].entry.keys()));
    changed
}
