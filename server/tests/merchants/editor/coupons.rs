//! Tests of a coupon's form: its choices, its fixed fields, and its Chinese.

use serde_json::json;

use super::{TEA, destination, in_chinese, submit};
use crate::support::App;

#[tokio::test]
async fn every_week_makes_one_recurring_drop_or_nothing() {
    let app = App::start().await;
    let shop = app.shop().await;
    let page = format!("{}/templates/new", shop.path);
    let weekly = format!("{TEA}&opens_when=weekly&repeat_time=10:00&repeat_minutes=60&once=k");

    let refused = submit(&shop.owner, &page, &format!("{weekly}&publish=yes")).await;
    assert!(refused.expect(422).text.contains("value=\"Tea\""));
    let friday = format!("{weekly}&repeat_fri=on");
    submit(&shop.owner, &page, &format!("{friday}&valid_until=2001-01-01&publish=yes"))
        .await
        .expect(422);
    assert!(submit(&shop.owner, &page, &friday).await.expect(200).text.contains("Next times"));
    assert_eq!(app.count("SELECT COUNT(*) FROM templates").await, 0);

    let publish = format!("{friday}&publish=yes");
    let series = destination(submit(&shop.owner, &page, &publish).await);
    assert_eq!(destination(submit(&shop.owner, &page, &publish).await), series);
    assert_eq!(app.count("SELECT COUNT(*) FROM series").await, 1);
    assert_eq!(app.count("SELECT COUNT(*) FROM templates").await, 2);
    assert!(shop.owner.page(&series).await.text.contains("Every Fri at 10:00"));
}

#[tokio::test]
async fn what_the_choices_hide_is_ignored() {
    let app = App::start().await;
    let shop = app.shop().await;
    let page = format!("{}/templates/new", shop.path);
    let hidden = "percent=x&cap=x&item_value=x&public_code=?&repeat_time=x&opens_at=x";
    let now = submit(&shop.owner, &page, &format!("{TEA}&{hidden}&opens_when=now")).await;
    assert!(shop.owner.get(&destination(now)).await.json["opens_at"].is_null());

    let private = TEA.replace("drop", "private");
    let form = format!("{private}&{hidden}&opens_when=later&closes_at=2001-01-01&allocation=draw");
    for (button, next) in [("list", "/distributions/new?template="), ("give", "/give?template=")] {
        let made = submit(&shop.owner, &page, &format!("{form}&publish={button}")).await;
        assert!(made.expect(303).header("location").contains(next));
    }
}

#[tokio::test]
async fn a_field_that_became_fixed_shows_what_is_stored_and_says_why() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({})).await;
    drop.give("email:ana@example.com").await.expect(201);
    let page = format!("{}/edit", drop.path);
    let form = format!("{TEA}&restore_on_refund=on&headline=On us");
    for amount in ["amount=77", "amount=77x"] {
        let text = submit(&drop.owner, &page, &form.replace("amount=3", amount)).await.text;
        assert!(text.contains("show their saved values again") && text.contains("value=\"On us\""));
        assert!(!text.contains("value=\"77\"") && !text.contains("value=\"77x\""));
        assert!(!text.contains("aria-invalid"));
    }
    submit(&drop.owner, &page, &form).await.expect(303);
    assert_eq!(drop.stored().await["headline"], "On us");
}

#[tokio::test]
async fn a_headline_and_an_items_value_can_change_after_issue_and_are_copied() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "discount": { "kind": "free_item" } })).await;
    drop.give("email:ana@example.com").await.expect(201);
    assert_eq!(
        drop.edit(json!({ "headline": "x".repeat(61) })).await.gist(),
        "422 invalid headline"
    );
    assert_eq!(drop.edit(json!({ "item_value": -1 })).await.gist(), "422 invalid item_value");
    drop.edit(json!({ "headline": "On us", "item_value": 450 })).await.expect(200);

    let copy = drop.step("duplicate").await.expect(201);
    assert_eq!((copy.field("headline").as_str(), copy.number("item_value")), ("On us", 450));
    let public = drop.owner.page(&format!("/drops/{}", drop.id)).await.text;
    assert!(public.contains("On us") && public.contains("Free item"));
}

#[tokio::test]
async fn chinese_takes_and_shows_zhe_yuan_and_products_names() {
    let app = App::start().await;
    let owner = app.shopper().await;
    let input =
        json!({ "name": "茶馆", "currency": "CNY", "time_zone": "Asia/Shanghai", "country": "CN" });
    let shop = format!("/shops/{}", owner.post("/shops", input).await.expect(201).field("id"));
    let product = json!({ "sku": "T1", "name": "龙井", "price": 100, "stock": 1 });
    owner.post(&format!("{shop}/products"), product).await.expect(201);
    let page = format!("{shop}/templates/new");

    // The post is in English, as it is after a switch of language.
    let form =
        "name=茶&kind=percent&percent=8.8&percent_unit=zhe&cap=20元&skus=T1&stock=1&per_person=1";
    let path = destination(submit(&owner, &page, form).await);
    assert_eq!(owner.get(&path).await.json["discount"]["percent"], 12.0);
    let shown = in_chinese(&owner, &format!("{path}/edit")).await;
    for words in ["value=\"8.8\"", "8.8折", "最多减20元", "仅限 龙井"] {
        assert!(shown.contains(words), "{words}");
    }
    let refused = submit(&owner, &page, &form.replace("T1&stock=1", "t1&stock=x")).await;
    assert!(refused.expect(422).text.contains("Only on 龙井"), "the preview finds T1 by t1");
    let form = "name=茶&kind=amount&amount=20&min_spend=100&stock=1&per_person=1";
    let path = destination(submit(&owner, &page, form).await);
    assert!(in_chinese(&owner, &format!("{path}/edit")).await.contains("满100减20"));
}
