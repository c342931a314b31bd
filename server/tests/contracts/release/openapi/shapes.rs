//! Reduces a JSON Schema to the plain shapes that a value may have, so that two ways of writing the
//! same thing compare as equal.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

/// Schemas that all hold at once. An empty list allows anything.
pub type Schemas<'a> = Vec<&'a Value>;

/// Here `number` stands only for fractions, so a schema of that type has two shapes.
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
/// These keywords allow or forbid nothing.
const NOTES: [&str; 7] =
    ["description", "summary", "title", "example", "examples", "deprecated", "discriminator"];

/// One alternative of a schema. What lies inside it stays unreduced, since it may be recursive.
#[derive(Clone, Default)]
pub struct Shape<'a> {
    pub kind: &'static str,
    /// Each value of an `enum` is a shape of its own.
    pub value: Option<&'a Value>,
    pub default: Option<&'a Value>,
    /// Upper bounds by keyword. Lower bounds are negated, so that less is always tighter.
    pub bounds: BTreeMap<&'a str, f64>,
    /// Every other constraint, as text. One that is not understood must therefore stay the same.
    pub rules: BTreeSet<String>,
    pub fields: BTreeMap<&'a str, Schemas<'a>>,
    pub required: BTreeSet<&'a str>,
    pub is_closed: bool,
    /// The items of an array, or the values of a map.
    pub members: Schemas<'a>,
}

pub fn of<'a>(document: &'a Value, schemas: &[&'a Value]) -> Vec<Shape<'a>> {
    let anything = TYPES.map(|kind| Shape { kind, ..Shape::default() }).to_vec();
    schemas.iter().fold(anything, |shapes, schema| narrow(document, shapes, schema))
}

/// Returns what a `$ref` points at.
pub fn target<'a>(document: &'a Value, reference: &Value) -> &'a Value {
    let pointer = reference.as_str().unwrap().trim_start_matches('#');
    document.pointer(pointer).unwrap_or_else(|| panic!("{reference} is not defined"))
}

/// Yields the fields of an object, and nothing for any other value.
pub fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

/// Returns the items of an array, and none for any other value.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn narrow<'a>(
    document: &'a Value,
    mut shapes: Vec<Shape<'a>>,
    schema: &'a Value,
) -> Vec<Shape<'a>> {
    if schema == false {
        return Vec::new();
    }
    for (keyword, value) in entries(schema) {
        let parts = items(value).iter();
        shapes = match keyword {
            "$ref" => narrow(document, shapes, target(document, value)),
            "allOf" => parts.fold(shapes, |shapes, part| narrow(document, shapes, part)),
            "oneOf" | "anyOf" => {
                parts.flat_map(|part| narrow(document, shapes.clone(), part)).collect()
            }
            "enum" => parts.flat_map(|one| only(&shapes, one)).collect(),
            "const" => only(&shapes, value),
            "type" => {
                let is_named = |kind: &str| value == kind || parts.clone().any(|it| it == kind);
                shapes.retain(|it| is_named(it.kind) || it.kind == "integer" && is_named("number"));
                shapes
            }
            _ => {
                shapes.iter_mut().for_each(|shape| shape.constrain(keyword, value));
                shapes
            }
        };
    }
    shapes
}

/// Keeps the shapes that allow a value, and ties them to it.
fn only<'a>(shapes: &[Shape<'a>], value: &'a Value) -> Vec<Shape<'a>> {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let allows = |it: &&Shape| it.kind == kind && it.value.is_none_or(|own| own == value);
    let value = Some(value).filter(|value| !value.is_null());
    shapes.iter().filter(allows).map(|it| Shape { value, ..it.clone() }).collect()
}

impl<'a> Shape<'a> {
    fn constrain(&mut self, keyword: &'a str, value: &'a Value) {
        let lower = keyword.to_lowercase();
        match (keyword, value.as_f64()) {
            _ if self.kind == "null" || NOTES.contains(&keyword) || keyword.starts_with("x-") => {}
            ("default", _) => self.default = Some(value).filter(|value| !value.is_null()),
            ("properties", _) => entries(value)
                .for_each(|(name, schema)| self.fields.entry(name).or_default().push(schema)),
            ("required", _) => self.required.extend(items(value).iter().filter_map(Value::as_str)),
            ("additionalProperties", _) if value.is_boolean() => self.is_closed |= value == false,
            ("items" | "additionalProperties", _) => self.members.push(value),
            ("format", _) if value == "double" => {}
            ("format", _) if value == "int32" || value == "int64" => {
                let reach = 2_f64.powi(if value == "int32" { 31 } else { 63 });
                self.bound("minimum", reach);
                self.bound("maximum", reach - 1.0);
            }
            (_, Some(most)) if lower.contains("max") => self.bound(keyword, most),
            (_, Some(least)) if lower.contains("min") => self.bound(keyword, -least),
            _ => _ = self.rules.insert(format!("{keyword} {value}")),
        }
    }

    fn bound(&mut self, keyword: &'a str, limit: f64) {
        let tightest = self.bounds.entry(keyword).or_insert(limit);
        *tightest = tightest.min(limit);
    }

    /// Names the bounds and rules of this shape that a value of the other could break.
    pub fn stricter_than(&self, other: &Self) -> Vec<String> {
        let is_tighter = |keyword, limit| other.bounds.get(keyword).is_none_or(|it| it > limit);
        let bounds = self.bounds.iter().filter(|(keyword, limit)| is_tighter(**keyword, *limit));
        let rules = self.rules.difference(&other.rules).cloned();
        bounds.map(|(keyword, _)| keyword.to_string()).chain(rules).collect()
    }

    /// Returns its value if it has one, or else its type.
    pub fn name(&self) -> String {
        self.value.map_or(self.kind.to_owned(), Value::to_string)
    }
}
