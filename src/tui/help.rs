//! The help page, made from the bindings in force.

use super::{action::Action, keymap::Keymap, tab::Tab};
use crate::view::{Page, Text, Tone};

/// They have no word beside them in the list.
const BADGES: [(&str, Tone, &str); 4] = [
    ("✗", Tone::Bad, "It has an error"),
    ("⚠", Tone::Warning, "It has a warning"),
    ("?", Tone::Warning, "The sweeps disagree on it"),
    ("★", Tone::Accent, "Its bill is predicted to stay empty"),
];

/// What belongs to `tab` comes first, and what it cannot do last.
pub fn page(keymap: &Keymap, tab: Tab) -> Page {
    let is_general = |action: &Action| action.tabs() == Tab::ALL;
    let special = |here: bool| {
        Action::ALL.iter().filter(move |action| !is_general(action) && action.applies_to(tab) == here).collect()
    };
    let general =
        Action::GROUPS.iter().map(|group| (group.title, group.actions.iter().filter(|a| is_general(a)).collect()));
    let sections: Vec<(&str, Vec<&Action>)> =
        [(tab.label(), special(true))].into_iter().chain(general).chain([("On other tabs", special(false))]).collect();

    let keys = |action: Action| match keymap.keys_for(action).map(|key| key.to_string()).collect::<Vec<_>>() {
        keys if keys.is_empty() => keymap.name_for(action),
        keys => keys.join(" "),
    };
    let column = Action::ALL.iter().map(|&action| keys(action).len()).max().unwrap_or(0);
    let mut page = Page::default();
    for (title, actions) in sections.into_iter().filter(|(_, actions)| !actions.is_empty()) {
        page.heading(title);
        for &action in actions {
            page.item(Text::toned(format!("{:column$} ", keys(action)), Tone::Accent), action.help());
        }
    }
    page.heading("At the end of a row");
    for (mark, tone, meaning) in BADGES {
        page.item(Text::toned(format!("{mark:column$} "), tone), meaning);
    }
    page.heading("Filters").paragraph(
        Text::from("Words match loosely and terms exactly; Tab completes a term: ")
            .and("entropy state:conjecture confidence:>=0.9 -program:LQG has:errors", Tone::Code),
    );
    page
}
