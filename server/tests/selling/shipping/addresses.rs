//! Tests of a sale's shipping terms, and of addresses: giving, flagging and deleting them.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Shipper, address, own};
use crate::support::{Answer, App, PASSWORD, Receiver, eventually};

#[tokio::test]
async fn a_winner_pays_the_fee_once_and_gives_an_address_on_a_form_that_fits_the_country() {
    let it = Shipper::start(App::start().await).await;
    let terms = it.shop.owner.get(&it.sale.path).await.json;
    assert_eq!((&terms["shipping_fee"], &terms["ships_to"]), (&json!(700), &json!(["US", "GB"])));
    for (fields, field) in [
        (json!({ "shipping_fee": 1 }), "shipping_fee"),
        (json!({ "delivery": "shipping", "shipping_fee": -1 }), "shipping_fee"),
        (json!({ "delivery": "shipping", "ships_to": [] }), "ships_to"),
        (json!({ "delivery": "shipping", "ships_to": ["ZZ"] }), "ships_to"),
    ] {
        let answer = it.shop.schedule(&[("A", 1, 1)], fields).await;
        assert_eq!(answer.gist(), format!("422 invalid {field}"));
    }
    let draft = it.shop.draft_sale(&[("A", 1, 1)], json!({ "delivery": "shipping" })).await;
    assert_eq!(it.shop.owner.get(&draft.path).await.json["ships_to"], json!(["US"]));
    let edited = it.shop.owner.patch(&draft.path, json!({ "delivery": "pickup" })).await;
    assert_eq!(edited.expect(200).json["ships_to"], json!([]));

    let buyer = it.app.shopper().await;
    let offer = buyer.page(&format!("/offers/{}", it.sale.offers[0])).await.text;
    assert!(offer.contains("Ships to United States, United Kingdom for $7.00"), "{offer}");
    let order = it.sale.buy(&buyer, 0, 2).await.expect(201);
    assert_eq!((order.number("total"), &order.json["address"]), (10_700, &Value::Null));
    let (page, path) = (own(&order), format!("{}/address", own(&order)));
    let blank = buyer.page(&page).await.text;
    assert!(blank.contains("ZIP code") && blank.contains("shipping postal-code"));
    assert!(!blank.contains("Show this at the till"));

    let typed = |last: (&'static str, &'static str)| {
        [("country", "GB"), ("name", "<Ana>"), ("line1", "1 High St"), ("city", "Leeds"), last]
    };
    let british = buyer.submit(&path, &typed(("command", "country"))).await.expect(200).text;
    assert!(british.contains("Postcode") && !british.contains("name=\"region\""));
    let refused = buyer.submit(&path, &typed(("postal_code", "12207"))).await.expect(422).text;
    assert!(refused.contains("SW1A 1AA") && refused.contains("1 High St"));
    buyer.submit(&path, &typed(("postal_code", "ls11ur"))).await.expect(303);
    let saved = buyer.page(&page).await.text;
    assert!(
        saved.contains("LS1 1UR") && !saved.contains("<Ana>") && saved.contains("Change address")
    );
    assert_eq!(it.stored(&order).await["address"]["postal_code"], "LS1 1UR");

    let mut abroad = address("1 Main St");
    abroad["country"] = json!("DE");
    assert_eq!(buyer.put(&path, abroad).await.gist(), "422 invalid country");
    let second = it.sale.buy(&buyer, 0, 1).await.expect(201);
    assert!(buyer.page(&own(&second)).await.text.contains("value=\"1 High St\""));
    buyer.post(&format!("{page}/cancel"), json!({})).await.expect(200);
    assert_eq!(buyer.put(&path, address("1 Main St")).await.gist(), "409 conflict");
    it.app.assert_books_balance().await;
}

#[tokio::test]
async fn a_free_order_that_ships_is_confirmed_by_its_address() {
    let it = Shipper::start(App::start().await).await;
    let buyer = it.app.shopper().await;
    let order_free = async |mut fields: Value| {
        fields["offers"] = json!([{ "sku": "A", "price": 0, "stock": 1, "per_person": 1 }]);
        let sale = it.shop.draft_sale(&[], fields).await;
        sale.step("publish").await.expect(200);
        sale.buy(&buyer, 0, 1).await.expect(201)
    };
    let save = async |order: &Answer| {
        buyer.put(&format!("{}/address", own(order)), address("1 Main St")).await.expect(200)
    };
    assert_eq!(order_free(json!({})).await.field("status"), "unpaid");
    for fields in [
        json!({ "delivery": "shipping", "shipping_fee": 700 }),
        json!({ "delivery": "shipping", "checkout_url": "https://shop.example/pay" }),
    ] {
        assert_eq!(save(&order_free(fields).await).await.field("status"), "unpaid");
    }

    let order = order_free(json!({ "delivery": "shipping" })).await;
    let page = buyer.page(&own(&order)).await.text;
    assert!(page.contains("nothing to pay") && !page.contains("then pay by"), "{page}");
    for _ in 0..2 {
        assert_eq!(save(&order).await.field("status"), "paid");
    }
    assert_eq!(it.stored(&order).await["payment_ref"], "free");
    let to_pack = it.shop.owner.get(&format!("{}/packing", it.shop.path)).await.items();
    assert_eq!(Vec::from_iter(to_pack.iter().map(|it| &it["id"])), [&order.json["id"]]);
    it.app.assert_books_balance().await;
}

