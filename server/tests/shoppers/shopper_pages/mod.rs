//! Tests of what a shopper's pages say, as a browser without JavaScript gets them.

mod draws;
mod getting_in;
mod grabbing;
mod reminding;
mod wallet;

use crate::support::Client;

async fn text(reader: &Client, path: &str) -> String {
    reader.page(path).await.expect(200).text
}

/// Returns the attributes of the first tag that starts with `start` and holds `part`.
fn tag<'a>(page: &'a str, start: &str, part: &str) -> Option<&'a str> {
    let mut tags = page.split(start).skip(1).filter_map(|rest| rest.split('>').next());
    tags.find(|tag| tag.contains(part))
}

/// True if the page of the drop or the offer at `path` shows its button.
async fn has_button(shopper: &Client, path: &str) -> bool {
    let page = text(shopper, path).await;
    tag(&page, "<form", &format!("action=\"{path}\"")).is_some_and(|form| !form.contains("hidden"))
}

/// True if the page reloads by itself in a browser without the wasm.
fn reloads(page: &str) -> bool {
    page.contains("http-equiv=\"refresh\"")
}
