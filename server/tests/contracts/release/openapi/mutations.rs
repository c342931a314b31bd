//! Shows that the comparison catches each kind of loss, and lets additions and rewordings pass.

use serde_json::{Value, json};

use super::{operations::losses, shapes::items};
use crate::release::read_json;

/// A place in the tables is a JSON pointer, which may start with one of these.
const SHORTHANDS: [(&str, &str); 2] = [
    ("SCHEMAS", "/components/schemas"),
    ("TEMPLATES", "/paths/~1api~1v1~1shops~1{shop}~1templates"),
];

fn released() -> Value {
    read_json("v1", "openapi.json")
}

pub fn rows(table: &str) -> impl Iterator<Item = &str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// Applies a place and its new JSON. `-` removes what is there, and a place that ends in `+` appends.
pub fn changed(document: &Value, change: &str) -> Value {
    let (place, text) = change.split_once(' ').unwrap();
    let place =
        SHORTHANDS.iter().fold(place.to_owned(), |it, (short, long)| it.replace(short, long));
    let (parent, name) = place.rsplit_once('/').unwrap();
    let value = (text.trim() != "-").then(|| serde_json::from_str(text).expect(change));
    let (mut copy, name) = (document.clone(), name.replace("~1", "/"));
    match (copy.pointer_mut(parent).expect(change), value) {
        (Value::Object(fields), Some(value)) => _ = fields.insert(name, value),
        (Value::Object(fields), None) => _ = fields.remove(&name),
        (Value::Array(all), Some(value)) if name == "+" => all.push(value),
        (Value::Array(all), None) => _ = all.remove(name.parse().unwrap()),
        _ => panic!("{change} cannot be applied"),
    }
    assert!(copy != *document, "{change} changes nothing");
    copy
}

#[track_caller]
fn assert_caught(old: &Value, row: &str) {
    let (change, complaint) = row.split_once(" => ").unwrap();
    let found = losses(old, &changed(old, change));
    assert!(found.iter().any(|it| it.contains(complaint)), "{row}\n{found:#?}");
}

#[test]
fn each_way_of_breaking_a_client_is_caught() {
    let old = released();
    rows(include_str!("losses.txt")).for_each(|row| assert_caught(&old, row));
}

#[test]
fn what_only_adds_or_widens_passes() {
    let old = released();
    for row in rows(include_str!("additions.txt")) {
        assert_eq!(losses(&old, &changed(&old, row)), Vec::<String>::new(), "{row}");
    }
}

#[test]
fn renaming_a_component_a_scheme_or_a_path_parameter_passes() {
    let old = released();
    for renames in [
        [("\"Coupon\":", "\"Voucher\":"), ("/Coupon\"", "/Voucher\"")],
        [("\"session\":[", "\"cookie\":["), ("\"session\":{", "\"cookie\":{")],
        [("{shop}", "{store}"), ("\"name\":\"shop\"", "\"name\":\"store\"")],
    ] {
        let text = renames.iter().fold(old.to_string(), |text, (from, to)| {
            assert!(text.contains(from), "{from}");
            text.replace(from, to)
        });
        let found = losses(&old, &serde_json::from_str(&text).unwrap());
        assert_eq!(found, Vec::<String>::new(), "{renames:?}");
    }
}

#[test]
fn flattening_an_all_of_passes_and_so_does_the_reverse() {
    let old = released();
    let schemas = &old["components"]["schemas"];
    let parts = [&schemas["TemplateInput"], &schemas["Template"]["allOf"][1]];
    let fields = parts.iter().flat_map(|part| part["properties"].as_object().unwrap().clone());
    let required = Vec::from_iter(parts.iter().flat_map(|part| items(&part["required"])));
    let flat =
        json!({ "type": "object", "properties": Value::from_iter(fields), "required": required });
    let new = changed(&old, &format!("SCHEMAS/Template {flat}"));
    assert_eq!([losses(&old, &new), losses(&new, &old)].concat(), Vec::<String>::new());
}

/// Release 1 has no recursive schema and no header in an answer, so this test adds them first.
#[test]
fn recursive_schemas_and_headers_are_compared_too() {
    let old = [
        r##"SCHEMAS/LineInput/properties/bundle {"$ref": "#/components/schemas/Cart"}"##,
        r##"SCHEMAS/Coupon/properties/next {"$ref": "#/components/schemas/Coupon"}"##,
        r#"TEMPLATES/post/responses/201/headers {"Location": {}}"#,
    ];
    let old = old.iter().fold(released(), |document, change| changed(&document, change));
    assert_eq!(losses(&old, &old.clone()), Vec::<String>::new());
    for row in [
        "SCHEMAS/LineInput/properties/bundle/required [\"ref\"] => lines[].bundle.ref: is now required",
        "SCHEMAS/Coupon/properties/next/$ref \"#/components/schemas/Id\" => 201.next.next: is gone",
        "TEMPLATES/post/responses/201/headers/Location - => 201 header Location: is gone",
    ] {
        assert_caught(&old, row);
    }
}
