//! Tests of a series that cannot go on.

use serde_json::json;

use super::{leads_to, linked_drop, path_of, repeat};
use crate::support::{App, Inbox, Shop, eventually, in_minutes};

/// Waits for the series to pause itself, and checks that its page, the activity log and the mail to
/// the owner all say why.
async fn expect_stop((app, inbox): (&App, &Inbox), shop: &Shop, path: &str, why: [&str; 2]) {
    let [obstacle, words] = why;
    let mail = inbox.take(&app.email_of(&shop.owner).await).await;
    assert!(mail.subject.contains("Lunch") && mail.body.contains(words), "{mail:?}");
    assert_eq!(mail.link("/shops/"), path);
    let it = shop.owner.get(path).await.json;
    assert_eq!(
        json!([it["state"], it["obstacle"], it["next_times"]]),
        json!(["paused", obstacle, []])
    );
    for page in [path, &format!("{}/offers", shop.path), &format!("{}/activity", shop.path)] {
        assert!(shop.owner.page(page).await.text.contains(words), "{page}");
    }
    let resumed = shop.owner.post(&format!("{path}/resume"), json!({})).await.expect(409);
    assert!(resumed.field("message").contains(words));
}

#[tokio::test]
async fn a_series_stops_and_says_why_when_its_template_is_made_private() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    let partner = shop.hire(&app, json!({ "role": "owner" })).await;
    let manager = shop.hire(&app, json!({ "role": "manager" })).await;
    let model = shop.draft(json!({})).await;
    let series = repeat(&shop, &model).await;
    let (path, link) = (path_of(&shop, &series), leads_to(&app, &series).await);

    model.edit(json!({ "audience": "private" })).await.expect(200);
    let why = ["template_private", "not one that people grab"];
    expect_stop((&app, &inbox), &shop, &path, why).await;
    assert_eq!(manager.get(&link).await.field("phase"), "closed");
    assert_eq!(app.count("SELECT COUNT(listed_until) FROM templates").await, 0);
    app.finish_jobs().await;
    let (partner, manager) = (app.email_of(&partner).await, app.email_of(&manager).await);
    assert_eq!((inbox.tries(&partner), inbox.tries(&manager)), (1, 0));

    model.edit(json!({ "audience": "drop" })).await.expect(200);
    let resumed = shop.owner.post(&format!("{path}/resume"), json!({})).await.expect(200);
    assert_eq!((&resumed.json["obstacle"], leads_to(&app, &series).await), (&json!(null), link));
}

#[tokio::test]
async fn a_series_whose_template_has_ended_publishes_nothing_when_its_time_comes() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    let model = shop.publish(json!({})).await;
    let series = repeat(&shop, &model).await;
    model.step("end").await.expect(200);
    app.sql("UPDATE series SET planned_to = UTC_TIMESTAMP(3)").await;
    let why = ["template_ended", "has been ended"];
    expect_stop((&app, &inbox), &shop, &path_of(&shop, &series), why).await;
    assert_eq!(app.count("SELECT COUNT(published_at) FROM templates").await, 2);
    let again = json!({ "template_id": model.id, "cron": "@daily" });
    assert_eq!(super::start(&shop, again).await.gist(), "422 invalid template_id");
}

#[tokio::test]
async fn next_times_end_with_the_templates_last_day_and_then_the_series_stops_and_says_so() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    let model = shop.draft(json!({ "valid_until": in_minutes(40 * 60) })).await;
    let series = repeat(&shop, &model).await;
    let (path, times) = (path_of(&shop, &series), series.json["next_times"].as_array().unwrap());
    assert_eq!(times.len(), 2);
    for page in [path.clone(), format!("{path}/edit")] {
        let page = shop.owner.page(&page).await.text;
        let listed = page.split("class=\"times\"").nth(1).unwrap().split("</ul>").next().unwrap();
        assert_eq!(listed.matches("<li>").count(), 2);
        assert!(page.contains("No later drop fits"));
    }

    linked_drop(&app, &shop, &series).await.step("end").await.expect(200);
    let occurrences = async || shop.owner.get(&format!("{path}/occurrences")).await.items().len();
    eventually("the last was published", async || occurrences().await == 2).await;
    let last = linked_drop(&app, &shop, &shop.owner.patch(&path, json!({})).await).await;
    last.edit(json!({ "opens_at": in_minutes(-1) })).await.expect(200);
    expect_stop((&app, &inbox), &shop, &path, ["template_expires", "would have expired"]).await;
    last.grab(&app.shopper().await).await.expect(201);
}