#[tokio::test]
async fn orders_of_different_buyers_to_one_door_are_flagged_until_one_buyer_is_left() {
    let it = Shipper::start(App::start().await).await;
    let [ana, ben, cai, dev] = it.app.people().await;
    let first = it.paid(&ana, "12 Main Street, Apt 3").await;
    let unpaid = it.unpaid(&ben, "12 main st. #3").await;
    let paid = it.paid(&cai, "12 MAIN ST UNIT 3").await;
    // One buyer's two orders are no sign of several accounts.
    it.unpaid(&dev, "12 Main Street, Apt 4").await;
    it.unpaid(&dev, "12 Main Street, Apt 4").await;

    let (owner, path) = (&it.shop.owner, format!("{}/shared-addresses", it.sale.path));
    let groups = owner.get(&path).await.expect(200).json["groups"].clone();
    assert_eq!(groups.as_array().unwrap().len(), 1);
    let ids = Vec::from_iter(groups[0]["orders"].as_array().unwrap().iter().map(|it| &it["id"]));
    assert_eq!(ids, [&first.json["id"], &unpaid.json["id"], &paid.json["id"]]);
    assert!(owner.page(&it.sale.path).await.text.contains("with another buyer: 3."));
    assert!(owner.page(&path).await.text.contains("3 orders to 12 Main Street, Apt 3"));
    let packing = format!("{}/packing", it.shop.path);
    assert!(owner.page(&packing).await.text.contains("Shared address"));
    assert!(!ana.page(&own(&first)).await.text.contains("Shared address"));

    for (order, command) in [(&unpaid, "order-cancel"), (&paid, "shared-refund")] {
        let fields = [("command", command), ("next", path.as_str())];
        let answer = owner.submit(&it.path(order), &fields).await.expect(303);
        assert!(answer.header("location").starts_with(&path));
    }
    assert!(owner.page(&path).await.text.contains("No two buyers share an address."));
    assert!(!owner.page(&packing).await.text.contains("Shared address"));
    assert_eq!(it.sale.sold(0).await, 3);
    it.app.assert_books_balance().await;
}

#[tokio::test]
async fn an_address_reaches_a_webhook_but_is_stored_once_and_goes_in_time_or_with_the_account() {
    let (receiver, app) = Receiver::with_app().await;
    let it = Shipper::start(app).await;
    receiver.subscribe(&it.shop, "ok", &["order.paid"]).await.expect(201);
    let (ana, ben) = (it.app.visitor().register("ana").await, it.app.shopper().await);
    let waiting = it.paid(&ana, "1 Secret Way").await;
    assert_eq!(receiver.item("order.paid").await["address"]["lines"], json!(["1 Secret Way"]));
    let copies = "SELECT (SELECT COUNT(*) FROM webhook_messages WHERE body LIKE '%Secret%') \
                  + (SELECT COUNT(*) FROM jobs WHERE payload LIKE '%Secret%')";
    assert_eq!(it.app.count(copies).await, 0);

    let (shipped, refunded) = (it.paid(&ben, "2 Elm St").await, it.paid(&ben, "2 Elm St").await);
    let unpaid = it.unpaid(&ben, "2 Elm St").await;
    it.fulfil(&shipped, json!({})).await.expect(200);
    it.checkout.settle(&refunded, "refund").await.expect(200);
    for (order, days) in [(&waiting, 365), (&shipped, 90), (&refunded, 30), (&unpaid, 30)] {
        let left = format!(
            "SELECT TIMESTAMPDIFF(DAY, UTC_TIMESTAMP(), delete_at + INTERVAL 12 HOUR) \
             FROM order_addresses WHERE order_id = {}",
            order.field("id")
        );
        assert_eq!(it.app.count(&left).await, days);
    }
    it.app.sql("UPDATE order_addresses SET delete_at = delete_at - INTERVAL 91 DAY").await;
    // A node sweeps when it starts.
    let (_node, kept) = (it.app.node(0).await, "SELECT COUNT(*) FROM order_addresses");
    eventually("the old addresses were deleted", async || it.app.count(kept).await == 1).await;
    assert_eq!(it.stored(&shipped).await["address"], Value::Null);

    let copy = ana.get("/account/export").await.expect(200).json;
    assert_eq!(copy["delivery_addresses"][0]["street"], "1 Secret Way");
    let leave = ana.api(Method::DELETE, "/account").json(&json!({ "password": PASSWORD }));
    Answer::to(leave).await.expect(204);
    assert_eq!(it.app.count(kept).await, 0);
    let packing = it.shop.owner.page(&format!("{}/packing", it.shop.path)).await.text;
    assert!(packing.contains("No address") && !packing.contains("Secret"));
    it.app.assert_books_balance().await;
}
