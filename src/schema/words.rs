//! The phrases of which messages are made.

use serde_json::Value;

use super::{JsonType, value_at};

const MAX_VALUE_CHARS: usize = 60;
const MAX_LISTED: usize = 24;

/// Text in backticks, on one line and of bounded length.
pub fn quoted(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(MAX_VALUE_CHARS).collect();
    format!("`{shown}{}`", if chars.next().is_some() { "…" } else { "" })
}

pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) if text.is_empty() => "empty text".into(),
        Value::String(text) => quoted(text),
        _ => quoted(&value.to_string()),
    }
}

/// A value together with its type, for when the type is what is wrong.
pub fn typed_value(found: &Value) -> String {
    match found {
        Value::String(text) if !text.is_empty() => format!("the text {}", value(found)),
        Value::Number(_) => format!("the number {}", value(found)),
        Value::Array(_) | Value::Object(_) => types(&[JsonType::of(found)]),
        _ => value(found),
    }
}

/// A field by its own name, such as "item 2 of `sources`". The finding's place says whose it is.
pub fn field(root: &Value, path: &[String]) -> String {
    let Some((last, parent)) = path.split_last() else { return "the record".into() };
    match last.parse::<usize>() {
        Ok(index) if !value_at(root, parent).is_some_and(Value::is_object) => {
            format!("item {} of {}", index.saturating_add(1), field(root, parent))
        }
        _ => quoted(last),
    }
}

/// "a, b or c".
pub fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    if items.len() > MAX_LISTED {
        let more = items.drain(MAX_LISTED - 1..).count();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub fn keys<'k>(keys: impl IntoIterator<Item = &'k str>, conjunction: &str) -> String {
    list(keys.into_iter().map(quoted), conjunction)
}

pub fn choices(choices: &[Value]) -> String {
    list(choices.iter().map(value), "or")
}

pub fn types(types: &[JsonType]) -> String {
    let name = |kind: &JsonType| match kind {
        JsonType::String => "text",
        JsonType::Number => "a number",
        JsonType::Integer => "a whole number",
        JsonType::Boolean => "`true` or `false`",
        JsonType::Null => "`null`",
        JsonType::Array => "a list",
        JsonType::Object => "a map",
    };
    let (null, others): (Vec<_>, Vec<_>) = types.iter().partition(|kind| **kind == JsonType::Null);
    list(others.into_iter().chain(null).map(|kind| name(kind).to_owned()), "or")
}

/// "one item", "2 items".
pub fn count(number: u64, noun: &str) -> String {
    if number == 1 { format!("one {noun}") } else { format!("{number} {noun}s") }
}

/// What one of the formats' patterns asks for, and an example.
pub fn pattern(pattern: &str) -> Option<(&'static str, &'static str)> {
    Some(match pattern {
        "^[a-z0-9][a-z0-9-]*$" => ("lower-case letters, digits and hyphens, with no hyphen first", "entropy-floor"),
        "^[a-z][a-z0-9-]*$" => ("lower-case letters, digits and hyphens, with a letter first", "ideal-gas-law"),
        r"^\d+\.\d+\.\d+$" => ("three numbers joined by dots", "1.0.0"),
        r"\.receipt\.json$" => ("a path that ends in `.receipt.json`", "reviews/floor.receipt.json"),
        r"\.md$" => ("a path that ends in `.md`", "reviews/floor.md"),
        "^[^/]" | "^[^/].*" => ("a path from the repository's root, with no `/` first", "reviews/floor.md"),
        "^sha256:[0-9a-f]{64}$" => ("`sha256:` and 64 lower-case hexadecimal digits", "sha256:9f86d081…"),
        "^[0-9]{4}(-(0[1-9]|1[0-2]))?$" => ("a year, or a year and a month from 01 to 12", "2025-03"),
        "^Bill_[1-9][0-9]*$" => ("`Bill_` and the bill's number", "Bill_3"),
        _ => return None,
    })
}

/// What a `format` asks for, and an example.
pub fn format(format: &str) -> Option<(&'static str, &'static str)> {
    Some(match format {
        "date-time" => ("a date and time with its offset", "2025-03-14T09:30:00Z"),
        "date" => ("a date", "2025-03-14"),
        "uri" => ("a full address", "https://example.org/v1"),
        "email" => ("an email address", "name@example.org"),
        _ => return None,
    })
}
