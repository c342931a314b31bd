//! Tests of stock deductions and returns.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{App, Checkout};

#[tokio::test]
async fn deductions_and_returns_answer_as_the_table_says() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.product("A", 5).await.expect(201);
    shop.product("B", 2).await.expect(201);
    app.shop().await.product("C", 9).await.expect(201);
    for (path, lines, expected, left) in [
        ("1", &[("A", 1), ("B", 3)][..], "409 sold_out lines[1].quantity", [5, 2]),
        ("1", &[("A", 1), ("C", 1)], "404 not_found lines[1].sku", [5, 2]),
        ("1", &[("B", 2), ("B", 1)], "409 sold_out lines[0].quantity", [5, 2]),
        ("1", &[("A", 0)], "422 invalid lines[0].quantity", [5, 2]),
        ("1", &[], "422 invalid lines", [5, 2]),
        ("1/returns/r", &[("A", 1)], "404 not_found", [5, 2]),
        ("1", &[("A", 3), ("B", 2)], "201", [2, 0]),
        ("1", &[("B", 2), ("A", 1), ("A", 2)], "200", [2, 0]),
        ("1", &[("A", 1)], "409 conflict", [2, 0]),
        ("1/returns/r", &[("A", 1), ("B", 3)], "409 exceeds_original lines[1].quantity", [2, 0]),
        ("1/returns/r", &[("C", 1)], "409 exceeds_original lines[0].quantity", [2, 0]),
        ("1/returns/r", &[("A", 2)], "201", [4, 0]),
        ("1/returns/r", &[("A", 2)], "200", [4, 0]),
        ("1/returns/r", &[("A", 1)], "409 conflict", [4, 0]),
        ("1/returns/s", &[("A", 2)], "409 exceeds_original lines[0].quantity", [4, 0]),
        ("1/returns/s", &[("A", 1), ("B", 1)], "201", [5, 1]),
        ("1", &[("A", 3), ("B", 2)], "200", [5, 1]),
    ] {
        assert_eq!(checkout.deduct(path, lines).await.gist(), expected, "{path} {lines:?}");
        assert_eq!(
            [shop.available("A").await, shop.available("B").await],
            left,
            "{path} {lines:?}"
        );
    }
    let looked_up = checkout.client.get(&format!("{}/deductions/1", shop.path)).await;
    assert_eq!(
        looked_up.json["lines"],
        json!([{ "sku": "A", "quantity": 3, "returned": 3 }, { "sku": "B", "quantity": 2, "returned": 1 }])
    );
    checkout.client.get(&format!("{}/deductions/2", shop.path)).await.expect(404);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_wrong_gate_changes_no_answer_and_is_put_right() {
    let (app, shop, checkout) = App::with_checkout().await;
    shop.product("A", 3).await.expect(201);
    shop.product("B", 3).await.expect(201);
    let key = format!("~gate:{{{}}}:products", &shop.path[7..]);
    let gate = async || app.redis::<[i64; 2]>(&["HMGET", &key, "A", "B"]).await;
    for (name, lie, quantity, expected, after) in [
        ("1", Some("0"), 1, "201", [2, 2]),
        ("2", None, 1, "201", [1, 1]),
        ("3", None, 2, "409 sold_out lines[1].quantity", [1, 1]),
        ("3", Some("99"), 2, "409 sold_out lines[1].quantity", [1, 1]),
        ("3", None, 1, "201", [0, 0]),
        ("3", None, 1, "200", [0, 0]),
    ] {
        if let Some(lie) = lie {
            app.redis::<()>(&["HSET", &key, "A", lie, "B", lie]).await;
        }
        assert_eq!(checkout.deduct(name, &[("A", 1), ("B", quantity)]).await.gist(), expected);
        assert_eq!(gate().await, after);
    }
    assert!(app.redis::<i64>(&["TTL", &key]).await > 0);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn opposite_orders_on_two_nodes_never_deadlock_with_each_other_or_with_sales() {
    let (app, shop, checkout) = App::with_checkout().await;
    let authorization = [
        checkout.clone(),
        Checkout { client: checkout.client.at(&app.node(0).await.url), ..checkout },
    ];
    for sku in ["A", "B", "C"] {
        shop.product(sku, 1000).await.expect(201);
    }
    let deduct = async |n: usize| {
        let mut lines = [("A", 1), ("B", 1), ("C", 1)];
        lines.rotate_left(n % 3);
        authorization[n % 2].deduct(&n.to_string(), &lines).await.gist()
    };
    let sell = async |_| {
        let sale = shop.draft_sale(&[("C", 5, 1), ("A", 5, 1)], json!({})).await;
        [sale.step("publish").await.status, sale.step("cancel").await.status]
    };
    let (deducted, sold) = tokio::join!(join_all((0..200).map(deduct)), join_all((0..8).map(sell)));
    assert_eq!((deducted, sold), (vec!["201".to_owned(); 200], vec![[200; 2]; 8]));
    assert_eq!(shop.available("A").await, 800);
    app.assert_books_balance().await;
}
