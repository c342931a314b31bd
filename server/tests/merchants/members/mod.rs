//! Tests of member lists.

mod lists;
mod sending;
mod till;
mod uploads;

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::{Value, json};

use crate::support::{Answer, Client, Sent, Shop, eventually};

/// A member list, and the owner of its shop.
struct Club {
    owner: Client,
    id: String,
    /// The list's path, which is the same in the API and in the pages.
    path: String,
}

impl Club {
    async fn open(shop: &Shop) -> Self {
        let lists = format!("{}/member-lists", shop.path);
        let made = shop.owner.post(&lists, json!({ "name": "Club" })).await.expect(201);
        assert_eq!(made.number("members"), 0);
        let id = made.field("id");
        Self { owner: shop.owner.clone(), path: format!("{lists}/{id}"), id }
    }

    fn member(&self, holder: &str) -> String {
        format!("{}/members/{holder}", self.path)
    }

    async fn add(&self, holder: &str) -> String {
        self.owner.put(&self.member(holder), json!({})).await.gist()
    }

    async fn remove(&self, holder: &str) -> String {
        self.owner.delete(&self.member(holder)).await.gist()
    }

    async fn has(&self, holder: &str) -> bool {
        self.owner.get(&self.member(holder)).await.status == 200
    }

    async fn count(&self) -> i64 {
        self.owner.get(&self.path).await.expect(200).number("members")
    }

    /// Lists each member's holders, with a `!` if they refuse mail. It fetches two a page, to
    /// exercise pagination.
    async fn members(&self) -> Vec<String> {
        let describe = |member: &Value| {
            let aliases = member["aliases"].as_array().unwrap();
            let holders = [&member["holder"]].into_iter().chain(aliases);
            let text = Vec::from_iter(holders.map(|holder| holder.as_str().unwrap())).join(" ");
            text + if member["refuses_mail"] == true { "!" } else { "" }
        };
        let (mut all, mut after) = (Vec::new(), Some(String::new()));
        while let Some(key) = after {
            let path = format!("{}/members?limit=2&after={}", self.path, key.replace('+', "%2B"));
            let page = self.owner.get(&path).await.expect(200);
            all.extend(page.items().iter().map(describe));
            after = page.json["next"].as_str().map(str::to_owned);
        }
        all
    }

    /// Uploads a file, and sets each of `flags` to true.
    async fn upload(&self, file: impl Into<Vec<u8>>, flags: &[&'static str]) -> Sent {
        let form = Form::new().part("file", Part::bytes(file.into()).file_name("club.csv"));
        let form = flags.iter().fold(form, |form, flag| form.text(*flag, "true"));
        let uploads = format!("{}/uploads", self.path);
        let answer = Answer::to(self.owner.api(Method::POST, &uploads).multipart(form)).await;
        let id = answer.expect(202).field("id");
        Sent { owner: self.owner.clone(), path: format!("{uploads}/{id}") }
    }

    async fn load(&self, file: impl Into<Vec<u8>>, flags: &[&'static str]) -> String {
        outcome(&self.upload(file, flags).await).await
    }
}

/// Waits for an upload to end, and sums it up, such as `done: 2 added, 1 failed of 3` or `failed:
/// empty`.
async fn outcome(upload: &Sent) -> String {
    eventually("the upload ended", async || upload.now().await["status"] != "running").await;
    let it = upload.now().await;
    let status = it["status"].as_str().unwrap();
    match it["error"]["cause"].as_str() {
        Some(cause) => format!("{status}: {cause}"),
        None => {
            format!("{status}: {} added, {} failed of {}", it["added"], it["failed"], it["rows"])
        }
    }
}
