//! Papers, as sweeps and notes hold them.

mod fields;
mod id;
pub(super) mod percent;
mod place;
mod sweep;

pub(super) use fields::read_date;
pub use fields::{Doubt, NOTE_ORDER, normalise, stored_name};
pub use id::PaperId;
pub use place::{NameStyle, note_place};
pub use sweep::Sweep;

#[cfg(test)]
pub(super) mod mutation;
