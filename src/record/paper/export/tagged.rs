//! The formats in which each line starts with a tag.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Export, Item,
    names::{self, Names},
};

struct Format {
    names: &'static Names,
    /// A line that only this format has.
    sign: Regex,
    /// A line's tag, up to where its value starts.
    tag: Regex,
    opener: &'static str,
    has_end: bool,
}

static FORMATS: LazyLock<[Format; 5]> = LazyLock::new(|| {
    let pattern = |source: &str| Regex::new(&format!("(?mR){source}")).expect("a valid pattern");
    [
        (
            &names::RIS,
            r"^(?:TY|ER)\p{Zs}{1,2}[-–](?:\p{Zs}|$)",
            r"^(PMID|DOI|[A-Z][A-Z0-9])\p{Zs}{0,2}[-–](?:\p{Zs}|$)",
            "TY",
            true,
        ),
        (&names::NBIB, r"^PMID- ", r"^([A-Z]{2,4}) {0,2}-(?: |$)", "PMID", false),
        (&names::WEB_OF_SCIENCE, r"^PT [A-Z] *$", r"^([A-Z][A-Z0-9])(?: |$)", "PT", true),
        (&names::REFWORKS, r"^RT [A-Z][a-z]", r"^(PMID|PMCID|[A-Z][A-Z0-9])(?: |$)", "RT", false),
        (&names::ENDNOTE, r"^%0 [A-Z]", r"^(%[!-~])(?: |$)", "%0", false),
    ]
    .map(|(names, sign, tag, opener, has_end)| Format {
        names,
        sign: pattern(sign),
        tag: pattern(tag),
        opener,
        has_end,
    })
});

pub fn read(text: &str) -> Option<Export> {
    let signs = FORMATS.iter().filter_map(|format| Some((format.sign.find(text)?.start(), format)));
    let (_, format) = signs.min_by_key(|(at, _)| *at)?;
    let (mut export, mut open, mut start) = (Export::default(), None::<Item>, 0);
    for whole in text.split_inclusive(['\n', '\r']) {
        let range = start..start + whole.len();
        start = range.end;
        // Files that were joined keep their byte order marks.
        let line = whole.trim_start_matches('\u{feff}').trim_end();
        let Some(found) = format.tag.captures(line) else {
            if let Some(item) = open.as_mut().filter(|_| !line.is_empty())
                && let Some((_, value)) = item.cells.last_mut()
            {
                value.extend(["\n", line.trim_start()]);
                item.range.end = range.end;
            }
            continue;
        };
        let (tag, value) = (&found[1], line[found[0].len()..].trim_start());
        if tag == format.opener || tag == "ER" {
            export.items.extend(open.take());
        }
        // RIS from some tools has no `TY`.
        if open.is_some() || tag == format.opener || (*format.names == names::RIS && tag != "ER") {
            let item =
                open.get_or_insert_with(|| Item { range: range.clone(), names: format.names, cells: Vec::new() });
            item.cells.push((tag.into(), value.into()));
            item.range.end = range.end;
        }
    }
    if let Some(item) = open {
        if format.has_end {
            export.cut_off(item.range.start);
        }
        export.items.push(item);
    }
    Some(export)
}
