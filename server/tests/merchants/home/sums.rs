//! Tests of the sums behind Home, and of the migrations that fill them.

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor, Row};

use crate::support::{App, Shop, cart};

/// Each table of sums, a column that is zero in a row that counts nothing, and its migration.
const TABLES: [(&str, &str, &str); 4] = [
    ("use_totals", "redeemed", include_str!("../../../../migrations/0082_use_totals.sql")),
    ("branch_months", "redeemed", include_str!("../../../../migrations/0084_branch_months.sql")),
    ("order_counts", "orders", include_str!("../../../../migrations/0085_order_counts.sql")),
    (
        "returned_discounts",
        "amount",
        include_str!("../../../../migrations/0086_returned_discounts.sql"),
    ),
];

async fn figures(shop: &Shop, query: &str) -> Value {
    shop.owner.get(&format!("{}/dashboard{query}", shop.path)).await.expect(200).json
}

async fn rows(app: &App, table: &str, column: &str) -> Vec<Vec<String>> {
    let select = format!("SELECT * FROM {table} WHERE {column} <> 0 ORDER BY 1, 2, 3, 4, 5");
    let rows = app.mysql().await.fetch_all(AssertSqlSafe(select)).await.unwrap();
    rows.iter().map(|row| (0..row.len()).map(|at| row.get_unchecked(at)).collect()).collect()
}

#[tokio::test]
async fn paid_orders_and_partial_refunds_are_summed_as_the_migrations_would_sum_them() {
    let (app, shop, checkout) = App::with_checkout().await;
    let north = shop.branch("North").await;
    let cashier = shop.hire(&app, json!({ "role": "cashier", "branch": "North" })).await;
    let (sale, buyer) = (shop.sale(&[("A", 9, 9)], json!({})).await, app.shopper().await);
    let mut orders = Vec::new();
    for quantity in [1, 2, 3, 1] {
        orders.push(sale.buy(&buyer, 0, quantity).await.expect(201));
    }
    for order in [&orders[0], &orders[0], &orders[1], &orders[2]] {
        checkout.settle(order, &format!("pay {}", order.field("id"))).await.expect(200);
    }
    checkout.settle(&orders[2], "refund").await.expect(200);
    let till = format!("{}/till/orders/{}", shop.path, orders[1].field("id"));
    cashier.submit(&till, &[("step", "collect"), ("once", "1")]).await.expect(303);
    assert!(shop.owner.page(&shop.path).await.text.contains("Flash sales took $150.00"));

    let small = json!({ "stackable": true, "discount": { "kind": "amount", "amount": 100 } });
    let codes = [shop.coupon(json!({ "stackable": true })).await, shop.coupon(small).await];
    let mut order = cart(&[&codes[0], &codes[1]], &[1_000, 3_000]);
    order["branch"] = json!("North");
    checkout.buy("web", order).await;
    checkout.refund("web", "1", &[("a", 1)]).await.expect(201);

    let pick = |it: &Value| {
        json!(["discount", "net_discount", "sales", "orders", "order_sales"].map(|name| &it[name]))
    };
    let all = figures(&shop, "").await;
    assert_eq!(pick(&all["total"]), json!([400, 300, 2_700, 2, 15_000]));
    assert_eq!(pick(&all["flash_sales"][0]), json!([0, 0, 0, 2, 15_000]));
    let of_north = figures(&shop, &format!("?branch_id={north}")).await;
    assert_eq!(pick(&of_north["total"]), json!([400, 300, 2_700, 1, 10_000]));

    for (table, column, migration) in TABLES {
        let kept = rows(&app, table, column).await;
        app.sql(&format!("DROP TABLE {table}")).await;
        for _ in 0..2 {
            app.sql(migration).await;
            assert_eq!(rows(&app, table, column).await, kept, "{table}");
        }
    }
    app.assert_audit_names(&[
        ("UPDATE use_totals SET sales = 1", "not the sum of those of the branches"),
        ("UPDATE branch_months SET sales = 9", "its months"),
        ("UPDATE order_counts SET orders = 9", "not its paid orders"),
        ("UPDATE returned_discounts SET amount = 9", "returned discounts"),
    ])
    .await;
    checkout.refund("web", "2", &[("b", 1)]).await.expect(201);
    assert_eq!(pick(&figures(&shop, "").await["total"]), json!([0, 0, 0, 2, 15_000]));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn an_order_counts_on_the_shops_day_across_a_change_of_the_clocks() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.sale(&[("A", 1, 1)], json!({})).await;
    // New York is five hours behind UTC until 8 March, and then four.
    for (slot, orders) in [("07 04:45", 1), ("08 04:45", 2), ("09 03:45", 4), ("09 04:00", 8)] {
        app.sql(&format!(
            "INSERT INTO order_counts SELECT shop_id, 1, '2026-03-{slot}', id, {orders}, 0 FROM flash_sales"
        ))
        .await;
    }
    let it = figures(&shop, "?from=2026-03-07&until=2026-03-09").await;
    let orders = [&it["previous"], &it["days"][0], &it["days"][1], &it["days"][2]];
    assert_eq!(json!(orders.map(|line| &line["orders"])), json!([1, 2, 4, 8]));
}

