//! `check`: the findings that every snapshot has, with those of `--since` and `--lean`, within a scope.

use std::{
    collections::HashSet,
    sync::{Arc, atomic::AtomicBool},
};

use super::{Progress, Workbench, lean};
use crate::{
    base::{Key, Kind, RelPath, Result},
    corpus::folders_of,
    external::lean::Job,
    finding::{Fault, Finding},
    project::Role,
    record::claim::Status,
    rules::{
        Flag, Record,
        lean::objection,
        since::{Regression, regressions},
    },
    snapshot::Snapshot,
};

const COUNTED: [Kind; 4] = [Kind::Claims, Kind::Papers, Kind::Cards, Kind::Audits];

pub struct CheckOptions<'a> {
    /// Files and folders. With none, the whole repository.
    pub paths: &'a [RelPath],
    pub since: Option<&'a str>,
    pub lean: bool,
}

pub struct CheckReport {
    /// What the findings are placed in.
    pub snapshot: Snapshot,
    /// The claims, papers, cards and audits that lie in the scope.
    pub records: usize,
    pub findings: Vec<Finding>,
}

impl Workbench {
    /// Always checks everything, since a change to one file can show in any other.
    ///
    /// Setting `cancel` stops Lean, and the report is then incomplete.
    pub fn check(&self, options: &CheckOptions, cancel: &AtomicBool, progress: Progress) -> Result<CheckReport> {
        let mut snapshot = self.snapshot.clone();
        snapshot.forget_texts();
        snapshot.load(Kind::LISTED);
        // A file that git ignores is checked when it is named.
        let corpus = snapshot.corpus();
        let is_skipped =
            |path: &&RelPath| corpus.loaded_source(path).is_none() && corpus.role(path).and_then(Role::kind).is_some();
        let skipped: Vec<_> = options.paths.iter().filter(is_skipped).cloned().collect();
        if !skipped.is_empty() {
            snapshot.reread(&skipped);
        }

        let named: HashSet<_> = options.paths.iter().map(RelPath::as_str).collect();
        let is_in_scope = |path: &RelPath| {
            named.is_empty() || folders_of(path.as_str()).chain([path.as_str()]).any(|place| named.contains(place))
        };
        let mut findings = snapshot.findings();
        if let Some(revision) = options.since {
            findings.extend(since(&snapshot, revision)?);
        }
        if options.lean {
            findings.extend(proofs(&snapshot, &is_in_scope, cancel, progress));
        }
        findings.retain(|finding| finding.places().any(is_in_scope));
        findings.sort();

        let lies_in_scope = |record: &&Arc<Record>| {
            is_in_scope(&record.home.path) || snapshot.probe(&record.key).own().any(|entry| is_in_scope(&entry.path))
        };
        let counted = snapshot.all().filter(|record| COUNTED.contains(&record.key.kind) && record.is_listed());
        Ok(CheckReport { records: counted.filter(lies_in_scope).count(), findings, snapshot })
    }
}

/// What went backwards since a commit.
fn since(snapshot: &Snapshot, revision: &str) -> Result<Vec<Finding>> {
    let git = snapshot.project().needs_git("`--since`")?;
    let finding = |regression| match regression {
        Regression::Flagged(key, flag) => placed(snapshot, &key, flag),
        Regression::Vanished(record, path, fault) => {
            let severity = snapshot.project().config.severity(&fault)?;
            Some(Finding::new(&record, Fault { severity, ..fault }, (path, 1, 1)))
        }
    };
    Ok(regressions(snapshot.corpus(), &git, revision)?.into_iter().filter_map(finding).collect())
}

/// What Lean says against the proofs, where reading them had not shown it as gravely.
fn proofs(
    snapshot: &Snapshot,
    is_in_scope: &dyn Fn(&RelPath) -> bool,
    cancel: &AtomicBool,
    progress: Progress,
) -> Vec<Finding> {
    let jobs = snapshot.list(Kind::Claims).iter().filter_map(|claim| Some((claim, lean::job(snapshot, claim).ok()?)));
    let jobs: Vec<_> = jobs.filter(|(claim, job)| is_in_scope(&claim.home.path) || is_in_scope(&job.file)).collect();
    let outcomes = lean::run(jobs.iter().map(|(_, job)| job), cancel, progress);
    let finding = |(claim, job): &(&Arc<Record>, Job)| {
        let is_proven = claim.home.claim()?.is(Status::FormallyProven);
        let fault = objection(outcomes.get(job)?)?.related([&job.file]).warning_unless(is_proven);
        let is_known =
            claim.flags.iter().any(|flag| flag.fault.rule == fault.rule && flag.fault.severity <= fault.severity);
        placed(snapshot, &claim.key, Flag { entry: Arc::clone(&claim.home), fault }).filter(|_| !is_known)
    };
    jobs.iter().filter_map(finding).collect()
}

/// With the severity that the configuration gives its rule; `None` if that is off.
fn placed(snapshot: &Snapshot, key: &Key, mut flag: Flag) -> Option<Finding> {
    flag.fault.severity = snapshot.project().config.severity(&flag.fault)?;
    Some(snapshot.place(key, &flag))
}
