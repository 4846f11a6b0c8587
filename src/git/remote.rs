//! The branch against its upstream, and a merge that is under way.

use std::collections::{BTreeMap, HashSet};

use super::{Git, Revision, program::fields};
use crate::base::{Error, RelPath, Result};

/// Where the branch is pulled from and pushed to.
pub struct Upstream {
    pub remote: String,
    /// Its reference there.
    pub branch: String,
}

/// A file's content at the base, on this side and on the other.
pub type Stages = [Option<Vec<u8>>; 3];

impl Git {
    /// A branch that has none takes its own name at `origin`, or at the only remote.
    pub fn upstream(&self) -> Result<Upstream> {
        let own = self
            .head_reference()
            .ok_or_else(|| Error::refused("`HEAD` is on no branch").hint("go to one with `git switch`"))?;
        let setting = |key| self.setting(&format!("branch.{}.{key}", own.trim_start_matches("refs/heads/")));
        if let Some((remote, branch)) = setting("remote").zip(setting("merge")) {
            return Ok(Upstream { remote, branch });
        }
        let remotes = self.ask_line(&["remote"])?;
        let remote = remotes.lines().find(|remote| *remote == "origin" || *remote == remotes);
        let none = || {
            Error::cannot_run("this branch has no remote to sync with").hint("add one with `git remote add origin URL`")
        };
        Ok(Upstream { remote: remote.ok_or_else(none)?.into(), branch: own })
    }

    /// How many commits only the branch has, and how many only its upstream had when it was last fetched.
    pub fn ahead_and_behind(&self) -> Option<(usize, usize)> {
        let counts = self.ask_line(&["rev-list", "--left-right", "--count", "HEAD...@{upstream}"]).ok()?;
        let (ahead, behind) = counts.split_once('\t')?;
        ahead.parse().ok().zip(behind.parse().ok())
    }

    pub fn is_merging(&self) -> bool {
        self.git_dir.join("MERGE_HEAD").exists()
    }

    /// The merges that `HEAD` has and `other` lacks, each with its two parents.
    pub fn merges_beyond(&self, other: Option<&Revision>) -> Result<Vec<[Revision; 3]>> {
        let known = other.map_or_else(|| "--remotes".to_owned(), Revision::to_string);
        let lines = self.ask_line(&["rev-list", "--merges", "--parents", "HEAD", "--not", &known])?;
        Ok(lines
            .lines()
            .filter_map(|line| Vec::from_iter(line.split(' ').take(3).map(|id| Revision(id.into()))).try_into().ok())
            .collect())
    }

    /// The tracked files that are staged or changed, from the top of the work tree.
    pub fn changed_names(&self) -> Result<Vec<String>> {
        let status = self.ask(&[
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "--untracked-files=no",
            "--ignore-submodules=dirty",
        ])?;
        Ok(fields(&status)
            .map(|entry| String::from_utf8_lossy(entry.get(3..).unwrap_or_default()).into_owned())
            .collect())
    }

    /// The files in conflict. One outside the root is an error, since referee writes nothing there.
    pub fn conflicts(&self) -> Result<BTreeMap<RelPath, Stages>> {
        let mut conflicts: BTreeMap<_, Stages> = BTreeMap::new();
        for entry in fields(&self.ask(&["ls-files", "-z", "--unmerged"])?).map(String::from_utf8_lossy) {
            let Some((about, name)) = entry.split_once('\t') else { continue };
            let by_hand = || {
                Error::refused(format!("`{name}` conflicts, and is no file that referee can merge"))
                    .hint("run `git pull`, resolve it, and sync again")
            };
            let [mode, id, stage @ ("1" | "2" | "3")] = about.split(' ').collect::<Vec<_>>()[..] else {
                return Err(by_hand());
            };
            let path = self.kept(name.as_bytes(), &|_| mode.starts_with("100")).ok_or_else(by_hand)?;
            let content = self.ask(&["cat-file", "--filters", &format!("--path={name}"), id])?;
            conflicts.entry(path).or_default()[usize::from(stage.as_bytes()[0] - b'1')] = Some(content);
        }
        // Of a file that both sides renamed, the index has under each name a merge that may hold markers.
        for (path, stages) in &mut conflicts {
            let (side, revision) = match stages {
                [None, Some(mine), None] => (mine, "HEAD"),
                [None, None, Some(theirs)] => (theirs, "MERGE_HEAD"),
                _ => continue,
            };
            if let Ok(own) = self.ask(&["cat-file", "--filters", &format!("{revision}:{}{path}", self.prefix)]) {
                *side = own;
            }
        }
        Ok(conflicts)
    }

    /// The files below the root that are not as `revision` has them, or that git neither knows nor ignores.
    pub fn differing_from(&self, revision: &Revision) -> Result<Vec<RelPath>> {
        let changed =
            self.ask(&["diff", "--name-only", "-z", "--no-renames", "--ignore-submodules", &revision.0, "--"])?;
        let new = self.ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        Ok(fields(&changed).chain(fields(&new)).filter_map(|name| self.kept(name, &|_| true)).collect())
    }

    /// The lines below `folder` that the last rebase took from a commit that it dropped, and put into a later one.
    pub fn returned_lines(&self, folder: &str) -> Vec<String> {
        let Some(old) = self.revision("ORIG_HEAD").ok().filter(|old| !self.has_reached(&old.0)) else {
            return Vec::new();
        };
        // Oldest first. A rebase keeps a commit's date and subject.
        let added = |range: String| {
            let place = format!("{}{folder}", self.prefix);
            let log = self
                .ask_line(&[
                    "log",
                    "--reverse",
                    "-200",
                    "-p",
                    "-U0",
                    "--no-ext-diff",
                    "--no-textconv",
                    "--format=%x00%at %s",
                    &range,
                    "--",
                    &place,
                ])
                .unwrap_or_default();
            let commit = |text: &str| {
                Some((
                    text.lines().next()?.to_owned(),
                    HashSet::<_>::from_iter(
                        text.lines().filter(|line| line.starts_with("+{")).map(|line| line[1..].to_owned()),
                    ),
                ))
            };
            Vec::from_iter(log.split('\0').filter_map(commit))
        };
        let (was, is) = (added(format!("HEAD..{old}")), added(format!("{old}..HEAD")));
        let is_dropped = |name: &String| is.iter().all(|(other, _)| other != name);
        let returned = is.iter().flat_map(|(name, lines)| {
            let earlier = &was[..was.iter().position(|(other, _)| other == name).unwrap_or(0)];
            earlier
                .iter()
                .filter(|(name, _)| is_dropped(name))
                .flat_map(move |(_, dropped)| dropped.intersection(lines))
        });
        returned.cloned().collect()
    }
}
