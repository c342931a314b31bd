//! Tests that a session alone, as at a borrowed browser, cannot change how an account is reached.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Answer, App, Client, Inbox, PASSWORD};

async fn set_email(browser: &Client, email: &str, password: &str) -> Answer {
    browser.submit("/account/email", &[("email", email), ("password", password)]).await
}

#[tokio::test]
async fn setting_an_address_takes_the_password_whatever_address_the_account_has() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let ana = app.visitor().register("ana").await;
    let assert_needs_password = async |email: Value| {
        assert!(ana.page("/account").await.text.contains("name=\"password\""));
        for guess in ["", "a wrong guess"] {
            set_email(&ana, "thief@x.example", guess).await.expect(422);
        }
        assert_eq!(ana.get("/account").await.json["email"], email);
    };
    assert_needs_password(Value::Null).await;
    set_email(&ana, "ana@x.example", PASSWORD).await.expect(303);
    assert_needs_password(json!("ana@x.example")).await;
    ana.submit(&inbox.take("ana@x.example").await.link("/verify/"), &[]).await.expect(303);
    assert_needs_password(json!("ana@x.example")).await;
    assert_eq!(inbox.tries("thief@x.example"), 0);
}

#[tokio::test]
async fn every_change_of_access_checks_the_password_under_one_limit_on_guesses() {
    let app = App::start().await;
    let ana = app.visitor().register("ana").await;
    let guess = async |password: &str| {
        let change = json!({ "current_password": password, "new_password": "battery staple" });
        let farewell = ana.api(Method::DELETE, "/account").json(&json!({ "password": password }));
        [
            set_email(&ana, "thief@x.example", password).await.status,
            ana.post("/account/password", change).await.status,
            Answer::to(farewell).await.status,
        ]
    };
    for _ in 0..3 {
        assert_eq!(guess("a wrong guess").await, [422; 3]);
    }
    assert_eq!(guess("a wrong guess").await, [422, 429, 429]);
    assert_eq!(guess(PASSWORD).await, [429; 3]);
}
