//! Tests that the till asks only for what each kind of offer needs, and says what to charge and why.

use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn each_kind_asks_for_the_bill_or_the_items_and_explains_its_charge() {
    let app = App::start().await;
    let shop = app.shop().await;
    let till = format!("{}/till", shop.path);
    let pairs = json!({ "kind": "buy_get", "buy": 1, "get": 1, "percent": 50 });
    let cake =
        json!({ "kind": "buy_get", "buy": 1, "get": 1, "percent": 100, "get_skus": ["CAKE"] });
    let tiers =
        json!([{ "min_spend": 5000, "amount": 500 }, { "min_spend": 10000, "percent": 15 }]);
    let tenth = json!({ "kind": "percent", "percent": 10 });
    for (fields, typed, total, why) in [
        (
            json!({ "discount": { "kind": "every", "spend": 3000, "amount": 500 } }),
            "bill=119.99",
            10499,
            "3 × $30 spent, so 3 × $5 off.",
        ),
        (
            json!({ "discount": { "kind": "tiers", "tiers": tiers } }),
            "bill=100",
            8500,
            "$100 reached: 15% off.",
        ),
        (
            json!({ "discount": pairs }),
            "price1=18&quantity1=2&price5=20",
            4700,
            "The cheapest item that qualifies is 50% off.",
        ),
        (
            json!({ "discount": pairs, "except_tags": ["sale"] }),
            "price1=18&quantity1=2&bill=37",
            2800,
            "$37.00 less $9.00",
        ),
        (
            json!({ "discount": cake, "tags": ["coffee"] }),
            "price1=3&price13=5&bill=10",
            500,
            "The cheapest item that qualifies is free.",
        ),
        (
            json!({ "discount": { "kind": "price", "unit_price": 990, "max_units": 2 } }),
            "price1=15&quantity1=3",
            3480,
            "2 items at $9.90 each.",
        ),
        (
            json!({ "discount": tenth, "min_quantity": 3 }),
            "price1=10&quantity1=3",
            2700,
            "$30.00 less $3.00",
        ),
        (
            json!({ "discount": tenth, "except_skus": ["GIN"], "min_spend": 5000, "min_spend_counts": "cart" }),
            "eligible=10&bill=50",
            4900,
            "$50.00 less $1.00",
        ),
        (
            json!({ "discount": tenth, "first_order_only": true }),
            "bill=10&first_order=on",
            900,
            "$10.00 less $1.00",
        ),
    ] {
        let code = shop.coupon(fields).await;
        let asked = shop.owner.page(&format!("{till}?code={code}")).await.expect(200).text;
        for field in ["bill", "eligible", "price1", "price13", "first_order"] {
            let is_asked = asked.contains(&format!(r#"name="{field}""#));
            assert_eq!(is_asked, typed.contains(&format!("{field}=")), "{field} for {why}");
        }
        let charge = shop.owner.page(&format!("{till}?step=charge&code={code}&{typed}")).await;
        assert!(charge.expect(200).text.contains(why), "{why}");
        let mut fields = vec![("step", "redeem"), ("code", &code), ("once", &code)];
        fields.extend(typed.split('&').filter_map(|pair| pair.split_once('=')));
        let answer = shop.owner.submit(&till, &fields).await;
        assert!(shop.owner.page(answer.header("location")).await.text.contains(why), "{why}");
        let stored = shop.owner.get(&format!("{}/redemptions?q={code}", shop.path)).await.items();
        assert_eq!(stored[0]["total"], total, "{why}");
        let path = format!("{}/redemptions/{}", shop.path, stored[0]["id"].as_str().unwrap());
        let record = shop.owner.page(&path).await.expect(200).text;
        let names =
            [(" × Item", "price1="), ("items it covers", "eligible="), ("Other items", "&bill=")];
        for (name, field) in names {
            assert_eq!(record.contains(name), typed.contains(field), "{name} for {why}");
        }
    }

    let code = shop.coupon(json!({ "discount": pairs })).await;
    for (typed, refusal) in [
        ("price1=18", "Add one more item"),
        ("price1=18&quantity2=2", r#"aria-invalid="true""#),
        ("price1=18&price9=abc", r#"value="abc""#),
    ] {
        let page = shop.owner.page(&format!("{till}?step=charge&code={code}&{typed}")).await;
        assert!(page.text.contains(refusal) && !page.text.contains("decide-button"), "{typed}");
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_cashier_picks_an_automatic_offer_until_its_budget_is_spent() {
    let app = App::start().await;
    let shop = app.shop().await;
    let till = format!("{}/till", shop.path);
    assert!(!shop.owner.page(&till).await.text.contains("Offers without a coupon"));
    let discount = json!({ "kind": "amount", "amount": 400 });
    let fields = json!({ "name": "Happy hour", "audience": "automatic", "discount": discount, "stock": 9, "per_person": null, "budget": 500 });
    let id = shop.publish(fields).await.id;
    assert!(shop.owner.page(&till).await.text.contains("Offers without a coupon"));
    let listed = shop.owner.page(&format!("{till}?step=offers")).await.text;
    assert!(listed.contains("Happy hour") && listed.contains(&format!("offer={id}")));
    let other = app.shop().await;
    other.owner.page(&format!("{}/till?offer={id}", other.path)).await.expect(404);

    let press = async |once| {
        let fields = [("step", "redeem"), ("offer", &id), ("bill", "10"), ("once", once)];
        shop.owner.submit(&till, &fields).await
    };
    let (first, again) = (press("one").await, press("one").await);
    assert_eq!(first.header("location"), again.header("location"));
    let receipt = shop.owner.page(first.header("location")).await.text;
    assert!(receipt.contains("$10.00 less $4.00") && receipt.contains("Happy hour"));
    assert!(press("two").await.text.contains("This offer has run out."));
    shop.owner.submit(first.header("location"), &[]).await.expect(303);
    press("three").await.expect(303);
    app.assert_books_balance().await;
}
