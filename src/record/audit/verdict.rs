//! What an audit concludes.

use super::undecorated;
use crate::base::{Named, named_enum};

named_enum! {
    /// The strictest first.
    pub enum Verdict {
        Fail = "FAIL",
        Blocked = "BLOCKED",
        Error = "ERROR",
        /// Missing, or not clearly one of the others. Never a pass.
        Unknown = "UNKNOWN",
        Warn = "WARN",
        NotApplicable = "NOT_APPLICABLE",
        Pass = "PASS",
    }
}

impl Verdict {
    pub const KNOWN: &[Self] = &[Self::Pass, Self::Warn, Self::Fail, Self::Blocked, Self::Error, Self::NotApplicable];

    /// The contract's verdicts, each with the one `reason_code` that goes with it.
    pub(super) const REASONS: [(Self, &'static str); 6] = [
        (Self::Pass, "all_proofs_complete"),
        (Self::Warn, "minor_gaps"),
        (Self::Fail, "critical_gap"),
        (Self::Blocked, "source_unreadable"),
        (Self::Error, "reviewer_error"),
        (Self::NotApplicable, "no_theorems"),
    ];

    /// A remark may follow any verdict but a pass, where it could be a condition.
    pub(super) fn read(words: &str) -> Self {
        let words = undecorated(words).to_ascii_uppercase().replace("NOT APPLICABLE", "NOT_APPLICABLE");
        const FAILS: [&str; 7] =
            ["DOES NOT PASS", "DID NOT PASS", "DOESN'T PASS", "NOT PASSED", "NOT PASS", "FAILED", "FAILS"];
        let failure = FAILS.iter().find_map(|fails| words.strip_prefix(fails));
        let words = failure.map_or_else(|| words.clone(), |rest| format!("FAIL{rest}"));
        let is_remark = |rest: &str| rest.trim_start().starts_with(['—', '–', '-', '(', ':', ',', ';', '.']);
        let says = |verdict: &Self| {
            let rest = words.strip_prefix(verdict.as_str());
            // "WARN, but it fails for odd n" is no warning.
            let is_mixed = words.contains("PASS") || (*verdict != Self::Fail && words.contains("FAIL"));
            rest.is_some_and(|rest| rest.is_empty() || (is_remark(rest) && !is_mixed))
        };
        Self::REASONS.into_iter().map(|(verdict, _)| verdict).find(says).unwrap_or(Self::Unknown)
    }

    /// Whether the reviewer got as far as judging a proof.
    pub(super) fn judges_a_proof(self) -> bool {
        matches!(self, Self::Pass | Self::Warn | Self::Fail)
    }
}
