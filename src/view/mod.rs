//! What a record looks like, apart from any terminal.
