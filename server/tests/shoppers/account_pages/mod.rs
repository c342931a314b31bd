//! Tests of the pages for signing in and for an account's settings, and of their API routes.

mod addresses;
mod double_taps;
mod passwordless;
mod signing_in;

use serde_json::json;

use crate::support::{Answer, App, Client, Inbox, PASSWORD};

/// Returns the value of a page's first hidden field of this name, or nothing if it has none.
fn hidden(page: &Answer, name: &str) -> String {
    let after = page.text.split_once(&format!("name=\"{name}\" value=\""));
    after.map_or("", |(_, rest)| rest.split('"').next().unwrap()).to_owned()
}

/// Registers with an address, and verifies it.
async fn verified(app: &App, inbox: &Inbox, username: &str, email: &str) -> Client {
    let body = json!({ "username": username, "password": PASSWORD, "email": email });
    let cookie = app.visitor().post("/accounts", body).await.expect(201).cookie();
    let person = app.visitor().with_cookie(&cookie);
    person.submit(&inbox.take(email).await.link("/verify/"), &[]).await.expect(303);
    person
}

/// Types the right digits into a page that asks for a code.
async fn type_code(app: &App, browser: &Client, path: &str, page: &Answer) -> Answer {
    let [to, id, confirmation] = ["to", "code_id", "confirmation"].map(|name| hidden(page, name));
    let code = app.code_with_id(&id).await;
    let fields = [
        ("step", "check"),
        ("to", to.as_str()),
        ("code_id", id.as_str()),
        ("code", code.as_str()),
        ("confirmation", confirmation.as_str()),
    ];
    browser.submit(path, &fields).await
}

/// Has the page at `path` send a code to `to`, and types it in.
async fn by_code(app: &App, browser: &Client, path: &str, to: &str) -> Answer {
    let asked = browser.submit(path, &[("step", "send"), ("to", to)]).await.expect(200);
    type_code(app, browser, path, &asked).await
}
