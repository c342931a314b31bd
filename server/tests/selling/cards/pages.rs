//! Tests of paying without JavaScript, of the receipt, and of a refund that fails.

use serde_json::json;

use crate::support::{App, eventually};

#[tokio::test]
async fn a_buyer_waits_for_stripe_pays_and_gets_a_receipt_and_the_shop_mends_a_failed_refund() {
    let (app, stripe) = App::with_stripe().await;
    let (shop, buyer) = (app.stripe_shop().await, app.shopper().await);
    let sale = shop.sale(&[("A", 5, 1)], json!({})).await;
    let offer = buyer.page(&format!("/offers/{}", sale.offers[0])).await;
    assert!(offer.text.contains("Pay by card within"));
    let order = sale.buy(&buyer, 0, 1).await.expect(201);
    let own = format!("/orders/{}", order.field("id"));
    let (pay, in_shop) = (format!("{own}/pay"), format!("{}{own}", shop.path));
    assert!(buyer.page(&own).await.text.contains("Pay $50.00"));
    let won = async || buyer.page(&format!("/offers/{}", sale.offers[0])).await.text;
    let unpaid = won().await;
    assert!(unpaid.contains("Pay now") && !unpaid.contains("qr.svg"));

    stripe.set_faults(|faults| faults.is_down = true);
    let waiting = buyer.submit(&pay, &[]).await.expect(200);
    assert_eq!(waiting.header("refresh"), format!("2; url={pay}"));
    stripe.set_faults(|faults| faults.is_down = false);
    let url = buyer.payment_page(&order).await;
    assert_eq!(buyer.page(&pay).await.header("refresh"), format!("0; url={url}"));
    assert_eq!(stripe.ledger().len(), 1);
    let too_soon = buyer.page(&format!("{own}?done=card-paid")).await.text;
    assert!(!too_soon.contains("has arrived") && !too_soon.contains("Receipt"));

    let back = stripe.pay(&url).unwrap().replace(&app.url, "");
    eventually("the buyer is led on", async || buyer.page(&back).await.status == 303).await;
    let receipt = buyer.page(buyer.page(&back).await.header("location")).await.text;
    for words in ["Your payment has arrived", "Receipt", "Test payment", "$50.00"] {
        assert!(receipt.contains(words), "{words}");
    }
    assert!(won().await.contains("qr.svg"), "a paid order is collected with its code");
    assert_eq!(buyer.get(&own).await.json["test_mode"], true);
    assert!(shop.owner.page(&format!("{}/orders", shop.path)).await.text.contains("Test payment"));
    assert_eq!(buyer.get("/account/export").await.json["card_payments"][0]["amount"], "5000");
    assert_eq!(buyer.submit(&pay, &[]).await.expect(303).header("location"), own);

    // Only the order for which real money was paid is among the shop's figures.
    let for_cash = sale.buy(&app.shopper().await, 0, 1).await.expect(201);
    shop.checkout().await.settle(&for_cash, "pay 1").await.expect(200);
    let figures = shop.owner.get(&format!("{}/dashboard", shop.path)).await.expect(200).json;
    assert_eq!(figures["total"]["orders"], 1);
    assert_eq!(figures["total"]["order_sales"], 5000);
    app.assert_books_balance().await;

    let payments = format!("{in_shop}/payments");
    let reaches = async |status: &str| {
        let has_it = async || shop.owner.get(&payments).await.items()[0]["status"] == status;
        eventually(&format!("the payment is {status}"), has_it).await;
    };
    shop.owner.submit(&in_shop, &[("command", "card-refund")]).await.expect(303);
    reaches("refunded").await;
    assert!(stripe.update_refund(&url, "failed"));
    reaches("refund_failed").await;
    assert!(shop.owner.page(&shop.path).await.text.contains("A refund has failed"));
    assert!(buyer.page(&own).await.text.contains("Please contact the shop"));
    for _ in 0..2 {
        shop.owner.submit(&in_shop, &[("command", "refund-retry")]).await.expect(303);
    }
    reaches("refunded").await;
    let session = stripe.session(&url).unwrap();
    assert_eq!((session.refunds().len(), session.kept()), (2, 0));
    assert!(!shop.owner.page(&shop.path).await.text.contains("A refund has failed"));

    app.sql("UPDATE payments SET state = 'paid', refund_cause = NULL").await;
    assert!(app.mismatches().await[0].contains("is paid, but its order is refunded"));
}
