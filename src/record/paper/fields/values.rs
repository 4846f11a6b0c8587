//! The one spelling of each field's value. Values that already have it are not touched.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::{authors, read_date, with_note_names};
use crate::record::bill::BillId;
use crate::record::paper::PaperId;

/// The error is the cause of a doubt and its remedy.
type Mended = Result<(), (String, &'static str)>;

const ID_HELP: &str = "look the paper up and give its one id in quotes, as in \"arxiv:2412.01234\"";

pub fn mend(field: &str, value: &mut Value) -> Mended {
    let (mend, optional): (fn(&mut Value) -> Mended, bool) = match field {
        _ if value.is_null() => return Ok(()),
        "paper_id" => (paper_id, false),
        "authors" => (authors, false),
        "rebuttal_papers" => (rebuttals, false),
        "verdict" => (keyword, false),
        "watchlist_tier" => (keyword, true),
        "date" => (date, true),
        "bill" => (bill, true),
        "meta_cost" => (meta_cost, true),
        "confidence" => (confidence, true),
        _ => return Ok(()),
    };
    let outcome = mend(value);
    if optional && means_nothing(value) {
        *value = Value::Null;
        return Ok(());
    }
    outcome
}

fn means_nothing(value: &Value) -> bool {
    const NOTHING: [&str; 8] = ["", "-", "—", "none", "null", "nil", "n/a", "na"];
    match value {
        Value::String(text) => NOTHING.iter().any(|word| text.trim().eq_ignore_ascii_case(word)),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

/// The value as its author wrote it. A list of one stands for its item.
fn written(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.trim().into(),
        Value::Array(items) if items.len() == 1 && !items[0].is_array() => written(&items[0]),
        other => other.to_string().into(),
    }
}

fn set(value: &mut Value, text: &str) {
    if value.as_str() != Some(text) {
        *value = text.into();
    }
}

fn paper_id(value: &mut Value) -> Mended {
    let id = match value {
        Value::String(text) => PaperId::parse(text),
        // If it has all the digits that its month calls for, it has lost none.
        Value::Number(number) => PaperId::parse(&number.to_string())
            .ok()
            .filter(|id| id.is_registered() && id.flaw().is_none())
            .ok_or_else(|| format!("the paper id `{number}` is a number, so it may have lost zeros")),
        _ => Err(format!("the paper id `{value}` is not text")),
    };
    let id = id.map_err(|cause| (cause, ID_HELP))?;
    set(value, id.as_str());
    id.flaw().map_or(Ok(()), |flaw| Err((flaw, ID_HELP)))
}

fn date(value: &mut Value) -> Mended {
    const HELP: &str = "write the year and month, as in \"2024-12\"";
    let text = written(value);
    if value.is_f64() {
        return Err((format!("the date `{text}` is a number, so it may have lost a zero"), HELP));
    }
    match read_date(&text).map_err(|cause| (cause, HELP))? {
        Cow::Borrowed(date) if value.as_str() == Some(date) => {}
        date => *value = date.into_owned().into(),
    }
    Ok(())
}

/// Whether the value is `prefix` and a number without leading zeros.
fn is_numbered(value: &Value, prefix: &str) -> bool {
    let digits = value.as_str().and_then(|text| text.strip_prefix(prefix));
    digits.is_some_and(|digits| digits.starts_with(|c| matches!(c, '1'..='9')) && digits.parse::<u32>().is_ok())
}

/// Whether the text has two numbers that each stand alone or follow `prefix`.
fn names_several(text: &str, prefix: &str) -> bool {
    let lower = text.to_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric() && c != '.');
    words.filter(|word| word.trim_start_matches(prefix).parse::<u32>().is_ok()).count() > 1
}

fn bill(value: &mut Value) -> Mended {
    if is_numbered(value, "Bill_") {
        return Ok(());
    }
    let text = written(value);
    let Some(bill) = BillId::parse(&text) else {
        let cause = if names_several(&text, "bill") { "names more than one bill" } else { "is not clearly a bill" };
        return Err((format!("`{text}` {cause}"), "choose one bill, as in `Bill_8`, or none"));
    };
    *value = bill.to_string().into();
    Ok(())
}

fn meta_cost(value: &mut Value) -> Mended {
    const HELP: &str = "choose one meta cost, as in `M3`, or none";
    if is_numbered(value, "M") {
        return Ok(());
    }
    let text = written(value);
    if names_several(&text, "m") {
        return Err((format!("`{text}` names more than one meta cost"), HELP));
    }
    let lower = text.to_lowercase();
    let separators = [' ', '_', '-', ':', '#'];
    let unlabelled = ["meta", "cost", "m"]
        .iter()
        .fold(lower.as_str(), |rest, label| rest.strip_prefix(label).unwrap_or(rest).trim_start_matches(separators));
    let digits = unlabelled.split([' ', '_', ':', '(']).next().unwrap_or(unlabelled);
    match digits.parse::<u32>() {
        Ok(number) if !text.starts_with('-') => *value = format!("M{number}").into(),
        // A wiki may have meta costs with names of its own.
        _ if value.is_string() => {}
        _ => return Err((format!("`{text}` is not clearly a meta cost"), HELP)),
    }
    Ok(())
}

/// A verdict or tier, in lower case with underscores.
fn keyword(value: &mut Value) -> Mended {
    let Value::String(text) = value else {
        return Err((format!("`{value}` is not a single word"), "choose one of the allowed words"));
    };
    if text.bytes().all(|b| b.is_ascii_lowercase() || b == b'_') {
        return Ok(());
    }
    let mut spaced = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if matches!(c, '-' | '_') { ' ' } else { c });
    }
    *text = spaced.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase();
    Ok(())
}

