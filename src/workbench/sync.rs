//! `sync`: commit, pull, merge, carry out what is agreed, check, push.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::Serialize;

use super::Workbench;
use crate::{
    base::{Error, Key, Kind, RelPath, Result, count, quoted},
    document,
    edit::{
        Intent,
        merge::{self, Choices, Conflict},
    },
    finding::{Finding, Rule, Severity},
    git::{Git, Revision, Stages, Upstream},
    history,
    project::Role,
    record::bill::BillId,
    snapshot::Snapshot,
    store::{Exchange, Lock, Write},
};

/// How often it begins again because someone else pushed meanwhile.
const ATTEMPTS: usize = 3;

/// What a sync did. With conflicts it did nothing, and with errors it did all but push.
#[derive(Debug, Default, Serialize)]
pub struct Synced {
    /// The subjects of the commits that it made, other than merges.
    pub committed: Vec<String>,
    pub pulled: bool,
    pub pushed: bool,
    pub notes: Vec<String>,
    pub conflicts: Vec<Conflict>,
    /// Those that a merge caused.
    pub errors: Vec<Finding>,
}

impl Synced {
    pub fn check(&self) -> Result<()> {
        match (self.conflicts.len(), self.errors.len()) {
            (0, 0) => Ok(()),
            (0, errors) => Err(Error::refused(format!(
                "the merge caused {}, so it is kept here and not pushed",
                count(errors, "error")
            ))
            .hint("mend that, and sync again")),
            (conflicts, _) => Err(Error::refused(format!(
                "{} with the upstream, so nothing was changed",
                count(conflicts, "conflict")
            ))
            .hint("sync in the workbench, which asks for each, or give `--take mine` or `--take theirs`")),
        }
    }

    pub fn summary(&self) -> String {
        let done = [(self.pulled, "pulled"), (self.pushed, "pushed")]
            .into_iter()
            .filter(|(is_done, _)| *is_done)
            .map(|(_, what)| what);
        let parts: Vec<_> = self
            .committed
            .iter()
            .map(|subject| format!("committed \"{subject}\""))
            .chain(done.map(String::from))
            .collect();
        if parts.is_empty() { "Already in sync".into() } else { format!("Synced: {}", parts.join(", ")) }
    }
}

impl Workbench {
    /// Uses the network, and may ask for credentials on the terminal.
    pub fn sync(&mut self, pushes: bool, choices: Choices) -> Result<Synced> {
        let git = self.snapshot.project().needs_git("`sync`")?;
        let mut synced = Synced::default();
        let wrong = self.load(Kind::LISTED).all().filter(|record| record.has_wrong_row());
        let were_wrong = Vec::from_iter(BTreeSet::from_iter(wrong.map(|record| record.key.clone())));
        if git.is_merging() {
            synced.conflicts = self.finish_merge(&git, choices)?;
            synced.pulled = synced.conflicts.is_empty();
            if !synced.pulled {
                return Ok(synced);
            }
            self.reload()?;
        }
        let upstream = match git.upstream() {
            Err(_) if synced.pulled => None,
            upstream => Some(upstream?),
        };
        let mut theirs =
            upstream.as_ref().map(|upstream| self.exchange(&git, |it| it.fetch(upstream))).transpose()?.flatten();
        for attempt in 1..=ATTEMPTS {
            self.pull(&git, theirs.as_ref().zip(upstream.as_ref()), choices, &mut synced)?;
            if !synced.conflicts.is_empty() {
                break;
            }
            let plan = self.plan(Intent::FollowMerge { were_wrong: were_wrong.clone() })?;
            synced
                .notes
                .extend(plan.skipped.iter().map(|(_, why)| why).chain(&plan.refusal).map(|why| why.message.clone()));
            if plan.refusal.is_none() {
                self.apply(plan, &|_, _| ())?;
                self.commit_own(&mut synced)?;
            }
            synced.errors = caused_by_merges(&self.snapshot, &git, theirs.as_ref())?;
            let Some(upstream) =
                upstream.as_ref().filter(|_| pushes && synced.errors.is_empty() && git.head() != theirs)
            else {
                break;
            };
            let Err(refusal) = self.exchange(&git, |it| it.push(upstream)) else {
                synced.pushed = true;
                break;
            };
            let earlier = std::mem::replace(&mut theirs, self.exchange(&git, |it| it.fetch(upstream))?);
            if attempt == ATTEMPTS || theirs == earlier {
                return Err(refusal.hint("all is merged and committed here; mend what git reports, and sync again"));
            }
        }
        let head = git.head();
        let sweeps = self.snapshot.corpus().listing().with_role(Role::Sweep);
        let unshared = Vec::from_iter(
            sweeps
                .filter(|path| {
                    git.holder(path).is_none() && head.as_ref().is_some_and(|head| git.has(head, path) == Ok(false))
                })
                .take(5),
        );
        synced.notes.extend(
            (!unshared.is_empty())
                .then(|| format!("not shared until one of its papers is decided: {}", quoted(unshared))),
        );
        Ok(synced)
    }

    fn exchange<T>(&self, git: &Git, work: impl FnOnce(&Exchange) -> Result<T>) -> Result<T> {
        work(&Exchange { git, lock: &Lock::take(self.root())? })
    }

    fn commit_own(&mut self, synced: &mut Synced) -> Result<()> {
        if !history::changes(&self.snapshot)?.groups.is_empty() {
            let committed = self.pending_commit(&[])?.make()?;
            synced.committed.push(committed.subject);
            synced.notes.extend(committed.notes);
        }
        Ok(())
    }

