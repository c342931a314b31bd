//! Tests of sending a coupon to a member list.

use serde_json::json;

use super::Club;
use crate::support::{App, Sent};

const FILE: &str = "Customer ID,Email,Phone,Accepts Email Marketing\n\
    1,ana@x.example,202-555-0143,yes\n\
    2,ben@x.example,,no\n\
    3,,202-555-0144,\n\
    4,,202-555-0144,\n\
    5,,,\n\
    6,fay@x.example,,\n";

#[tokio::test]
async fn every_member_ends_as_one_coupon_or_one_failure_and_a_refusal_stops_the_mail() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let (club, drop) =
        (Club::open(&shop).await, shop.publish(json!({ "stock": 4, "per_person": 2 })).await);
    let (path, asked) =
        (format!("{}/distributions", club.path), json!({ "template_id": drop.id, "notify": true }));
    assert_eq!(shop.owner.post(&path, asked.clone()).await.gist(), "409 conflict");
    assert_eq!(club.load(FILE, &[]).await, "done: 6 added, 0 failed of 6");

    let id = shop.owner.post_once(&path, "once", asked.clone()).await.expect(202).field("id");
    assert_eq!(shop.owner.post_once(&path, "once", asked).await.field("id"), id);
    let sent =
        Sent { owner: shop.owner.clone(), path: format!("{}/distributions/{id}", shop.path) };
    assert_eq!(sent.outcome().await, "done: 4 + 2 of 6");
    assert_eq!(sent.failures().await, ["4 duplicate", "6 sold_out"]);
    let coupons = shop.owner.get(&format!("{}/coupons", drop.path)).await.items();
    let mut holders = Vec::from_iter(coupons.iter().map(|it| it["holder"].as_str().unwrap()));
    holders.sort_unstable();
    assert_eq!(
        holders,
        ["customer:5", "email:ana@x.example", "email:ben@x.example", "phone:+12025550144"]
    );
    assert_eq!(app.count("SELECT CAST(SUM(total) AS SIGNED) FROM mailings").await, 1);
    assert_eq!(sent.workbook("failures.xlsx", "en").await[2][..3], ["6", "6", "fay@x.example"]);

    let form = [("template_id", drop.id.as_str()), ("prefer_phone", "on")];
    let made = shop.owner.submit(&format!("{}/send", club.path), &form).await.expect(303);
    let draft = Sent { owner: shop.owner.clone(), path: made.header("location").to_owned() };
    let page = draft.page().await;
    assert!(page.contains("1 person refused marketing") && !page.contains("Read it again"));
    // Ana's number is in her row's cells, and now also says where her coupon goes.
    assert_eq!(
        (page.matches("+12025550143").count(), page.matches("ana@x.example").count()),
        (2, 1)
    );
    assert_eq!(draft.now().await["status"], "draft");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_page_that_asks_for_a_file_leads_to_each_member_list_with_the_coupon_chosen() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (club, drop) = (Club::open(&shop).await, shop.publish(json!({})).await);
    shop.publish(json!({ "name": "Another" })).await;
    let page = async |path: &str| shop.owner.page(path).await.expect(200).text;
    let upload = format!("{}/distributions/new?template={}", shop.path, drop.id);
    let send = format!("{}/send?template={}", club.path, drop.id);
    assert!(!page(&upload).await.contains(&send));

    club.add("email:ana@x.example").await;
    assert!(page(&upload).await.contains(&send));
    let html = page(&send).await;
    let mut options = html.split("<option").skip(1).filter_map(|it| it.split('>').next());
    assert!(options.any(|tag| tag.contains(&drop.id) && tag.contains("selected")), "{html}");
}
