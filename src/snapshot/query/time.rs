//! One spelling for every timestamp, so that two can be compared.

use jiff::{Timestamp, civil::DateTime, fmt::rfc2822, tz::TimeZone};

/// In UTC, to the nanosecond. A time with no zone is taken to be in UTC. `None` for a date alone, and for other text.
pub fn in_utc(text: &str) -> Option<String> {
    let is_likely = (13..=64).contains(&text.len()) && text.bytes().filter(u8::is_ascii_digit).count() >= 9;
    let text = is_likely.then(|| text.replace('/', "-"))?;
    let tight = text.replace(" UTC", "Z").replace(" GMT", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
    let local = || TimeZone::UTC.to_timestamp(tight.parse::<DateTime>().ok()?).ok();
    let mailed = || rfc2822::parse(&text).ok().map(|time| time.timestamp());
    Some(format!("{:.9}", tight.parse::<Timestamp>().ok().or_else(local).or_else(mailed)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_moment_is_one() {
        for text in [
            "2025-01-02T03:04:00Z",
            "2025-01-02t03:04:00.000z",
            "2025-01-01T22:04-05:00",
            "2025-01-02 05:04:00 +0200",
            "2025/01/02 03:04 UTC",
            "20250102T030400Z",
            "2025-01-02 03:04",
            "Thu, 02 Jan 2025 03:04:00 GMT",
        ] {
            assert_eq!(in_utc(text).as_deref(), Some("2025-01-02T03:04:00.000000000Z"), "{text}");
        }
        assert_eq!(["2025-01-02", "10.1234/5678901234", "1234567890123456"].map(in_utc), [None, None, None]);
    }
}