#[tokio::test]
async fn a_chain_gets_all_its_branches_or_the_busiest_or_a_page() {
    let (app, shop, checkout) = App::with_checkout().await;
    let values = (10..130).map(|id| format!("({id}, {}, 'Stall {id}', FALSE)", &shop.path[7..]));
    let values = Vec::from_iter(values).join(",");
    app.sql(&format!("INSERT INTO branches (id, shop_id, name, is_closed) VALUES {values}")).await;
    let zoo = shop.branch("Zoo").await;
    let mut order = cart(&[&shop.coupon(json!({})).await], &[1_000]);
    order["branch"] = json!("Zoo");
    checkout.buy("web", order).await;

    let it = figures(&shop, "?only_busiest=true").await;
    assert_eq!(json!([it["has_more_branches"], it["branches"][0]["of"]]), json!([true, zoo]));
    let path = format!("{}/dashboard/branches", shop.path);
    let first = shop.owner.get(&path).await.expect(200);
    let rest = shop.owner.get(&format!("{path}?after={}", first.field("next"))).await.items();
    assert_eq!((first.items().len(), rest.len()), (100, 21));
    assert_eq!(json!([rest[20]["of"], rest[20]["sales"]]), json!([zoo, 700]));
    let unknown = shop.owner.get(&format!("{}/dashboard?branch_id=7", shop.path)).await;
    assert_eq!(unknown.gist(), "422 invalid branch_id");
    let all = figures(&shop, "").await;
    assert_eq!(json!([all["has_more_branches"], all["branches"]]), json!([false, it["branches"]]));

    // Each stall redeems a coupon on every day of a winter, and the months are summed again.
    app.sql(&format!(
        "INSERT INTO use_counts (shop_id, day, template_id, source, branch_id, redeemed, discount, sales) \
         SELECT b.shop_id, DATE('2025-01-01') + INTERVAL (d.id - 10) DAY, t.id, IF(d.id % 3, 'drop', 'public_code'), \
         b.id, 1, d.id, b.id FROM branches b JOIN branches d JOIN templates t WHERE b.id < 130 AND d.id < 130; \
         DROP TABLE branch_months; {}",
        TABLES[1].2
    ))
    .await;
    for (from, until) in [("01-30", "03-29"), ("02-01", "02-28"), ("02-10", "02-11")] {
        let query = format!("?from=2025-{from}&until=2025-{until}");
        let by_months = figures(&shop, &query).await["branches"].clone();
        assert_eq!(by_months.as_array().unwrap().len(), 120);
        let by_days = figures(&shop, &format!("{query}&branch_id=129")).await;
        assert_eq!(by_months[0], by_days["branches"][0], "{query}");
    }
}
