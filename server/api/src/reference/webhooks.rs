//! Describes the messages that Dibs posts to webhooks, as the document's `webhooks`.

use dibs_engine::notify::webhooks::Topic;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

/// The headers of Standard Webhooks.
const HEADERS: [(&str, &str); 3] = [
    ("webhook-id", "The message's `id`. Ignore one that you have seen."),
    ("webhook-timestamp", "When this try was made, in Unix seconds."),
    (
        "webhook-signature",
        "`v1,` and the base64 HMAC-SHA256 of `{id}.{timestamp}.{body}`. Its key is the webhook's \
         `secret` after `whsec_`, decoded from base64.",
    ),
];

/// Adds an operation for each topic, and the schemas of their items.
pub fn add_to(document: &mut Value) {
    for topic in Topic::iter() {
        let (name, payload) = (<&str>::from(topic), topic.payload());
        for (called, schema) in &payload.schemas {
            if document["components"]["schemas"][called].is_null() {
                document["components"]["schemas"][called] = json!(schema);
            }
        }
        let headers = HEADERS.map(|(header, description)| {
            json!({ "name": header, "in": "header", "required": true, "description": description, "schema": { "type": "string" } })
        });
        let schema = message(document, name, &payload.item);
        document["webhooks"][name]["post"] = json!({
            "operationId": name,
            "summary": payload.summary,
            "parameters": headers,
            "requestBody": { "required": true, "content": { "application/json": { "schema": schema } } },
            "responses": { "2XX": { "description": "Accepted. Any other answer, or none within 15 seconds, is a failure." } },
        });
    }
}

/// Returns the schema of one topic's messages: that of any message, with its type and its items
/// narrowed.
fn message(document: &Value, topic: &str, item: &str) -> Value {
    let mut schema = document["components"]["schemas"]["WebhookMessage"].clone();
    schema["properties"]["type"] = json!({ "type": "string", "enum": [topic] });
    schema["properties"]["items"]["items"] =
        json!({ "$ref": format!("#/components/schemas/{item}") });
    schema
}
