//! A Markdown table of papers: what its columns are, and where a row belongs in it.

use std::{borrow::Cow, ops::Range};

use super::{Cells, Row, Table, cell, link::Link, links};
use crate::{
    citation::PaperId,
    document::{Marker, markdown::Line},
    record::paper::read_date,
};

/// Which cell holds what, going by the header.
#[derive(Debug, Clone, Copy)]
pub struct Columns<'a> {
    header: &'a str,
    pub count: usize,
    /// `None` if no header says so; papers are then looked for in the first cell.
    pub paper: Option<usize>,
    pub date: Option<usize>,
    pub note: Option<usize>,
}

impl<'a> Columns<'a> {
    pub fn from_header(header: &'a str) -> Self {
        let names: Vec<String> = cell::cells(header).into_iter().map(str::to_lowercase).collect();
        let find = |words: &[&str], taken: &[Option<usize>]| {
            words.iter().find_map(|&word| {
                let says = |name: &str| name.split(|c: char| !c.is_alphabetic()).any(|own| own == word);
                (0..names.len()).find(|&at| says(&names[at]) && !taken.contains(&Some(at)))
            })
        };
        let paper = find(&["id", "paper", "papers", "reference", "citation", "arxiv", "doi", "link"], &[]);
        let first = paper.or(Some(0));
        let date = find(&["date", "published", "month", "year", "when"], &[first]);
        let note = find(&["notes", "note", "closes", "comment", "comments", "why", "summary", "title"], &[first, date]);
        Self { header, count: names.len().max(1), paper, date, note }
    }

    pub fn paper(&self) -> usize {
        self.paper.unwrap_or(0)
    }

    /// The columns that are none of the three, with their headings.
    pub fn others(self) -> impl Iterator<Item = (usize, &'a str)> {
        let own = [Some(self.paper()), self.date, self.note];
        let headings = if self.count > own.iter().flatten().count() { cell::cells(self.header) } else { Vec::new() };
        headings.into_iter().enumerate().filter(move |(at, _)| !own.contains(&Some(*at)))
    }
}

/// A table's lines below its header.
#[derive(Debug)]
pub struct Grid<'a> {
    pub table: Table,
    pub columns: Columns<'a>,
    pub span: Range<usize>,
    pub lines: Vec<Line<'a>>,
    /// Whether it has no header of its own, and carries on the table above it.
    pub is_parted: bool,
    /// Whether a conflict that opens above it is still open at its top.
    pub in_conflict: bool,
}

/// Which version of a table a line belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Agreed,
    /// Either side of a conflict.
    Side,
    /// What both sides of a conflict started from.
    Base,
    Marker,
}

impl<'a> Grid<'a> {
    pub fn versions(&self) -> impl Iterator<Item = (Line<'a>, Version)> {
        let (mut version, mut in_conflict) = (Version::Agreed, self.in_conflict);
        self.lines.iter().map(move |&line| {
            let Some(marker) = line.marker() else { return (line, version) };
            in_conflict = marker == Marker::Ours || in_conflict && marker != Marker::End;
            version = match marker {
                // A marker left over from a merge, or the empty row `|||||||`, must not hide the rows below it.
                Marker::Base | Marker::Theirs if !in_conflict => Version::Agreed,
                Marker::Ours | Marker::Theirs => Version::Side,
                Marker::Base => Version::Base,
                Marker::End => Version::Agreed,
            };
            (line, Version::Marker)
        })
    }

    /// Every line, with the paper's row that it is, if it is one.
    pub fn rows(&self) -> impl Iterator<Item = (Line<'a>, Option<Row>)> {
        self.versions().map(|(line, version)| {
            (line, matches!(version, Version::Agreed | Version::Side).then(|| self.row(line)).flatten())
        })
    }

    pub fn row(&self, line: Line) -> Option<Row> {
        let spans = cell::spans(line.text);
        let own = spans.get(self.columns.paper())?;
        let written = line.text[own.clone()].trim_start();
        let start = line.start + own.end - written.len();
        let first = links(written.trim_end()).into_iter().next();
        let (paper, offset) = match &first {
            Some(link) => (link.paper()?, start + link.offset),
            None => {
                // A formatter may have escaped the link. Without one, only an id that can be nothing else makes the row a paper's.
                let plain = cell::unescape(written);
                let linked = links(&plain).first().and_then(Link::paper);
                (linked.or_else(|| PaperId::parse(&plain).ok().filter(PaperId::is_registered))?, start)
            }
        };
        let link = line.text[offset - line.start..own.end].trim_end().strip_prefix("[[").unwrap_or_default();
        let ends: &[char] = if first.is_some_and(|link| link.labelled.is_some()) { &[']'] } else { &['|', '#', ']'] };
        let after_id = link.find(ends).map_or("", |at| &link[link[..at].trim_end_matches('\\').len()..]);
        let text = |column: Option<usize>| {
            let span = column.and_then(|column| spans.get(column));
            span.map_or("", |span| line.text[span.clone()].trim())
        };
        let others = self.columns.others().map(|(at, heading)| (heading.to_owned(), text(Some(at)).to_owned()));
        let beyond = (self.columns.count..spans.len()).map(|at| (String::new(), text(Some(at)).to_owned()));
        let cells = Cells {
            date: None,
            note: text(self.columns.note).to_owned(),
            after_id: if after_id == "]]" { String::new() } else { after_id.to_owned() },
            others: others.chain(beyond).filter(|(_, text)| !text.is_empty()).collect(),
        };
        Some(Row { table: self.table, paper, offset, date: cell::unescape(text(self.columns.date)), cells })
    }
}

/// Whether the row only says that there are no rows yet.
pub fn is_placeholder(row: &str) -> bool {
    let word = |cell: &str| cell.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let cells = cell::cells(row);
    // Without a pipe it is no row, but a marker such as `=======`.
    row.contains('|')
        && cells.iter().any(|cell| !cell.is_empty())
        && cells.iter().all(|cell| matches!(&*word(cell), "" | "none" | "none yet"))
}

/// A row's place in the order: by date, the undated last, then by id.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    undated: bool,
    date: String,
    paper: PaperId,
}

impl Rank {
    pub fn new(date: &str, paper: PaperId) -> Self {
        let date = read_date(date).map(Cow::into_owned).unwrap_or_default();
        Self { undated: date.is_empty(), date, paper }
    }
}

/// A line on its way back into a table, with its ending. One that names no paper has no rank.
pub struct Entry<'a> {
    pub rank: Option<Rank>,
    pub text: Cow<'a, str>,
}

/// Writes `kept` in its own order, and each of `added` after the last row that ranks below it.
pub fn interleave(kept: &[Entry], mut added: Vec<Entry>) -> String {
    added.sort_by(|a, b| (a.rank.is_none(), &a.rank).cmp(&(b.rank.is_none(), &b.rank)));
    let mut backwards = Vec::with_capacity(kept.len() + added.len());
    let mut added = added.iter().rev().peekable();
    let first_ranked = kept.iter().position(|entry| entry.rank.is_some()).unwrap_or(kept.len());
    let (preamble, rows) = kept.split_at(first_ranked);
    for entry in rows.iter().rev() {
        while let Some(new) = added.next_if(|new| new.rank.is_none() || (entry.rank.is_some() && new.rank > entry.rank))
        {
            backwards.push(new);
        }
        backwards.push(entry);
    }
    backwards.extend(added);
    preamble.iter().chain(backwards.into_iter().rev()).map(|entry| &*entry.text).collect()
}
