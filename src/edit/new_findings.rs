//! What an edit would add to the findings. Errors that were there before do not count against it.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::{
    base::{Error, Key, Kind, Step, count},
    finding::{Finding, Rule, Severity},
    rules::Flag,
    snapshot::Snapshot,
};

/// Findings are told apart by rule and field. An item's index is left out, since its neighbours move it.
fn identity(flag: &Flag) -> (Rule, Severity, Vec<&Step>) {
    let steps = flag.fault.spot.field().map_or(&[][..], |field| field.steps());
    (flag.fault.rule, flag.fault.severity, steps.iter().filter(|step| matches!(step, Step::Key(_))).collect())
}

pub fn new_findings(base: &Snapshot, after: &Snapshot, judged: &HashSet<Key>, renamed: &[(Key, Key)]) -> Vec<Finding> {
    let new_in = |key: &Key| {
        let Some(record) = after.get(key).filter(|record| !record.flags.is_empty()) else { return Vec::new() };
        let earlier_keys = renamed.iter().filter(|(_, new)| new == key).map(|(old, _)| old).chain([key]);
        let mut earlier: HashMap<_, Vec<&str>> = HashMap::new();
        for flag in earlier_keys.filter_map(|key| base.get(key)).flat_map(|record| &record.flags) {
            earlier.entry(identity(flag)).or_default().push(&flag.fault.message);
        }
        // Those that read the same are paired first, so that the one reported is the new one.
        let mut is_paired = |flag: &Flag, exactly: bool| {
            let (rule, severity, field) = identity(flag);
            let mut alike = earlier.iter_mut().filter(|((r, s, f), _)| (*r, *s) == (rule, severity) && *f == field);
            let Some((_, messages)) = alike.next() else { return false };
            let found = messages.iter().position(|message| !exactly || *message == flag.fault.message);
            found.map(|index| messages.swap_remove(index)).is_some()
        };
        let reworded: Vec<_> = record.flags.iter().filter(|flag| !is_paired(flag, true)).collect();
        reworded.into_iter().filter(|flag| !is_paired(flag, false)).map(|flag| after.place(key, flag)).collect()
    };
    let mut findings: Vec<_> = judged.par_iter().flat_map_iter(new_in).collect();
    findings.sort_by(|one, other| one.severity.cmp(&other.severity).then_with(|| one.cmp(other)));
    findings
}

pub fn refusal(findings: &[Finding]) -> Option<Error> {
    // Receipts and audits are never edited: citing one only brings its faults to light.
    let is_bad_news =
        |finding: &Finding| finding.rule.is_bad_news() || matches!(finding.record.kind, Kind::Receipts | Kind::Audits);
    let mut errors = findings.iter().filter(|finding| finding.severity == Severity::Error && !is_bad_news(finding));
    let Finding { path, line, column, message, help, .. } = errors.next()?;
    let more = match errors.count() {
        0 => String::new(),
        more => format!(", and {}", count(more, "more error")),
    };
    Some(Error::refused(format!("{path}:{line}:{column}: {message}{more}")).hint(help.clone()))
}
