//! Tests of bot protection: verified email, and proof of work.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{App, Client, in_minutes};

/// Solves a proof-of-work challenge, using only what the API's documentation says.
async fn solve(shopper: &Client, claimable: &str) -> Value {
    let asked = shopper.post(&format!("{claimable}/challenges"), json!({})).await.expect(201);
    let (salt, digest) = (asked.field("salt"), hex::decode(asked.field("digest")).unwrap());
    let limit = asked.number("limit");
    let search =
        move || (0..limit).find(|n| Sha256::digest(format!("{salt}{n}"))[..] == digest[..]);
    json!({ "challenge": asked.field("challenge"), "number": tokio::task::spawn_blocking(search).await.unwrap().unwrap() })
}

#[tokio::test]
async fn a_solution_found_in_the_countdown_is_good_for_one_win_of_one_account_at_one_drop() {
    let app = App::start().await;
    let (shop, [ana, bo]) = (app.shop().await, app.people().await);
    let drop = shop
        .publish(json!({ "proof_of_work": true, "per_person": 5, "opens_at": in_minutes(30) }))
        .await;
    let other = shop.publish(json!({ "proof_of_work": true })).await;
    let (path, late) = (format!("/drops/{}", drop.id), app.node(45).await);
    assert_eq!(ana.get(&path).await.json["proof_of_work"], true);
    let solution = solve(&ana, &path).await;
    let ticket = async |shopper: &Client, id: &str, sent: &Value| {
        shopper.post(&format!("/drops/{id}/tickets"), sent.clone()).await
    };
    assert_eq!(ticket(&ana, &drop.id, &solution).await.gist(), "409 not_open");
    drop.edit(json!({ "opens_at": in_minutes(-1) })).await.expect(200);

    let guess = json!({ "challenge": solution["challenge"], "number": solution["number"].as_i64().unwrap() + 1 });
    for (shopper, id, sent, gist) in [
        (&ana, &drop.id, &json!({}), "403 forbidden"),
        (&ana, &drop.id, &guess, "403 bad_ticket"),
        (&bo, &drop.id, &solution, "403 bad_ticket"),
        (&ana, &other.id, &solution, "403 bad_ticket"),
        (&ana.at(&late.url), &drop.id, &solution, "403 bad_ticket"),
    ] {
        assert_eq!(ticket(shopper, id, sent).await.gist(), gist, "{sent}");
    }
    let page = ana.page(&path).await.text;
    assert!(page.contains("needs JavaScript") && page.contains(r#"ticket&quot;:null"#), "{page}");

    let mut wins = Vec::new();
    for status in [201, 200, 200] {
        let sealed = ticket(&ana, &drop.id, &solution).await.expect(201).field("ticket");
        wins.push(drop.claim(&ana, &sealed).await.expect(status).field("id"));
    }
    assert_eq!((&wins[0], &drop.stored().await["issued"]), (&wins[2], &json!(1)));
}

#[tokio::test]
async fn a_sale_can_ask_for_both_and_tells_an_unverified_shopper_what_to_do() {
    let app = App::start().await;
    let (shop, verified, ana) =
        (app.shop().await, app.shopper().await, app.visitor().register("ana").await);
    let sale =
        shop.sale(&[("A", 5, 5)], json!({ "verified_only": true, "proof_of_work": true })).await;
    let drop = shop.publish(json!({ "verified_only": true })).await;
    let offer = format!("/offers/{}", sale.offers[0]);
    for refused in [sale.ticket(&ana, 0).await, drop.ask_ticket(&ana).await] {
        assert!(refused.expect(403).field("detail").contains("verified email"));
    }
    for page in [&offer, &format!("/drops/{}", drop.id)] {
        let html = ana.page(page).await.text;
        assert!(
            html.contains("Verify your email to take part") && !html.contains("name=\"ticket\""),
            "{html}"
        );
    }
    drop.grab(&verified).await.expect(201);
    assert!(sale.ticket(&verified, 0).await.expect(403).field("detail").contains("challenge"));
    let ticket = verified.post(&format!("{offer}/tickets"), solve(&verified, &offer).await).await;
    sale.order(&verified, 0, &ticket.field("ticket"), 1).await.expect(201);
}