    /// Commits referee's edits and merges. Unless both succeed, all is as it was.
    fn pull(
        &mut self,
        git: &Git,
        from: Option<(&Revision, &Upstream)>,
        choices: Choices,
        synced: &mut Synced,
    ) -> Result<()> {
        let groups = history::changes(&self.snapshot)?.groups;
        let own = groups.iter().flat_map(|group| {
            group.paths.iter().chain(&group.evidence).filter(|path| !group.hand_edited.contains(path))
        });
        let own: BTreeSet<_> = own.flat_map(|path| git.names(path)).collect();
        if let foreign @ [_, ..] =
            &Vec::from_iter(git.changed_names()?.into_iter().filter(|name| !own.contains(name)).take(5))[..]
        {
            return Err(Error::refused(format!("there are changes that referee did not make, in {}", quoted(foreign)))
                .hint("commit or stash them, and sync again"));
        }
        let (head, commits) = (git.head(), synced.committed.len());
        self.commit_own(synced)?;
        let Some((theirs, upstream)) = from.filter(|(theirs, _)| !git.has_reached(&theirs.to_string())) else {
            return Ok(());
        };
        let merged = self.exchange(git, |it| it.merge(theirs, upstream)).and_then(|()| self.finish_merge(git, choices));
        if merged.as_ref().is_ok_and(Vec::is_empty) {
            synced.pulled = true;
            return self.reload();
        }
        self.exchange(git, |it| {
            git.is_merging().then(|| it.abort_merge()).transpose()?;
            head.iter().filter(|_| synced.committed.len() > commits).try_for_each(|head| it.uncommit(head))
        })?;
        synced.committed.truncate(commits);
        synced.conflicts = merged?;
        Ok(())
    }

    /// Commits the merge that is under way, if any is. With a conflict that is still open it writes nothing.
    fn finish_merge(&self, git: &Git, choices: Choices) -> Result<Vec<Conflict>> {
        let (mut resolved, mut open) = (Vec::new(), Vec::new());
        let read = |path: &RelPath| document::read(&path.under(self.root())).ok();
        let write = |path: &RelPath, before: Option<Vec<u8>>, after: Option<Vec<u8>>| Write {
            path: path.clone(),
            before: before.map(Arc::from),
            after: after.map(Arc::from),
        };
        let mut conflicts = git.conflicts()?;
        while let Some(paths) = bill_renamed_twice(&conflicts) {
            let versions =
                [0, 1, 2].map(|side| conflicts.remove(&paths[side]).and_then(|mut stages| stages[side].take()));
            match merge::renamed_bill(paths.each_ref(), versions.each_ref().map(Option::as_deref), choices) {
                Ok((chosen, text)) => resolved
                    .extend(paths.iter().map(|path| write(path, read(path), text.clone().filter(|_| path == chosen)))),
                Err(conflicts) => open.extend(conflicts),
            }
        }
        for (path, stages) in conflicts {
            let before = read(&path);
            let has_markers = |bytes: &Vec<u8>| document::conflicts(&String::from_utf8_lossy(bytes)).next().is_some();
            let is_as_git_left_it = before.as_ref().is_none_or(has_markers) || stages.contains(&before);
            let role = self.snapshot.corpus().role(&path);
            let after = if is_as_git_left_it {
                merge::file(&path, role, stages.each_ref().map(Option::as_deref), choices)
            } else {
                Ok(before.clone())
            };
            match after {
                Ok(after) => resolved.push(write(&path, before, after)),
                Err(conflicts) => open.extend(conflicts),
            }
        }
        if open.is_empty() && git.is_merging() {
            self.exchange(git, |it| it.finish_merge(&resolved))?;
        }
        Ok(open)
    }
}

/// The files of one bill at the base and on each side, if all three differ.
fn bill_renamed_twice(conflicts: &BTreeMap<RelPath, Stages>) -> Option<[RelPath; 3]> {
    let only_on = |side: usize, id| {
        let is_it = |(path, stages): &(&RelPath, &Stages)| {
            BillId::from_file_name(path.file_name()) == Some(id)
                && (0..3).all(|at| stages[at].is_some() == (at == side))
        };
        conflicts.iter().find(is_it).map(|(path, _)| path.clone())
    };
    let mut bills = conflicts.keys().filter_map(|path| BillId::from_file_name(path.file_name()));
    bills.find_map(|id| Some([only_on(0, id)?, only_on(1, id)?, only_on(2, id)?]))
}

fn errors(snapshot: &Snapshot) -> BTreeSet<(Key, Rule)> {
    snapshot.all().flat_map(|record| record.errors().map(|fault| (record.key.clone(), fault.rule))).collect()
}

/// The present errors that an unpushed merge has and neither of its parents had, whoever made it and whenever.
fn caused_by_merges(snapshot: &Snapshot, git: &Git, theirs: Option<&Revision>) -> Result<Vec<Finding>> {
    let (present, mut caused) = (errors(snapshot), BTreeSet::new());
    for [merge, mine, other] in git.merges_beyond(theirs)? {
        let mut new = present.clone();
        for (revision, must_have) in [(mine, false), (other, false), (merge, true)] {
            if !new.is_empty() {
                let had = errors(&snapshot.at(git, &revision)?.0);
                new.retain(|error| had.contains(error) == must_have);
            }
        }
        caused.extend(new);
    }
    let findings = caused.iter().filter_map(|(key, rule)| Some((snapshot.findings_of(snapshot.get(key)?), rule)));
    Ok(findings
        .flat_map(|(all, rule)| all.into_iter().filter(|it| it.rule == *rule && it.severity == Severity::Error))
        .collect())
}
