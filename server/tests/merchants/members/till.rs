//! Tests of finding a customer's coupons at the till.

use serde_json::json;

use super::Club;
use crate::support::{App, Shop};

const NUMBER: &str = "+12025550143";

#[tokio::test]
async fn the_till_lists_what_a_customer_can_use_in_this_shop_and_nothing_else() {
    let app = App::start().await.with_workers();
    let (shop, other) = (app.shop().await, app.shop().await);
    let cashier = shop.hire(&app, json!({ "role": "cashier" })).await;
    let (ana, till) = (app.shopper().await, format!("{}/till", shop.path));
    let address = app.email_of(&ana).await;
    let give = async |shop: &Shop, holder: &str| {
        shop.publish(json!({})).await.give(holder).await.expect(201).field("code")
    };
    let grab = async |shop: &Shop| {
        shop.publish(json!({})).await.grab(&ana).await.expect(201).field("code")
    };
    let phone = format!("phone:{NUMBER}");
    let codes = [
        ("texted", give(&shop, &phone).await),
        ("by id", give(&shop, "customer:7").await),
        ("grabbed", grab(&shop).await),
        ("expired", give(&shop, &phone).await),
        ("a stranger's", give(&shop, "phone:+12025550144").await),
        ("texted elsewhere", give(&other, &phone).await),
        ("grabbed elsewhere", grab(&other).await),
    ];
    app.expire(&codes[3].1).await;
    let listed = async |typed: &str| {
        let page = cashier.page(&format!("{till}?code={typed}")).await.expect(200).text;
        let shown = codes.iter().filter(|(_, code)| page.contains(&format!("code={code}")));
        Vec::from_iter(shown.map(|(name, _)| *name))
    };
    assert_eq!(listed("(202) 555-0143").await, ["texted"]);
    assert_eq!(listed(&address.to_uppercase()).await, ["grabbed"]);

    Club::open(&shop).await.load(format!("Customer ID,Phone\n7,{NUMBER}"), &[]).await;
    app.sql(&format!(
        "UPDATE accounts SET phone = '{NUMBER}' WHERE email = '{address}'; \
         INSERT INTO verified_phones (phone, account_id) SELECT phone, id FROM accounts WHERE phone = '{NUMBER}'"
    ))
    .await;
    assert_eq!(listed("2025550143").await, ["texted", "by id", "grabbed"]);

    // Customers with no coupon are no wrong guesses, and a public code may look like a number.
    for last in 10..35 {
        let page = cashier.page(&format!("{till}?code=20255502{last}")).await.expect(200);
        assert!(page.text.contains("has no coupon that can be used"));
    }
    shop.publish(json!({ "name": "Call us", "public_code": "2025550199" })).await;
    assert!(cashier.page(&format!("{till}?code=2025550199")).await.text.contains("Call us"));
}

#[tokio::test]
async fn a_members_number_finds_what_they_grabbed_after_signing_in_by_address() {
    let app = App::start().await.with_workers();
    let (shop, other, ana) = (app.shop().await, app.shop().await, app.shopper().await);
    let address = app.email_of(&ana).await;
    let here = shop.publish(json!({})).await.grab(&ana).await.expect(201).field("code");
    let elsewhere = other.publish(json!({})).await.grab(&ana).await.expect(201).field("code");
    let listed = async || {
        let page = shop.owner.page(&format!("{}/till?code=2025550143", shop.path)).await.text;
        [&here, &elsewhere].map(|code| page.contains(&format!("code={code}")))
    };
    assert_eq!(listed().await, [false, false]);
    Club::open(&shop).await.load(format!("Email,Phone\n{address},{NUMBER}"), &[]).await;
    assert_eq!(listed().await, [true, false]);
}

#[tokio::test]
async fn a_customer_id_finds_a_members_coupons_and_nobody_elses() {
    let app = App::start().await.with_workers();
    let (shop, other) = (app.shop().await, app.shop().await);
    let own = shop.publish(json!({ "holder_only": true })).await;
    let mut codes = Vec::new();
    for holder in ["customer:M-007", &format!("phone:{NUMBER}"), "customer:M-008"] {
        codes.push(own.give(holder).await.expect(201).field("code"));
    }
    Club::open(&shop).await.load(format!("Customer ID,Phone\nM-007,{NUMBER}"), &[]).await;
    Club::open(&other).await.load("Customer ID\nM-008".to_owned(), &[]).await;
    let look_up =
        async |typed: &str| shop.owner.page(&format!("{}/till?code={typed}", shop.path)).await;

    let page = look_up("M-007").await.expect(200).text;
    let shown = Vec::from_iter(codes.iter().map(|code| page.contains(&format!("code={code}"))));
    assert_eq!(shown, [true, true, false]);
    assert_eq!(
        page.matches("holder=M-007").count(),
        1,
        "only its own coupon is spared the question"
    );
    look_up("M-008").await.expect(404);

    shop.publish(json!({ "name": "Secret agent", "public_code": "M007" })).await;
    assert!(look_up("M-007").await.text.contains("Secret agent"));
}

#[tokio::test]
async fn an_id_that_reads_as_someone_elses_number_shows_only_its_member() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let template = shop.publish(json!({})).await;
    let member = template.give("phone:+12025550199").await.expect(201).field("code");
    let stranger = template.give(&format!("phone:{NUMBER}")).await.expect(201).field("code");
    Club::open(&shop)
        .await
        .load("Customer ID,Phone\n2025550143,+12025550199".to_owned(), &[])
        .await;
    for (typed, expected) in [("2025550143", [true, false]), ("%2B12025550143", [false, true])] {
        let page = shop.owner.page(&format!("{}/till?code={typed}", shop.path)).await.text;
        assert_eq!(
            [&member, &stranger].map(|code| page.contains(&format!("code={code}"))),
            expected
        );
    }
}
