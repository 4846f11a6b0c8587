//! Loading files into a corpus and taking in their changes. Each step says which keys it touched.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Corpus, Entries, Entry, Planned, Presence, Reader, Source, Touched, page_key, source::Slot};
use crate::{
    base::{Key, Kind, RelPath, Result},
    document::FolderReader,
    finding::{Fault, Rule, Spot},
    project::{Listing, Role, config},
};

const FILES_PER_TASK: usize = 256;

/// A file's new source; `None` if it is gone.
type Replacement = (RelPath, Option<Arc<Source>>);

/// Whether a text may bear on what is sought.
pub type Search<'s> = &'s (dyn Fn(&[u8]) -> bool + Sync);

impl Corpus {
    /// Reads the files of these kinds, and of those that they cannot be judged without. Returns the keys to judge.
    ///
    /// With a `search`, the notes and sightings in which it finds nothing are left out for good.
    pub fn load(&mut self, kinds: &[Kind], search: Option<Search>) -> Vec<Key> {
        let mut new = Vec::new();
        for kind in kinds {
            let needed: &[Kind] = match kind {
                Kind::Papers | Kind::Bills => &[Kind::Files, Kind::Papers, Kind::Bills],
                Kind::Audits | Kind::Receipts | Kind::Theorems => &[Kind::Files, Kind::Claims, *kind],
                _ => &[Kind::Files, *kind],
            };
            new.extend(needed.iter().filter(|kind| !self.has(**kind)));
        }
        if new.is_empty() {
            return Vec::new();
        }
        self.loaded.extend(&new);
        let is_new = |role: Role| role.kind().is_some_and(|kind| new.contains(&kind));
        // Rayon splits work by count, and would leave all the large files to one thread.
        let (large, small): (Vec<_>, Vec<_>) = self
            .listing
            .files
            .iter()
            .filter(|(_, role)| is_new(*role))
            .partition(|(_, role)| matches!(role, Role::Registry | Role::Sweep | Role::Decisions | Role::Lookups));
        let read =
            |folder: &mut FolderReader, (path, role): &&(RelPath, Role)| self.first_read(folder, path, *role, search);
        let [large, small] = [(&large, 1), (&small, FILES_PER_TASK)].map(|(files, most)| {
            files.par_iter().with_max_len(most).map_init(|| FolderReader::new(&self.project.root), read).flatten_iter()
        });
        let mut sources: Vec<_> = large.chain(small).collect();
        if new.contains(&Kind::Files) {
            sources.extend(self.unlistable(&self.listing));
        }
        if new.contains(&Kind::Papers) {
            let path = RelPath::fixed(config::FILE);
            let source = self.fault_reader(&path).configured_classifier();
            sources.extend(source.map(|source| (path, Some(source.into()))));
        }
        // Decisions and claims name records of kinds that were not loaded when they were read.
        let mut touched: Vec<_> =
            self.replace(sources).into_par_iter().filter(|key| !new.contains(&key.kind)).collect();
        let of_new = self.entries.par_iter().filter(|(key, _)| new.contains(&key.kind));
        // Judging mostly waits for memory, so it goes through the entries in the order in which they lie there.
        let mut keys: Vec<_> =
            of_new.map(|(key, all)| (all.last().map(|it| Arc::as_ptr(it).addr()), key.clone())).collect();
        keys.par_sort_unstable_by_key(|(address, _)| *address);
        touched.extend(keys.into_iter().map(|(_, key)| key));
        touched
    }

    /// `None` if the search rules it out.
    fn first_read(
        &self,
        folder: &mut FolderReader,
        path: &RelPath,
        role: Role,
        search: Option<Search>,
    ) -> Option<Replacement> {
        let mut bytes = || {
            if self.planned(path).is_some() || self.listing.left_out.contains(path) {
                self.bytes(path)
            } else {
                folder.read(path)
            }
        };
        let search = search.filter(|_| matches!(role, Role::Note | Role::Sweep));
        let mut searched = search.map(|_| bytes());
        if let (Some(finds), Some(Ok(searched))) = (search, &searched)
            && !finds(searched)
        {
            return None;
        }
        let reader = Reader { search, ..self.reader(path, role) };
        let mut source = self.if_there(reader.read(|| searched.take().unwrap_or_else(&mut bytes)));
        source.iter_mut().filter(|_| self.forgets_texts).for_each(Source::forget_text);
        Some((path.clone(), source.map(Arc::new)))
    }

