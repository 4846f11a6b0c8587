//! The way from the root of a document to one of its values.

use std::fmt;

use serde_json::Value;

/// One move down: into a map or into a list.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl Step {
    fn get<'v>(&self, value: &'v Value) -> Option<&'v Value> {
        match self {
            Self::Key(key) => value.get(key),
            Self::Index(index) => value.get(index),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => f.write_str(key),
            Self::Index(index) => write!(f, "{index}"),
        }
    }
}

/// A place in a document, shown as `metadata.authors.0.name`. The default is the root.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pointer(Vec<Step>);

impl Pointer {
    /// Reads the dotted form. `within` settles whether a number is an index, and whether a dot belongs to a key.
    pub fn dotted(text: &str, within: &Value) -> Self {
        let mut steps = Vec::new();
        let mut here = Some(within);
        let mut unread = Some(text).filter(|text| !text.is_empty());
        while let Some(rest) = unread {
            let map = here.and_then(Value::as_object);
            let begins_rest = |key: &&String| {
                rest.strip_prefix(key.as_str()).is_some_and(|after| after.is_empty() || after.starts_with('.'))
            };
            let known_key = map.and_then(|map| map.keys().filter(begins_rest).map(String::len).max());
            let (word, after) = rest.split_at(known_key.or_else(|| rest.find('.')).unwrap_or(rest.len()));
            let step = match word.parse() {
                Ok(index) if map.is_none() && !word.starts_with('+') => Step::Index(index),
                _ => Step::Key(word.to_owned()),
            };
            here = here.and_then(|value| step.get(value));
            steps.push(step);
            unread = after.strip_prefix('.');
        }
        Self(steps)
    }

    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.0.iter().cloned().chain([Step::Key(key.to_owned())]).collect()
    }

    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.0.iter().cloned().chain([Step::Index(index)]).collect()
    }

    #[must_use]
    pub fn join(&self, rest: &Self) -> Self {
        self.0.iter().chain(&rest.0).cloned().collect()
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.split_last().map(|(_, above)| Self(above.to_vec()))
    }

    pub fn get<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, step| step.get(value))
    }

    /// How a message names this place.
    pub fn described(&self) -> String {
        if self.0.is_empty() { "the document".to_owned() } else { format!("`{self}`") }
    }
}

impl FromIterator<Step> for Pointer {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl From<&str> for Pointer {
    fn from(key: &str) -> Self {
        Self(vec![Step::Key(key.to_owned())])
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(Step::to_string).collect::<Vec<_>>().join("."))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn dotted_text_is_read_against_the_document() {
        let value = json!({"people": [{"name": "Ada"}], "years": {"2024": 1}, "v1.2": {"note": true}});
        let name = Pointer::dotted("people.0.name", &value);
        assert_eq!(name, Pointer::from("people").index(0).key("name"));
        assert_eq!(name.get(&value), Some(&json!("Ada")));
        assert_eq!(name.to_string(), "people.0.name");
        assert_eq!(name.parent().unwrap().join(&"name".into()), name);
        assert_eq!(Pointer::dotted("years.2025", &value), Pointer::from("years").key("2025"));
        assert_eq!(Pointer::dotted("v1.2.note", &value), Pointer::from("v1.2").key("note"));
        assert_eq!(Pointer::dotted("absent.0", &value), Pointer::from("absent").index(0));
        assert_eq!(Pointer::dotted("", &value), Pointer::default());
    }
}
