//! Orders race across two `dibs` processes.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{App, Checkout, cart};

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn of_a_hundred_orders_one_gets_the_coupon_and_ten_get_the_public_code() {
    let (app, shop, checkout) = App::with_checkout().await;
    let folder = tempfile::tempdir().unwrap();
    let processes = [app.process(folder.path(), &[]).await, app.process(folder.path(), &[]).await];
    let authorization = processes
        .each_ref()
        .map(|process| Checkout { client: checkout.client.at(&process.url), ..checkout.clone() });
    shop.publish(json!({ "public_code": "TEN", "stock": 10 })).await;
    let mut rounds = vec![("TEN".to_owned(), 10, "409 sold_out")];
    for _ in 0..5 {
        rounds.push((shop.coupon(json!({})).await, 1, "409 coupon_"));
    }
    for (code, winners, loss) in rounds {
        let order = async |n: usize| {
            let (order, mut cart) = (format!("{code}-{n}"), cart(&[&code], &[1000]));
            cart["holder"] = format!("customer:{n}").into();
            match authorization[n % 2].hold(&order, cart).await {
                held if held.status == 201 => {
                    authorization[(n + 1) % 2].end(&order, "confirm").await.field("status")
                }
                refused => refused.gist(),
            }
        };
        let (won, lost): (Vec<String>, Vec<String>) =
            join_all((0..100).map(order)).await.into_iter().partition(|end| end == "confirmed");
        assert_eq!(won.len(), winners);
        assert!(lost.iter().all(|end| end.starts_with(loss)), "{lost:?}");
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM redemptions").await, 15);
    app.assert_books_balance().await;
}
