//! A receipt, and the answer that it vouches for.

use std::sync::Arc;

use super::{Sheet, sheet};
use crate::{
    corpus::Entry,
    finding::Fault,
    key::Kind,
    record::receipt::Receipt,
    rules::{self, Probe},
    view::{Page, Text, Tone},
};

pub fn write(sheet: &mut Sheet) {
    let (snapshot, home) = (sheet.snapshot, &sheet.record.home);
    if home.receipt().is_none() {
        return sheet.faults_only();
    }
    sheet.status([sheet.state()]);
    sheet.show_findings();
    sheet.links();
    sheet.details();
    // A continuation lies beside the review that it continues.
    let beside = snapshot.list(Kind::Receipts).iter().filter(|other| other.home.path.folder() == home.path.folder());
    let beside: Vec<_> = beside.map(|other| Arc::clone(&other.home)).collect();
    let threads = threads(&beside);
    let own = threads.iter().find(|thread| thread.iter().any(|entry| entry.path == home.path));
    answer(&mut sheet.page, &snapshot.probe(&sheet.record.key), own.map_or(&[home], Vec::as_slice));
}

pub fn byline(receipt: &Receipt) -> String {
    format!("{} by {}", if receipt.is_primary() { "review" } else { "continuation" }, receipt.model)
}

/// Each review with its continuations in order, however they were listed. One with no start stands by itself.
pub fn threads(receipts: &[Arc<Entry>]) -> Vec<Vec<&Arc<Entry>>> {
    let readable = receipts.iter().filter_map(|entry| Some((entry, entry.receipt()?)));
    let (primaries, mut rest): (Vec<_>, Vec<_>) = readable.partition(|(_, receipt)| receipt.is_primary());
    let mut primaries = primaries.into_iter();
    let mut threads = Vec::new();
    loop {
        let orphan =
            || rest.iter().position(|(_, one)| !rest.iter().any(|(_, other)| one.continues(other))).unwrap_or(0);
        let (first, mut last) = match primaries.next() {
            Some(primary) => primary,
            None if rest.is_empty() => return threads,
            None => rest.remove(orphan()),
        };
        let mut thread = vec![first];
        while let Some(at) = rest.iter().position(|(_, next)| next.continues(last)) {
            let (entry, receipt) = rest.remove(at);
            thread.push(entry);
            last = receipt;
        }
        threads.push(thread);
    }
}

/// The answers of one thread as one document, under a warning for any that its receipt does not vouch for.
pub fn answer(page: &mut Page, probe: &Probe, thread: &[&Arc<Entry>]) {
    let receipts = || thread.iter().filter_map(|entry| entry.receipt());
    page.heading(format!("Answer: {}", receipts().map(byline).collect::<Vec<_>>().join(", then ")));
    for error in
        thread.iter().filter_map(|entry| rules::receipt::faults(probe, entry).into_iter().find(Fault::is_error))
    {
        page.item(
            Text::toned("✗", Tone::Bad),
            Text::toned(format!("not to be relied on: {}", error.message), Tone::Bad),
        );
    }
    let answers = receipts().filter_map(|receipt| probe.text(&receipt.answer()?));
    sheet::document(page.blank(), &answers.reduce(joined).unwrap_or_default());
}

/// A model is cut off anywhere, often within a sentence. The seam is marked there, since a word may be split.
fn joined(earlier: String, later: String) -> String {
    let seam = match () {
        () if later.starts_with('#') => "\n\n",
        () if earlier.ends_with('\n') || later.starts_with(['\r', '\n']) => "",
        () => " ↪ ",
    };
    earlier + seam + &later
}
