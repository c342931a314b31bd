//! Tests that a ticket works only for its own account and drop, and only in time.

use serde_json::json;

use crate::support::{App, in_minutes};

#[tokio::test]
async fn a_forged_or_borrowed_ticket_wins_nothing() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (drop, other_drop) = (shop.publish(json!({})).await, shop.publish(json!({})).await);
    let (ana, ben) = (app.shopper().await, app.shopper().await);
    let ticket = drop.ticket(&ana).await;

    let mut bad = vec![String::new(), "x".repeat(5_000), ticket[1..].to_owned()];
    bad.extend([drop.ticket(&ben).await, other_drop.ticket(&ana).await]);
    bad.extend((0..ticket.len()).map(|at| {
        let other = if &ticket[at..=at] == "A" { "Q" } else { "A" };
        format!("{}{other}{}", &ticket[..at], &ticket[at + 1..])
    }));
    for bad in bad {
        assert_eq!(drop.claim(&ana, &bad).await.gist(), "403 bad_ticket", "{bad}");
    }
    assert_eq!(drop.claim(&app.visitor(), &ticket).await.gist(), "401 unauthenticated");
    assert_eq!(drop.stored().await["issued"], 0);
    drop.claim(&ana, &ticket).await.expect(201);
}

#[tokio::test]
async fn an_early_ticket_wins_nothing_even_from_a_node_whose_clock_is_ahead() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "opens_at": in_minutes(5) })).await;
    let ana = app.shopper().await;
    assert_eq!(drop.ask_ticket(&ana).await.gist(), "409 not_open");

    let hasty = ana.at(&app.node(6).await.url);
    let ticket = drop.ticket(&hasty).await;
    for shopper in [&hasty, &ana] {
        assert_eq!(drop.claim(shopper, &ticket).await.gist(), "409 not_open");
    }
    assert_eq!(drop.stored().await["issued"], 0);
}

#[tokio::test]
async fn a_ticket_lasts_ten_minutes_by_the_clock_of_mysql() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "opens_at": in_minutes(-60) })).await;
    let ana = app.shopper().await;
    let slow = ana.at(&app.node(-11).await.url);
    let expired = drop.ticket(&slow).await;
    for shopper in [&slow, &ana] {
        assert_eq!(drop.claim(shopper, &expired).await.gist(), "403 bad_ticket");
    }
    let aging = drop.ticket(&ana.at(&app.node(-7).await.url)).await;
    let won = drop.claim(&ana, &aging).await.expect(201);

    // To this node the ticket has expired, yet it may be a winner asking again.
    let later = ana.at(&app.node(30).await.url);
    assert_eq!(drop.claim(&later, &aging).await.expect(200).field("code"), won.field("code"));
}

#[tokio::test]
async fn drafts_and_private_templates_do_not_exist_for_shoppers() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    for hidden in
        [shop.draft(json!({})).await, shop.publish(json!({ "audience": "private" })).await]
    {
        assert_eq!(hidden.ask_ticket(&ana).await.gist(), "404 not_found");
        ana.get(&format!("/drops/{}", hidden.id)).await.expect(404);
        ana.page(&format!("/drops/{}", hidden.id)).await.expect(404);
    }
    assert!(ana.get("/drops").await.items().is_empty());
}
