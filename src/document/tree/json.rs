//! The tree of a JSON text.

use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged, parse_to_ast};

use super::{Entry, Form, Key, Node, Quoting};

pub fn tree(text: &str) -> Option<Node> {
    parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()).ok()?.value.map(node)
}

fn node(value: ast::Value) -> Node {
    let span = value.start()..value.end();
    let form = match value {
        ast::Value::Array(array) => Form::Flow(array.elements.into_iter().map(|item| entry(None, item)).collect()),
        ast::Value::Object(object) => {
            Form::Flow(object.properties.into_iter().map(|field| entry(Some(field.name), field.value)).collect())
        }
        ast::Value::StringLit(_) => Form::Scalar(Quoting::Double),
        _ => Form::Scalar(Quoting::Plain),
    };
    Node { span, form }
}

fn entry(name: Option<ast::ObjectPropName>, value: ast::Value) -> Entry {
    let key = name.map(|name| Key { span: name.start()..name.end(), name: name.into_string() });
    let start = key.as_ref().map_or(value.start(), |key| key.span.start);
    Entry { start, key, lead_end: value.start(), value: node(value) }
}
