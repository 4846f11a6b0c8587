//! A record's fields as a stock that a page draws on. Whatever it leaves is shown too, so none is dropped.

use serde_json::{Map, Value};

use crate::{
    record::plain,
    view::{Page, Text, Tone},
};

pub struct Fields(Map<String, Value>);

impl Fields {
    pub fn new(value: Value) -> Self {
        match value {
            Value::Object(map) => Self(map),
            Value::Null => Self(Map::new()),
            other => Self(Map::from_iter([("value".to_owned(), other)])),
        }
    }

    pub fn show(self, page: &mut Page) {
        for (name, value) in self.0 {
            page.field(name, Text::toned(plain(&value), Tone::Plain));
        }
    }
}
