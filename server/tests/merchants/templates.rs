//! Tests of creating, editing and searching templates.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Shop, in_minutes};

#[tokio::test]
async fn impossible_input_is_refused_with_the_field_named() {
    let app = App::start().await;
    let shop = app.shop().await;
    for (fields, field) in [
        (json!({ "opens_at": in_minutes(9), "closes_at": in_minutes(5) }), "closes_at"),
        (json!({ "closes_at": in_minutes(-5) }), "closes_at"),
        (json!({ "opens_at": "01/02/2040" }), "opens_at"),
        (json!({ "opens_at": "2040-03-11T02:30" }), "opens_at"),
        (json!({ "valid_from": in_minutes(9), "valid_until": in_minutes(5) }), "valid_until"),
        (json!({ "valid_hours": 0 }), "valid_hours"),
        (json!({ "stock": -1 }), "stock"),
        (json!({ "stock": 1.5 }), "stock"),
        (json!({ "per_person": 0 }), "per_person"),
        (json!({ "name": "  " }), "name"),
        (json!({ "min_spend": -1 }), "min_spend"),
        (json!({ "skus": [""] }), "skus"),
        (json!({ "colour": "red" }), "colour"),
        (json!({ "discount": { "kind": "percent", "percent": 101 } }), "discount.percent"),
        (json!({ "discount": { "kind": "amount", "amount": 0 } }), "discount.amount"),
        (json!({ "discount": { "kind": "amount" } }), "discount.amount"),
        (json!({ "discount": { "kind": "free_item", "cap": 1 } }), "discount.cap"),
    ] {
        assert_eq!(shop.create(fields).await.gist(), format!("422 invalid {field}"));
    }
    for (field, value) in [("time_zone", "Mars/Olympus"), ("currency", "ZZZ"), ("country", "XX")] {
        let mut input = Shop::input();
        input[field] = json!(value);
        assert_eq!(shop.owner.post("/shops", input).await.gist(), format!("422 invalid {field}"));
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM templates").await, 0);
}

#[tokio::test]
async fn an_issued_coupon_keeps_its_value_and_its_expiry() {
    let app = App::start().await;
    let drop =
        app.shop().await.publish(json!({ "per_person": 2, "valid_until": "2040-07-04" })).await;
    let percent = json!({ "kind": "percent", "percent": 12.5, "cap": 1000 });
    assert_eq!(
        drop.edit(json!({ "discount": percent })).await.expect(200).json["discount"],
        percent
    );
    let ana = app.shopper().await;
    assert_eq!(drop.grab(&ana).await.field("expires_at"), "2040-07-05T04:00:00Z");

    for (field, value) in [
        ("discount", json!({ "kind": "free_item" })),
        ("min_spend", json!(5000)),
        ("skus", json!(["tea"])),
        ("terms", json!("Mondays only")),
        ("stock", json!(0)),
    ] {
        assert_eq!(
            drop.edit(json!({ field: value })).await.gist(),
            format!("409 conflict {field}")
        );
    }
    drop.edit(json!({ "valid_until": "2039-01-01" })).await.expect(200);
    drop.grab(&ana).await.expect(201);
    assert_eq!(drop.edit(json!({ "per_person": 1 })).await.gist(), "409 conflict per_person");
    for limit in [100, 2] {
        drop.edit(json!({ "per_person": limit })).await.expect(200);
    }
    assert_eq!(
        drop.edit(json!({ "closes_at": "2020-01-01" })).await.gist(),
        "422 invalid closes_at"
    );
    let expiries: Vec<_> =
        ana.get("/wallet").await.items().iter().map(|c| c["expires_at"].clone()).collect();
    assert_eq!(expiries, ["2039-01-02T05:00:00Z", "2040-07-05T04:00:00Z"]);
}

#[tokio::test]
async fn each_change_is_logged_once_and_an_ended_template_stays_ended() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.draft(json!({})).await;
    drop.edit(json!({ "name": "Brunch", "stock": 20 })).await.expect(200);
    drop.restock(5).await.expect(200);
    for (step, status) in [
        ("pause", 409),
        ("publish", 200),
        ("publish", 200),
        ("pause", 200),
        ("resume", 200),
        ("end", 200),
        ("resume", 409),
        ("duplicate", 201),
    ] {
        drop.step(step).await.expect(status);
    }
    drop.restock(5).await.expect(409);
    assert!(shop.owner.get("/drops").await.items().is_empty());

    let log = shop.owner.page(&format!("{}/activity", shop.path)).await.text.replace("<!>", "");
    let events = ["Opened the shop", "Created", "Changed: Name, Stock", "Restocked by 5"];
    for event in
        events.into_iter().chain(["Published", "Paused", "Resumed", "Ended", "Created as a copy"])
    {
        assert_eq!(log.matches(&format!("\">{event}</td>")).count(), 1, "{event}");
    }
}

