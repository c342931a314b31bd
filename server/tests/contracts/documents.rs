//! Tests that the OpenAPI document and the developer guides match what the server does.

use std::process::Command;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, conformance};

#[tokio::test]
async fn the_openapi_document_changes_only_on_purpose_and_has_a_page() {
    let visitor = App::start().await.visitor();
    let document = visitor.page("/api/openapi.json").await.expect(200);
    for name in
        document.text.split("\"$ref\":\"#").skip(1).map(|rest| rest.split('"').next().unwrap())
    {
        assert!(document.json.pointer(name).is_some(), "{name} is not defined");
    }
    insta::assert_snapshot!("openapi", serde_json::to_string_pretty(&document.json).unwrap());
    assert!(visitor.page("/api/docs").await.expect(200).text.contains("Dibs API"));
    assert!(
        visitor.page("/api/docs/swagger-initializer.js").await.text.contains("/api/openapi.json")
    );
}

#[tokio::test]
async fn templates_and_series_fit_the_document_and_a_changed_answer_would_not() {
    let app = App::start().await;
    assert_eq!(app.visitor().page("/api/openapi.json").await.json, dibs_api::openapi());
    let shop = app.shop().await;
    let (lunch, series) = (shop.publish(json!({})).await, format!("{}/series", shop.path));
    let plan =
        json!({ "template_id": lunch.id, "cron": "0 10 * * *", "stock": 5, "open_minutes": 60 });
    let id = shop.owner.post(&series, plan).await.expect(201).field("id");
    shop.owner.get(&series).await.expect(200);

    for path in [lunch.path, format!("{series}/{id}")] {
        let answer = shop.owner.get(&path).await.expect(200).json;
        let fits = |status, body: &Value| {
            conformance::check(&Method::GET, &format!("/api/v1{path}"), status, body).is_ok()
        };
        let (mut retyped, mut shortened) = (answer.clone(), answer.clone());
        retyped["stock"] = "5".into();
        shortened.as_object_mut().unwrap().remove("state");
        assert!(fits(200, &answer) && !fits(201, &answer) && !fits(404, &answer));
        assert!(!fits(200, &retyped) && !fits(200, &shortened));
    }
}

/// Runs a page's `sh` blocks in one shell. A `json` block holds fields that the block before it
/// must have printed.
async fn run_commands(page: &str) {
    let app = App::start().await;
    let shop = app.shop().await;
    app.visitor().register("ana").await;
    let invitation =
        shop.owner.post(&format!("{}/invitations", shop.path), json!({ "role": "owner" })).await;
    let ana = app
        .visitor()
        .with_cookie(&app.visitor().sign_in("ana", crate::support::PASSWORD).await.cookie());
    ana.submit(&invitation.field("link").replace(&app.url, ""), &[]).await.expect(303);

    let (mut script, mut expected) = (String::from("set -eu -o pipefail\n"), Vec::new());
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => script += &format!("printf '\\f'\n{commands}"),
            ("json", fields) => expected.push((
                script.matches("'\\f'").count(),
                serde_json::from_str::<Value>(fields).unwrap(),
            )),
            _ => {}
        }
    }
    let (script, folder) =
        (script.replace("http://127.0.0.1:3000", &app.url), tempfile::tempdir().unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-c", &script]).current_dir(&folder).env("no_proxy", "*");
    let output = tokio::task::spawn_blocking(move || shell.output()).await.unwrap().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{printed}{}", String::from_utf8_lossy(&output.stderr));
    assert!(expected.len() > 3);
    for (block, fields) in expected {
        let answer: Value =
            serde_json::from_str(printed.split('\u{c}').nth(block).unwrap()).unwrap();
        for (name, value) in fields.as_object().unwrap() {
            assert_eq!(&answer[name], value, "{name} in {answer}");
        }
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_checkout_and_goods_guides_do_what_they_say() {
    run_commands(concat!(
        include_str!("../../../docs/checkout.md"),
        include_str!("../../../docs/goods.md")
    ))
    .await;
}
