//! Tests with the cookies that other sites on the same domain may set.

use reqwest::{Method, header::HeaderValue};
use serde_json::json;

use crate::support::{Answer, App, PASSWORD};

#[tokio::test]
async fn a_cookie_that_is_not_ascii_changes_nothing() {
    let visitor = App::start().await.visitor();
    visitor.register("ana").await;
    // These are in UTF-8, GBK and Latin-1.
    for foreign in ["city=北京".as_bytes(), b"city=\xb1\xb1\xbe\xa9", b"caf\xe9=1"] {
        let request = |method, path, own: &str| {
            let line = [foreign, own.as_bytes(), foreign].join(&b"; "[..]);
            let line = HeaderValue::from_bytes(&line).unwrap();
            visitor
                .request(method, path)
                .headers([("cookie".parse().unwrap(), line)].into_iter().collect())
        };
        let login = json!({ "login": "ana", "password": PASSWORD });
        let signing_in = request(Method::POST, "/api/v1/session", "").json(&login);
        let session = Answer::to(signing_in).await.expect(200).cookie();
        Answer::to(request(Method::GET, "/api/v1/account", &session)).await.expect(200);
        let home = Answer::to(request(Method::GET, "/", "dibs_language=zh-CN")).await;
        assert!(home.text.contains(r#"<html lang="zh-CN""#));
        Answer::to(request(Method::DELETE, "/api/v1/session", &session)).await.expect(204);
        assert!(!visitor.with_cookie(&session).is_signed_in().await);
    }
}
