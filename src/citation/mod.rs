//! Ids, what a registry answers for one, and whether a citation names the paper that is there. No I/O.
//!
//! An invented citation often borrows a real id, so a lookup only fetches; [`compare`] decides.

mod answer;
mod authors;
mod compare;
mod fold;
pub mod markup;
mod paper_id;
mod registry_id;
#[cfg(test)]
mod tests;
mod title;

pub use answer::{Answer, Work};
pub use compare::{Agreement, Cited, Comparison, Likeness, compare};
pub use fold::title_words;
pub use paper_id::{PaperId, all_digits, is_arxiv_archive};
pub use registry_id::{RegistryId, arxiv_id, escape_path, mentions};
pub use title::{same_title, similar_titles};
