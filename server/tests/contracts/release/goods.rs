//! The stock, sales and orders that a release made.

use serde_json::json;

use super::upgraded::on_each_release;

#[tokio::test]
async fn deductions_orders_and_an_open_sale_from_a_release_go_on() {
    on_each_release("web", async |it| {
        let (checkout, before) = (&it.checkout, it.shop.available("MUG").await);
        let mugs = async |path, count| checkout.deduct(path, &[("MUG", count)]).await.gist();
        assert_eq!(
            [mugs("parcel", 4).await, mugs("parcel/returns/first", 1).await],
            ["200", "200"]
        );
        assert_eq!(
            mugs("parcel/returns/second", 4).await,
            "409 exceeds_original lines[0].quantity"
        );
        assert_eq!(mugs("parcel/returns/second", 3).await, "201");
        assert_eq!(it.shop.available("MUG").await, before + 3);

        let orders = format!("{}/orders", it.shop.path);
        let by_token = format!("{orders}?token={}", it.fact("unpaid_order_token"));
        let unpaid = checkout.client.get(&by_token).await.items().remove(0);
        let pay = format!("{orders}/{}/pay", unpaid["id"].as_str().unwrap());
        let paid = checkout.client.post(&pay, json!({ "payment_ref": "card-2" })).await;
        assert_eq!([&unpaid["status"], &paid.json["status"]], ["unpaid", "paid"]);

        let offer = format!("/offers/{}", it.fact("sale_offer"));
        let buy = async |name| {
            let shopper = it.person(name);
            let ticket = shopper.post(&format!("{offer}/tickets"), json!({})).await.expect(201);
            shopper.post(&format!("{offer}/orders"), ticket.json).await.gist()
        };
        assert_eq!(buy("ana").await, "409 limit_reached");
        let refund = format!("{}/refund", it.path("orders", "paid_order"));
        checkout.client.post(&refund, json!({})).await.expect(200);
        assert_eq!([buy("ana").await, buy("cy").await], ["201", "201"]);
        assert_eq!(it.get("flash-sales", "sale").await["offers"][0]["sold"], 3);
    })
    .await;
}
