use std::fs;

use proptest::{prelude::*, test_runner::RngSeed};
use ratatui::{layout::Rect, style::Modifier};

use super::*;
use crate::base::Result;
use crate::base::testing::wording::{pin, wording};

fn built_in(name: &str) -> Theme {
    ThemeFiles::new(None).load(name).unwrap()
}

/// Loads the first of a user's theme files.
fn own(files: &[(&str, &str)]) -> Result<Theme> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(format!("{name}.toml")), text).unwrap();
    }
    ThemeFiles::new(Some(folder.path().to_owned())).load(files[0].0)
}

/// The contrast ratio of WCAG 2.
fn contrast(a: Color, b: Color) -> f64 {
    let luminance = |colour| {
        let Color::Rgb(red, green, blue) = colour else { panic!("{colour} has no fixed value") };
        let [red, green, blue] = [red, green, blue].map(|part| match f64::from(part) / 255.0 {
            part if part <= 0.04045 => part / 12.92,
            part => ((part + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    (luminance(a) / luminance(b)).max(luminance(b) / luminance(a))
}

#[test]
fn text_is_legible_on_common_backgrounds_and_on_the_selection() {
    for (name, backgrounds, least) in [
        ("dark", [0x000000, 0x1e1e1e, 0x002b36, 0x2e3440], 4.5),
        ("light", [0xffffff, 0xfdf6e3, 0xfbf1c7, 0xe8e8e8], 4.5),
        ("high-contrast", [0x000000, 0x808080, 0x002b36, 0xffffff], 7.0),
    ] {
        let theme = built_in(name);
        let borders = [Role::Border as usize, Role::BorderFocused as usize];
        for role in (0..ROLES).filter(|role| !borders.contains(role)) {
            let style = theme.style(Role::Screen).patch(theme.0[role]);
            let selected = (role != Role::TabActive as usize).then(|| style.patch(theme.style(Role::Selection)));
            for style in selected.into_iter().chain([style]) {
                for terminal in backgrounds.map(Color::from_u32) {
                    let ratio = contrast(style.fg.unwrap(), style.bg.unwrap_or(terminal));
                    assert!(ratio >= least, "{name}: {style:?} on {terminal} has only {ratio:.2}");
                }
            }
        }
    }
}

#[test]
fn the_modest_themes_ask_for_no_more_than_they_may() {
    for style in built_in("sixteen").0 {
        assert!(!matches!(style.fg, Some(Color::Rgb(..) | Color::Indexed(_))) && style.bg.is_none(), "{style:?}");
    }
    for style in built_in("no-colour").0 {
        assert_eq!((style.fg, style.bg), (None, None));
        assert!((Modifier::BOLD | Modifier::REVERSED | Modifier::UNDERLINED).contains(style.add_modifier));
    }
}

#[test]
fn the_screen_colours_fill_only_what_has_none() {
    let mut buffer = Buffer::empty(Rect::new(0, 0, 2, 1));
    buffer[(0, 0)].fg = Color::Red;
    built_in("high-contrast").fill(&mut buffer);
    let colours: Vec<_> = buffer.content.iter().map(|cell| (cell.fg, cell.bg)).collect();
    assert_eq!(colours, [(Color::Red, Color::from_u32(0)), (Color::from_u32(0xffffff), Color::from_u32(0))]);
}

const MINE: &str = "inherits = 'dark'\n[palette]\ngood = '#00ff00'\n[styles]\nbad = { fg = 'red', italic = true }\n";

#[test]
fn a_users_theme_changes_only_what_it_names() {
    let theme = own(&[("dark", MINE)]).unwrap();
    assert_eq!(theme.style(Tone::Added).fg, Some(Color::Rgb(0, 255, 0)));
    assert_eq!(theme.style(Tone::Bad), Style::new().red().italic());
    assert_eq!(theme.style(Role::Tab), built_in("dark").style(Role::Tab));
}

#[test]
fn mistakes_name_the_file_the_line_and_the_nearest_word() {
    let _wording = wording();
    for (text, place) in [
        ("inherits = 'drak'", "a.toml:1:12"),
        ("inherits = 'b'", "b.toml:1:12"),
        ("[styles]\nselecton = 'red'", "a.toml:2:1"),
        ("[styles]\nbad = { blod = true }", "a.toml:2:9"),
        ("inherits = 'dark'\nstyles.bad = 'acent'", "a.toml:2:14"),
        ("palette.ink = '#12'", "a.toml:1:15"),
    ] {
        let error = own(&[("a", text), ("b", "inherits = 'a'")]).unwrap_err().to_string();
        assert!(error.contains(&format!("{place}: ")), "{error}");
        pin(error);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_theme_is_read_or_has_a_remedy(at in 0..MINE.len(), noise in "[#'={}\\[\\]\n./aé0]{0,4}") {
        let result = own(&[("mine", &[&MINE[..at], &noise, &MINE[at..]].concat())]);
        prop_assert!(result.err().is_none_or(|error| error.hint.is_some()));
    }
}
