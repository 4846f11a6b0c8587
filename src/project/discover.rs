//! Finding the files that have a role. A file is skipped only if it is both git-ignored and untracked.
//!
//! The walk asks the ignore rules only about folders and candidates, and reads git's index only if they said no.

use std::{
    borrow::Cow,
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::Role;
use crate::{
    base::{Problem, ProblemKind, RelPath, Result},
    git::{self, Git},
    project::config::Places,
};

#[derive(Debug, Clone, Default)]
pub struct Listing {
    /// In no particular order.
    pub files: Vec<(RelPath, Role)>,
    /// Files that would hold records, if their names were Unicode.
    pub misnamed: Vec<RelPath>,
    /// Folders of records that cannot be listed.
    pub unreadable: Vec<(RelPath, Problem)>,
    skipped_some: bool,
}

impl Listing {
    pub fn of(root: &Path, places: &Places) -> Result<Self> {
        let ignores = git::work_tree(root).map(|top| Ignores::above(root, &top));
        let mut listing = Walk { root, places }.folder(root, "", ignores.as_ref());
        if let Some(git) = if listing.skipped_some { Git::open(root)? } else { None } {
            let found: HashSet<_> = listing.paths().map(RelPath::as_str).collect();
            let tracked = git.tracked(&|path| !found.contains(path) && Role::of(path, places).is_some())?;
            let present = tracked.into_iter().filter(|path| path.under(root).symlink_metadata().is_ok());
            listing.files.extend(present.filter_map(|path| Role::of(path.as_str(), places).map(|role| (path, role))));
        }
        Ok(listing)
    }

    pub fn paths(&self) -> impl Iterator<Item = &RelPath> {
        self.files.iter().map(|(path, _)| path)
    }

    pub fn with_role(&self, wanted: Role) -> impl Iterator<Item = &RelPath> {
        self.files.iter().filter(move |(_, role)| *role == wanted).map(|(path, _)| path)
    }

    fn joined(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.misnamed.extend(other.misnamed);
        self.unreadable.extend(other.unreadable);
        self.skipped_some |= other.skipped_some;
        self
    }
}

/// The ignore files in force in one folder, the weakest first.
#[derive(Clone)]
struct Ignores(Vec<Arc<Gitignore>>);

impl Ignores {
    fn above(root: &Path, top: &Path) -> Self {
        let mut ignores = Self(Vec::new());
        for file in git::exclude_files(top) {
            ignores = ignores.and(top, &file);
        }
        let parents: Vec<_> = root.ancestors().skip(1).take_while(|folder| folder.starts_with(top)).collect();
        parents.into_iter().rev().fold(ignores, |ignores, folder| ignores.and(folder, &folder.join(".gitignore")))
    }

    fn and(mut self, folder: &Path, file: &Path) -> Self {
        let mut builder = GitignoreBuilder::new(folder);
        if file.is_file() {
            // A line that cannot be read ignores nothing, as in git.
            builder.add(file);
        }
        self.0.extend(builder.build().ok().filter(|rules| !rules.is_empty()).map(Arc::new));
        self
    }

    fn skip(&self, path: impl FnOnce() -> PathBuf, is_folder: bool) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let path = path();
        let mut answers = self.0.iter().rev().map(|rules| rules.matched(&path, is_folder));
        answers.find(|answer| !answer.is_none()).is_some_and(|answer| answer.is_ignore())
    }
}

struct Walk<'a> {
    root: &'a Path,
    places: &'a Places,
}

impl Walk<'_> {
    /// `prefix` is the folder's own path with a closing slash, or nothing at the root.
    fn folder(&self, folder: &Path, prefix: &str, ignores: Option<&Ignores>) -> Listing {
        let mut listing = Listing::default();
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries.flatten().map(|entry| (entry.file_name(), entry.file_type())).collect::<Vec<_>>(),
            Err(error) => {
                let holds_records = self.places.folders().any(|place| prefix.starts_with(&format!("{place}/")));
                let message = format!("the folder cannot be listed: {error}");
                let problem = Problem::new(ProblemKind::Unreadable, 0, message, "make it readable");
                listing.unreadable.extend(RelPath::new(prefix).ok().filter(|_| holds_records).zip(Some(problem)));
                return listing;
            }
        };
        let own_rules = ignores
            .filter(|_| entries.iter().any(|(name, _)| name == ".gitignore"))
            .map(|ignores| ignores.clone().and(folder, &folder.join(".gitignore")));
        let ignores = own_rules.as_ref().or(ignores);

        let is_unicode = folder.strip_prefix(self.root).is_ok_and(|folder| folder.to_str().is_some());
        let mut folders = Vec::new();
        let mut path = String::from(prefix);
        for (name, kind) in &entries {
            path.truncate(prefix.len());
            let unicode = name.to_str();
            path.push_str(&unicode.map_or_else(|| name.to_string_lossy(), Cow::Borrowed));
            let Ok(kind) = kind else { continue };
            if name == ".git" || path == ".referee/local" {
                continue;
            }
            let role = Role::of(&path, self.places);
            let is_folder = (kind.is_dir() && !role.is_some_and(Role::holds_records))
                || (kind.is_symlink() && self.leads_to_a_place(&path));
            if !is_folder && role.is_none() {
                continue;
            }
            // Referee's own logs count even where a pattern such as `*.jsonl` covers them.
            if !path.starts_with(".referee") && ignores.is_some_and(|rules| rules.skip(|| folder.join(name), is_folder))
            {
                listing.skipped_some = true;
            } else if is_folder {
                folders.push((folder.join(name), format!("{path}/")));
            } else if let (Some(role), Ok(path)) = (role, RelPath::new(&path)) {
                match unicode.filter(|_| is_unicode) {
                    Some(_) => listing.files.push((path, role)),
                    None => listing.misnamed.extend(role.holds_records().then_some(path)),
                }
            }
        }
        let below = folders.par_iter().map(|(folder, prefix)| self.folder(folder, prefix, ignores));
        below.reduce(Listing::default, Listing::joined).joined(listing)
    }

    /// Links to folders are followed only on the way to a fixed place, so a loop is never entered.
    fn leads_to_a_place(&self, path: &str) -> bool {
        let leads_to = |place: &RelPath| Path::new(place.as_str()).starts_with(path);
        self.places.folders().any(leads_to) && self.root.join(path).is_dir()
    }
}