fn confidence(value: &mut Value) -> Mended {
    let in_range = |number: &f64| (0.0..=1.0).contains(number);
    if value.as_f64().as_ref().is_some_and(in_range) {
        return Ok(());
    }
    let text = written(value);
    let decimal = text.replace(',', ".");
    // Moving the point in the text is exact, where dividing by 100 is not.
    let number = decimal.strip_suffix('%').map_or(decimal.parse(), |share| format!("{}e-2", share.trim()).parse());
    let cause = match number {
        Ok(number) if in_range(&number) => {
            *value = number.into();
            return Ok(());
        }
        Ok(_) => "is not between 0 and 1",
        Err(_) => "is not a number",
    };
    Err((format!("the confidence `{text}` {cause}"), "give it as a number from 0 to 1, such as 0.75"))
}

fn authors(value: &mut Value) -> Mended {
    const HELP: &str = "list the authors one by one, or put `;` between them";
    match value {
        Value::Array(authors) => {
            // Any other key would be lost with the map, so one that has more is left for a person.
            let name = |author: &Value| author.as_object().filter(|map| map.len() == 1)?.get("name").cloned();
            authors.iter_mut().for_each(|author| name(author).into_iter().for_each(|name| *author = name));
        }
        _ if means_nothing(value) => *value = json!([]),
        Value::String(text) => match authors::split(text) {
            Some(names) => *value = names.into(),
            None => return Err((format!("the commas in `{text}` may part authors, or the names of one"), HELP)),
        },
        _ => return Err((format!("`{value}` is not a list of authors"), HELP)),
    }
    Ok(())
}

fn rebuttals(value: &mut Value) -> Mended {
    match value {
        Value::Array(_) => {}
        _ if means_nothing(value) => *value = json!([]),
        Value::String(text) if is_list_of_ids(text) => *value = text.split([';', ',']).collect(),
        _ => *value = Value::Array(vec![value.take()]),
    }
    // Every item is mended, even after one that is in doubt.
    let outcomes: Vec<Mended> = value.as_array_mut().into_iter().flatten().map(rebuttal).collect();
    outcomes.into_iter().collect::<Mended>().map_err(|(cause, help)| (format!("in `rebuttal_papers`, {cause}"), help))
}

fn is_list_of_ids(text: &str) -> bool {
    text.split([';', ',']).all(|part| PaperId::parse(part).is_ok_and(|id| id.is_registered()))
}

fn rebuttal(item: &mut Value) -> Mended {
    let Value::Object(fields) = item else {
        let outcome = paper_id(item);
        if item.as_str().is_some_and(|text| PaperId::parse(text).is_ok()) {
            *item = Map::from_iter([("paper_id".to_owned(), item.take())]).into();
        }
        return outcome;
    };
    if !fields.contains_key("paper_id") {
        *fields = with_note_names(std::mem::take(fields));
    }
    fields.get_mut("paper_id").map_or_else(|| Err(("an entry has no `paper_id`".into(), ID_HELP)), paper_id)
}
