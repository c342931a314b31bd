//! Giving a coupon to one person.

use serde_json::json;

use crate::support::{Answer, App, Shop};

async fn give(shop: &Shop, template: &str, to: &str, kind: &str) -> Answer {
    let once = rand::random::<u64>().to_string();
    let fields = [("template", template), ("to", to), ("kind", kind), ("once", once.as_str())];
    shop.owner.submit(&format!("{}/give", shop.path), &fields).await
}

#[tokio::test]
async fn a_person_is_named_in_any_way_and_the_page_then_has_the_link() {
    let app = App::start().await;
    let shop = app.shop().await;
    let draft = shop.draft(json!({ "audience": "private" })).await;
    app.visitor().register("ana").await;
    let cases = [
        ("Bo@X.example", "", "bo@x.example"),
        ("(212) 736-5000", "", "+12127365000"),
        ("Ana", "", "holder=account"),
        ("2127365001", "customer", "holder=customer%3A2127365001"),
    ];
    for (to, kind, shown) in cases {
        let given = give(&shop, &draft.id, to, kind).await.expect(303);
        let page = shop.owner.page(given.header("location")).await.expect(200).text;
        assert!(
            page.contains(shown) && page.contains("/c/") && page.contains("Coupon given."),
            "{to}"
        );
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_double_tap_gives_one_coupon_and_queues_one_mail() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (drop, path) =
        (shop.publish(json!({ "per_person": 5 })).await, format!("{}/give", shop.path));
    let fields =
        [("template", drop.id.as_str()), ("to", "bo@x.example"), ("notify", "on"), ("once", "1")];
    let (first, second) =
        tokio::join!(shop.owner.submit(&path, &fields), shop.owner.submit(&path, &fields));
    assert_eq!(first.expect(303).header("location"), second.expect(303).header("location"));
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons").await, 1);
    assert_eq!(app.count("SELECT COUNT(*) FROM jobs WHERE payload LIKE '%mail_coupon%'").await, 1);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_refusal_stays_beside_its_field_with_what_was_typed() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (drop, last) = (shop.publish(json!({})).await, shop.publish(json!({ "stock": 1 })).await);
    drop.give("email:bo@x.example").await.expect(201);
    last.give("customer:1").await.expect(201);
    let cases = [
        (drop.id.as_str(), "nobody", "No account has that username"),
        (drop.id.as_str(), "555-01", "Enter a phone number"),
        (drop.id.as_str(), "bo@x.example", "as one person may"),
        (last.id.as_str(), "cy@x.example", "None of these is left"),
        ("", "cy@x.example", "This is required"),
    ];
    for (template, to, words) in cases {
        let page = give(&shop, template, to, "").await.text;
        let error = page.split_once("class=\"error\">").expect(words).1;
        assert!(error.contains(words) && page.contains(&format!("value=\"{to}\"")), "{words}");
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons").await, 2);
}
