//! Markdown as sections of lines and tables.
//!
//! Audits are read by the line, not as CommonMark: their fields are lines of one paragraph, and their mathematics
//! is full of `*` and `_` that inline parsing would eat.

use std::ops::Range;

use crate::{document::bom_len, record::audit::header::label};

/// A heading and what follows it, up to the next heading or rule.
#[derive(Debug, Default)]
pub struct Section<'a> {
    /// From 1 to 6; 0 before the first heading and after a rule.
    pub level: usize,
    pub heading: &'a str,
    pub offset: usize,
    pub body: Range<usize>,
    pub lines: Vec<Line<'a>>,
    pub tables: Vec<Table>,
}

#[derive(Debug)]
pub struct Line<'a> {
    pub offset: usize,
    pub text: &'a str,
    /// Fenced or indented, and so no field.
    pub is_nested: bool,
}

#[derive(Debug)]
pub struct Table {
    /// As labels.
    pub columns: Vec<String>,
    /// The offset and the cells of each.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl<'a> Line<'a> {
    pub fn field(&self) -> Option<(String, &'a str)> {
        field(self.text).filter(|_| !self.is_nested)
    }
}

impl Table {
    pub fn column(&self, labels: &[&str]) -> Option<usize> {
        self.columns.iter().position(|column| labels.contains(&column.as_str()))
    }
}

/// The label and value of `Name: value`, `- Name: value`, `**Name:** value` or `**Name**: value`.
pub fn field(text: &str) -> Option<(String, &str)> {
    const LONGEST_NAME: usize = 60;
    let (name, value) = text.split_once(':').filter(|(name, _)| name.len() <= LONGEST_NAME)?;
    let value = match (name.matches("**").count() % 2, value.strip_prefix("**")) {
        (1, Some(rest)) => rest,
        (1, None) => value.trim_end().trim_end_matches("**"),
        _ => value,
    };
    let is_name = !name.contains(['`', '"', '>', '~']);
    (is_name && (value.is_empty() || value.starts_with([' ', '\t']))).then(|| (label(name), value.trim()))
}

/// Splits a text into sections, leaving out its front matter and comments.
pub fn outline(markdown: &str) -> Vec<Section<'_>> {
    let mut lines = visible_lines(markdown).peekable();
    let (mut sections, mut section) = (Vec::new(), Section::default());
    while let Some(line) = lines.next() {
        let underline = lines.peek().filter(|next| !next.is_nested).map(|next| next.text);
        if line.is_nested {
            section.lines.push(line);
        } else if let Some((level, heading)) = heading(line.text) {
            let start = markdown[line.offset..].find('\n').map_or(markdown.len(), |end| line.offset + end);
            section.body.end = line.offset;
            let next = Section { level, heading, offset: line.offset, body: start..start, ..Section::default() };
            sections.push(std::mem::replace(&mut section, next));
        } else if !line.text.is_empty() && underline.is_some_and(|under| is_run_of('=', under)) {
            let start = lines.next().map_or(line.offset, |under| under.offset + under.text.len());
            section.body.end = line.offset;
            let (heading, offset) = (line.text, line.offset);
            let next = Section { level: 1, heading, offset, body: start..start, ..Section::default() };
            sections.push(std::mem::replace(&mut section, next));
        } else if line.text.contains('|') && underline.is_some_and(is_table_rule) {
            lines.next();
            let columns = cells(line.text).into_iter().map(|cell| if cell == "#" { "Id".into() } else { label(&cell) });
            let rows =
                std::iter::from_fn(|| lines.next_if(|row| row.text.contains('|') && heading(row.text).is_none()));
            let rows = rows.map(|row| (row.offset, cells(row.text))).collect();
            section.tables.push(Table { columns: columns.collect(), rows });
        } else if !line.text.is_empty() {
            section.lines.push(line);
        }
    }
    section.body.end = markdown.len();
    sections.push(section);
    sections
}

/// The heading with which the text opens.
pub fn title(markdown: &str) -> Option<&str> {
    let mut lines = visible_lines(markdown).skip_while(|line| line.text.is_empty());
    let first = lines.next().filter(|line| !line.is_nested)?;
    let underlined = || lines.next().filter(|under| is_run_of('=', under.text)).map(|_| first.text);
    heading(first.text).map(|(_, text)| text).or_else(underlined)
}

fn visible_lines(markdown: &str) -> impl Iterator<Item = Line<'_>> {
    enum Inside<'a> {
        FrontMatter,
        Comment,
        Fence(&'a str),
    }
    let start = bom_len(markdown);
    let (mut next, mut inside) = (start, None);
    markdown[start..].split_inclusive('\n').filter_map(move |raw| {
        let text = raw.trim();
        let indent = raw.len() - raw.trim_start().len();
        let mut line = Line { offset: next + indent.min(raw.trim_end().len()), text, is_nested: true };
        next += raw.len();
        let after = |mark| text.len() - text.trim_start_matches(mark).len();
        match inside {
            Some(Inside::FrontMatter) if matches!(text, "---" | "...") => inside = None,
            Some(Inside::Comment) if text.contains("-->") => inside = None,
            Some(Inside::FrontMatter | Inside::Comment) => {}
            Some(Inside::Fence(mark)) if text.starts_with(mark) && text.trim_matches(['`', '~']).is_empty() => {
                inside = None;
            }
            Some(Inside::Fence(_)) => return Some(line),
            None if line.offset == start && text == "---" => inside = Some(Inside::FrontMatter),
            None if text.starts_with("<!--") => inside = (!text.contains("-->")).then_some(Inside::Comment),
            None if indent < 4 && (after('~') >= 3 || (after('`') >= 3 && !text[after('`')..].contains('`'))) => {
                inside = Some(Inside::Fence(&text[..after('`').max(after('~'))]));
            }
            None => {
                line.is_nested = !text.is_empty() && (indent >= 2 || raw.starts_with('\t'));
                return Some(line);
            }
        }
        None
    })
}

fn heading(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches('#');
    match text.len() - rest.len() {
        0 => (is_run_of('-', text) || is_run_of('*', text)).then_some((0, "")),
        level @ 1..=6 if rest.is_empty() || rest.starts_with([' ', '\t']) => Some((level, rest.trim())),
        _ => None,
    }
}

fn is_run_of(mark: char, text: &str) -> bool {
    text.len() >= 3 && text.chars().all(|c| c == mark)
}

fn is_table_rule(text: &str) -> bool {
    text.contains('|') && text.contains('-') && text.chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
}

fn cells(row: &str) -> Vec<String> {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut letters = row.strip_prefix('|').unwrap_or(row).chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => cell.push(letters.next_if_eq(&'|').unwrap_or('\\')),
            '|' => cells.push(std::mem::take(&mut cell)),
            _ => cell.push(letter),
        }
    }
    cells.extend((!cell.is_empty()).then_some(cell));
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}
