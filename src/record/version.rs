//! A card's version, and how far a change moves it.

use std::fmt;

use serde_json::Value;

use super::items;
use crate::base::named_enum;

named_enum! {
    pub enum Bump {
        None = "none",
        Patch = "patch",
        Minor = "minor",
        Major = "major",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version([u64; 3]);

impl Version {
    pub fn of(card: &Value) -> Option<Self> {
        let parts: Option<Vec<u64>> = card["version"].as_str()?.split('.').map(|part| part.parse().ok()).collect();
        Some(Self(parts?.try_into().ok()?))
    }

    pub fn bumped(self, bump: Bump) -> Self {
        let [major, minor, patch] = self.0;
        Self(match bump {
            Bump::None => self.0,
            Bump::Patch => [major, minor, patch.saturating_add(1)],
            Bump::Minor => [major, minor.saturating_add(1), 0],
            Bump::Major => [major.saturating_add(1), 0, 0],
        })
    }

    /// The bump that led from `earlier` to this.
    pub fn since(self, earlier: Self) -> Bump {
        match (0..3).find(|&part| self.0[part] != earlier.0[part]) {
            _ if self <= earlier => Bump::None,
            Some(0) => Bump::Major,
            Some(1) => Bump::Minor,
            _ => Bump::Patch,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// The bump that the change from `old` to `new` calls for, and why.
pub fn needed_bump(old: &Value, new: &Value) -> (Bump, &'static str) {
    let differs = |field: &str| old[field] != new[field];
    let grew = |list: fn(&Value) -> &Value| items(list(new)).len() > items(list(old)).len();
    let machine_formula_changed =
        ["expr", "relation", "symbols"].iter().any(|part| old["formula"][part] != new["formula"][part]);
    let new_envelope = new["validationEnvelopes"]
        .as_object()
        .is_some_and(|envelopes| envelopes.keys().any(|name| old["validationEnvelopes"].get(name).is_none()));
    let mut fields = [old, new].into_iter().filter_map(Value::as_object).flat_map(|card| card.keys());

    if differs("formulaTeX") || differs("proposedFormulaTeX") || (old["formula"].is_object() && machine_formula_changed)
    {
        (Bump::Major, "the formula changed")
    } else if items(&old["conventions"]).iter().any(|convention| !items(&new["conventions"]).contains(convention)) {
        (Bump::Major, "a convention was changed or removed")
    } else if grew(|card| &card["expectedLimits"]) || grew(|card| &card["checks"]["limits"]) {
        (Bump::Minor, "a limit was added")
    } else if new_envelope {
        (Bump::Minor, "an envelope was added")
    } else if fields.any(|field| !matches!(field.as_str(), "metadata" | "version") && differs(field)) {
        (Bump::Patch, "references, wording or other content changed")
    } else {
        (Bump::None, "only metadata changed")
    }
}
