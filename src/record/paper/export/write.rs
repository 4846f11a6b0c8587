//! A paper's fields as BibTeX or RIS.

use std::fmt::Write;

use serde_json::Value;

use crate::{
    base::{digest, printable},
    citation::{RegistryId, family_name, markup::one_line},
    record::{plain, text, texts},
};

fn line(text: &str) -> Option<String> {
    one_line(text).map(|text| printable(&text).into_owned())
}

fn field(paper: &Value, name: &str) -> Option<String> {
    line(&plain(paper.get(name).filter(|value| !value.is_null())?))
}

fn authors(paper: &Value) -> impl Iterator<Item = String> {
    texts(&paper["authors"]).filter_map(|(_, name)| line(name))
}

fn pmid(paper: &Value) -> Option<String> {
    text(paper, "paper_id").strip_prefix("pmid:").and_then(line).or_else(|| field(paper, "pmid"))
}

/// Both carry referee's id, so that it is read back even where nothing else gives it.
pub fn ris(paper: &Value) -> String {
    let (id, date) = (text(paper, "paper_id"), text(paper, "date"));
    let pages = field(paper, "pages").unwrap_or_default();
    let (first, last) = pages.split_once('-').unwrap_or((&pages, ""));
    let head = [("TY", line("JOUR")), ("TI", field(paper, "title"))];
    let rest = [
        ("PY", date.get(..4).and_then(line)),
        ("DA", date.split_once('-').and_then(|(year, month)| line(&format!("{year}/{month}//")))),
        ("T2", field(paper, "venue")),
        ("VL", field(paper, "volume")),
        ("IS", field(paper, "issue")),
        ("SP", line(first)),
        ("EP", line(last)),
        ("AB", field(paper, "abstract")),
        ("DO", id.strip_prefix("doi:").and_then(line)),
        ("UR", RegistryId::parse(id).map(|id| id.url())),
        ("UR", pmid(paper).map(|pmid| format!("https://pubmed.ncbi.nlm.nih.gov/{pmid}/"))),
        ("DB", line("referee")),
        ("AN", line(id)),
        ("ER", Some(String::new())),
    ];
    let lines = head.into_iter().chain(authors(paper).map(|name| ("AU", Some(name)))).chain(rest);
    lines.filter_map(|(tag, value)| Some(format!("{tag}  - {}\r\n", value?))).collect::<String>() + "\r\n"
}

pub fn bibtex(paper: &Value) -> String {
    let (id, date) = (text(paper, "paper_id"), text(paper, "date"));
    let (year, month) = date.split_once('-').unwrap_or((date, ""));
    let tex = |name| field(paper, name).map(|text| escaped(&text));
    // These are read as they stand, so one that would upset the braces is left to `refereeid`.
    let verbatim = |text: Option<&str>| text.filter(|text| !text.contains(['{', '}', '\\'])).and_then(line);
    let person = |name: String| match &*name {
        "et al." => "others".to_owned(),
        _ if name == "others"
            || name.matches(',').count() > 2
            || name.split(' ').any(|word| word.eq_ignore_ascii_case("and")) =>
        {
            format!("{{{}}}", escaped(&name))
        }
        _ => escaped(&name),
    };
    let fields = [
        ("title", tex("title").map(|title| format!("{{{title}}}"))),
        ("author", line(&Vec::from_iter(authors(paper).map(person)).join(" and "))),
        ("journal", tex("venue")),
        ("year", line(&escaped(year))),
        ("month", month.parse::<u8>().ok().map(|month| month.to_string())),
        ("volume", tex("volume")),
        ("number", tex("issue")),
        ("pages", tex("pages").map(|pages| pages.replace('-', "--"))),
        ("doi", verbatim(id.strip_prefix("doi:"))),
        ("eprint", verbatim(id.strip_prefix("arxiv:"))),
        ("archiveprefix", id.starts_with("arxiv:").then(|| "arXiv".into())),
        ("pmid", pmid(paper).map(|pmid| escaped(&pmid))),
        ("abstract", tex("abstract")),
        ("refereeid", tex("paper_id")),
    ];
    // The same in every export, whichever other papers are in it.
    let mut key = authors(paper).next().and_then(|name| family_name(&name)).unwrap_or_default() + year;
    key.retain(|c| c.is_ascii_alphanumeric());
    let kind = if field(paper, "venue").is_some() { "article" } else { "misc" };
    let mut entry = format!("@{kind}{{{key}-{:.8},\n", digest::short(id));
    for (name, value) in fields.iter().filter_map(|(name, value)| Some((name, value.as_ref()?))) {
        let _ = writeln!(entry, "  {name} = {{{value}}},");
    }
    entry + "}\n\n"
}

/// TeX that prints the text and runs nothing. BibTeX counts even an escaped brace, so braces are spelled out.
fn escaped(text: &str) -> String {
    let mut tex = String::new();
    for c in text.chars() {
        match c {
            '\\' => tex += r"\textbackslash{}",
            '{' => tex += r"\textbraceleft{}",
            '}' => tex += r"\textbraceright{}",
            '^' => tex += r"\textasciicircum{}",
            '~' => tex += r"\textasciitilde{}",
            '$' | '%' | '&' | '#' | '_' => tex.extend(['\\', c]),
            '-' if tex.ends_with('-') => tex += "{}-",
            _ => tex.push(c),
        }
    }
    tex
}
