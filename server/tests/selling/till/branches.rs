//! Tests of the branch that a till books to, and of who may open it.

use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Client};

/// Returns the same browser once it has stored the answer's cookie.
fn keeping(client: &Client, answer: &Answer) -> Client {
    let session = client.cookie.split(';').next().unwrap();
    client.with_cookie(&format!("{session}; {}", answer.cookie()))
}

#[tokio::test]
async fn after_an_order_the_next_coupon_is_booked_to_the_same_branch() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (north, till) = (shop.branch("North").await, format!("{}/till", shop.path));
    let order = shop.sale(&[("A", 5, 5)], json!({})).await.buy(&shop.owner, 0, 1).await;
    let scan = format!("{till}?code={}&branch={north}", order.field("token"));
    let owner = keeping(&shop.owner, &shop.owner.page(&scan).await.expect(200));
    let pay = [("step", "pay"), ("once", "1")];
    owner.submit(&format!("{till}/orders/{}", order.field("id")), &pay).await.expect(303);

    // The menu's link names no branch.
    assert!(owner.page(&till).await.text.contains(&format!("value=\"{north}\"")));
    let redeem = async |owner: &Client, once: &str| {
        let code = shop.coupon(json!({})).await;
        let fields = [("step", "redeem"), ("code", &code), ("bill", "10"), ("once", once)];
        owner.submit(&till, &fields).await.expect(303);
    };
    redeem(&owner, "2").await;
    let at_north = format!("SELECT COUNT(*) FROM redemptions WHERE branch_id = {north}");
    assert_eq!(app.count(&at_north).await, 1);

    let left = owner.submit(&format!("{till}/branch"), &[("branch", "")]).await.expect(303);
    redeem(&keeping(&owner, &left), "3").await;
    assert_eq!(app.count("SELECT COUNT(*) FROM redemptions WHERE branch_id IS NULL").await, 1);
}

#[tokio::test]
async fn staff_of_several_branches_book_to_one_of_those_or_not_at_all() {
    let app = App::start().await;
    let shop = app.shop().await;
    let own = [shop.branch("North").await, shop.branch("South").await];
    let (west, code) = (shop.branch("West").await, shop.coupon(json!({})).await);
    let manager = shop.hire(&app, json!({ "role": "manager", "branches": own })).await;
    let manager = manager.with_cookie(&format!("{}; dibs_till_branch={west}", manager.cookie));
    for (branch, status) in [("", 422), ("West", 422), ("Nowhere", 422), ("South", 303)] {
        let fields = [
            ("step", "redeem"),
            ("code", &code),
            ("bill", "10"),
            ("once", "1"),
            ("branch", branch),
        ];
        manager.submit(&format!("{}/till", shop.path), &fields).await.expect(status);
    }
}

#[tokio::test]
async fn a_removed_cashier_is_told_what_to_do_and_learns_no_more_than_a_stranger() {
    let app = App::start().await;
    let shop = app.shop().await;
    let cashier = shop.hire(&app, json!({ "role": "cashier" })).await;
    let id = cashier.get("/account").await.field("id");
    shop.owner.delete(&format!("{}/staff/{id}", shop.path)).await.expect(204);
    let page = cashier.page(&format!("{}/till", shop.path)).await.expect(404).text;
    assert!(page.contains("Ask your manager for a new invitation"));
    let nowhere = cashier.page("/shops/1/till").await.expect(404).text;
    assert_eq!(page.replace(&shop.path, "/shops/1"), nowhere);
}

#[tokio::test]
async fn a_link_on_another_site_fills_a_code_in_and_does_not_try_it() {
    let app = App::start().await;
    let shop = app.shop().await;
    let path = format!("{}/till?code=NOSUCHCODE", shop.path);
    let followed = shop.owner.request(Method::GET, &path).header("sec-fetch-site", "cross-site");
    let page = Answer::to(followed).await.expect(200).text;
    assert!(page.contains("value=\"NOSUCHCODE\""), "{page}");
    assert_ne!(shop.owner.page(&path).await.status, 200);
}