    /// The faults of what discovery could not name or list.
    fn unlistable(&self, listing: &Listing) -> Vec<Replacement> {
        let misnamed = || Fault::new(Rule::FileName, Spot::START, "the file's name is not Unicode");
        let misnamed = listing.misnamed.iter().map(|path| (path, misnamed()));
        let unreadable = listing.unreadable.iter().map(|(path, problem)| (path, problem.clone().into()));
        let source = |(path, fault): (&RelPath, _)| (path.clone(), Some(self.fault_reader(path).faulty(fault).into()));
        misnamed.chain(unreadable).map(source).collect()
    }

    /// For a file that holds no records, and is in the corpus only for its faults.
    fn fault_reader<'a>(&'a self, path: &'a RelPath) -> Reader<'a> {
        self.reader(path, Role::Page)
    }

    /// Makes these the files' contents, whatever is on disk.
    pub fn plan(&mut self, files: impl IntoIterator<Item = (RelPath, Planned)>) -> Touched {
        let mut paths = Vec::new();
        for (path, bytes) in files {
            Arc::make_mut(&mut self.planned).insert(path.clone(), bytes);
            paths.push(path);
        }
        self.reread(&paths)
    }

    /// The planned contents are now on disk.
    pub fn settle(&mut self) {
        self.planned = Arc::default();
    }

    /// Reads these files again, whether or not discovery would find them.
    pub fn reread(&mut self, paths: &[RelPath]) -> Touched {
        self.list_unloaded(paths);
        let replacements = paths.par_iter().filter_map(|path| self.replacement(path)).collect();
        let mut touched = Touched::from_iter(self.replace(replacements));
        self.touch_files(paths, &mut touched);
        touched
    }

    /// Files that are not loaded now are later found through the listing, so it must learn of those that came or went.
    fn list_unloaded(&mut self, paths: &[RelPath]) {
        for path in paths {
            // Audits are also looked for there as pages.
            let is_sought = |role: &Role| !self.is_loaded(*role) || *role == Role::Audit;
            let Some(role) = self.role(path).filter(is_sought) else { continue };
            let place = self.listing.files.iter().position(|(listed, _)| listed == path);
            match (place, self.exists(path)) {
                (None, true) => Arc::make_mut(&mut self.listing).files.push((path.clone(), role)),
                (Some(place), false) => drop(Arc::make_mut(&mut self.listing).files.swap_remove(place)),
                _ => {}
            }
        }
    }

    /// Lists the files again, and takes in those that came or went and those in or at `changed`.
    pub fn refresh(&mut self, changed: &[RelPath]) -> Result<Touched> {
        let listing = Arc::new(Listing::of(&self.project.root, &self.project.config.places)?);
        let earlier = std::mem::replace(&mut self.listing, Arc::clone(&listing));
        let [was_listed, is_listed] = [&earlier, &listing].map(|listing| listing.paths().collect::<HashSet<_>>());
        let named: HashSet<_> = changed.iter().map(RelPath::as_str).collect();
        let is_named = |path: &RelPath| folders_of(path.as_str()).any(|folder| named.contains(folder));
        let is_read = |path: &RelPath| self.sources.get(path).is_some_and(|old| Some(old.role) == self.role(path));
        let is_unread = |path: &RelPath| self.role(path).is_some_and(|role| self.is_loaded(role)) && !is_read(path);

        let mut paths: HashSet<_> =
            changed.iter().chain(was_listed.symmetric_difference(&is_listed).copied()).collect();
        paths.extend(is_listed.iter().filter(|path| is_named(path) || is_unread(path)));
        let unlisted =
            self.sources.iter().map(|(path, _)| path).filter(|path| !is_listed.contains(path) && is_read(path));
        paths.extend(unlisted.filter(|path| is_named(path) || self.presence(path) == Presence::Missing));
        let is_delisted = |path: &RelPath| was_listed.contains(path) && !is_listed.contains(path);
        let paths: Vec<_> =
            paths.into_iter().filter(|path| is_delisted(path) || !self.is_as_loaded(path)).cloned().collect();

        // An ignored file is no record unless it was asked for, but a claim may cite it.
        let replacement = |path: &RelPath| match is_delisted(path) {
            true => Some((path.clone(), None)),
            false => (is_listed.contains(path) || is_read(path)).then(|| self.replacement(path))?,
        };
        let mut touched = Touched::from_iter(self.replace(paths.par_iter().filter_map(replacement).collect()));
        self.touch_files(&paths, &mut touched);
        if self.has(Kind::Files) && (&earlier.misnamed, &earlier.unreadable) != (&listing.misnamed, &listing.unreadable)
        {
            touched.extend(self.replace(self.unlistable(&earlier).into_iter().map(|(path, _)| (path, None)).collect()));
            touched.extend(self.replace(self.unlistable(&listing)));
        }
        Ok(touched)
    }

