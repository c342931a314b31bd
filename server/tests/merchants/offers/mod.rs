//! Tests of the one list of offers.

mod pages;

use serde_json::{Value, json};

use crate::support::{App, Shop, in_minutes};

/// Returns each offer that passes the filter as "name: kind state", newest first.
async fn listed(shop: &Shop, query: &str) -> Vec<String> {
    let found = shop.owner.get(&format!("{}/offers?{query}", shop.path)).await.expect(200);
    let line = |it: &Value| {
        let [name, kind, state] = ["name", "kind", "state"].map(|key| it[key].as_str().unwrap());
        format!("{name}: {kind} {state}")
    };
    found.items().iter().map(line).collect()
}

/// Starts a recurring drop of a new draft, and returns its path.
async fn repeat(shop: &Shop, name: &str) -> String {
    let model = shop.draft(json!({ "name": name })).await;
    let plan =
        json!({ "template_id": model.id, "cron": "@monthly", "stock": 5, "open_minutes": 60 });
    let path = format!("{}/series", shop.path);
    format!("{path}/{}", shop.owner.post(&path, plan).await.expect(201).field("id"))
}

/// Opens a shop that has the offers in [`ALL`].
async fn busy_shop(app: &App) -> Shop {
    let shop = app.shop().await;
    shop.publish(json!({ "name": "Lunch" })).await.give("email:ana@example.com").await.expect(201);
    shop.publish(json!({ "name": "Later", "opens_at": in_minutes(60) })).await;
    shop.publish(json!({ "name": "Rest" })).await.step("pause").await.expect(200);
    shop.publish(json!({ "name": "Over" })).await.step("end").await.expect(200);
    shop.publish(json!({ "name": "Hello", "audience": "code", "public_code": "WELCOME10" })).await;
    shop.publish(json!({ "name": "Luck", "allocation": "draw", "closes_at": in_minutes(60) }))
        .await;
    let thanks = shop.draft(json!({ "name": "Thanks", "audience": "private" })).await;
    thanks.send("ana@example.com", &[("draft", "true")]).await;
    repeat(&shop, "Monthly").await;
    shop.sale(&[("A", 4, 1)], json!({ "name": "Café 100%" })).await;
    shop
}

const ALL: [&str; 10] = [
    "Café 100%: sale running",
    "Monthly: recurring running",
    "Thanks: sending draft",
    "Thanks: sending draft",
    "Luck: draw running",
    "Hello: code running",
    "Over: drop ended",
    "Rest: drop paused",
    "Later: drop scheduled",
    "Lunch: drop running",
];

#[tokio::test]
async fn every_kind_is_in_one_list_that_filters_and_searches() {
    let app = App::start().await;
    let shop = busy_shop(&app).await;
    app.shop().await.publish(json!({ "name": "Another shop's" })).await;
    assert_eq!(listed(&shop, "").await, ALL);

    let kinds = ["drop", "recurring", "sending", "code", "draw", "sale"].map(|it| ("kind", it));
    let states = ["running", "scheduled", "paused", "draft", "ended"].map(|it| ("state", it));
    for (name, word) in kinds.into_iter().chain(states) {
        let wanted =
            Vec::from_iter(ALL.into_iter().filter(|it| it.split(' ').any(|it| it == word)));
        assert_eq!(listed(&shop, &format!("{name}={word}")).await, wanted, "{word}");
    }
    for (query, wanted) in [
        ("q=CAFE", &ALL[..1]),
        ("q=%25", &ALL[..1]),
        ("q=month", &ALL[1..2]),
        ("q=thanks", &ALL[2..4]),
        ("q=welcome", &ALL[5..6]),
        ("q=l&kind=drop&state=running", &ALL[9..]),
        ("q=_", &ALL[..0]),
    ] {
        assert_eq!(listed(&shop, query).await, wanted, "{query}");
    }
    shop.owner.get(&format!("{}/offers?kind=other", shop.path)).await.expect(422);
}

#[tokio::test]
async fn pages_of_offers_follow_on_across_kinds_and_carry_progress() {
    let app = App::start().await;
    let shop = busy_shop(&app).await;
    let (mut all, mut after) = (Vec::new(), String::new());
    for _ in 0..4 {
        let page = shop.owner.get(&format!("{}/offers?limit=3&after={after}", shop.path)).await;
        all.extend(page.items());
        after = page.json["next"].as_str().unwrap_or_default().to_owned();
    }
    assert_eq!((all.len(), &*after), (ALL.len(), ""));
    let progress = |it: &Value| json!([it["record"], it["issued"], it["total"]]);
    assert_eq!(progress(&all[0]), json!(["flash_sale", 0, 4]));
    assert_eq!(progress(&all[1]), json!(["series", null, null]));
    assert_eq!(progress(&all[9]), json!(["template", 1, 10]));
}

#[tokio::test]
async fn a_recurring_drop_stands_for_its_copies_even_once_they_are_withdrawn() {
    let app = App::start().await;
    let shop = app.shop().await;
    let series = repeat(&shop, "Monthly").await;
    let templates = shop.owner.get(&format!("{}/templates", shop.path)).await.items();
    assert_eq!(templates.len(), 2);
    let choice = shop.owner.page(&format!("{}/distributions/new", shop.path)).await.expect(200);
    assert!(!choice.text.contains("Monthly"));

    for (step, state) in [("pause", "paused"), ("resume", "running"), ("end", "ended")] {
        shop.owner.post(&format!("{series}/{step}"), json!({})).await.expect(200);
        assert_eq!(listed(&shop, "").await, [format!("Monthly: recurring {state}")]);
        for template in &templates {
            let path = format!("{}/templates/{}", shop.path, template["id"].as_str().unwrap());
            assert!(shop.owner.page(&path).await.text.contains(&series), "{step}");
        }
    }
}
