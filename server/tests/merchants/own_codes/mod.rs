//! Tests of the codes that a shop's own store made, and the helpers that they share.

mod giving;
mod loading;
mod using;

use reqwest::{
    Method,
    multipart::{Form, Part},
};

use crate::support::{Answer, DropUnderTest, Sent, eventually};

/// Posts a file of new codes, or with `used`, of used ones.
async fn post(drop: &DropUnderTest, file: &str, used: bool) -> Answer {
    let file = Part::text(file.to_owned()).file_name("codes.csv");
    let form = Form::new().part("file", file).text("used", used.to_string());
    let request = drop.owner.api(Method::POST, &format!("{}/own-codes", drop.path));
    Answer::to(request.multipart(form)).await
}

async fn upload(drop: &DropUnderTest, file: &str, used: bool) -> Sent {
    let id = post(drop, file, used).await.expect(202).field("id");
    Sent { owner: drop.owner.clone(), path: format!("{}/own-codes/{id}", drop.path) }
}

/// Waits for an upload to end, and sums it up, such as `done: 2 added, 1 failed` or `failed: empty`.
async fn outcome(upload: &Sent) -> String {
    eventually("the upload ended", async || upload.now().await["status"] != "running").await;
    let it = upload.now().await;
    let counts = ["added", "marked", "withdrawn", "failed"].into_iter();
    let counts = counts.filter(|name| it[*name] != 0).map(|name| format!("{} {name}", it[name]));
    let parts = Vec::from_iter(counts.chain(it["error"]["cause"].as_str().map(str::to_owned)));
    format!("{}: {}", it["status"].as_str().unwrap(), parts.join(", "))
}

async fn add(drop: &DropUnderTest, file: &str) -> String {
    outcome(&upload(drop, file, false).await).await
}

/// Returns a file of the codes `C1`, `C2` and so on.
fn codes(count: u32) -> String {
    (1..=count).map(|number| format!("C{number}\n")).collect()
}
