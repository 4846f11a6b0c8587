//! Text with spans, and patches on it.