    fn is_loaded(&self, role: Role) -> bool {
        role.kind().is_some_and(|kind| self.has(kind))
    }

    fn is_as_loaded(&self, path: &RelPath) -> bool {
        let loaded = self.sources.get(path).and_then(|source| source.text.as_ref());
        loaded.is_some_and(|text| self.bytes(path).is_ok_and(|bytes| bytes == text.as_bytes()))
    }

    /// The file as it is now, if files of its role are loaded.
    fn replacement(&self, path: &RelPath) -> Option<Replacement> {
        let role = self.role(path).filter(|role| self.is_loaded(*role))?;
        Some((path.clone(), self.read(path, role)))
    }

    /// Adds the keys by which rules read these files, or the folders that hold them.
    fn touch_files(&mut self, paths: &[RelPath], touched: &mut Touched) {
        for path in paths {
            touched.insert(Key::file(path));
            touched.extend(folders_of(path.as_str()).map(|folder| Key::new(Kind::Files, folder)));
            match self.role(path) {
                Some(Role::Lean | Role::Lakefile) => {
                    (self.proofs, self.lakefiles) = Default::default();
                    touched.insert(Self::proofs_key());
                }
                Some(Role::Audit) => drop(touched.insert(page_key(path.stem()))),
                _ => {}
            }
        }
    }

    /// Returns the keys whose entries changed, each once.
    fn replace(&mut self, sources: Vec<Replacement>) -> Vec<Key> {
        let moves = sources.par_iter().flat_map_iter(|(path, new)| moves(self.sources.get(path), new.as_ref()));
        let changed = self.entries.update(moves, |shard, number, moves| {
            let mut by_key: HashMap<Key, (Entries, HashSet<RelPath>)> =
                HashMap::with_capacity_and_hasher(number, Default::default());
            for (key, step) in moves {
                let (arrived, left) = by_key.entry(key).or_default();
                match step {
                    Move::Leave(path) => drop(left.insert(path)),
                    Move::Arrive(entry) => arrived.push(entry),
                }
            }
            shard.reserve(by_key.len().saturating_sub(shard.len()));
            let settle = |(key, (mut entries, left)): (Key, (Entries, HashSet<_>))| {
                entries.extend(shard.remove(&key).into_iter().flatten().filter(|old| !left.contains(&old.path)));
                entries.sort_by(|one, other| one.path.cmp(&other.path));
                shard.extend((!entries.is_empty()).then(|| (key.clone(), entries)));
                key
            };
            by_key.into_iter().map(settle).collect()
        });
        self.sources.replace(sources.into_par_iter());
        changed
    }
}

/// What a file's new version does to the entries under one key.
enum Move {
    /// Those from this file go.
    Leave(RelPath),
    Arrive(Arc<Entry>),
}

fn moves(old: Option<&Arc<Source>>, new: Option<&Arc<Source>>) -> Vec<(Key, Move)> {
    let changed = old.map(|old| changed_keys(old, new.map(Arc::as_ref)));
    let leaving =
        old.iter().zip(&changed).flat_map(|(old, keys)| keys.iter().map(|key| (*key, Move::Leave(old.path.clone()))));
    let entries = new.into_iter().flat_map(|source| source.entries());
    let found = entries.flat_map(|entry| entry.keys().map(move |key| (key, entry)));
    let arriving = found.filter(|(key, _)| changed.as_ref().is_none_or(|changed| changed.contains(key)));
    let arriving = arriving.map(|(key, entry)| (key, Move::Arrive(Arc::clone(entry))));
    leaving.chain(arriving).map(|(key, step)| (key.clone(), step)).collect()
}

/// The folders that hold a path, outermost first.
pub fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// The keys of the entries that only one of two versions of a file has, or has in another order.
fn changed_keys<'s>(old: &'s Source, new: Option<&'s Source>) -> HashSet<&'s Key> {
    let (old, new) = (old.slots.as_slice(), new.map_or(&[][..], |new| &new.slots));
    let same = |(one, other): &(&Slot, &Slot)| Arc::ptr_eq(&one.entry, &other.entry);
    let front = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[front..], &new[front..]);
    let back = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
    let (old, new) = (&old[..old.len() - back], &new[..new.len() - back]);

    // An entry is unchanged if it follows the last unchanged one in both versions.
    let mut places: HashMap<_, _> =
        old.iter().enumerate().map(|(place, slot)| (Arc::as_ptr(&slot.entry), place)).collect();
    let mut changed = HashSet::default();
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
