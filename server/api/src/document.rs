//! The OpenAPI document and its Swagger UI page. Each handler describes its own operation, and what
//! all operations share is added here.

use std::sync::LazyLock;

use axum::{
    Router,
    http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::get,
};
use dibs_domain::refusal::Code;
use dibs_web::{Failure, PathParams, ProblemBody, Site};
use serde_json::{Value, json};
use utoipa::{PartialSchema, openapi::OpenApi};
use utoipa_axum::router::OpenApiRouter;
use utoipa_swagger_ui::Config;

/// A group of routes, with their part of the OpenAPI document.
pub type Routes = OpenApiRouter<Site>;

const PATH: &str = "/api/openapi.json";
/// The docs page needs a looser content security policy, since it uses data URLs for icons and
/// inline styles.
const POLICY: &str = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";
/// The records whose `PATCH` takes any of the fields that made them, and the stems of their
/// schemas' names.
const PATCHES: [(&str, &str); 3] =
    [("templates", "Template"), ("series", "Series"), ("flash-sales", "Sale")];
const WORKBOOK: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

/// Serves the document's JSON, which is made when it is first asked for, and its page.
pub fn routes(document: &'static LazyLock<String>) -> Router<Site> {
    let serve = move || async move { ([(CONTENT_TYPE, "application/json")], document.as_str()) };
    Router::new()
        .route(PATH, get(serve))
        .route("/api/docs", get(async || page_file("index.html")))
        .route(
            "/api/docs/{file}",
            get(async |PathParams(name): PathParams<String>| page_file(&name)),
        )
}

fn page_file(name: &str) -> Result<Response, Failure> {
    let config = Config::new([PATH]).use_base_layout().validator_url("none").doc_expansion("none");
    let file =
        utoipa_swagger_ui::serve(name, config.into()).ok().flatten().ok_or(Code::NotFound)?;
    let mut bytes = file.bytes.into_owned();
    if name == "index.html" {
        let page =
            String::from_utf8_lossy(&bytes).replace("<head>", "<head><base href=\"/api/docs/\">");
        bytes = page.replace("Swagger UI", "Dibs API").into();
    }
    Ok(([(CONTENT_TYPE, &*file.content_type), (CONTENT_SECURITY_POLICY, POLICY)], bytes)
        .into_response())
}

/// Adds what all operations share to what their handlers described.
pub fn complete(described: &OpenApi) -> Value {
    let mut document = json!(described);
    document["info"] = json!({ "title": "Dibs", "version": "1" });
    document["components"]["schemas"]["Problem"] = json!(ProblemBody::schema());
    document["components"]["securitySchemes"] = json!({
        "key": { "type": "http", "scheme": "bearer" },
        "session": { "type": "apiKey", "in": "cookie", "name": "dibs_session" },
    });
    document["components"]["responses"]["Problem"] = json!({
        "description": "A refusal. After `busy` the outcome is unknown: ask again in the same way.",
        "content": { "application/problem+json": { "schema": { "$ref": "#/components/schemas/Problem" } } },
    });
    open_extended_schemas(&mut document);
    // An answer always has `per_person`, though a request for no limit may leave it out.
    if let Some(Value::Array(required)) =
        document.pointer_mut("/components/schemas/TemplateFields/required")
        && !required.iter().any(|name| name == "per_person")
    {
        required.push("per_person".into());
    }
    describe_patches(&mut document);
    for (path, item) in document["paths"].as_object_mut().into_iter().flatten() {
        for (method, operation) in item.as_object_mut().into_iter().flatten() {
            complete_operation(path, method, operation);
        }
    }
    document
}

/// Gives each of [`PATCHES`] a schema: its input's, with a `version` and with no field required.
fn describe_patches(document: &mut Value) {
    for (records, name) in PATCHES {
        let schemas = &mut document["components"]["schemas"];
        let mut fields = schemas[format!("{name}Input")]["properties"].clone();
        fields["version"] = json!({
            "type": ["string", "null"],
            "description": "The version that was read. The edit is refused if it has changed since.",
        });
        schemas[format!("{name}Change")] = json!({ "type": "object", "properties": fields });
        let path = format!("/api/v1/shops/{{shop}}/{records}/{{id}}");
        document["paths"][path]["patch"]["requestBody"]["content"]["application/json"]["schema"] =
            json!({ "$ref": format!("#/components/schemas/{name}Change") });
    }
}

/// An answer may extend a request's schema with `allOf`. If that schema refuses unknown fields, no
/// answer could satisfy it. So `XInput` gets a copy that allows them, `XFields`, for answers to use.
fn open_extended_schemas(document: &mut Value) {
    let schemas = &mut document["components"]["schemas"];
    let closed = schemas.as_object().cloned().unwrap_or_default().into_iter();
    for (name, mut schema) in closed.filter(|(_, it)| it["additionalProperties"] == false) {
        let copy = format!("{}Fields", name.trim_end_matches("Input"));
        let [from, to] = [&name, &copy].map(|name| format!("#/components/schemas/{name}"));
        if redirect_all_of(schemas, &from, &to) {
            schema.as_object_mut().map(|schema| schema.remove("additionalProperties"));
            schemas[copy] = schema;
        }
    }
}

/// Makes every part of an `allOf` that refers to `from` refer to `to`. Returns true if any did.
fn redirect_all_of(value: &mut Value, from: &str, to: &str) -> bool {
    let mut is_found = false;
    let parts = value.get_mut("allOf").and_then(Value::as_array_mut).into_iter().flatten();
    for part in parts.filter(|part| part["$ref"] == from) {
        (part["$ref"], is_found) = (to.into(), true);
    }
    let visit = |is_found, inner: &mut Value| redirect_all_of(inner, from, to) || is_found;
    match value {
        Value::Object(fields) => fields.values_mut().fold(is_found, visit),
        Value::Array(items) => items.iter_mut().fold(is_found, visit),
        _ => is_found,
    }
}

fn complete_operation(path: &str, method: &str, operation: &mut Value) {
    let parameter = |name: &str, place: &str, kind: &str| json!({ "name": name, "in": place, "required": place == "path", "schema": { "type": kind } });
    let named = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<Value> = named.map(|name| parameter(name, "path", "string")).collect();
    parameters.extend(operation["parameters"].as_array().cloned().unwrap_or_default());
    if operation["responses"].to_string().contains("schemas/List_") {
        parameters.extend([
            parameter("after", "query", "string"),
            parameter("limit", "query", "integer"),
        ]);
    }
    if path.contains("{shop}") {
        if operation["security"].is_null() {
            operation["security"] = json!([{ "key": [] }, { "session": [] }]);
        }
        parameters
            .extend((method == "post").then(|| parameter("Idempotency-Key", "header", "string")));
    }
    operation["parameters"] = parameters.into();
    if path.ends_with(".xlsx") {
        operation["responses"]["200"]["content"][WORKBOOK] =
            json!({ "schema": { "type": "string", "format": "binary" } });
    }
    for (status, response) in operation["responses"].as_object_mut().into_iter().flatten() {
        if response["description"].as_str().is_none_or(str::is_empty) {
            let status = status.parse::<axum::http::StatusCode>().unwrap_or_default();
            response["description"] = status.canonical_reason().into();
        }
    }
    operation["responses"]["default"] = json!({ "$ref": "#/components/responses/Problem" });
}
