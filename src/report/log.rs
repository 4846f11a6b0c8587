//! Who changed a record, when and why.

use jiff::Timestamp;
use serde::Serialize;

use crate::{error::Result, key::Key, snapshot::Snapshot};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Event {
    pub when: Timestamp,
    pub who: String,
    pub what: String,
    pub why: String,
}

pub fn log(snapshot: &Snapshot, key: &Key) -> Result<Vec<Event>> {
    let decisions = snapshot.probe(key).decisions(key).into_iter().rev();
    Ok(decisions
        .map(|one| Event {
            when: one.when,
            who: one.who.clone(),
            what: format!("{:?}", one.what),
            why: one.why.clone(),
        })
        .collect())
}
