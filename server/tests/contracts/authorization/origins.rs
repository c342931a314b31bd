//! Tests that only the embed may be framed, and that only public reads allow other origins.

use reqwest::{Method, header::HeaderMap};

use super::table;
use crate::support::App;

const ORIGIN: &str = "http://localhost:8000";

fn is_public_read([method, path, level, _]: [&str; 4]) -> bool {
    let is_in_api = path.starts_with("/api/v1/") || path == "/api/openapi.json";
    method == "GET" && level == "public" && is_in_api
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).map_or("", |value| value.to_str().unwrap())
}

/// Says how the headers of an answer to a row's route give other origins more or less than they
/// should have, if they do.
pub fn fault(row: [&str; 4], headers: &HeaderMap) -> Option<String> {
    let [method, path, ..] = row;
    let policy = text(headers, "content-security-policy");
    let is_framing_right = match path.starts_with("/embed/") {
        true => {
            !policy.contains("frame-ancestors")
                && policy.contains("form-action 'none'")
                && !headers.contains_key("x-frame-options")
                && !headers.contains_key("set-cookie")
        }
        false => {
            policy.contains("frame-ancestors 'none'") && text(headers, "x-frame-options") == "DENY"
        }
    };
    let origin = if is_public_read(row) { "*" } else { "" };
    let is_reading_right = text(headers, "access-control-allow-origin") == origin
        && !headers.contains_key("access-control-allow-credentials");
    (!is_framing_right || !is_reading_right).then(|| format!("{method} {path} has {headers:?}"))
}

/// The ids here name nothing, so most answers are refusals. The test of who is let in checks the
/// headers of every caller's answers about real records.
#[tokio::test]
async fn only_the_embed_may_be_framed_and_only_public_reads_allow_other_origins() {
    let (visitor, mut wrong) = (App::start().await.visitor(), Vec::new());
    for row in table() {
        let [method, path, ..] = row;
        let request = |method: Method| visitor.request(method, path).header("origin", ORIGIN);
        let answer = request(method.parse().unwrap()).send().await.unwrap();
        wrong.extend(fault(row, answer.headers()));

        let preflight = request(Method::OPTIONS)
            .header("access-control-request-method", method)
            .header("access-control-request-headers", "content-type");
        let answer = preflight.send().await.unwrap();
        let granted = ["origin", "methods", "headers", "credentials"]
            .map(|name| text(answer.headers(), &format!("access-control-allow-{name}")));
        let expected = match is_public_read(row) {
            true => (204, ["*", "GET, HEAD", "*", ""]),
            false => (405, [""; 4]),
        };
        if (answer.status().as_u16(), granted) != expected {
            wrong.push(format!("the preflight of {method} {path} got {answer:?}"));
        }
    }
    assert_eq!(wrong, Vec::<String>::new());

    let write = visitor.api(Method::OPTIONS, "/drops").header("origin", ORIGIN);
    let write = write.header("access-control-request-method", "POST").send().await.unwrap();
    assert_eq!(text(write.headers(), "access-control-allow-origin"), "");
}
