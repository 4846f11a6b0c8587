//! Dates, to the month.

use std::borrow::Cow;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Clone, Copy)]
enum Part {
    Year(i16),
    /// A day or a month.
    Number(i8),
    Month(i8),
}

/// The date as `YYYY-MM` or `YYYY`, or the reason why it cannot be told.
pub fn read_date(text: &str) -> Result<Cow<'_, str>, String> {
    use Part::{Month, Number, Year};
    if is_normal(text) {
        return Ok(text.into());
    }
    let (year, month, day) = match *parts(text).unwrap_or_default() {
        [Year(year)] => return Ok(year.to_string().into()),
        [Year(year), Number(month) | Month(month)] | [Number(month) | Month(month), Year(year)] => (year, month, 1),
        [Year(year), Number(month) | Month(month), Number(day)]
        | [Month(month), Number(day), Year(year)]
        | [Number(day), Month(month), Year(year)] => (year, month, day),
        [Number(a), Number(b), Year(year)] if a == b || a.max(b) > 12 => (year, a.min(b), a.max(b)),
        [Number(a), Number(b), Year(_)] => return Err(format!("the date `{text}` may be in month {a} or month {b}")),
        _ => return Err(format!("`{text}` is not clearly a date")),
    };
    if !(1..=12).contains(&month) {
        return Err(format!("the date `{text}` is impossible: there is no month {month}"));
    }
    if jiff::civil::Date::new(year, month, day).is_err() {
        return Err(format!("the date `{text}` is impossible: that month has no day {day}"));
    }
    Ok(format!("{year}-{month:02}").into())
}

fn is_normal(text: &str) -> bool {
    let [b'1' | b'2', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', month @ ..] = text.as_bytes() else { return false };
    matches!(month, [] | [b'-', b'0', b'1'..=b'9'] | [b'-', b'1', b'0'..=b'2'])
}

fn parts(text: &str) -> Option<Vec<Part>> {
    let lower = without_time(text.trim()).to_lowercase();
    let words: Vec<&str> = if matches!(lower.len(), 6 | 8) && lower.bytes().all(|b| b.is_ascii_digit()) {
        vec![&lower[..4], &lower[4..6], &lower[6..]]
    } else {
        lower.split([' ', '-', '–', '/', '.', ',', '_', '年', '月', '日']).collect()
    };
    words.into_iter().filter(|word| !matches!(*word, "" | "of")).map(part).collect()
}

fn without_time(text: &str) -> &str {
    let Some((before, _)) = text.split_once(':') else { return text };
    before.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(['T', 't', ' ']).unwrap_or(text)
}

fn part(word: &str) -> Option<Part> {
    if !word.starts_with(|c: char| c.is_ascii_digit()) {
        let (number, _) = (1..).zip(MONTHS).find(|(_, name)| word.len() >= 3 && name.starts_with(word))?;
        return Some(Part::Month(number));
    }
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word);
    match digits.len() {
        1 | 2 => digits.parse().ok().map(Part::Number),
        4 => digits.parse().ok().filter(|year| (1000..3000).contains(year)).map(Part::Year),
        _ => None,
    }
}
