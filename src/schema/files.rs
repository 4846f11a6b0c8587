//! A schema and the local files to which it refers, read once, before it is compiled.

use std::{collections::HashMap, error::Error, sync::Arc};

use jsonschema::{Retrieve, Uri};
use serde_json::Value;

use crate::base::percent;

#[derive(Debug, Clone)]
pub struct Files {
    main: Arc<Value>,
    siblings: Arc<HashMap<String, Value>>,
}

impl Files {
    /// Follows references from file to file. One that leads nowhere is left for the compiler to report.
    pub fn gather(main: Value, sibling: &dyn Fn(&str) -> Option<Value>) -> Self {
        let mut siblings = HashMap::new();
        let mut wanted = addresses(&main);
        while let Some(address) = wanted.pop() {
            let name = file_name(&address);
            if siblings.contains_key(name) {
                continue;
            }
            // A file stands for a web address, or a path elsewhere, only if its `$id` says that it does.
            let is_beside = address.trim_start_matches("./") == name;
            let is_meant = |file: &Value| is_beside || id(file).is_some_and(|id| id.ends_with(&address));
            if let Some(file) = is_plain(name).then(|| sibling(name)).flatten().filter(is_meant) {
                wanted.extend(addresses(&file));
                siblings.insert(name.to_owned(), file);
            }
        }
        Self { main: Arc::new(main), siblings: Arc::new(siblings) }
    }

    pub fn main(&self) -> &Value {
        &self.main
    }

    /// The file that the part of a reference before its `#` names.
    pub fn named(&self, address: &str) -> Option<&Value> {
        let name = file_name(address);
        self.siblings.get(name).or_else(|| (id(&self.main).map(file_name) == Some(name)).then_some(self.main()))
    }
}

impl Retrieve for Files {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        self.siblings.get(file_name(&percent::decode(uri.as_str()))).cloned().ok_or_else(|| "no such file".into())
    }
}

fn id(file: &Value) -> Option<&str> {
    Some(file.get("$id")?.as_str()?.trim_end_matches('#'))
}

fn file_name(address: &str) -> &str {
    address.rsplit_once('/').map_or(address, |(_, name)| name)
}

/// Whether a name, joined to a folder, stays in it on every system.
fn is_plain(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains(['\\', ':'])
}

/// The files that the references in `schema` name.
fn addresses(schema: &Value) -> Vec<String> {
    let references = descendants(schema).filter_map(|value| value.get("$ref")?.as_str()?.split('#').next());
    references.filter(|address| !address.is_empty()).map(|address| percent::decode(address).into_owned()).collect()
}

pub fn descendants(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        let value = pending.pop()?;
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(map) => pending.extend(map.values()),
            _ => {}
        }
        Some(value)
    })
}
