//! Where in the schema an error arose, and under which condition.

use jsonschema::ValidationError;

use super::steps;
use crate::schema::{FieldPath, Schema, child, node::Node};

#[derive(Default)]
pub struct Origin<'s> {
    /// The value of the keyword that failed, if the way to it could be followed.
    pub keyword: Option<Node<'s>>,
    pub is_additional_property: bool,
    /// The key whose presence brought in the keyword, through `dependentSchemas`.
    pub trigger: Option<String>,
    /// The innermost condition on the way.
    pub condition: Option<Condition<'s>>,
}

/// An `if`, or the choice of a branch, that turns on the value of one key.
pub struct Condition<'s> {
    pub key: &'s str,
    /// How many levels the error lies below the map that has the key.
    pub depth: usize,
    /// Whether the failed keyword is written out in the `then`, and not part of a definition that it refers to.
    pub is_inline: bool,
}

impl Condition<'_> {
    /// The path of the key, given that of the error.
    pub fn field(&self, error: &[String]) -> FieldPath {
        child(&error[..error.len().saturating_sub(self.depth)], self.key)
    }
}

impl<'s> Origin<'s> {
    pub fn of(error: &ValidationError<'_>, schema: &'s Schema) -> Self {
        Self::follow(Node::root(&schema.files), &steps(error.evaluation_path())).unwrap_or_default()
    }

    pub fn branches(&self) -> Vec<Node<'s>> {
        let Some(keyword) = self.keyword else { return Vec::new() };
        (0_usize..).map_while(|index| keyword.get(&index.to_string())).collect()
    }

    fn follow(mut node: Node<'s>, way: &[String]) -> Option<Self> {
        let mut origin = Self::default();
        let mut way = way.iter().map(String::as_str);
        while let Some(keyword) = way.next() {
            let holder = node;
            node = if keyword == "$ref" { holder.target()? } else { holder.get(keyword)? };
            let holds_many = node.schema.is_array()
                || matches!(keyword, "properties" | "patternProperties" | "dependentSchemas" | "dependencies");
            let member = if holds_many { way.next() } else { None };
            if let Some(member) = member {
                node = node.get(member)?;
            }
            origin.is_additional_property = keyword == "additionalProperties";
            let on = |key, is_inline| Condition { key, depth: 0, is_inline };
            match (keyword, &mut origin.condition) {
                ("then", condition) => *condition = holder.get("if")?.tags().next().map(|(key, _)| on(key, true)),
                ("else", condition) => *condition = None,
                ("oneOf" | "anyOf", condition) if member.is_some() => {
                    if let Some(tag) = Node::discriminator(&holder.list(keyword)) {
                        *condition = Some(on(tag.key, false));
                    }
                }
                ("dependentSchemas" | "dependencies", _) => origin.trigger = member.map(str::to_owned),
                ("$ref", Some(condition)) => condition.is_inline = false,
                ("properties" | "patternProperties" | "items" | "prefixItems", Some(condition)) => condition.depth += 1,
                ("additionalProperties", Some(condition)) if node.schema.is_object() => condition.depth += 1,
                _ => {}
            }
        }
        Some(Self { keyword: Some(node), ..origin })
    }
}
