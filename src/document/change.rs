//! What an edit means, apart from how it is written.

use serde_json::{Map, Value};

use super::limits::MAX_DEPTH;
use crate::base::{Pointer, Step};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// Gives a place a value, creating the maps above it.
    Set(Pointer, Value),
    /// Adds an item to the end of a list, creating the list.
    Push(Pointer, Value),
    /// Takes a key out of its map, or an item out of its list.
    Remove(Pointer),
}

impl Change {
    pub(super) fn pointer(&self) -> &Pointer {
        let (Self::Set(pointer, _) | Self::Push(pointer, _) | Self::Remove(pointer)) = self;
        pointer
    }

    /// Makes the change, or says why not and leaves `root` as it was.
    pub fn apply(&self, root: &mut Value) -> Result<(), String> {
        match self {
            Self::Set(pointer, value) => *place(root, pointer)? = value.clone(),
            Self::Push(pointer, item) => match place(root, pointer)? {
                Value::Array(items) => items.push(item.clone()),
                absent @ Value::Null => *absent = Value::Array(vec![item.clone()]),
                _ => return Err(format!("{} is not a list", pointer.described())),
            },
            Self::Remove(pointer) => {
                let parent = pointer.parent().ok_or("the whole document cannot be removed")?;
                pointer.get(root).ok_or_else(|| format!("there is no `{pointer}` to remove"))?;
                match (place(root, &parent)?, pointer.steps().last()) {
                    (Value::Object(map), Some(Step::Key(key))) => drop(map.shift_remove(key)),
                    (Value::Array(items), Some(Step::Index(index))) => drop(items.remove(*index)),
                    _ => unreachable!("the value was just found there"),
                }
            }
        }
        Ok(())
    }
}

/// The value at `pointer`, which is created as null if it is missing.
fn place<'v>(root: &'v mut Value, pointer: &Pointer) -> Result<&'v mut Value, String> {
    check_reachable(root, pointer)?;
    Ok(pointer.steps().iter().fold(root, |value, step| {
        if value.is_null() {
            *value = if matches!(step, Step::Key(_)) { Map::new().into() } else { Value::Array(Vec::new()) };
        }
        match step {
            Step::Key(key) => &mut value[key],
            Step::Index(index) => {
                if let Some(items) = value.as_array_mut().filter(|items| items.len() == *index) {
                    items.push(Value::Null);
                }
                &mut value[index]
            }
        }
    }))
}

fn check_reachable(root: &Value, pointer: &Pointer) -> Result<(), String> {
    if pointer.steps().len() > MAX_DEPTH {
        return Err(format!("the field lies past the nesting limit of {MAX_DEPTH} levels"));
    }
    let mut value = root;
    for (depth, step) in pointer.steps().iter().enumerate() {
        let here = || pointer.steps()[..depth].iter().cloned().collect::<Pointer>().described();
        value = match (step, value) {
            (Step::Key(key), Value::Object(_) | Value::Null) => &value[key],
            (Step::Key(key), _) => return Err(format!("{} is not a map, so it has no `{key}`", here())),
            (Step::Index(index), Value::Array(_) | Value::Null) => {
                let next = value.as_array().map_or(0, Vec::len);
                if *index > next {
                    return Err(format!("{} has no item {index}; the next would be item {next}", here()));
                }
                &value[index]
            }
            (Step::Index(_), _) => return Err(format!("{} is not a list", here())),
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn missing_parents_are_created() {
        let mut value = json!({"a": null, "b": [1], "c": 2});
        Change::Set(Pointer::from("a").key("x").index(0), json!(1)).apply(&mut value).unwrap();
        Change::Push("d".into(), json!("x")).apply(&mut value).unwrap();
        Change::Remove(Pointer::from("b").index(0)).apply(&mut value).unwrap();
        assert_eq!(value, json!({"a": {"x": [1]}, "b": [], "c": 2, "d": ["x"]}));
    }

    #[test]
    fn a_refused_change_leaves_no_trace() {
        for change in [
            Change::Set(Pointer::from("new").index(3), json!(1)),
            Change::Set(Pointer::from("a").key("b"), json!(1)),
            Change::Push("a".into(), json!(1)),
            Change::Remove(Pointer::from("new").key("b")),
            Change::Remove(Pointer::default()),
        ] {
            let mut value = json!({"a": 1});
            assert!(change.apply(&mut value).is_err(), "{change:?}");
            assert_eq!(value, json!({"a": 1}));
        }
    }
}
