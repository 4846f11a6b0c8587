//! Papers, as sweeps and notes hold them.

mod fields;
mod id;
mod place;
mod sweep;

pub(super) use fields::read_date;
pub use fields::{Doubt, NOTE_ORDER, normalise, stored_name};
pub use id::{PaperId, all_digits, is_arxiv_archive};
pub use place::{NameStyle, note_place};
pub use sweep::Sweep;

#[cfg(test)]
pub(super) mod mutation;
