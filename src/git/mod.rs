//! Reading git: tracked files, old versions, identity.
