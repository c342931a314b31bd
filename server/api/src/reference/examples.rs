//! Makes the examples of schemas and parameters from the JSON in `server/api/reference`.

use serde_json::{Value, json};

const SCHEMAS: &str = include_str!("../../reference/schemas.json");
const PARAMETERS: &str = include_str!("../../reference/parameters.json");

pub struct Examples {
    /// The document's schemas, by name.
    schemas: Value,
    /// What `schemas.json` has for each of them.
    written: Value,
    /// The notes of each parameter, under its name or else a piece of the paths that have it.
    parameters: Value,
}

impl Examples {
    pub fn read(document: &Value) -> Self {
        Self {
            schemas: document["components"]["schemas"].clone(),
            written: serde_json::from_str(SCHEMAS).expect("schemas.json is JSON"),
            parameters: serde_json::from_str(PARAMETERS).expect("parameters.json is JSON"),
        }
    }

    /// Gives each schema that has a written example the whole of it.
    pub fn add_to_schemas(&self, document: &mut Value) {
        for (name, _) in self.written.as_object().into_iter().flatten() {
            document["components"]["schemas"][name]["examples"] = json!([self.named(name)]);
        }
    }

    /// Returns a schema's example with `changes` made to it, or to its one item if it is a list.
    pub fn changed(&self, schema: &Value, changes: &Value) -> Value {
        match name_of(schema).and_then(|name| name.strip_prefix("List_")) {
            Some(item) => json!({ "items": [overlaid(self.named(item), changes)], "next": null }),
            None => overlaid(self.of(schema), changes),
        }
    }

    /// Returns a schema's example, or null if it has none. An object starts with the examples of
    /// its parts and of its required fields, so that no id or nested record is written twice.
    pub fn of(&self, schema: &Value) -> Value {
        if let Some(name) = name_of(schema) {
            return self.named(name);
        }
        if let Some(parts) = schema["allOf"].as_array() {
            return parts.iter().fold(Value::Null, |all, part| overlaid(all, &self.of(part)));
        }
        if let Some(choices) = schema["oneOf"].as_array() {
            let mut examples = choices.iter().map(|choice| self.of(choice));
            return examples.find(|it| !it.is_null()).unwrap_or_default();
        }
        match schema["type"].as_str() {
            Some("boolean") => false.into(),
            Some("array") => {
                Some(self.of(&schema["items"])).into_iter().filter(|it| !it.is_null()).collect()
            }
            Some("object") => {
                let required = schema["required"].as_array().into_iter().flatten();
                let names = required.filter_map(Value::as_str);
                let fields = names.map(|name| (name, self.of(&schema["properties"][name])));
                fields.filter(|(_, it)| !it.is_null()).collect()
            }
            _ => Value::Null,
        }
    }

    fn named(&self, name: &str) -> Value {
        overlaid(self.of(&self.schemas[name]), &self.written[name])
    }

    /// Returns a parameter of an operation on `path`, with a description and perhaps an example.
    /// What its handler says of it stays.
    pub fn describe(&self, path: &str, parameter: &Value) -> Value {
        let name = parameter["name"].as_str().unwrap_or_default();
        let placeholder = format!("{{{name}}}");
        let all = self.parameters.as_object().into_iter().flatten();
        let fitting = all.filter(|(key, _)| match parameter["in"] == "path" {
            true => key.contains(&placeholder) && path.contains(key.as_str()),
            false => key.as_str() == name,
        });
        let notes = fitting.max_by_key(|(key, _)| key.len()).map(|(_, notes)| notes.clone());
        overlaid(notes.unwrap_or_default(), parameter)
    }

    /// Says whether a field of a form is a file.
    pub fn is_file(&self, form: &Value, field: &str) -> bool {
        name_of(form).is_some_and(|it| self.schemas[it]["properties"][field]["format"] == "binary")
    }
}

fn name_of(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

/// Replaces the fields of `base` that `top` has, or all of it unless both are objects.
fn overlaid(base: Value, top: &Value) -> Value {
    match (base, top) {
        (base, Value::Null) => base,
        (Value::Object(mut fields), Value::Object(others)) => {
            fields.extend(others.clone());
            fields.into()
        }
        _ => top.clone(),
    }
}