#[tokio::test]
async fn a_post_with_an_idempotency_key_happens_once() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({})).await;
    let send = |command: &str, key: &str, body| {
        let request = drop.owner.api(Method::POST, &format!("{}/{command}", drop.path));
        Answer::to(request.header("idempotency-key", key).json(&body))
    };
    for answer in join_all((0..8).map(|_| send("restock", "a", json!({ "quantity": 5 })))).await {
        assert_eq!(answer.expect(200).json["stock"], 15);
    }
    assert_eq!(send("restock", "a", json!({ "quantity": 6 })).await.gist(), "409 conflict");
    let copies = join_all((0..8).map(|_| send("duplicate", "b", json!({})))).await;
    assert!(
        copies.iter().all(|copy| copy.status == 201 && copy.field("id") == copies[0].field("id"))
    );
    assert_eq!(app.count("SELECT COUNT(*) FROM templates").await, 2);
}

#[tokio::test]
async fn search_takes_its_text_literally_and_ignores_case() {
    let app = App::start().await;
    let shop = app.shop().await;
    for name in ["50% Café", "500 teas", "周一咖啡"] {
        shop.draft(json!({ "name": name })).await;
    }
    for (query, count) in [("50", 2), ("50%25", 1), ("5_", 0), ("CAFE", 1), ("咖啡", 1), ("'--", 0)]
    {
        let found = shop.owner.get(&format!("{}/templates?q={query}", shop.path)).await;
        assert_eq!(found.items().len(), count, "{query}");
    }
}

#[tokio::test]
async fn a_shop_sees_nothing_of_another() {
    let app = App::start().await;
    let (ours, theirs) = (app.shop().await, app.shop().await);
    let drop = theirs.publish(json!({})).await;
    for path in [drop.path.clone(), format!("{}/templates/{}", ours.path, drop.id)] {
        for (method, end) in [
            (Method::GET, ""),
            (Method::PATCH, ""),
            (Method::GET, "/coupons"),
            (Method::POST, "/end"),
            (Method::POST, "/duplicate"),
        ] {
            let path = format!("{path}{end}");
            assert_eq!(
                Answer::to(ours.owner.api(method.clone(), &path)).await.gist(),
                "404 not_found"
            );
            assert_eq!(
                Answer::to(app.visitor().api(method, &path)).await.gist(),
                "401 unauthenticated"
            );
        }
        ours.owner.page(&path).await.expect(404);
        ours.owner.submit(&path, &[("command", "end")]).await.expect(404);
    }
    let counts = format!("/fn/counts?shop={}&template={}", &theirs.path[7..], drop.id);
    assert_eq!(ours.owner.page(&counts).await.json["Err"]["code"], "not_found");
    assert_eq!(drop.stored().await["state"], "published");
}

#[tokio::test]
async fn the_edit_form_leaves_alone_what_it_cannot_spell() {
    let app = App::start().await;
    let fields = json!({ "skus": ["A,1", "B"], "opens_at": "2040-11-04T01:30:00-04:00" });
    let drop = app.shop().await.publish(fields).await;
    let mut expected = drop.stored().await;
    expected["name"] = json!("Brunch");
    let form = [
        ("name", "Brunch"),
        ("kind", "amount"),
        ("amount", "3"),
        ("stock", "10"),
        ("per_person", "1"),
        ("skus", "A,1\r\nB"),
        ("opens_at", "2040-11-04T01:30"),
        ("restore_on_refund", "on"),
    ];
    drop.owner.submit(&format!("{}/edit", drop.path), &form).await.expect(303);
    let stored = drop.stored().await;
    for field in ["version", "updated_at"] {
        expected[field] = stored[field].clone();
    }
    assert_eq!(stored, expected);
}
