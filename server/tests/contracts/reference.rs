//! Tests that the API's reference is whole, and that its examples fit their schemas.

use std::{collections::BTreeSet, fs};

use boon::{Compiler, Schemas};
use serde_json::Value;

use crate::support::App;

/// A description with fewer words than this only repeats its summary.
const MIN_WORDS: usize = 8;

fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Lists the operations of the routes and of the webhooks, each with its JSON pointer.
fn operations(document: &Value) -> Vec<(String, &Value)> {
    let mut all = Vec::new();
    for section in ["paths", "webhooks"] {
        for (name, item) in fields(&document[section]) {
            let at = format!("/{section}/{}", name.replace('/', "~1"));
            all.extend(fields(item).map(|(method, it)| (format!("{at}/{method}"), it)));
        }
    }
    all
}

/// Counts the words of a description, up to its command.
fn words(described: &Value) -> usize {
    let text = described["description"].as_str().unwrap_or_default();
    text.split("```").next().unwrap().split_whitespace().count()
}

#[test]
fn every_group_operation_and_topic_is_described() {
    let (document, mut faults) = (dibs_api::openapi(), Vec::new());
    let (all, groups) = (operations(&document), items(&document["tags"]));
    for group in groups {
        if words(group) < MIN_WORDS || !all.iter().any(|(_, it)| it["tags"][0] == group["name"]) {
            faults.push(format!("{} has no introduction, or no operation", group["name"]));
        }
    }
    for (_, operation) in &all {
        let id = &operation["operationId"];
        if words(operation) < MIN_WORDS || !operation["summary"].is_string() {
            faults.push(format!("{id} needs a summary and a description"));
        }
        if !groups.iter().any(|group| group["name"] == operation["tags"][0]) {
            faults.push(format!("{id} has no entry in any group"));
        }
        for it in items(&operation["parameters"]) {
            if words(it) == 0 || it["in"] == "path" && !it["example"].is_string() {
                faults.push(format!("{} of {id} is not in parameters.json", it["name"]));
            }
        }
    }
    for file in fs::read_dir("api/reference").unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        for id in text.lines().filter_map(|line| line.strip_prefix("## ")) {
            if !all.iter().any(|(_, it)| it["operationId"] == id) {
                faults.push(format!("{id} has an entry, but is no operation"));
            }
        }
    }
    assert!(faults.is_empty(), "in server/api/reference:\n{}", faults.join("\n"));

    let topics = items(&document["components"]["schemas"]["Topic"]["enum"]);
    assert_eq!(
        BTreeSet::from_iter(topics.iter().filter_map(Value::as_str)),
        BTreeSet::from_iter(fields(&document["webhooks"]).map(|(topic, _)| topic))
    );
}

#[test]
fn every_request_and_answer_has_an_example_that_fits_its_schema() {
    let document = dibs_api::openapi();
    let mut examples = Vec::new();
    for (at, operation) in operations(&document) {
        let answers = fields(&operation["responses"]);
        let answers = answers.map(|(status, it)| (format!("responses/{status}"), it));
        for (part, body) in answers.chain([("requestBody".to_owned(), &operation["requestBody"])]) {
            for (media, it) in fields(&body["content"]) {
                if it["schema"]["format"] != "binary" {
                    let media = media.replace('/', "~1");
                    examples.push((format!("{at}/{part}/content/{media}/schema"), &it["example"]));
                }
            }
        }
    }
    for (name, schema) in fields(&document["components"]["schemas"]) {
        assert!(fields(schema).any(|(key, _)| key != "examples"), "{name} is no schema");
        let at = format!("/components/schemas/{name}");
        examples.extend(items(&schema["examples"]).iter().map(|it| (at.clone(), it)));
    }

    let (mut compiler, mut schemas, mut faults) = (Compiler::new(), Schemas::new(), Vec::new());
    compiler.enable_format_assertions();
    compiler.add_resource("urn:dibs", document.clone()).unwrap();
    for (at, example) in examples {
        let location = format!("urn:dibs#{at}").replace('{', "%7B").replace('}', "%7D");
        let schema = compiler.compile(&location, &mut schemas).unwrap();
        let is_empty = example.is_null() || example.as_object().is_some_and(|it| it.is_empty());
        if is_empty {
            faults.push(format!("{at} has no example"));
        } else if let Err(error) = schemas.validate(example, schema) {
            faults.push(format!("{at}: {error:#}"));
        }
    }
    assert!(faults.is_empty(), "in server/api/reference:\n{}", faults.join("\n"));
}

#[tokio::test]
async fn operations_are_served_in_the_order_of_use() {
    let text = App::start().await.visitor().page("/api/openapi.json").await.expect(200).text;
    let ids = ["create_key", "list_keys", "create_template", "quote", "hold", "confirm", "refund"];
    let places = ids.map(|id| text.find(&format!("\"operationId\":\"{id}\"")).unwrap());
    assert!(places.is_sorted(), "{places:?}");
}
