//! Tests of sign-in links, through the API and through their page.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{Answer, App, Client};

async fn open(node: &App, token: &str) -> Answer {
    node.visitor().post("/session", json!({ "token": token })).await
}

#[tokio::test]
async fn a_link_works_once_within_five_minutes_and_only_inside_its_shop() {
    let app = App::start().await;
    let (shop, other) = (app.shop().await, app.shop().await);
    let (drop, foreign) = (shop.publish(json!({})).await, other.publish(json!({})).await);
    let here = format!("/drops/{}", drop.id);
    for next in [
        format!("/drops/{}", foreign.id),
        format!("{here}/../{}", foreign.id),
        format!("{here}/%2E%2e/{}", foreign.id),
        format!("//x.example{here}"),
        format!("https://x.example{here}"),
        "/account".to_owned(),
        format!("{here}?{}", "a".repeat(500)),
    ] {
        assert_eq!(shop.sign_in_link("7", &next).await.gist(), "422 invalid next", "{next}");
    }
    assert_eq!(shop.sign_in_link(" ", "").await.gist(), "422 invalid customer");

    let token = async |customer: &str| shop.sign_in_link(customer, &here).await.field("token");
    let (second, late) = (app.node(0).await, app.node(6).await);
    let (first, twin) = (token("7").await, token("7").await);
    assert_eq!(open(&late, &first).await.gist(), "401 unauthenticated");
    assert_eq!(open(&app, &first[1..]).await.gist(), "401 unauthenticated");
    // Two links of one new customer race on two nodes. Each works once, and they share an account.
    let race = [(&app, &first), (&second, &first), (&app, &twin), (&second, &twin)];
    let mut answers = join_all(race.map(|(node, token)| open(node, token))).await;
    answers.sort_by_key(|answer| answer.status);
    assert_eq!(Vec::from_iter(answers.iter().map(|it| it.status)), [200, 200, 401, 401]);
    let id = answers[0].field("id");
    assert_eq!(answers[1].field("id"), id);
    open(&app, &token(&"𠮷".repeat(128)).await).await.expect(200);

    let customer = app.visitor().with_cookie(&answers[0].cookie());
    assert_eq!(drop.grab(&customer).await.expect(201).field("holder"), "customer:7");
    assert_eq!(foreign.ask_ticket(&customer).await.gist(), "403 forbidden");
    let gift = foreign.give("customer:7").await.expect(201).field("code");
    customer.submit(&format!("/c/{gift}"), &[]).await.expect(403);
    assert_eq!(foreign.give(&format!("account:{id}")).await.gist(), "422 invalid holder");
    assert_eq!(shop.customer("7").await.get("/wallet").await.items().len(), 1);
    assert!(customer.page("/me").await.expect(200).text.contains("Signed in through"));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_job_fills_the_wallet_that_a_first_link_could_not() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.publish(json!({})).await.give("customer:7").await.expect(201);
    app.sql("ALTER TABLE coupons ADD CONSTRAINT unmoved CHECK (wallet_id IS NULL)").await;
    let customer = shop.customer("7").await;
    assert_eq!(app.count("SELECT COUNT(*) FROM coupons WHERE wallet_id IS NULL").await, 1);

    app.sql("ALTER TABLE coupons DROP CONSTRAINT unmoved").await;
    app.make_wallet_jobs_due().await;
    let app = app.with_workers();
    app.finish_jobs().await;
    assert_eq!(customer.get("/wallet").await.items().len(), 1);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_page_spends_nothing_forgives_a_second_tap_and_asks_before_replacing_a_session() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let link = async || {
        let next = format!("{}/wallet", app.url);
        shop.sign_in_link("7", &next).await.expect(201).field("url").replace(&app.url, "")
    };
    let path = link().await;
    visitor.page(&path).await.expect(200);
    let shown = visitor.page(&path).await.expect(200);
    assert!(shown.text.contains("welcome.js") && shown.text.contains("Café"));

    // Neither tap carries a session, since the first one's answer never arrived.
    let browser = visitor.with_cookie(&shown.cookie());
    browser.submit(&path, &[]).await.expect(303);
    let second = browser.submit(&path, &[]).await.expect(303);
    assert_eq!(second.header("location"), "/wallet");
    assert_eq!(app.count("SELECT COUNT(*) FROM sessions WHERE kind = 'customer'").await, 1);
    let customer = visitor.with_cookie(&second.cookie());
    let elsewhere = visitor.with_cookie(&visitor.page(&path).await.cookie());
    assert!(elsewhere.submit(&path, &[]).await.expect(404).text.contains("no longer works"));
    // Back leads on for as long as the customer is signed in, and revives nothing after.
    customer.page(&path).await.expect(200);
    assert_eq!(customer.submit(&path, &[]).await.expect(303).header("location"), "/wallet");
    customer.submit("/sign-out", &[]).await.expect(303);
    browser.submit(&path, &[]).await.expect(404);

    let (ana, path) = (app.shopper().await, link().await);
    let has_wallet = async |client: &Client| client.get("/wallet").await.status == 200;
    for asked in [ana.page(&path).await, ana.submit(&path, &[]).await] {
        let text = asked.expect(200).text;
        assert!(text.contains("already signed in") && !text.contains("welcome.js"));
    }
    let id = ana.get("/account").await.expect(200).field("id");
    let switched = ana.submit(&path, &[("replace", &id)]).await.expect(303);
    assert!(!has_wallet(&ana).await && has_wallet(&visitor.with_cookie(&switched.cookie())).await);
}
