//! Tests that each own code goes to one coupon, however that is issued.

use futures_util::future::join_all;
use serde_json::json;

use super::{add, codes};
use crate::support::{App, Inbox, Sent, eventually, in_minutes};

#[tokio::test]
async fn every_way_of_issuing_gives_the_next_code_and_none_is_given_again() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, [ana, ben]) = (app.shop().await, app.people::<2>().await);
    let link = "https://store.example/discount/{code}";
    let drop = shop.publish(json!({ "stock": 0, "own_codes": true, "own_code_link": link })).await;
    assert_eq!(add(&drop, "0042\naB-x\nC3\nd 4&\nE5\nF6\n").await, "done: 6 added");

    // A claim whose commit fails uses up no code.
    let ticket = drop.ticket(&ana).await;
    app.sql("ALTER TABLE coupons ADD CONSTRAINT outage CHECK (own_code <> '0042')").await;
    assert!(drop.claim(&ana, &ticket).await.status >= 500);
    app.sql("ALTER TABLE coupons DROP CONSTRAINT outage").await;
    for status in [201, 200] {
        assert_eq!(drop.claim(&ana, &ticket).await.expect(status).field("own_code"), "0042");
    }
    assert_eq!(ana.get("/wallet").await.items()[0]["own_code"], "0042");
    let given = drop.give("customer:1").await.expect(201);
    assert_eq!(given.field("own_code"), "aB-x");
    let claim = json!({ "template_id": drop.id, "holder": "customer:2" });
    let claimed = shop.owner.put(&format!("{}/claims/a", shop.path), claim).await;
    assert_eq!(claimed.expect(201).field("own_code"), "C3");

    let list = drop.send("cy@x.example", &[("notify", "true")]).await;
    assert_eq!(list.outcome().await, "done: 1 + 0 of 1");
    assert_eq!(list.workbook("issued.xlsx", "en").await[1][1], "d 4&");
    let (mail, applies) = (inbox.take("cy@x.example").await, "store.example/discount/d%204%26");
    assert!(
        mail.subject.contains("Café") && mail.body.contains("Your code: d 4&"),
        "{}",
        mail.body
    );
    assert!(mail.body.contains(applies) && mail.html.contains(applies), "{}", mail.html);
    let made = shop.owner.post(&format!("{}/codes", drop.path), json!({ "count": 1 })).await;
    let path = format!("{}/distributions/{}", shop.path, made.expect(202).field("id"));
    let flyers = Sent { owner: shop.owner.clone(), path };
    flyers.outcome().await;
    assert_eq!(flyers.workbook("issued.xlsx", "en").await[1][0], "E5");

    for revoked in [format!("{}/coupons/{}", shop.path, given.field("id")), list.path] {
        shop.owner.post(&format!("{revoked}/revoke"), json!({})).await.expect(200);
    }
    let recalled = "SELECT COUNT(*) FROM coupons WHERE state = 'revoked'";
    eventually("the list was recalled", async || app.count(recalled).await == 2).await;
    assert_eq!(drop.give("customer:1").await.expect(201).field("own_code"), "F6");
    assert_eq!(drop.grab(&ben).await.gist(), "409 sold_out");
    assert_eq!(add(&drop, "aB-x\nG7\n").await, "done: 1 added, 1 failed");
    assert_eq!(drop.grab(&ben).await.expect(201).field("own_code"), "G7");
    app.assert_audit_names(&[
        ("UPDATE coupons SET own_code = 'C3'", "one own code went to 7 coupons"),
        (
            "UPDATE own_code_issues SET coupon_id = 5",
            "does not have the own code that it was given",
        ),
        ("DELETE FROM own_code_issues", "has issued 7 coupons, but given 0 own codes"),
    ])
    .await;
}

#[tokio::test]
async fn a_crowd_on_two_nodes_and_a_draw_each_win_different_codes() {
    let app = App::start().await.with_workers();
    let (shop, other, crowd) = (app.shop().await, app.node(0).await, app.shoppers(60).await);
    let urls = [&app.url, &other.url];
    let crowd = Vec::from_iter(crowd.iter().zip(urls.iter().cycle()).map(|(it, url)| it.at(url)));
    for (per_person, letter) in [(1, "A"), (2, "B")] {
        let drop = shop.publish(json!({ "stock": 0, "per_person": per_person })).await;
        // The nodes cache the drop here, before it has own codes.
        let tickets = join_all(crowd.iter().map(|one| drop.ticket(one))).await;
        let file = codes(40).replace('C', letter);
        assert_eq!(add(&drop, &file).await, "done: 40 added");
        let claims = crowd.iter().zip(&tickets).map(|(one, ticket)| drop.claim(one, ticket));
        let (wins, losses): (Vec<_>, Vec<_>) =
            join_all(claims).await.into_iter().partition(|answer| answer.status == 201);
        assert!(losses.iter().all(|answer| answer.gist() == "409 sold_out"));
        let mut won = Vec::from_iter(wins.iter().map(|answer| answer.field("own_code")));
        won.sort_by_key(|code| (code.len(), code.clone()));
        assert_eq!(won, Vec::from_iter(file.lines()));
    }

    let (opens, closes) = (in_minutes(-60), in_minutes(60));
    let fields =
        json!({ "stock": 0, "allocation": "draw", "opens_at": opens, "closes_at": closes });
    let draw = shop.draft(fields).await;
    assert_eq!(add(&draw, "D1").await, "done: 1 added");
    draw.step("publish").await.expect(200);
    for one in &crowd[..2] {
        let ticket = json!({ "ticket": draw.ticket(one).await });
        one.post(&format!("/drops/{}/entries", draw.id), ticket).await.expect(201);
    }
    draw.close().await;
    let prizes = "SELECT COUNT(DISTINCT own_code) FROM coupons WHERE source = 'draw'";
    eventually("it was drawn", async || app.count(prizes).await == 1).await;
    assert_eq!(add(&draw, "D2").await, "done: 1 added");
    eventually("the next in line won", async || app.count(prizes).await == 2).await;
    app.assert_books_balance().await;
}
