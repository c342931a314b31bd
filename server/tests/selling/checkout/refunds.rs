//! Tests of refunds, and of the audit's checks on redemptions.

use serde_json::json;

use crate::support::{App, cart};

#[tokio::test]
async fn a_returned_line_refunds_its_own_share_and_the_last_one_restores_the_coupon() {
    let (app, shop, checkout) = App::with_checkout().await;
    let code = shop.coupon(json!({ "discount": { "kind": "percent", "percent": 20 } })).await;
    checkout.hold("1", cart(&[&code], &[15_000, 6000])).await.expect(201);
    assert_eq!(checkout.refund("1", "early", &[("a", 1)]).await.gist(), "409 conflict");
    checkout.end("1", "confirm").await.expect(200);

    let first = checkout.refund("1", "r1", &[("a", 1)]).await.expect(201);
    assert_eq!((first.number("amount"), &first.json["restored_codes"]), (12_000, &json!([])));
    assert_eq!(shop.status_of(&code).await, "used");
    assert_eq!(checkout.refund("1", "r1", &[("a", 1)]).await.expect(200).json, first.json);
    for (name, lines, expected) in [
        ("r1", &[("b", 1)][..], "409 conflict"),
        ("r2", &[("b", 1), ("a", 1)], "409 exceeds_original lines[1].quantity"),
        ("r2", &[("b", 1), ("b", 1)], "422 invalid lines[1].id"),
        ("r2", &[("z", 1)], "422 invalid lines[0].id"),
        ("r2", &[("b", 0)], "422 invalid lines[0].quantity"),
        ("r2", &[], "422 invalid lines"),
    ] {
        assert_eq!(checkout.refund("1", name, lines).await.gist(), expected);
    }

    let last = checkout.refund("1", "r2", &[("b", 1)]).await.expect(201);
    assert_eq!((last.number("amount"), &last.json["restored_codes"]), (4800, &json!([code])));
    checkout.buy("2", cart(&[&code], &[1000])).await;
    // Asking again about the first order must not touch the second's coupon.
    checkout.refund("1", "r2", &[("b", 1)]).await.expect(200);
    checkout.end("1", "confirm").await.expect(200);
    assert_eq!(shop.status_of(&code).await, "used");
    app.assert_books_balance().await;
}

#[tokio::test]
async fn units_returned_one_by_one_sum_to_exactly_what_was_paid() {
    let (app, shop, checkout) = App::with_checkout().await;
    for (restore_on_refund, expires, after) in
        [(true, false, "unused"), (false, false, "used"), (true, true, "used")]
    {
        let code = shop.coupon(json!({ "discount": { "kind": "amount", "amount": 200 }, "restore_on_refund": restore_on_refund })).await;
        let mut basket = cart(&[&code], &[400]);
        basket["lines"][0]["quantity"] = 3.into();
        assert_eq!(checkout.buy(&code, basket).await.number("total"), 1000);
        if expires {
            app.expire(&code).await;
        }
        for (name, amount) in [("1", 333), ("2", 333), ("3", 334)] {
            assert_eq!(checkout.refund(&code, name, &[("a", 1)]).await.number("amount"), amount);
        }
        assert_eq!(checkout.client.get(&checkout.path(&code)).await.number("refunded"), 1000);
        assert_eq!(shop.status_of(&code).await, after);
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_audit_names_each_kind_of_damage_to_redemptions_and_refunds() {
    let (app, shop, checkout) = App::with_checkout().await;
    checkout.buy("paid", cart(&[&shop.coupon(json!({})).await], &[1000, 500])).await;
    checkout.refund("paid", "r", &[("b", 1)]).await.expect(201);
    checkout.hold("held", cart(&[&shop.coupon(json!({})).await], &[1000])).await.expect(201);
    app.assert_audit_names(&[
        ("UPDATE redemptions SET total = total + 1", "lines do not add up"),
        (
            "UPDATE redemptions SET price = REPLACE(price, '\"returned\":1', '\"returned\":0')",
            "lines do not add up",
        ),
        ("UPDATE refunds SET amount = amount + 1", "but its refunds come to 401"),
        ("UPDATE refunds SET redemption_id = 5", "has a refund, but is missing"),
        ("DELETE FROM coupon_uses", "its coupons took off 0, not 300"),
        ("UPDATE redemptions SET state = 'released' WHERE ref = 'held'", "times do not fit"),
        ("UPDATE coupon_uses SET is_standing = NULL", "is used, but no such redemption has it"),
        ("UPDATE coupons SET state = 'unused' WHERE state = 'used'", "but is not used by it"),
        ("UPDATE coupons SET state = 'unused' WHERE state = 'held'", "which is not held for it"),
        (
            "UPDATE coupons SET state = 'unused', source = 'public_code'",
            "a public code by no order",
        ),
    ])
    .await;
}
