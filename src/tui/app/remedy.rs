//! Remedies are worded for the command line. This finds the key that does the same.

use super::App;
use crate::{
    base::Error,
    tui::{action::Action, keymap::Keymap},
};

/// A part of a command, and its action. The first that fits holds.
const COMMANDS: [(&str, Action); 13] = [
    (" --attest", Action::Attest),
    (" --acknowledge", Action::Acknowledge),
    (" --fix", Action::Fix),
    (" --verdict", Action::Verdict),
    (" --accept", Action::Accept),
    (" paper_id=", Action::CorrectId),
    ("referee set", Action::Edit),
    ("referee attach", Action::Attach),
    ("referee detach", Action::Detach),
    ("referee promote", Action::Promote),
    ("referee demote", Action::Demote),
    ("referee verify", Action::Verify),
    ("--to STATE", Action::PromoteTo),
];

impl App {
    /// The actions that the selected record's findings advise.
    pub fn remedies(&self) -> Vec<Action> {
        let flags = self.record().into_iter().flat_map(|record| &record.flags);
        flags.flat_map(|flag| flag.fault.help.split('`').skip(1).step_by(2)).filter_map(action_for).collect()
    }
}

/// `error`, with the keys in force in place of the commands that its hint quotes.
pub fn with_keys(error: Error, keymap: &Keymap) -> Error {
    let reword = |(place, part): (usize, &str)| match action_for(part).filter(|_| place % 2 == 1) {
        Some(action) => keymap.name_for(action),
        None => part.to_owned(),
    };
    let hint = error.hint.map(|hint| hint.split('`').enumerate().map(reword).collect::<Vec<_>>().join("`"));
    Error { hint, ..error }
}

fn action_for(command: &str) -> Option<Action> {
    COMMANDS.iter().find(|(part, _)| command.contains(part)).map(|&(_, action)| action)
}
