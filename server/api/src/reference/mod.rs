//! Makes the OpenAPI document a reference to learn from, by adding its groups, descriptions,
//! examples and webhooks. The words and the examples are data, in `server/api/reference`.

mod command;
mod examples;
mod guide;
mod webhooks;

use serde_json::{Value, json};

use self::{
    examples::Examples,
    guide::{Entry, Guide},
};

/// Adds the reference to a completed document. An operation with no entry is left as it is, and
/// fails a test.
pub fn add_to(document: &mut Value) {
    webhooks::add_to(document);
    let (guide, examples) = (Guide::read(), Examples::read(document));
    examples.add_to_schemas(document);
    document["info"]["description"] = guide.introduction.into();
    let tags = guide.groups.iter().map(|(name, text)| json!({ "name": name, "description": text }));
    document["tags"] = tags.collect();
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            if let Some((_, entry)) = guide.find(operation) {
                add_examples(&examples, entry, path, operation);
                let command = command::curl(&examples, method, path, operation);
                describe(entry, &format!("\n\n```sh\n{command}\n```"), operation);
            }
        }
    }
    for (_, item) in document["webhooks"].as_object_mut().into_iter().flatten() {
        if let Some((_, entry)) = guide.find(&item["post"]) {
            add_message(&examples, entry, &mut item["post"]);
            describe(entry, "", &mut item["post"]);
        }
    }
}

fn describe(entry: &Entry, ending: &str, operation: &mut Value) {
    // Swagger UI would break the line wherever a doc comment does.
    let own = operation["description"].as_str().unwrap_or_default().replace('\n', " ");
    let text = format!("{own} {}", entry.text);
    operation["description"] = format!("{}{ending}", text.trim()).into();
    operation["tags"] = json!([entry.group]);
}

fn add_examples(examples: &Examples, entry: &Entry, path: &str, operation: &mut Value) {
    for parameter in operation["parameters"].as_array_mut().into_iter().flatten() {
        *parameter = examples.describe(path, parameter);
    }
    let request = operation.pointer_mut("/requestBody/content").and_then(Value::as_object_mut);
    for (_, body) in request.into_iter().flatten() {
        body["example"] = entry.request.clone().unwrap_or_else(|| examples.of(&body["schema"]));
    }
    for (_, answer) in operation["responses"].as_object_mut().into_iter().flatten() {
        if let Some(body) = answer.pointer_mut("/content/application~1json") {
            body["example"] = examples.changed(&body["schema"], &entry.changes);
        }
    }
}

fn add_message(examples: &Examples, entry: &Entry, operation: &mut Value) {
    let mut message = examples.of(&json!({ "$ref": "#/components/schemas/WebhookMessage" }));
    message["type"] = operation["operationId"].clone();
    let body = &mut operation["requestBody"]["content"]["application/json"];
    let item = examples.changed(&body["schema"]["properties"]["items"]["items"], &entry.changes);
    message["items"] = json!([item]);
    body["example"] = message;
}

/// Writes the document with its operations in the reference's order, which viewers keep. A `Value`
/// would write them by name.
pub fn to_text(document: &Value) -> String {
    write_in_order(&Guide::read(), document, 3)
}

/// Writes a value whose operations lie no more than `depth` objects down.
fn write_in_order(guide: &Guide, value: &Value, depth: u8) -> String {
    let Some(fields) = value.as_object().filter(|_| depth > 0) else { return value.to_string() };
    let mut fields = Vec::from_iter(fields);
    fields.sort_by_cached_key(|(_, inner)| first_place(guide, inner));
    let written = fields.into_iter().map(|(name, inner)| {
        format!("{}:{}", json!(name), write_in_order(guide, inner, depth - 1))
    });
    format!("{{{}}}", Vec::from_iter(written).join(","))
}

/// Returns the place of the earliest operation in a value, if it holds any.
fn first_place(guide: &Guide, value: &Value) -> Option<usize> {
    let inner = || value.as_object()?.values().filter_map(|it| first_place(guide, it)).min();
    guide.find(value).map(|(place, _)| place).or_else(inner)
}
