//! BibTeX, an entry at a time, so that one that is broken or has a key twice costs no other.

use std::{collections::HashMap, sync::LazyLock};

use biblatex::{Bibliography, ChunksExt, Field, RawBibliography, RawChunk};
use regex::Regex;

use super::{Export, Item, names::BIBTEX};

/// The parser recurses into braces, and abbreviations can double in length with each that is defined.
const MOST_BRACES: usize = 500;
const LONGEST_ABBREVIATION: usize = 1000;

pub fn read(text: &str) -> Option<Export> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?mR)^[ \t\u{feff}]*(@[A-Za-z]+)\s*[{(]").expect("a valid pattern"));
    let starts: Vec<_> =
        START.captures_iter(text).filter_map(|found| Some((found.get(1)?, found.get(0)?.end()))).collect();
    starts.first()?;
    let (mut export, mut abbreviations) = (Export::default(), HashMap::new());
    for (index, &(kind, body)) in starts.iter().enumerate() {
        let range = kind.start()..starts.get(index + 1).map_or(text.len(), |(next, _)| next.start());
        let (name, mut rest) = (kind.as_str()[1..].to_lowercase(), text[body..range.end].trim_end().to_owned());
        if text[..body].ends_with('(')
            && let Some(end) = rest.rfind(')')
        {
            rest.replace_range(end..=end, "}");
        }
        // Keys are not needed, and databases put blanks and brackets in them.
        let entry = match &*name {
            "comment" | "preamble" => continue,
            "string" => format!("@string{{{rest}"),
            _ => format!("@misc{{key,{}", rest.split_once(',').map_or("}", |(_, fields)| fields)),
        };
        let parsed = match RawBibliography::parse(&entry) {
            Ok(parsed) => parsed,
            Err(error) => {
                export.fault(
                    range.start,
                    format!("this entry cannot be read: {}", error.kind),
                    "mend its braces, quotes and commas",
                );
                continue;
            }
        };
        for pair in &parsed.abbreviations {
            let mut value = expanded(&pair.value.v, &abbreviations);
            value.truncate(value.floor_char_boundary(LONGEST_ABBREVIATION));
            abbreviations.insert(pair.key.v.to_lowercase(), value);
        }
        for entry in parsed.entries {
            let mut cells = vec![("@".to_owned(), name.clone())];
            for pair in entry.v.fields {
                let (name, tex) = (pair.key.v.to_lowercase(), expanded(&pair.value.v, &abbreviations));
                let values = if name == "author" { people(&tex) } else { vec![tex] };
                cells.extend(values.iter().map(|tex| (name.clone(), plain(&name, tex))));
            }
            export.items.push(Item { range: range.clone(), names: &BIBTEX, cells });
        }
    }
    Some(export)
}

/// An abbreviation that is not defined stands for itself, as `jul` does.
fn expanded(field: &Field, abbreviations: &HashMap<String, String>) -> String {
    let parts = field.iter().map(|part| match part.v {
        RawChunk::Normal(text) => text,
        RawChunk::Abbreviation(name) => abbreviations.get(&name.to_lowercase()).map_or(name, String::as_str),
    });
    parts.collect()
}

/// Parted at each `and` outside braces.
fn people(tex: &str) -> Vec<String> {
    let (mut names, mut depth) = (vec![String::new()], 0);
    for word in tex.split_whitespace() {
        match names.last_mut() {
            Some(name) if depth > 0 || !word.eq_ignore_ascii_case("and") => {
                let word = if word.contains("\\~") { word.into() } else { word.replace('~', " ") };
                name.extend([if name.is_empty() { "" } else { " " }, &word]);
            }
            _ => names.push(String::new()),
        }
        depth += word.matches('{').count() as isize - word.matches('}').count() as isize;
    }
    names.into_iter().map(|name| if name == "others" { "et al.".into() } else { name }).collect()
}

/// With accents and escapes resolved. What is no TeX, such as a lone `$`, stays as it is.
fn plain(name: &str, tex: &str) -> String {
    let resolved = || {
        let bibliography = Bibliography::parse(&format!("@misc{{key,{name}={{{tex}}}}}")).ok()?;
        Some(bibliography.iter().next()?.get(name)?.format_verbatim())
    };
    let is_worth_it = tex.contains(['\\', '{', '-'])
        && name != "crossref"
        && name != "xdata"
        && tex.matches('{').count() <= MOST_BRACES;
    is_worth_it.then(resolved).flatten().unwrap_or_else(|| tex.to_owned())
}
