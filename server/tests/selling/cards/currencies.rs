//! Tests of the currencies and prices that Stripe treats differently.

use serde_json::json;

use crate::support::{App, Shop};

#[tokio::test]
async fn a_currency_is_converted_or_refused_and_a_price_that_stripe_cannot_charge_is_not_published()
{
    let (app, stripe) = App::with_stripe().await;
    let (owner, buyer) = (app.shopper().await, app.shopper().await);
    let open = async |currency: &str| {
        let mut input = Shop::input();
        input["currency"] = currency.into();
        let id = owner.post("/shops", input).await.expect(201).field("id");
        let shop = Shop { owner: owner.clone(), path: format!("/shops/{id}") };
        let answer = shop.set_stripe_key(&shop.stripe_key()).await;
        (shop, answer.gist())
    };
    for currency in ["KWD", "UGX", "MGA"] {
        assert_eq!(open(currency).await.1, "422 invalid stripe_secret_key");
    }
    for (currency, at_stripe) in [("JPY", 5_000), ("ISK", 500_000)] {
        let (shop, _) = open(currency).await;
        let order = shop.sale(&[("A", 1, 1)], json!({})).await.buy(&buyer, 0, 1).await.expect(201);
        let page = buyer.pay_by_card(&stripe, &order).await;
        assert_eq!(stripe.session(&page).unwrap().amount, at_stripe);
    }

    let (shop, _) = open("USD").await;
    shop.product("A", 10).await.expect(201);
    let refused = "422 invalid offers[0].price";
    for (price, checkout_url, expected) in [
        (49, None, refused),
        (100_000_000, None, refused),
        (50, None, "200"),
        (0, None, "200"),
        (49, Some("https://shop.example/pay"), "200"),
    ] {
        let offers = json!([{ "sku": "A", "price": price, "stock": 1, "per_person": 1 }]);
        let sale =
            shop.draft_sale(&[], json!({ "offers": offers, "checkout_url": checkout_url })).await;
        assert_eq!(sale.step("publish").await.gist(), expected, "{price}");
    }
    app.assert_books_balance().await;
}
