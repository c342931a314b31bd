//! Tests that a node which knows a sold-out drop's winners still gives every claim MySQL's answer.

use dibs_domain::{
    account::{AccountKind, Shopper},
    id::ClaimableId,
    refusal::Code,
};
use dibs_engine::claims::{self, Solution};
use futures_util::future::join_all;
use serde_json::json;

use crate::support::{App, Client, DropUnderTest};

/// Sends a node enough claims that it reads the winners.
async fn refuse_a_crowd(node: &App, drop: &DropUnderTest, loser: &Client) {
    let account = loser.get("/account").await.field("id").parse().unwrap();
    let (shopper, id) = (Shopper { account, kind: AccountKind::Full }, drop.id.parse().unwrap());
    let (cx, no_proof) = (&node.engine.claims, Solution { challenge: None, number: None });
    let claim = async || {
        let ticket = claims::ticket(cx, shopper, ClaimableId::Drop(id), &no_proof).await.unwrap();
        let refusal = claims::claim(cx, shopper, id, &ticket).await.unwrap_err();
        assert_eq!(refusal.code(), Some(Code::SoldOut));
    };
    claim().await;
    join_all((0..1_000).map(|_| claim())).await;
}

#[tokio::test]
async fn winners_keep_their_answers_and_a_crowd_is_not_looked_up() {
    let app = App::start().await;
    let (drop, [ana, ben, cy]) =
        (app.shop().await.publish(json!({ "stock": 1 })).await, app.people().await);
    let proxied = app.proxied("by_holder").await;
    let here = |shopper: &Client| shopper.at(&proxied.node.url);
    let won = drop.ticket(&ana).await;
    drop.claim(&ana, &won).await.expect(201);
    refuse_a_crowd(&proxied.node, &drop, &ben).await;

    let look_ups = proxied.queries();
    assert_eq!(drop.grab(&here(&cy)).await.gist(), "409 sold_out");
    assert_eq!(proxied.queries(), look_ups);
    assert_eq!(drop.claim(&here(&ana), &won).await.gist(), "200");
    assert_eq!(drop.grab(&here(&ana)).await.gist(), "409 limit_reached");

    // On another node, the drop is restocked and sells out again.
    drop.restock(1).await.expect(200);
    let won = drop.ticket(&cy).await;
    drop.claim(&cy, &won).await.expect(201);
    assert_eq!(drop.claim(&here(&cy), &won).await.gist(), "200");

    refuse_a_crowd(&proxied.node, &drop, &ben).await;
    let (shop, id) =
        (drop.path.split("/templates").next().unwrap(), drop.claim(&cy, &won).await.field("id"));
    drop.owner.post(&format!("{shop}/coupons/{id}/revoke"), json!({})).await.expect(200);
    drop.grab(&here(&ben)).await.expect(201);
    app.assert_books_balance().await;
}
