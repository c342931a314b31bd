//! Tests that a free item counts at its value, beside a bill that may be left out.

use serde_json::{Value, json};

use crate::support::App;

#[tokio::test]
async fn a_free_item_is_a_discount_of_its_value_and_comes_off_no_bill() {
    let app = App::start().await;
    let shop = app.shop().await;
    for (value, minimum, bill, sums) in [
        (None, None, "", Some([0, 0])),
        (None, None, "6", Some([0, 600])),
        (Some(450), None, "", Some([450, 0])),
        (Some(450), None, "0", Some([450, 0])),
        (Some(450), None, "2", Some([450, 200])),
        (Some(450), Some(500), "5", Some([450, 500])),
        (Some(450), Some(500), "4.99", None),
        (Some(450), None, "-1", None),
    ] {
        let free = json!({ "kind": "free_item" });
        let fields = json!({ "discount": free, "item_value": value, "min_spend": minimum });
        let code = shop.coupon(fields).await;
        let fields = [("step", "redeem"), ("code", &code), ("bill", bill), ("once", &code)];
        let answer = shop.owner.submit(&format!("{}/till", shop.path), &fields).await;
        let stored = shop.owner.get(&format!("{}/redemptions?q={code}", shop.path)).await.items();
        let sums_of = |it: &Value| ["discount", "total"].map(|name| it[name].as_i64().unwrap());
        assert_eq!(stored.first().map(sums_of), sums, "{value:?} with a bill of {bill:?}");
        if let Some([_, total]) = sums {
            let receipt = shop.owner.page(answer.header("location")).await.expect(200).text;
            assert!(receipt.contains("Hand over"));
            assert_eq!(receipt.contains("for the rest of the order"), total > 0);
        }
    }
    app.assert_books_balance().await;
}
