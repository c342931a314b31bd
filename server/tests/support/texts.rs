//! Reads the texts that a test app has sent.
//!
//! Every test app has `DIBS_SMS_URL=file:`, with the countries of its shops (the US, by
//! `Shop::input`). Its workers write each text to `{number}-{id}.txt`, as a line `To: {number}`, an
//! empty line and the body. For an app without texts, set `options.sms.url` to `None`.

use std::{fs, path::Path, time::Duration};

use dibs_engine::{SmsLimits, SmsOptions};

use super::{App, eventually};

pub fn options(folder: &Path) -> SmsOptions {
    SmsOptions {
        url: Some("file:".into()),
        folder: folder.into(),
        callback_url: None,
        per_second: 1_000.0,
        timeout: Duration::from_secs(600),
        limits: SmsLimits { countries: None, daily_cap: 20_000, shop_daily_cap: 5_000 },
    }
}

impl App {
    /// Returns the bodies of the texts that have gone to a number so far, oldest first.
    pub async fn texts_to(&self, number: &str) -> Vec<String> {
        let (head, mut found) = (format!("To: {number}\n\n"), Vec::new());
        for file in fs::read_dir(&self.options.sms.folder).into_iter().flatten().flatten() {
            if file.path().extension().is_some_and(|extension| extension == "txt")
                && let Some(body) = fs::read_to_string(file.path()).unwrap().strip_prefix(&head)
            {
                let written_at = file.metadata().unwrap().modified().unwrap();
                found.push((written_at, body.trim_end().to_owned()));
            }
        }
        found.sort();
        found.into_iter().map(|(_, body)| body).collect()
    }

    /// Waits until a number has had this many texts, and returns the last of them.
    pub async fn nth_text_to(&self, number: &str, count: usize) -> String {
        eventually("a text was sent", async || self.texts_to(number).await.len() >= count).await;
        self.texts_to(number).await.remove(count - 1)
    }
}
