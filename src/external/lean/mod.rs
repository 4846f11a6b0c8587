//! Scanning and building Lean proofs.
