//! Everything that writes: the lock, atomic writes, commits.
