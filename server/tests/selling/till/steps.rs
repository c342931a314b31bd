//! Tests that each step of a sale has an address, which Back and the language switch can open again.

use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn an_address_shows_the_charge_and_never_redeems() {
    let app = App::start().await;
    let shop = app.shop().await;
    let address =
        format!("{}/till?code={}&bill=12.50&once=1", shop.path, shop.coupon(json!({})).await);
    let page = shop.owner.page(&format!("{address}&step=charge")).await.expect(200).text;
    assert!(page.contains("<strong>$9.50<"), "{page}");
    assert!(page.contains("once=1&amp;step=charge"), "the language switch returns here: {page}");
    shop.owner.page(&format!("{address}&step=redeem")).await.expect(200);
    assert_eq!(app.count("SELECT COUNT(*) FROM redemptions").await, 0);
}

#[tokio::test]
async fn a_refused_press_returns_to_its_step_which_says_why() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (code, till) = (shop.coupon(json!({})).await, format!("{}/till", shop.path));
    let press = async |bill: &str, once: &str| {
        let fields = [
            ("step", "redeem"),
            ("code", &code),
            ("bill", bill),
            ("once", once),
            ("redirects", "true"),
        ];
        let answer = shop.owner.submit(&till, &fields).await.expect(303);
        shop.owner.page(answer.header("location")).await
    };
    assert!(press("ten", "1").await.expect(422).text.contains("value=\"ten\""));
    assert!(press("10", "2").await.expect(200).text.contains("Redeemed."));
    assert!(press("10", "3").await.expect(409).text.contains("already used"));
}

#[tokio::test]
async fn guesses_by_address_are_limited_and_reloading_one_counts_once() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.publish(json!({ "public_code": "HELLO" })).await;
    let look_up =
        async |code: &str| shop.owner.page(&format!("{}/till?code={code}", shop.path)).await;
    for _reload in 0..25 {
        look_up("GUESS0").await.expect(404);
    }
    look_up("HELLO").await.expect(200);
    for n in 1..20 {
        look_up(&format!("GUESS{n}")).await.expect(404);
    }
    look_up("HELLO").await.expect(429);
}
