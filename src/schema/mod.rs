//! JSON Schemas, and what they say in a curator's words.
