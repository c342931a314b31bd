//! Tests of deleting data: accounts by their owners, and uploaded lists after 30 days.

use dibs_engine::distributions;
use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Client, Inbox, PASSWORD, Shop, cart};

async fn delete(who: &Client, password: &str) -> Answer {
    Answer::to(who.api(Method::DELETE, "/account").json(&json!({ "password": password }))).await
}

#[tokio::test]
async fn a_shopper_takes_their_data_and_leaves_and_the_books_still_balance() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let join = async || {
        let body = json!({ "username": "ana", "password": PASSWORD, "email": "a@x.example" });
        let ana = app
            .visitor()
            .with_cookie(&app.visitor().post("/accounts", body).await.expect(201).cookie());
        ana.submit(&inbox.take("a@x.example").await.link("/verify/"), &[]).await.expect(303);
        ana
    };
    let (ana, shop) = (join().await, app.shop().await);
    let (drop, sale) = (
        shop.publish(json!({ "per_person": 2 })).await,
        shop.sale(&[("A", 1, 1)], json!({})).await,
    );
    let codes = [drop.grab(&ana).await.field("code"), drop.grab(&ana).await.field("code")];
    drop.grab(&app.shopper().await).await.expect(201);
    shop.checkout().await.buy("1", cart(&[&codes[0]], &[900])).await;
    sale.buy(&ana, 0, 1).await.expect(201);

    let copy = ana.get("/account/export").await.expect(200);
    let coupons = Vec::from_iter(
        copy.json["coupons"].as_array().unwrap().iter().map(|it| (&it["code"], &it["state"])),
    );
    assert_eq!(coupons, [(&json!(codes[0]), &json!("used")), (&json!(codes[1]), &json!("unused"))]);
    assert_eq!(
        (&copy.json["account"]["email"], &copy.json["orders"][0]["product"]),
        (&json!("a@x.example"), &json!("Shoe A"))
    );
    assert_eq!(copy.json["coupon_uses"][0]["discount"], "300");
    assert!(!copy.text.contains("argon2"));
    let sent = shop.publish(json!({})).await.give("email:a@x.example").await.field("code");

    let other_device =
        app.visitor().with_cookie(&app.visitor().sign_in("ana", PASSWORD).await.cookie());
    assert_eq!(delete(&ana, "not the password").await.gist(), "422 invalid password");
    delete(&ana, PASSWORD).await.expect(204);
    assert!(!other_device.is_signed_in().await);
    app.visitor().sign_in("a@x.example", PASSWORD).await.expect(401);
    assert_eq!(
        app.count("SELECT COUNT(*) FROM accounts WHERE username = 'ana' OR email = 'a@x.example'")
            .await,
        0
    );
    assert_eq!(drop.stored().await["issued"], 3);
    app.assert_books_balance().await;

    let again = join().await;
    assert_eq!(
        Vec::from_iter(again.get("/wallet").await.items().iter().map(|it| it["code"].clone())),
        [sent]
    );
    let own = Shop::open(again.clone()).await;
    assert!(
        delete(&again, PASSWORD).await.expect(409).field("detail").contains("only owner of Café")
    );
    own.hire(&app, json!({ "role": "owner" })).await;
    delete(&again, PASSWORD).await.expect(204);
}

#[tokio::test]
async fn coupons_sent_to_an_address_outlast_an_account_that_is_deleted_just_after_verifying() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let join = async || {
        let body = json!({ "username": "ana", "password": PASSWORD, "email": "a@x.example" });
        let made = app.visitor().post("/accounts", body).await.expect(201);
        let ana = app.visitor().with_cookie(&made.cookie());
        ana.submit(&inbox.take("a@x.example").await.link("/verify/"), &[]).await.expect(303);
        (ana, made.field("id"))
    };
    let drop = app.shop().await.publish(json!({})).await;
    let code = drop.give("email:a@x.example").await.field("code");
    let (ana, deleted) = join().await;
    delete(&ana, PASSWORD).await.expect(204);
    // This brings forward the job that fills the wallet a second time.
    app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE payload LIKE '%fill_wallet%'").await;
    app.finish_jobs().await;
    assert_eq!(app.count("SELECT COUNT(wallet_id) FROM coupons").await, 0);
    // A list's batch that commits during the deletion leaves the coupon there after all.
    app.sql(&format!("UPDATE coupons SET wallet_id = {deleted}; INSERT IGNORE INTO wallet_entries SELECT wallet_id, id FROM coupons")).await;
    let (again, id) = join().await;
    assert_eq!(again.get("/wallet").await.items()[0]["code"], code);

    // A migration frees the coupons that the first release left in a deleted account's wallet.
    app.sql(&format!("UPDATE coupons SET wallet_id = {deleted}; INSERT IGNORE INTO wallet_entries SELECT wallet_id, id FROM coupons")).await;
    let migrations = std::fs::read_dir("../migrations").unwrap().map(|file| file.unwrap().path());
    for path in migrations.filter(|path| path.to_string_lossy().contains("deleted_accounts")) {
        app.sql(&std::fs::read_to_string(path).unwrap()).await;
    }
    assert_eq!(app.count(&format!("SELECT COUNT(*) FROM coupons WHERE wallet_id = {id}")).await, 1);
}

#[tokio::test]
async fn a_list_is_erased_after_thirty_days_and_its_coupons_can_still_be_recalled() {
    let app = App::start().await.with_workers();
    let (drop, file) =
        (app.shop().await.publish(json!({})).await, "email,Zelda\na@x.example,Zelda\nZelda,");
    let (old, draft) = (drop.send(file, &[]).await, drop.send(file, &[("draft", "true")]).await);
    assert_eq!(old.outcome().await, "done: 1 + 1 of 2");
    old.workbook("issued.xlsx", "en").await;
    app.finish_jobs().await;
    let traces = "SELECT (SELECT COUNT(*) FROM file_chunks) + (SELECT COUNT(*) FROM distributions WHERE survey LIKE '%Zelda%') + \
                  (SELECT COUNT(*) FROM distribution_batches WHERE content LIKE '%Zelda%') + \
                  (SELECT COUNT(*) FROM distribution_failures WHERE value <> '')";
    for (days, left) in [(29, 8), (2, 0)] {
        let back = format!(
            "created_at = created_at - INTERVAL {days} DAY, started_at = started_at - INTERVAL {days} DAY"
        );
        app.sql(&format!("UPDATE distributions SET {back}")).await;
        distributions::erase_old(&app.engine.distributions).await.unwrap();
        assert_eq!(app.count(traces).await, left);
    }
    assert_eq!(
        (old.failures().await, draft.now().await["status"].clone()),
        (vec!["3 invalid".into()], json!("cancelled"))
    );
    assert!(
        old.owner
            .get(&format!("{}/issued.xlsx", old.path))
            .await
            .expect(404)
            .text
            .contains("deleted")
    );
    old.owner.post(&format!("{}/revoke", old.path), json!({})).await;
    app.finish_jobs().await;
    assert_eq!(drop.stored().await["issued"], 0);
    app.assert_books_balance().await;
}
