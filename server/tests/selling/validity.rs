//! Tests that a coupon's days are calendar days in its shop's zone.

use serde_json::json;

use crate::support::{App, DropUnderTest, Shop};

async fn in_berlin(app: &App) -> Shop {
    let (owner, mut input) = (app.shopper().await, Shop::input());
    input["time_zone"] = json!("Europe/Berlin");
    let path = format!("/shops/{}", owner.post("/shops", input).await.expect(201).field("id"));
    Shop { owner, path }
}

async fn expiry(template: &DropUnderTest) -> String {
    template.give("customer:1").await.expect(201).field("expires_at")
}

/// Berlin's clocks go forward on 31 March 2097, and back on 27 October.
#[tokio::test]
async fn days_end_at_the_same_time_on_the_shops_clock_and_hours_do_not() {
    let app = App::start().await;
    let shop = in_berlin(&app).await;
    for (fields, end) in [
        (json!({ "valid_from": "2097-10-21T00:00", "valid_days": 7 }), "2097-10-27T23:00:00Z"),
        (json!({ "valid_from": "2097-10-21T00:00", "valid_hours": 168 }), "2097-10-27T22:00:00Z"),
        (json!({ "valid_from": "2097-10-21T00:00" }), "2097-11-19T23:00:00Z"),
        (json!({ "valid_from": "2097-03-30T12:00", "valid_days": 1 }), "2097-03-31T10:00:00Z"),
        (json!({ "valid_from": "2097-03-30T02:30", "valid_days": 1 }), "2097-03-31T01:30:00Z"),
    ] {
        assert_eq!(expiry(&shop.publish(fields.clone()).await).await, end, "{fields}");
    }
    let told =
        json!({ "valid_from": "2097-10-21T00:00", "valid_days": 7, "expiry_notice_days": 2 });
    expiry(&shop.publish(told).await).await;
    let notices =
        "SELECT COUNT(*) FROM coupon_lots WHERE is_notice AND due_at = '2097-10-25 22:00'";
    assert_eq!(app.count(notices).await, 1);
}

#[tokio::test]
async fn a_template_has_days_or_hours_and_an_edit_of_one_replaces_the_other() {
    let app = App::start().await;
    let shop = app.shop().await;
    let both = json!({ "valid_days": 1, "valid_hours": 24 });
    for fields in [both.clone(), json!({ "valid_days": 0 }), json!({ "valid_days": 3661 })] {
        assert_eq!(shop.create(fields).await.gist(), "422 invalid valid_days");
    }
    let template = shop.publish(json!({ "valid_hours": 5 })).await;
    assert_eq!(template.edit(both).await.gist(), "422 invalid valid_days");
    for (patch, days_and_hours) in [
        (json!({ "valid_days": 3 }), json!([3, null])),
        (json!({ "name": "Tea", "valid_hours": null }), json!([3, null])),
        (json!({ "valid_hours": 48 }), json!([null, 48])),
    ] {
        template.edit(patch).await.expect(200);
        let stored = template.stored().await;
        let field = |name| stored.get(name).unwrap();
        assert_eq!(json!([field("valid_days"), field("valid_hours")]), days_and_hours);
    }
    let activity = shop.owner.page(&format!("{}/activity", shop.path)).await.text;
    assert_eq!(activity.matches("Days of validity").count(), 2);
}

#[tokio::test]
async fn the_days_of_the_form_are_calendar_days() {
    let app = App::start().await;
    let shop = in_berlin(&app).await;
    let form = [
        ("name", "Week"),
        ("kind", "free_item"),
        ("stock", "5"),
        ("per_person", "1"),
        ("valid_from", "2097-10-21T00:00"),
        ("valid_for", "7"),
        ("valid_unit", "days"),
        ("publish", "yes"),
    ];
    let made = shop.owner.submit(&format!("{}/templates/new", shop.path), &form).await.expect(303);
    let path = made.header("location").split('?').next().unwrap().to_owned();
    let id = path.rsplit('/').next().unwrap().to_owned();
    assert!(shop.owner.page(&path).await.text.contains("Valid for 7 days"));
    assert_eq!(
        expiry(&DropUnderTest { id, owner: shop.owner, path }).await,
        "2097-10-27T23:00:00Z"
    );
}
