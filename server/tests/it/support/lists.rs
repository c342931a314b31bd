//! Helpers that send a list and read its results.

use calamine::{Reader, Xlsx};
use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::Value;

use super::{Answer, Client, DropUnderTest, eventually};

#[derive(Clone)]
pub struct Sent {
    pub owner: Client,
    pub path: String,
}

impl DropUnderTest {
    fn distributions(&self) -> String {
        self.path.replace(&format!("templates/{}", self.id), "distributions")
    }

    pub async fn upload(&self, file: impl Into<Vec<u8>>, fields: &[(&str, &str)]) -> Answer {
        let form = Form::new().part("file", Part::bytes(file.into()).file_name("list.csv"));
        let form = fields
            .iter()
            .fold(form, |form, (name, value)| form.text(name.to_string(), value.to_string()));
        let form = form.text("template_id", self.id.clone());
        Answer::to(self.owner.api(Method::POST, &self.distributions()).multipart(form)).await
    }

    pub async fn send(&self, file: impl Into<Vec<u8>>, fields: &[(&str, &str)]) -> Sent {
        let id = self.upload(file, fields).await.expect(202).field("id");
        Sent { owner: self.owner.clone(), path: format!("{}/{id}", self.distributions()) }
    }
}

impl Sent {
    pub async fn now(&self) -> Value {
        self.owner.get(&self.path).await.expect(200).json
    }

    /// Waits for the distribution to end, and returns its status and counts, such as `done: 2 + 1
    /// of 3` (issued + failed of rows).
    pub async fn outcome(&self) -> String {
        eventually("the distribution ended", async || self.now().await["status"] != "running")
            .await;
        let it = self.now().await;
        format!(
            "{}: {} + {} of {}",
            it["status"].as_str().unwrap(),
            it["issued"],
            it["failed"],
            it["rows"]
        )
    }

    /// Lists the failed rows, such as `3 invalid`. It fetches two a page, to exercise pagination.
    pub async fn failures(&self) -> Vec<String> {
        let (mut all, mut after) = (Vec::new(), Some(String::new()));
        while let Some(key) = after {
            let page = self.owner.get(&format!("{}/failures?limit=2&after={key}", self.path)).await;
            all.extend(
                page.items()
                    .iter()
                    .map(|f| format!("{} {}", f["row"], f["code"].as_str().unwrap())),
            );
            after = page.json["next"].as_str().map(str::to_owned);
        }
        all
    }

    /// Downloads a workbook, and returns its headings and then its rows.
    pub async fn workbook(&self, name: &str, language: &str) -> Vec<Vec<String>> {
        let request = self.owner.api(Method::GET, &format!("{}/{name}", self.path));
        let response = request.header("accept-language", language).send().await.unwrap();
        let bytes = response.error_for_status().unwrap().bytes().await.unwrap();
        let sheet =
            Xlsx::new(std::io::Cursor::new(bytes)).unwrap().worksheet_range_at(0).unwrap().unwrap();
        sheet.rows().map(|row| row.iter().map(ToString::to_string).collect()).collect()
    }
}

impl Sent {
    pub fn mailing(&self) -> String {
        self.path.replace("/distributions/", "/mailings/")
    }

    /// Returns the counts of its mail that are not 0, such as `1 refused, 2 sent`.
    pub async fn mail(&self) -> String {
        let counts = self.owner.get(&self.mailing()).await.expect(200).json;
        let shown = ["refused", "sent", "skipped", "stopped", "waiting"]
            .into_iter()
            .filter(|name| counts[name] != 0);
        Vec::from_iter(shown.map(|name| format!("{} {name}", counts[name]))).join(", ")
    }
}
