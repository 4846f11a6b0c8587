//! arXiv ids: `archive/YYMMNNN` until March 2007, then `YYMM.NNNN`, and `YYMM.NNNNN` since 2015.

use std::sync::LazyLock;

use regex::Regex;

use super::{all_digits, pattern};

/// The archives that issued old-style ids. The list is closed, since that scheme has ended.
pub const ARCHIVES: &str = "acc-phys adap-org alg-geom ao-sci astro-ph atom-ph bayes-an chao-dyn chem-ph cmp-lg comp-gas \
    cond-mat cs dg-ga funct-an gr-qc hep-ex hep-lat hep-ph hep-th math math-ph mtrl-th nlin nucl-ex nucl-th patt-sol \
    physics plasm-ph q-alg q-bio quant-ph solv-int supr-con";

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^(?:
            (?:https?://)? (?:[a-z0-9]+\.)* (?:arxiv\.org|alphaxiv\.org|lanl\.gov) / (?:(?:abs|pdf|html|ps|src|format|e-print)/)?
          | (?:arxiv | abs/ | corr\s) (?:[\s_]*(?:preprint|e-?prints?|id))? [\s:：._/,-]*
        )+",
    )
});

static BODY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^
        (?: (?<archive>[a-z][a-z-]*) (?:\.[a-z-]+)? \s*[/_:\s]\s* )?
        (?: (?<month>[0-9]{4}) \s*\.\s* (?<serial>[0-9]{3,6}) | (?<old>[0-9]{7}) )
        (?:\s*v[0-9]+)? (?:\.pdf)? [/.,;]?
        (?: $ | [?\#\[(\s] )",
    )
});

pub fn is_normal(text: &str) -> bool {
    text.strip_prefix("arxiv:").and_then(two_numbers).is_some()
}

/// The two sides of `2412.01234`.
fn two_numbers(body: &str) -> Option<(&str, &str)> {
    let (month, rest) = body.split_at(body.bytes().take_while(u8::is_ascii_digit).count());
    Some((month, rest.strip_prefix('.').filter(|serial| !month.is_empty() && all_digits(serial))?))
}

/// The id without its prefix, if the lower-case text is an arXiv id or says that it is one.
pub fn recognise(lower: &str) -> Option<String> {
    let (label, body) = lower.split_at(LABEL.find(lower).map_or(0, |label| label.end()));
    // A name such as `arxiv_survey_2024` claims nothing.
    let claimed = label.contains([':', '/']);
    read(body, !label.is_empty()).or_else(|| claimed.then(|| body.to_owned()))
}

/// Normalises an arXiv id that may carry a version or, as in `math.GT/0309136`, a subject class.
pub fn arxiv_id(written: &str) -> Option<String> {
    read(&written.to_ascii_lowercase(), false).filter(|id| flaw(id).is_none())
}

fn read(body: &str, labelled: bool) -> Option<String> {
    let parts = BODY.captures(body)?;
    let archive = parts.name("archive").map(|archive| archive.as_str());
    if !labelled && archive.is_some_and(|archive| !is_arxiv_archive(archive)) {
        return None;
    }
    match parts.name("old") {
        Some(number) => Some(format!("{}/{}", archive?, number.as_str())),
        None => Some(format!("{}.{}", &parts["month"], &parts["serial"])),
    }
}

fn is_arxiv_archive(name: &str) -> bool {
    ARCHIVES.split(' ').any(|archive| archive == name)
}

pub fn flaw(body: &str) -> Option<String> {
    let (archive, issued, serial) = match two_numbers(body) {
        Some((issued, serial)) if issued.len() == 4 => (None, issued, serial),
        _ => match body.split_once('/') {
            Some((archive, number)) if !archive.contains('.') && all_digits(number) && number.len() > 4 => {
                (Some(archive), &number[..4], &number[4..])
            }
            _ => return Some("those look like `2412.01234` or `gr-qc/9912001`".into()),
        },
    };
    let month = &issued[2..];
    if !("01"..="12").contains(&month) {
        return Some(format!("there is no month {month}"));
    }
    let old_era = !("0704".."9107").contains(&issued);
    let digits = match archive {
        Some(archive) if !is_arxiv_archive(archive) => return Some(format!("arXiv had no archive `{archive}`")),
        Some(_) if !old_era => return Some("ids with an archive were issued from July 1991 to March 2007".into()),
        None if old_era => return Some("ids without an archive began in April 2007".into()),
        Some(_) => 3,
        None if issued <= "1412" => 4,
        None => 5,
    };
    (serial.len() != digits)
        .then(|| format!("papers of that month have {digits} digits after `{issued}`, not {}", serial.len()))
}

/// Number 0 is well-formed, so a citation of it is looked up and reported as missing, not passed over.
pub fn never_issued(id: &str) -> Option<String> {
    let serial = id.rsplit('/').next()?.get(4..)?;
    serial.trim_matches(['.', '0']).is_empty().then(|| "each month's papers are numbered from 1".into())
}
