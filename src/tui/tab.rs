//! The seven tabs.

use serde::{Deserialize, Serialize};

/// One of the workbench's views.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    Inbox,
    Claims,
    Papers,
    Cards,
    Audits,
    Bills,
    Changes,
}

impl Tab {
    /// From left to right, so `tab as usize` is a tab's place here.
    pub const ALL: [Self; 7] =
        [Self::Inbox, Self::Claims, Self::Papers, Self::Cards, Self::Audits, Self::Bills, Self::Changes];

    pub fn label(self) -> &'static str {
        match self {
            Self::Inbox => "Inbox",
            Self::Claims => "Claims",
            Self::Papers => "Papers",
            Self::Cards => "Cards",
            Self::Audits => "Audits",
            Self::Bills => "Bills",
            Self::Changes => "Changes",
        }
    }
}
