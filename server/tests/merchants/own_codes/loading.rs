//! Tests of loading own codes, and of the stock that they make.

use serde_json::json;

use super::{add, codes, outcome, post, upload};
use crate::support::{App, eventually};

const SHOPIFY: &str = "Name,Value,Value Type,Times Used In Total,Status\n\
    007,-5.0,fixed_amount,0,Active\n\
    aB-1,-5.0,fixed_amount,0,Active\n\
    AB-1,-5.0,fixed_amount,0,Active\n\
    007,-5.0,fixed_amount,0,Active\n\
    SPENT,-5.0,fixed_amount,1,Active\n\
    OLD,-5.0,fixed_amount,0,Expired\n\
    1.23457E+11,-5.0,fixed_amount,0,Active\n";

#[tokio::test]
async fn the_stock_is_the_codes_that_the_shop_has_not_uploaded_before_and_nothing_else() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "stock": 0 })).await;
    assert_eq!(post(&drop, "A1", true).await.gist(), "409 conflict");
    let first = upload(&drop, SHOPIFY, false).await;
    assert_eq!(outcome(&first).await, "done: 3 added, 4 failed");
    assert_eq!(first.failures().await, ["5 duplicate", "6 used", "7 inactive", "8 lost_digits"]);
    assert!(shop.owner.page(&first.path).await.expect(200).text.contains("Already uploaded."));
    for (file, cause) in [("Name,Email\nAna,none\n", "no_column"), ("A1\n\"B2\n", "unclosed_quote")]
    {
        assert_eq!(add(&drop, file).await, format!("failed: {cause}"));
    }
    assert_eq!(drop.stored().await["stock"], 3);

    let copy = drop.step("duplicate").await.expect(201);
    assert_eq!(copy.number("stock"), 0);
    let second = shop.draft(json!({ "stock": 0, "own_codes": true })).await;
    assert_eq!(add(&second, "007\nNEW\n").await, "done: 1 added, 1 failed");
    let elsewhere = app.shop().await.draft(json!({ "stock": 0 })).await;
    assert_eq!(add(&elsewhere, "007\n").await, "done: 1 added");

    let series = async |id: &str| {
        let plan = json!({ "template_id": id, "cron": "@yearly", "stock": 1, "open_minutes": 1 });
        shop.owner.post(&format!("{}/series", shop.path), plan).await.gist()
    };
    assert_eq!(series(&drop.id).await, "422 invalid template_id");
    assert_eq!(drop.restock(1).await.gist(), "409 conflict");
    assert_eq!(drop.edit(json!({ "stock": 4 })).await.gist(), "409 conflict stock");
    assert_eq!(drop.edit(json!({ "own_codes": false })).await.gist(), "409 conflict own_codes");
    drop.edit(json!({ "name": "Dinner" })).await.expect(200);
    assert_eq!(shop.create(json!({ "own_codes": true })).await.gist(), "422 invalid stock");
    let model = shop.draft(json!({ "stock": 0 })).await;
    assert_eq!(series(&model.id).await, "201");
    drop.step("end").await.expect(200);
    let public = shop.draft(json!({ "stock": 0, "public_code": "TEN" })).await;
    for unfit in [model, drop, public, shop.draft(json!({})).await] {
        assert_eq!(post(&unfit, "Z9", false).await.gist(), "409 conflict");
    }
    app.assert_audit_names(&[
        (
            "UPDATE own_codes SET number = 9 WHERE number = 3",
            "its stock does not fit its 3 own codes",
        ),
        ("UPDATE own_code_uploads SET added = 0", "not those that its uploads added"),
        ("UPDATE own_code_uploads SET row_count = 9", "7 of 9 rows are accounted for"),
        ("DELETE FROM own_code_failures", "says 4 rows failed, but lists 0"),
    ])
    .await;
}

#[tokio::test]
async fn an_upload_that_is_cut_off_goes_on_and_one_that_is_stopped_adds_nothing() {
    let app = App::start().await;
    let shop = app.shop().await;
    let [drop, ended] =
        [shop.publish(json!({ "stock": 0 })).await, shop.publish(json!({ "stock": 0 })).await];
    let (stopped, late) = (upload(&drop, "X1", false).await, upload(&ended, "X2", false).await);
    shop.owner.submit(&stopped.path, &[]).await.expect(303);
    ended.step("end").await.expect(200);
    // MySQL refuses a row of the second batch, which stops the job there as a crash would.
    let long = upload(&drop, &(codes(2_500) + "C1\n"), false).await;
    app.sql("ALTER TABLE own_codes ADD CONSTRAINT outage CHECK (code <> 'C1500')").await;

    let app = app.with_workers();
    let cut_off = "SELECT COUNT(*) FROM jobs WHERE last_error LIKE '%outage%'";
    eventually("the job was cut off", async || app.count(cut_off).await == 1).await;
    assert_eq!(drop.stored().await["stock"], 1_000);
    app.assert_books_balance().await;

    app.sql("ALTER TABLE own_codes DROP CONSTRAINT outage").await;
    assert_eq!(outcome(&long).await, "done: 2500 added, 1 failed");
    assert_eq!([outcome(&stopped).await, outcome(&late).await], ["cancelled: "; 2]);
    assert_eq!(app.count("SELECT COUNT(*) FROM own_codes").await, 2_500);
    app.assert_books_balance().await;
}
