//! Checking a few files for less than it costs to check all of their kind. Each way gives a snapshot that is right
//! about those files and nothing else, or `None` where it could not be sure of that.

mod evidence;
mod signs;
mod wiki;

pub use evidence::about_evidence;
pub use wiki::about_wiki;

/// Beyond this, finding what bears on the files costs more than it saves.
const MOST_FILES: usize = 500;
