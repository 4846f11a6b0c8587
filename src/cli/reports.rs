//! `report`.

use serde::Serialize;
use serde_json::json;

use super::{
    Exit,
    args::{Report, ReportFormat, Topic},
    console::Console,
    look, table,
};
use crate::{
    base::{Kind, Result},
    report,
    view::{Page, Text, pages},
    workbench::Workbench,
};

const BILLS: &[&str] = &["bill", "candidates", "verified", "clean", "rebuttals", "gated", "state"];
const SWEEPS: &[&str] = &[
    "sweep",
    "records",
    "duplicates",
    "pending",
    "deferred",
    "rejected",
    "quarantined",
    "filed",
    "checked",
    "invented",
    "invented_share",
];
const DUE: &[&str] = &["kind", "id", "title", "cadence", "last", "due"];

pub fn run(workbench: &mut Workbench, args: &Report, console: &mut Console) -> Result<Exit> {
    let snapshot = workbench.load(&[Kind::Papers]);
    let today = report::today();
    match (args.topic, args.format) {
        (Topic::Bills, ReportFormat::Text) => console.out.page(&pages::bills(snapshot)),
        (Topic::Bills, format) => print(snapshot.tallies(), BILLS, "There are no bills.", format, console),
        (Topic::Sweeps, ReportFormat::Text) => print_sweeps(&report::sweeps(snapshot), console),
        (Topic::Sweeps, format) => print(&report::sweeps(snapshot), SWEEPS, "There are no sweeps.", format, console),
        (Topic::Agreement, format) => print(
            &report::agreement(snapshot),
            &["reviewers", "both", "agreed", "kappa"],
            "No two reviewers have voted on one paper.",
            format,
            console,
        ),
        (Topic::Due, format) => print(&report::due(snapshot, today), DUE, "Nothing is due.", format, console),
    }
    look::warn_of_unread_files(snapshot, Kind::Papers, console);
    Ok(Exit::Done)
}

fn print(rows: &[impl Serialize], columns: &[&str], if_empty: &str, format: ReportFormat, console: &mut Console) {
    let values = rows.iter().map(|row| json!(row));
    match format {
        ReportFormat::Text if rows.is_empty() => console.tell(if_empty),
        ReportFormat::Text => {
            let cells = values.map(|row| columns.iter().map(|&name| Text::from(table::text_of(&row[name]))).collect());
            console.out.page(Page::default().table(columns, cells.collect()));
        }
        ReportFormat::Json => console.out.json(&rows),
        ReportFormat::Csv => table::csv(&mut console.out, columns, values),
        ReportFormat::Markdown => table::markdown(&mut console.out, columns, values),
    }
}

/// With the decisions in one column, so that it fits a terminal.
fn print_sweeps(sweeps: &[report::SweepRow], console: &mut Console) {
    let cells = |sweep: &report::SweepRow| {
        let counts = [
            (sweep.filed, "filed"),
            (sweep.deferred, "deferred"),
            (sweep.rejected, "rejected"),
            (sweep.quarantined, "quarantined"),
            (sweep.pending, "pending"),
        ];
        let decisions: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}")).collect();
        let invented = match sweep.invented_share {
            Some(share) => format!("{} of {} ({:.0}%)", sweep.invented, sweep.checked, share * 100.0),
            None => "none checked".to_owned(),
        };
        [
            sweep.sweep.to_string(),
            sweep.records.to_string(),
            sweep.duplicates.to_string(),
            decisions.join(", "),
            invented,
        ]
        .map(Text::from)
        .into()
    };
    match sweeps {
        [] => console.tell("There are no sweeps."),
        _ => {
            console.out.page(Page::default().table(
                &["sweep", "records", "duplicates", "decisions", "invented"],
                sweeps.iter().map(cells).collect(),
            ))
        }
    }
}
