//! What an audit concludes.

use super::undecorated;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verdict {
    Pass,
    Warn,
    Fail,
    Blocked,
    Error,
    NotApplicable,
    /// Missing, or not clearly one of the others. Never a pass.
    Unknown,
}

impl Verdict {
    /// The contract's verdicts, each with the one `reason_code` that goes with it.
    pub(super) const REASONS: [(Self, &'static str); 6] = [
        (Self::Pass, "all_proofs_complete"),
        (Self::Warn, "minor_gaps"),
        (Self::Fail, "critical_gap"),
        (Self::Blocked, "source_unreadable"),
        (Self::Error, "reviewer_error"),
        (Self::NotApplicable, "no_theorems"),
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Warn => "WARN",
            Self::Fail => "FAIL",
            Self::Blocked => "BLOCKED",
            Self::Error => "ERROR",
            Self::NotApplicable => "NOT_APPLICABLE",
            Self::Unknown => "UNKNOWN",
        }
    }

    /// A remark may follow any verdict but a pass, where it could be a condition.
    pub(super) fn read(words: &str) -> Self {
        let words = undecorated(words).to_ascii_uppercase().replace("NOT APPLICABLE", "NOT_APPLICABLE");
        let is_remark = |rest: &str| rest.trim_start().starts_with(['—', '–', '-', '(', ':', ',', ';', '.']);
        let says = |verdict: &Self| {
            let rest = words.strip_prefix(verdict.as_str());
            rest.is_some_and(|rest| rest.is_empty() || (is_remark(rest) && !words.contains("PASS")))
        };
        Self::REASONS.into_iter().map(|(verdict, _)| verdict).find(says).unwrap_or(Self::Unknown)
    }

    /// Whether the reviewer got as far as judging a proof.
    pub(super) fn judges_a_proof(self) -> bool {
        matches!(self, Self::Pass | Self::Warn | Self::Fail)
    }
}
