//! Tests of the pages of offers and products, and of the copies that they make.

use dibs_domain::{local_time, shop::time_zone};
use jiff::Timestamp;
use serde_json::json;

use crate::support::{App, in_minutes};

#[tokio::test]
async fn the_old_lists_lead_to_their_offers() {
    let app = App::start().await;
    let shop = app.shop().await;
    for (list, kind) in
        [("series", "recurring"), ("distributions", "sending"), ("flash-sales", "sale")]
    {
        let moved = shop.owner.page(&format!("{}/{list}?after=7", shop.path)).await.expect(303);
        assert_eq!(moved.header("location"), format!("{}/offers?kind={kind}&after=7", shop.path));
        shop.owner.page(moved.header("location")).await.expect(200);
    }
}

#[tokio::test]
async fn a_duplicate_has_a_name_of_its_own_and_no_past_time() {
    let app = App::start().await;
    let shop = app.shop().await;
    let lunch = shop.publish(json!({ "opens_at": in_minutes(-60) })).await;
    for name in ["Lunch (2)", "Lunch (3)"] {
        let copy = lunch.step("duplicate").await.expect(201);
        assert_eq!(json!([copy.json["name"], copy.json["opens_at"]]), json!([name, null]));
    }
    let long = shop.draft(json!({ "name": "茶".repeat(100) })).await;
    for ending in [" (2)", " (3)"] {
        assert_eq!(long.step("duplicate").await.field("name"), "茶".repeat(96) + ending);
    }
}

#[tokio::test]
async fn another_sale_like_a_past_one_opens_in_a_week_to_come() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("A", 10).await.expect(201);
    let opening = in_minutes(-10 * 24 * 60);
    let id = shop.schedule(&[("A", 1, 1)], json!({ "opens_at": opening })).await.field("id");
    let form = shop.owner.page(&format!("{}/flash-sales/new?like={id}", shop.path)).await.text;

    let zone = time_zone("America/New_York").unwrap();
    let next = local_time::add_days(opening.parse::<Timestamp>().unwrap(), 14, &zone);
    let minute = &local_time::typed(next, &zone)[..16];
    assert!(form.contains(minute) && form.contains("Friday (2)"), "{minute}: {form}");
}

#[tokio::test]
async fn a_sku_is_found_in_any_case_unless_two_differ_only_in_that() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("TEA", 10).await.expect(201);
    assert_eq!(shop.owner.get(&format!("{}/products?q=tea", shop.path)).await.items().len(), 1);
    shop.schedule(&[("tea", 1, 1)], json!({})).await.expect(201);
    let save = async |page: &str, skus: &str| {
        let form = [
            ("name", "Lunch"),
            ("kind", "free_item"),
            ("stock", "1"),
            ("per_person", "1"),
            ("skus", skus),
        ];
        let saved = shop.owner.submit(page, &form).await.expect(303);
        let path = saved.header("location").split('?').next().unwrap();
        shop.owner.get(path).await.json["skus"].clone()
    };
    let new = format!("{}/templates/new", shop.path);
    assert_eq!(save(&new, "tea, TEA, cake").await, json!(["TEA", "cake"]));
    // The API stores a SKU exactly, and the form leaves a stored one alone.
    shop.product("MUG", 1).await.expect(201);
    let edit = format!("{}/edit", shop.draft(json!({ "skus": ["mug"] })).await.path);
    assert_eq!(save(&edit, "mug, tea").await, json!(["mug", "TEA"]));

    shop.product("Tea", 10).await.expect(201);
    shop.schedule(&[("Tea", 1, 1)], json!({})).await.expect(201);
    let refused = shop.schedule(&[("tea", 1, 1)], json!({})).await;
    assert_eq!(refused.field("field"), "offers[0].sku");
    assert_eq!(save(&new, "tea, Tea").await, json!(["tea", "Tea"]));
}

#[tokio::test]
async fn writing_off_has_a_form_of_its_own_which_keeps_its_refusal() {
    let app = App::start().await;
    let shop = app.shop().await;
    let path = format!("{}/products/{}", shop.path, shop.product("A", 10).await.field("id"));
    let page = shop.owner.page(&path).await.text;
    let forms = page.split("<form").filter_map(|rest| Some(rest.split_once("</form>")?.0));
    for form in forms.filter(|form| form.contains("name=\"command\"")) {
        assert_eq!(form.matches("<button").count(), 1, "{form}");
    }
    // The first release's form named the field `quantity`.
    for field in ["lost", "quantity"] {
        shop.owner.submit(&path, &[("command", "write-off"), (field, "2")]).await.expect(303);
    }
    assert_eq!(shop.available("A").await, 6);

    let refused = shop.owner.submit(&path, &[("command", "write-off"), ("lost", "a few")]).await;
    assert_eq!(refused.text.matches("aria-invalid").count(), 1);
    assert_eq!(refused.text.matches("value=\"a few\"").count(), 1);
}

#[tokio::test]
async fn a_coupon_to_send_is_ready_rather_than_running() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.publish(json!({ "name": "Thanks", "audience": "private" })).await;
    let page = shop.owner.page(&format!("{}/offers", shop.path)).await.expect(200).text;
    assert!(page.contains("Ready to send") && !page.contains("badge good"), "{page}");
}

#[tokio::test]
async fn the_search_marks_no_entry_of_the_menu() {
    let app = App::start().await;
    let shop = app.shop().await;
    let page = shop.owner.page(&format!("{}/search", shop.path)).await.expect(200).text;
    let current = Vec::from_iter(page.split('<').filter(|tag| tag.contains("aria-current")));
    assert!(matches!(current[..], [only] if only.contains("/search")), "{current:?}");
}
