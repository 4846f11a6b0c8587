//! A practice repository, made from data in the binary.
//!
//! The data is kept in bundles, so that no checkout holds a colon in a name or anything that passes for a record.
//! A line `-- PATH --` starts a file, or adds to it if it was started before. `<<PATH>>` is the hash of that file
//! as it stands so far, so what is added later makes a receipt invalid or an audit stale.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use crate::{
    config, digest,
    error::{Error, Result},
    path::RelPath,
    store,
};

const BUNDLES: [&str; 5] = [
    include_str!("data/claims.txt"),
    include_str!("data/audits.txt"),
    include_str!("data/sweeps.txt"),
    include_str!("data/wiki.txt"),
    include_str!("data/cards.txt"),
];

/// Makes the practice repository in `dir`, or in a new folder under the system's temporary one.
pub fn create(dir: Option<&Path>) -> Result<PathBuf> {
    let dir = match dir {
        Some(dir) => dir.to_owned(),
        None => tempfile::Builder::new().prefix("referee-demo-").tempdir().map(|dir| dir.keep()).map_err(|error| {
            Error::cannot_run(format!("no temporary folder can be made: {error}")).hint("name a folder for the demo")
        })?,
    };
    store::create_repository(&dir, &files(), "Start the practice repository")?;
    Ok(dir.canonicalize().unwrap_or(dir))
}

pub fn files() -> Vec<(RelPath, Vec<u8>)> {
    let mut files = BTreeMap::<&str, String>::new();
    let mut path = "";
    for line in BUNDLES.iter().flat_map(|bundle| bundle.lines()) {
        if let Some(next) = line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
            path = next;
            continue;
        }
        let line = match line.split_once("<<").and_then(|(before, rest)| Some((before, rest.split_once(">>")?))) {
            Some((before, (hashed, after))) => format!("{before}{}{after}\n", digest::sha256(&files[hashed])),
            None => format!("{line}\n"),
        };
        files.entry(path).or_default().push_str(&line);
    }
    if cfg!(windows) {
        files.insert(config::FILE, "[papers]\nfile_names = \"portable\"\n".into());
    }
    let name = |path: &str| RelPath::fixed(if cfg!(windows) { path.replace(':', "_") } else { path.into() });
    files.into_iter().map(|(path, text)| (name(path), text.into_bytes())).collect()
}

#[cfg(test)]
mod tests {
    use crate::{key::Kind, workbench::Workbench};

    #[test]
    fn every_finding_is_one_to_practise_on() {
        let folder = tempfile::tempdir().unwrap();
        let mut workbench = Workbench::open(&super::create(Some(folder.path())).unwrap()).unwrap();
        let snapshot = workbench.load(Kind::LISTED);
        let findings = snapshot.findings().into_iter();
        let findings: Vec<_> =
            findings.map(|found| format!("{} {} {}", found.severity, found.rule, found.record.id)).collect();
        let intended = [
            "error card/dimensions cubic-drag",
            "warning card/silent-envelope snells-law",
            "error claim/invalid-receipt window-count",
            "warning claim/audit mixing-time",
            "note paper/disagreement arxiv:2412.90007",
            "error paper/schema arxiv:2412.90009",
            "warning paper/citation arxiv:2412.90010",
            "warning audit/stale prompts/mixing-time/PROOF_ORCHESTRATOR_AUDIT.json",
            "warning lean/sorry gap-bound",
            "error receipt/answer-hash receipts/window-count.receipt.json",
        ];
        assert_eq!(findings, intended, "{:#?}", snapshot.findings());
        assert_eq!(Kind::LISTED.iter().map(|kind| snapshot.list(*kind).len()).collect::<Vec<_>>(), [7, 24, 4, 7, 4, 4]);
    }
}
