//! A client that was written against a release's OpenAPI document must work with today's.

mod mutations;
mod operations;
mod schemas;
mod shapes;

use super::{RELEASES, read_json};
use crate::support::App;

#[tokio::test]
async fn the_api_still_offers_all_that_each_release_did() {
    let today = App::start().await.visitor().page("/api/openapi.json").await.expect(200).json;
    for release in RELEASES {
        let losses = operations::losses(&read_json(release, "openapi.json"), &today);
        assert!(losses.is_empty(), "since {release}:\n{}", losses.join("\n"));
    }
}
