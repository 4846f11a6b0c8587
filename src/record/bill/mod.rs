//! Bills and their tables.
