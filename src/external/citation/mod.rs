//! Looking citations up at arXiv and doi.org, and judging whether they name the paper that is there.
//!
//! An invented citation often borrows a real id, so [`look_up`] only fetches; [`compare`] decides.

mod answer;
mod arxiv;
mod authors;
mod compare;
mod doi;
mod fold;
mod http;
mod id;
mod lookup;
mod markup;
mod title;

#[cfg(test)]
mod tests;

pub use answer::{Answer, Work};
pub use compare::{Agreement, Cited, Comparison, Likeness, compare};
pub use fold::title_words;
pub use id::{RegistryId, mentions};
pub use lookup::{Services, look_up};
pub use title::{same_title, similar_titles};
