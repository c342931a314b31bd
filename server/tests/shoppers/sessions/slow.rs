//! The test of the limit on guests from one address, which makes that many.

use std::net::IpAddr;

use dibs_domain::refusal::Code;
use dibs_engine::identity::guests;
use futures_util::future::join_all;

use super::guests::GUESTS;
use crate::support::App;

#[tokio::test]
async fn a_stadium_at_one_address_gets_in_and_no_more() {
    let app = App::start().await;
    let from = |address: &str| {
        guests::create(&app.engine.identity, Some(address.parse::<IpAddr>().unwrap()))
    };
    for _ in 0..guests::MAX_PER_ADDRESS / 1_000 {
        let made = join_all((0..1_000).map(|_| from("192.0.2.1"))).await;
        assert!(made.iter().all(Result::is_ok));
    }
    assert_eq!(from("192.0.2.1").await.unwrap_err().code(), Some(Code::RateLimited));
    from("192.0.2.2").await.unwrap();
    assert_eq!(app.count(GUESTS).await, i64::from(guests::MAX_PER_ADDRESS) + 1);
}
