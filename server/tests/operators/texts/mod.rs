//! Tests of text messages, and the helpers that they share.

mod limits;
mod messages;
mod providers;
mod settings;
mod stand_in;

use serde_json::{Value, json};

use crate::support::{Answer, App, Client, Sent, Shop};

const WITH_TEXT: &[(&str, &str)] = &[("text", "true")];

/// Asks for a sign-in code by text, in a shop's name.
async fn ask_code(app: &App, shop: &Shop, number: &str) -> Answer {
    let body = json!({ "to": format!("phone:{number}"), "shop_id": &shop.path[7..] });
    app.visitor().post("/login-codes", body).await
}

/// Signs in with the code at the end of `text`, which answers the request `asked`.
async fn enter_code(app: &App, asked: &Answer, text: &str) -> Client {
    let code = &text.rsplit('#').next().unwrap()[..6];
    let path = format!("/login-codes/{}/session", asked.field("id"));
    let answer = app.visitor().post(&path, json!({ "code": code })).await.expect(200);
    app.visitor().with_cookie(&answer.cookie())
}

/// Lists a list's unsent messages, such as `phone:+12125550400 refused`, sorted.
async fn unsent(sent: &Sent) -> Vec<String> {
    let line = |it: &Value| format!("{} {}", it["recipient"], it["cause"]).replace('"', "");
    let items = sent.owner.get(&format!("{}/unsent", sent.mailing())).await.items();
    let mut lines = Vec::from_iter(items.iter().map(line));
    lines.sort();
    lines
}
