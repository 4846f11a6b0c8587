//! Runs the cases: each rule fires where it should, and stays quiet on a near miss.

use std::collections::BTreeSet;

use regex::Regex;

use super::{cases, findings, sound, text};
use crate::support::Repo;

/// A change by hand to the sound repository.
pub enum Step {
    /// Replaces the first occurrence.
    Sub(&'static str, &'static str, &'static str),
    Put(&'static str, &'static str),
    Append(&'static str, &'static str),
    Copy(&'static str, &'static str),
    Delete(&'static str),
    /// Logs a decision: a record, and the JSON fields that say what was decided.
    Decide(&'static str, &'static str),
    /// Stores a registry's answer: an id, the title that was cited, and the answer as JSON.
    Answer(&'static str, &'static str, &'static str),
    Commit,
    Do(fn(&Repo)),
}

pub struct Case {
    /// `SEVERITY RULE`.
    pub finding: &'static str,
    pub fires: &'static [Step],
    /// The file, and the text at whose first occurrence the finding is. A `^` in it marks the very place.
    pub at: (&'static str, &'static str),
    pub quiet: &'static [Step],
}

impl Case {
    fn rule(&self) -> &'static str {
        self.finding.split_once(' ').unwrap().1
    }
}

impl Step {
    pub fn take(&self, repo: &Repo) {
        const WHEN: &str = r#""version":1,"when":"2025-06-01T00:00:00Z""#;
        let so_far = |path| if repo.exists(path) { repo.read(path) } else { String::new() };
        let append = |path, text: &str| repo.write(path, so_far(path) + text);
        match *self {
            Self::Sub(path, old, new) => repo.replace(path, old, new),
            Self::Put(path, text) => repo.write(path, text),
            Self::Append(path, text) => append(path, text),
            Self::Copy(from, to) => repo.write(to, repo.read(from)),
            Self::Delete(path) => repo.remove(path),
            Self::Decide(record, what) => {
                let log = ".referee/decisions/ben.jsonl";
                let id = so_far(log).lines().count();
                append(log, &format!("{{{WHEN},\"id\":\"{id}\",\"who\":\"Ben\",\"record\":\"{record}\",{what}}}\n"));
            }
            Self::Answer(id, title, answer) => {
                let line = format!("{{{WHEN},\"id\":\"{id}\",\"titles\":[\"{title}\"],\"answer\":{answer}}}\n");
                append(".referee/lookups/ben.jsonl", &line);
            }
            Self::Commit => repo.save("Change something"),
            Self::Do(change) => change(repo),
        }
    }
}

fn place(repo: &Repo, (path, marked): (&str, &str)) -> String {
    if marked.is_empty() {
        return format!("{path}:1:1");
    }
    let content = String::from_utf8_lossy(&std::fs::read(repo.root.join(path)).unwrap()).into_owned();
    let start = content.find(&marked.replacen('^', "", 1)).unwrap_or_else(|| panic!("{path} has no {marked:?}"));
    let before = &content[..start + marked.find('^').unwrap_or(0)];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("{path}:{}:{column}", before.matches('\n').count() + 1)
}

pub fn run(repo: &Repo, flags: &[&str], cases: &[Case]) {
    repo.git(&["tag", "sound"]);
    let mut wrong = Vec::new();
    for case in cases {
        for (steps, at) in [(case.fires, Some(case.at)), (case.quiet, None)] {
            repo.git(&["reset", "-q", "--hard", "sound"]);
            repo.git(&["clean", "-qfdx"]);
            steps.iter().for_each(|step| step.take(repo));
            let all = findings(repo, flags);
            let of_rule = all.iter().filter(|found| found["rule"] == case.rule()).map(|found| {
                assert!(!text(&found["message"]).is_empty() && !text(&found["help"]).is_empty(), "{found}");
                let [severity, rule, path] = ["severity", "rule", "path"].map(|key| text(&found[key]));
                format!("{severity} {rule} {path}:{}:{}", found["line"], found["column"])
            });
            let expected = at.map(|at| format!("{} {}", case.finding, place(repo, at)));
            if !of_rule.eq(expected.clone()) {
                let all: Vec<_> = all.iter().map(ToString::to_string).collect();
                wrong.push(format!("{}: expected {expected:?}, found\n  {}", case.finding, all.join("\n  ")));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_sound_repository_has_no_finding() {
    super::assert_finds(&sound(), &[]);
}

#[test]
fn no_rule_lacks_a_case() {
    let row = Regex::new(r#"(?m)^    \w+ = "(\w+/[\w-]+)","#).unwrap();
    let rules =
        row.captures_iter(include_str!("../../src/finding/rule.rs")).map(|found| found.get(1).unwrap().as_str());
    let tested = cases::ALL.iter().copied().flatten().map(Case::rule);
    assert_eq!(rules.collect::<BTreeSet<_>>(), tested.collect());
}

#[test]
fn files() {
    run(&sound(), &[], cases::FILES);
}

/// Other systems refuse to make such a file.
#[test]
#[cfg(target_os = "linux")]
fn file_names() {
    run(&sound(), &[], cases::FILE_NAMES);
}

#[test]
fn claims_and_their_evidence() {
    run(&sound(), &[], cases::CLAIMS_AND_EVIDENCE);
}

#[test]
fn papers_and_bills() {
    run(&sound(), &[], cases::PAPERS_AND_BILLS);
}

#[test]
fn cards() {
    run(&sound(), &[], cases::CARDS);
}

#[test]
fn audits() {
    run(&sound(), &[], cases::AUDITS);
}

#[test]
fn changes_since_a_revision() {
    run(&sound(), &["--since", "sound"], cases::SINCE);
    run(&sound(), &["--since", "HEAD~1"], cases::SINCE_LAST);
}

#[test]
#[ignore = "needs Lean"]
fn proofs_that_lean_checks() {
    run(&sound(), &["--lean"], cases::WITH_LEAN);
}
