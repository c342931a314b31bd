//! A client that was written against a release's OpenAPI document must work with today's.

mod mutations;
mod operations;
mod schemas;
mod shapes;

use serde_json::Value;

use super::{RELEASES, read_json};
use crate::support::App;

/// Returns a release's document, with the values that a client meets only after sending them itself.
fn with_opt_ins(release: &str) -> Value {
    let table = if release == "v1" { include_str!("opt_in.txt") } else { "" };
    mutations::rows(table).fold(read_json(release, "openapi.json"), |document, row| {
        let (change, excused) = row.split_once(" => ").unwrap();
        let widened = mutations::changed(&document, change);
        let lost = operations::losses(&document, &widened);
        let is_excused = |it: &String| it.contains("/templates") && it.ends_with(excused);
        assert!(!lost.is_empty() && lost.iter().all(is_excused), "{row} also excuses {lost:#?}");
        let reverse = operations::losses(&widened, &document);
        assert!(reverse.iter().any(|it| it.contains(" request.")), "no request can send {row}");
        widened
    })
}

#[tokio::test]
async fn the_api_still_offers_all_that_each_release_did() {
    let today = App::start().await.visitor().page("/api/openapi.json").await.expect(200).json;
    for release in RELEASES {
        let losses = operations::losses(&with_opt_ins(release), &today);
        assert!(losses.is_empty(), "since {release}:\n{}", losses.join("\n"));
    }
}
