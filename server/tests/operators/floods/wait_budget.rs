//! Tests of how long a request queues while the public's part of the MySQL pool is in use.

use axum::routing::any;
use dibs_domain::{id::AccountId, refusal::Code};
use dibs_engine::identity::email;
use dibs_web::RequestContext;
use futures_util::FutureExt;
use reqwest::Method;

use crate::support::{Answer, App};

/// Queues in vain for one read, and then says what becomes of the next.
async fn read_twice_in_a_crowd(cx: RequestContext) -> &'static str {
    let read = || Box::pin(email::former(&cx.site.engine.identity, AccountId(1)));
    // A read that is polled once and then left keeps its place.
    let mut crowd = Vec::from_iter((0..40).map(|_| read()));
    crowd.retain_mut(|read| read.now_or_never().is_none());
    assert_eq!(read().await.unwrap_err().code(), Some(Code::Busy));
    let next = match read().now_or_never() {
        Some(Err(error)) if error.code() == Some(Code::Busy) => "busy",
        Some(_) => "answered",
        None => "queues",
    };
    drop(crowd);
    read().await.expect("a free connection is taken, even with no budget left");
    next
}

#[tokio::test]
async fn a_page_queues_for_three_seconds_in_all_and_a_write_for_each_connection() {
    let routes = dibs::http::routes().route("/twice", any(read_twice_in_a_crowd));
    let app = App::serve(App::start().await.options, routes).await;
    for (method, next) in [(Method::GET, "busy"), (Method::POST, "queues")] {
        let answer = Answer::to(app.visitor().request(method, "/twice")).await;
        assert_eq!(answer.expect(200).text, next);
    }
}
