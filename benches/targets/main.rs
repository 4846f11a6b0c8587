//! Prints the table in docs/performance.md. `cargo bench -- WORD` runs the groups whose name has that word.
//!
//! It needs `../shared`, Python with PyYAML and jsonschema, and `ajv` from ajv-cli.

mod commands;
mod measure;
mod screen;
mod shapes;
#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/support/mod.rs"]
mod support;

use support::Repo;

/// Given the repository of 102,000 records.
type Group = fn(&Repo);

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let groups: [(&str, Group); 4] = [
        ("baselines", commands::baselines),
        ("screen", screen::run),
        ("edits", commands::edits),
        ("shapes", |_| shapes::run()),
    ];
    let large = measure::corpus(&["--scale", "100", "--worked"]);
    println!("| What | Measured | Beside | Target |\n| --- | --- | --- | --- |");
    for (name, group) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            group(&large);
        }
    }
}
