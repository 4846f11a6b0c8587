//! CSV, as databases and spreadsheets write it.

use std::ops::Range;

use csv::ReaderBuilder;

use super::{
    Export, Item,
    names::{SHEET, WEB_OF_SCIENCE},
};
use crate::base::is_among;

/// Some databases put the query above the headings.
const MOST_LINES_ABOVE: usize = 10;

pub fn plain_heading(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn rows(text: &str, delimiter: u8, quoting: bool) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .quoting(quoting)
        .from_reader(text.as_bytes());
    let mut row = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        reader.read_record(&mut row).ok().filter(|is_row| *is_row)?;
        let end = reader.position().byte() as usize;
        Some((
            end - text[start..end].trim_start_matches(['\r', '\n']).len()..end,
            row.iter().map(String::from).collect(),
        ))
    })
}

pub fn read(text: &str, delimiters: &[u8]) -> Option<Export> {
    let headings = |&delimiter: &u8| {
        rows(text, delimiter, true).take(MOST_LINES_ABOVE).find_map(|(range, cells)| {
            let plain = Vec::from_iter(cells.iter().map(|cell| plain_heading(cell)));
            let known =
                plain.iter().filter(|name| SHEET.knows(name) || WEB_OF_SCIENCE.knows(&name.to_uppercase())).count();
            let is_it = plain.iter().any(|name| is_among(SHEET.title, name)) && (known > 1 || range.start == 0);
            is_it.then_some((cells, range.end, delimiter))
        })
    };
    let (headings, start, delimiter) =
        delimiters.iter().rev().filter_map(headings).max_by_key(|(cells, ..)| cells.len())?;
    let is_tagged = headings.iter().any(|heading| heading == "TI");
    // Web of Science quotes nothing, and a title may open with a quotation mark.
    let (names, quoting) = (if is_tagged { &WEB_OF_SCIENCE } else { &SHEET }, !is_tagged || delimiter != b'\t');
    let mut export = Export::default();
    for (range, cells) in rows(&text[start..], delimiter, quoting) {
        let range = start + range.start..start + range.end;
        let written = &text[range.clone()];
        let is_same_heading = |(cell, heading): (&String, &String)| cell.trim_matches(['\u{feff}', '"']) == heading;
        if cells.iter().all(|cell| cell.trim().is_empty()) || cells.iter().zip(&headings).all(is_same_heading) {
            continue;
        }
        let (is_short, is_last) = (cells.len() < headings.len(), range.end == text.len());
        let is_open = quoting
            && written.matches('"').count() % 2 == 1
            && cells.last().is_some_and(|last| written.ends_with(last.as_str()));
        let has_more = cells.iter().skip(headings.len()).any(|cell| !cell.trim().is_empty());
        if has_more || ((is_short || is_open) && written.trim_end().contains('\n')) {
            let message = format!("this row has {} cells under {} headings", cells.len(), headings.len());
            export.fault(
                range.start,
                message,
                "put quotes around a cell that holds the separator, and close each quote",
            );
        } else if is_last && (is_open || (is_short && !written.ends_with(['\n', '\r']))) {
            export.cut_off(range.start);
        } else {
            export.items.push(Item { range, names, cells: headings.iter().cloned().zip(cells).collect() });
        }
    }
    Some(export)
}
