//! Asking the terminal for its background colour without waiting for the answer.
//!
//! The answer arrives among the keys, at any time or never. Whoever waits for it swallows what is typed meanwhile,
//! and whoever gives up waiting has a late answer run as keys. So it is picked out of the input as it passes.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

/// OSC 11.
pub const QUESTION: &str = "\x1b]11;?\x07";
const OPENING: &str = "11;rgb";
const LONGEST: usize = "11;rgba:0000/0000/0000/0000".len();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Background {
    Dark,
    Light,
}

/// What a key event turned out to be.
#[derive(Debug, PartialEq, Eq)]
pub enum Heard {
    Key,
    PartOfAnswer,
    Answer(Background),
}

/// Recognises `ESC ] 11 ; rgb:…` and its terminator, which crossterm reports as so many keys.
#[derive(Default)]
pub struct Listener {
    answer: Option<String>,
    /// A slow line can deliver the opening `ESC` by itself.
    after_escape: bool,
}

impl Listener {
    pub fn hear(&mut self, key: KeyEvent) -> Heard {
        let escaped = std::mem::replace(&mut self.after_escape, key.code == KeyCode::Esc)
            || key.modifiers.contains(KeyModifiers::ALT);
        match (self.answer.take(), key.code) {
            (_, KeyCode::Char(']')) if escaped => self.keep(String::new()),
            (Some(answer), KeyCode::Char('\\')) if escaped => conclude(&answer),
            (Some(answer), KeyCode::Char('g')) if key.modifiers == KeyModifiers::CONTROL => conclude(&answer),
            (Some(answer), KeyCode::Esc) if !escaped && answer.starts_with(OPENING) => self.keep(answer),
            (Some(answer), KeyCode::Char(c)) if !escaped && continues(&answer, c) => self.keep(format!("{answer}{c}")),
            _ => Heard::Key,
        }
    }

    fn keep(&mut self, answer: String) -> Heard {
        self.answer = Some(answer);
        Heard::PartOfAnswer
    }
}

fn continues(answer: &str, c: char) -> bool {
    match OPENING.chars().nth(answer.len()) {
        Some(expected) => c == expected,
        None => answer.len() < LONGEST && (c.is_ascii_hexdigit() || c == ':' || c == '/'),
    }
}

fn conclude(answer: &str) -> Heard {
    match brightness(answer) {
        Some(brightness) if brightness > 0.5 => Heard::Answer(Background::Light),
        Some(_) => Heard::Answer(Background::Dark),
        None => Heard::PartOfAnswer,
    }
}

/// From 0 to 1. Each part of the colour has one to four hexadecimal digits.
fn brightness(answer: &str) -> Option<f64> {
    let mut parts = answer.split_once(':')?.1.split('/');
    let mut part = || {
        let digits = parts.next()?;
        Some(f64::from(u16::from_str_radix(digits, 16).ok()?) / (16_f64.powi(digits.len() as i32) - 1.0))
    };
    Some(0.299 * part()? + 0.587 * part()? + 0.114 * part()?)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// What is left of `input`, in which `^` holds Alt, `!` is the bell and `~` is a lone escape.
    fn sift(input: &str) -> String {
        let (mut listener, mut left, mut modifiers) = (Listener::default(), String::new(), KeyModifiers::NONE);
        for c in input.chars() {
            let key = match c {
                '^' => {
                    modifiers = KeyModifiers::ALT;
                    continue;
                }
                '!' => KeyEvent::new(KeyCode::Char('g'), KeyModifiers::CONTROL),
                '~' => KeyCode::Esc.into(),
                c => KeyEvent::new(KeyCode::Char(c), modifiers),
            };
            modifiers = KeyModifiers::NONE;
            match listener.hear(key) {
                Heard::Key => left.push(c),
                Heard::PartOfAnswer => {}
                Heard::Answer(background) => left.push_str(&format!("<{background:?}>")),
            }
        }
        left
    }

    #[test]
    fn the_answer_is_taken_from_among_the_keys() {
        assert_eq!(sift("2j^]11;rgb:1e1e/1e1e/2E2E!d"), "2j<Dark>d");
        assert_eq!(sift("^]11;rgba:fd/f6/e3/ff^\\q"), "<Light>q");
        assert_eq!(sift("~]11;rgb:f/f/f~\\q"), "~<Light>q");
        assert_eq!(sift("]11;rgb^]jd"), "]11;rgbjd");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_garbled_answer_never_holds_the_keyboard(colour in "[0-9a-fé/:~^!]{0,40}") {
            let left = sift(&format!("^]11;rgb:{colour}!q"));
            prop_assert!(left.ends_with('q'));
        }
    }
}
