//! Writes an operation's example as a `curl` command.

use serde_json::Value;

use super::examples::Examples;

/// Returns the command for an operation whose parameters and request have their examples.
pub fn curl(examples: &Examples, method: &str, path: &str, operation: &Value) -> String {
    let mut address = path.to_owned();
    for parameter in operation["parameters"].as_array().into_iter().flatten() {
        let placeholder = format!("{{{}}}", text(&parameter["name"]));
        address = address.replace(&placeholder, &text(&parameter["example"]));
    }
    let mut lines = vec![format!("curl -X {} \"$DIBS{address}\"", method.to_uppercase())];
    lines.push(match operation["security"][0].get("key") {
        Some(_) => "-H \"Authorization: Bearer $KEY\"".into(),
        None => "-b cookies -c cookies".into(),
    });
    let content = &operation["requestBody"]["content"];
    if let Some(json) = content.get("application/json") {
        lines.push("-H 'Content-Type: application/json'".into());
        lines.push(format!("-d {}", quoted(&json["example"].to_string())));
    }
    let form = &content["multipart/form-data"];
    for (name, value) in form["example"].as_object().into_iter().flatten() {
        let mark = if examples.is_file(&form["schema"], name) { "@" } else { "" };
        lines.push(format!("-F {}", quoted(&format!("{name}={mark}{}", text(value)))));
    }
    if let Some((_, name)) = path.rsplit_once('/').filter(|_| path.ends_with(".xlsx")) {
        lines.push(format!("-o {name}"));
    }
    lines.join(" \\\n  ")
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}
