//! Prints the tables in docs/screening.md: `cargo bench --bench screening -- CORPORA`.

#[expect(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../tests/support/mod.rs"]
mod support;

use std::{env, path::PathBuf};

use support::screening;

const STARTS: usize = 3;

fn main() {
    let corpora =
        PathBuf::from(env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or("../shared/corpora".into()));
    println!("| Search | True pairs found | Found pairs right |\n| --- | --- | --- |");
    for name in ["cytology", "stroke"] {
        let (found, right) = screening::duplicates(&corpora.join(format!("duplicates/{name}.csv")));
        println!("| {name} | {:.1}% | {:.1}% |", found * 100.0, right * 100.0);
    }
    println!("\n| Review | Loss |\n| --- | --- |");
    for name in ["kitchenham", "bannach-brown", "radjenovic"] {
        let losses = (0..STARTS).map(|start| screening::loss(&corpora.join(format!("screening/{name}.csv")), start));
        println!("| {name} | {:.4} |", losses.sum::<f64>() / STARTS as f64);
    }
}
