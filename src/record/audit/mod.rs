//! Proof audits.
