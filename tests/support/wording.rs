//! Wording is pinned by one snapshot for each test, in `tests/snapshots`, and behaviour by assertions.
//! `INSTA_UPDATE=always cargo test` accepts new wording. The library's tests use this file too.

use std::{cell::RefCell, env, fmt::Display, sync::LazyLock, thread};

use regex::Regex;

thread_local!(static PINNED: RefCell<Option<Vec<String>>> = const { RefCell::new(None) });

/// What differs between runs and machines. Sample data is dated before 2026, so a later date came from the clock.
static VARYING: LazyLock<[(Regex, &str); 6]> = LazyLock::new(|| {
    let temporary = [env::temp_dir().canonicalize().unwrap(), env::temp_dir().components().collect()];
    let temporary = temporary.map(|folder| regex::escape(&folder.to_string_lossy())).join("|");
    [
        (&*format!(r"({temporary})/\.tmp\w+"), "[tmp]"),
        (r"127\.0\.0\.1:\d+", "[server]"),
        (r"\b20(2[6-9]|[3-9]\d)-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?)?", "[time]"),
        (r"\b[0-9a-f]{7,}\b", "[hex]"),
        (r"(?m) +$", ""),
        // Of the lines that count progress, only the last is the same each time.
        (r"(?m)(^.* \d+ of \d+\n)+", "$1"),
    ]
    .map(|(pattern, name)| (Regex::new(pattern).unwrap(), name))
});

/// When it is dropped, compares all that the test pinned with the test's snapshot.
#[must_use]
pub struct Wording(());

pub fn wording() -> Wording {
    PINNED.set(Some(Vec::new()));
    Wording(())
}

/// Adds a text to the test's snapshot.
#[track_caller]
pub fn pin(text: impl Display) {
    let redact = |text: String, (pattern, name): &(Regex, &str)| pattern.replace_all(&text, *name).into_owned();
    let text = VARYING.iter().fold(text.to_string().trim_end().to_owned(), redact);
    let pinned = PINNED.with_borrow_mut(|pinned| pinned.as_mut().map(|pinned| pinned.push(text)));
    pinned.expect("the test starts with `let _wording = wording();`");
}

impl Drop for Wording {
    fn drop(&mut self) {
        let pinned = PINNED.take().unwrap_or_default();
        if thread::panicking() {
            return;
        }
        assert!(!pinned.is_empty(), "the test pinned nothing");
        // The harness names each thread after its test.
        let name = thread::current().name().unwrap().replace("::", "__");
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots");
        insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, pinned.join("\n\n"));
        });
    }
}
