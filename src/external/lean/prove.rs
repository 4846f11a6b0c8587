//! Asking Lean whether a file builds, and what its theorems rest on.
//!
//! The file is compiled into a temporary folder, and a second run of Lean reads the axioms from the result. So
//! nothing that the file prints, redefines or skips can pass for the answer.

use std::{
    collections::{BTreeSet, HashSet},
    fs, io,
    path::{Path, PathBuf},
    process::Command,
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

use serde::Deserialize;

use super::{
    process::{Budget, Finished, Unfinished},
    toolchain::Toolchain,
};
use crate::{
    base::RelPath,
    record::lean::{GapKind, Scan, scan, unquoted},
};

const PROBE: &str = include_str!("probe.lean");
/// The module under which the compiled file is loaded.
const SUBJECT: &str = "RefereeSubject";
const STANDARD_AXIOMS: [&str; 3] = ["propext", "Classical.choice", "Quot.sound"];
const SORRY: &str = "sorryAx";
const MOST_THEOREMS_QUOTED: usize = 50;
const INSTALL: &str = "install Lean 4 with elan (https://lean-lang.org/install) or with \
                       `micromamba install -c conda-forge lean4`, and put `lean` and `lake` on PATH";

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Job {
    pub root: PathBuf,
    pub file: RelPath,
    /// The theorem to check, or none for all that are in the file.
    pub theorem: Option<String>,
    /// Allowed besides the standard three, by full name. `sorryAx` never is.
    pub allowed_axioms: Vec<String>,
    pub time_limit: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Proved {
        theorems: Vec<String>,
        native_decide: bool,
    },
    BuildFailed {
        words: String,
    },
    NoTheorem,
    Unsound {
        axioms: Vec<String>,
        words: String,
    },
    /// Says nothing about the proof, either way.
    CouldNotRun {
        reason: String,
        help: String,
    },
}

/// One theorem in the probe's answer.
#[derive(Debug, Deserialize)]
pub(super) struct Compiled {
    pub name: String,
    pub axioms: BTreeSet<String>,
}

/// Runs Lean, and so the repository's code. Blocks until it is done, out of time or cancelled.
pub fn prove(job: &Job, cancel: &AtomicBool) -> Outcome {
    let budget = Budget { started: Instant::now(), limit: job.time_limit, cancel };
    attempt(job, &budget).unwrap_or_else(|early| early)
}

fn could_not_run(reason: impl Into<String>, help: impl Into<String>) -> Outcome {
    Outcome::CouldNotRun { reason: reason.into(), help: help.into() }
}

fn attempt(job: &Job, budget: &Budget) -> Result<Outcome, Outcome> {
    let (root, file, source) = read_source(job).map_err(|error| {
        could_not_run(format!("`{}` cannot be read: {error}", job.file), "name a Lean file inside the repository")
    })?;
    let toolchain = Toolchain::for_file(&root, &file);
    let run = |command| run(command, budget, toolchain.program());

    // A missing toolchain or dependency is no fault of the proof, so it is ruled out before the build.
    let mut version = toolchain.lean();
    version.arg("--version");
    let version = run(version)?;
    if !version.status.success() {
        let reason = format!("`{}` could not start: {}", toolchain.program(), version.output);
        return Err(could_not_run(reason, "check that the project's toolchain and dependencies are installed"));
    }

    let no_scratch = |error| could_not_run(format!("no temporary file could be written: {error}"), "check `TMPDIR`");
    let scratch = tempfile::tempdir().map_err(no_scratch)?;
    let olean = scratch.path().join(SUBJECT).with_extension("olean");
    let build = run(toolchain.compile(&file, &olean))?;
    if !build.status.success() {
        return Ok(Outcome::BuildFailed { words: build.output });
    }
    if !olean.is_file() {
        return Ok(Outcome::BuildFailed { words: "Lean stopped before the end of the file".into() });
    }

    let (script, answer) = (scratch.path().join("Probe.lean"), scratch.path().join("axioms.json"));
    fs::write(&script, PROBE).map_err(no_scratch)?;
    let mut probe = toolchain.lean();
    probe.arg("--run").arg(script).arg(scratch.path()).arg(SUBJECT).arg(&answer);
    let probe = run(probe)?;
    let compiled = read_answer(&answer).filter(|_| probe.status.success()).ok_or_else(|| {
        let reason = format!("Lean built the file but did not list its axioms: {}", probe.output);
        could_not_run(reason, format!("report this, with the version: {}", version.output))
    })?;
    if fs::read(&file).ok().as_deref() != Some(source.as_bytes()) {
        return Err(could_not_run(format!("`{}` changed while Lean was checking it", job.file), "check it again"));
    }
    Ok(judge(job, &scan(&source), &compiled))
}

/// The real root, the real file, and its text.
fn read_source(job: &Job) -> io::Result<(PathBuf, PathBuf, String)> {
    let root = job.root.canonicalize()?;
    let file = job.file.under(&root).canonicalize()?;
    if !file.starts_with(&root) {
        return Err(io::Error::other("it leads outside the repository"));
    }
    if !file.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let source = fs::read_to_string(&file)?;
    Ok((root, file, source))
}

fn read_answer(path: &Path) -> Option<Vec<Compiled>> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn run(command: Command, budget: &Budget, program: &str) -> Result<Finished, Outcome> {
    match budget.run(command) {
        Ok(finished) if finished.status.code().is_some() => Ok(finished),
        Ok(Finished { status, .. }) => {
            Err(could_not_run(format!("`{program}` was stopped ({status})"), "check that it has enough memory"))
        }
        Err(Unfinished::Failed(error)) if error.kind() == io::ErrorKind::NotFound => {
            Err(could_not_run(format!("Lean is not installed: there is no `{program}` on PATH"), INSTALL))
        }
        Err(Unfinished::Failed(error)) => Err(could_not_run(format!("`{program}` could not be run: {error}"), INSTALL)),
        Err(Unfinished::TimedOut) => Err(could_not_run(
            format!("Lean did not finish within the time limit of {:?}", budget.limit),
            "raise the time limit, or build the project first with `lake build`",
        )),
        Err(Unfinished::Cancelled) => Err(could_not_run("the Lean check was cancelled", "start it again")),
    }
}

/// The source says which theorems a person wrote, and Lean what they rest on.
pub(super) fn judge(job: &Job, scan: &Scan, compiled: &[Compiled]) -> Outcome {
    let mut written = job.theorem.as_ref().map_or_else(|| scan.theorems.iter().collect(), |name| scan.find(name));
    if let Some(skipped) = written.iter().find(|theorem| scan.exit.is_some_and(|exit| exit < theorem.offset)) {
        return Outcome::BuildFailed { words: format!("`#exit` stops Lean before it reaches `{}`", skipped.name) };
    }
    let known: HashSet<_> = compiled.iter().map(|theorem| unquoted(&theorem.name)).collect();
    written.retain(|theorem| known.contains(&theorem.name));
    if written.is_empty() {
        return Outcome::NoTheorem;
    }
    // A whole file answers also for the theorems that its macros and definitions generate.
    let wanted: HashSet<_> = written.iter().map(|theorem| &theorem.name).collect();
    let checked =
        || compiled.iter().filter(|theorem| job.theorem.is_none() || wanted.contains(&unquoted(&theorem.name)));

    let declared: HashSet<_> = scan
        .gaps
        .iter()
        .filter_map(|gap| if let GapKind::Axiom(name) = &gap.kind { Some(name) } else { None })
        .collect();
    let is_native = |axiom: &String| trusts_the_compiler(axiom) && !declared.contains(&unquoted(axiom));
    let is_allowed =
        |axiom: &String| axiom != SORRY && job.allowed_axioms.iter().any(|it| unquoted(it) == unquoted(axiom));
    let is_refused =
        |axiom: &&String| !(STANDARD_AXIOMS.contains(&axiom.as_str()) || is_native(axiom) || is_allowed(axiom));

    let used: BTreeSet<_> = checked().flat_map(|theorem| &theorem.axioms).collect();
    let axioms: Vec<_> = used.iter().copied().filter(is_refused).cloned().collect();
    if axioms.is_empty() {
        let theorems = written.iter().map(|theorem| theorem.name.clone()).collect();
        return Outcome::Proved { theorems, native_decide: used.into_iter().any(is_native) };
    }
    let unsound = checked().filter(|theorem| theorem.axioms.iter().any(|axiom| is_refused(&axiom)));
    let words: Vec<_> = unsound.take(MOST_THEOREMS_QUOTED).map(Compiled::describe).collect();
    Outcome::Unsound { axioms, words: words.join("\n") }
}

impl Compiled {
    /// In the words of `#print axioms`.
    fn describe(&self) -> String {
        let axioms: Vec<_> = self.axioms.iter().map(String::as_str).collect();
        format!("'{}' depends on axioms: [{}]", self.name, axioms.join(", "))
    }
}

/// Older versions share a few axioms among all native proofs; newer ones make `THEOREM._native.TACTIC.ax_N`.
fn trusts_the_compiler(axiom: &str) -> bool {
    let generated = axiom.rsplit_once("._native.").and_then(|(_, rest)| rest.split_once('.'));
    matches!(axiom, "Lean.ofReduceBool" | "Lean.ofReduceNat" | "Lean.trustCompiler")
        || generated.is_some_and(|(_, last)| last.starts_with("ax"))
}
