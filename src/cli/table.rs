//! Rows of values as CSV or Markdown, in which a user's text stays text.

use serde_json::Value;

use super::console::Stream;
use crate::base::{one_line, printable};

pub fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.iter().all(Value::is_string) => {
            Vec::from_iter(items.iter().map(text_of)).join("; ")
        }
        other => other.to_string(),
    }
}

/// Each row is an object that has the columns' names.
pub fn csv(out: &mut Stream, columns: &[&str], mut rows: impl Iterator<Item = Value>) {
    let mut writer = csv::Writer::from_writer(out);
    // The stream keeps its own failures, and all rows are of one length.
    let _ = writer
        .write_record(columns)
        .and_then(|()| rows.try_for_each(|row| writer.write_record(columns.iter().map(|&name| csv_cell(&row[name])))));
}

/// A spreadsheet runs a cell that starts as a formula does, unless an apostrophe comes first.
fn csv_cell(value: &Value) -> String {
    let text = printable(&text_of(value)).into_owned();
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !value.is_number() { format!("'{text}") } else { text }
}

pub fn markdown(out: &mut Stream, columns: &[&str], rows: impl Iterator<Item = Value>) {
    let mut line = |cells: Vec<String>| out.line(format!("| {} |", cells.join(" | ")));
    line(columns.iter().map(|&name| name.to_owned()).collect());
    line(vec!["---".to_owned(); columns.len()]);
    rows.for_each(|row| line(columns.iter().map(|&name| markdown_cell(&text_of(&row[name]))).collect()));
}

fn markdown_cell(text: &str) -> String {
    let characters: Vec<char> = one_line(text).chars().collect();
    let is_in_word = |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|c| c.is_alphanumeric());
    let mut cell = String::new();
    for (at, &c) in characters.iter().enumerate() {
        // Within a word, as in `Bill_8`, an underscore means nothing.
        let is_emphasis = c == '_' && !(is_in_word(at.checked_sub(1)) && is_in_word(Some(at + 1)));
        if is_emphasis || "\\|`*[]<>&~$".contains(c) {
            cell.push('\\');
        }
        cell.push(c);
    }
    cell
}
