//! Tests of how `who` is set, changed and copied through the API.

use dibs_domain::guards::Guards;
use serde_json::{Value, json};

use super::ListUnderTest;
use crate::support::{Answer, App, in_minutes};

fn guards(answer: Answer) -> Value {
    assert!(answer.status < 300, "{}", answer.text);
    json!([answer.json["who"], answer.json["member_list_id"], answer.json["verified_only"]])
}

#[test]
fn guards_from_before_there_was_a_who_are_read_and_hashed_as_they_were() {
    let stored = json!({ "verified_only": true, "proof_of_work": false });
    let guards = Guards::new(None, None, Some(true), None);
    assert_eq!(json!(guards), stored);
    assert_eq!(serde_json::from_value(stored).ok(), Some(guards));
}

#[tokio::test]
async fn a_new_who_clears_what_the_old_one_brought_and_copies_keep_it() {
    let app = App::start().await;
    let shop = app.shop().await;
    let list = ListUnderTest::new(&shop, &[]).await;
    let foreign = ListUnderTest::new(&app.shop().await, &[]).await;
    shop.product("A", 5).await.expect(201);
    for fields in
        [json!({ "who": "members" }), json!({ "member_list_id": list.id }), foreign.fields()]
    {
        assert_eq!(shop.create(fields.clone()).await.gist(), "422 invalid member_list_id");
        assert_eq!(
            shop.schedule(&[("A", 1, 1)], fields).await.gist(),
            "422 invalid member_list_id"
        );
    }

    let draw = json!({ "allocation": "draw", "closes_at": in_minutes(60) });
    let (drop, sale) =
        (shop.publish(draw.clone()).await, shop.draft_sale(&[("A", 1, 1)], draw).await);
    for path in [&drop.path, &sale.path] {
        assert_eq!(guards(shop.owner.get(path).await), json!(["account", null, true]));
        let refused = shop.owner.patch(path, foreign.fields()).await;
        assert_eq!(refused.gist(), "422 invalid member_list_id");
        for (patch, expected) in [
            (json!({ "who": "phone" }), json!(["phone", null, false])),
            (json!({ "who": "anyone" }), json!(["anyone", null, true])),
            (list.fields(), json!(["members", list.id, false])),
            (json!({ "verified_only": true }), json!(["members", list.id, true])),
            (json!({ "who": "phone" }), json!(["phone", null, true])),
        ] {
            assert_eq!(guards(shop.owner.patch(path, patch.clone()).await), expected, "{patch}");
        }
    }
    let log = shop.owner.page(&format!("{}/activity", shop.path)).await.text;
    assert!(log.contains("Member list") && log.contains("Who can take part"));

    let model = shop.draft(list.fields()).await;
    let expected = json!(["members", list.id, false]);
    assert_eq!(guards(model.step("duplicate").await), expected);
    let plan =
        json!({ "template_id": model.id, "cron": "0 10 * * *", "stock": 5, "open_minutes": 5 });
    let series = format!("{}/series", shop.path);
    let id = shop.owner.post(&series, plan).await.expect(201).field("id");
    let times = shop.owner.get(&format!("{series}/{id}/occurrences")).await.items();
    let copy = format!("/drops/{}", times[0]["template_id"].as_str().unwrap());
    assert_eq!(guards(app.visitor().get(&copy).await), expected);
    assert!(shop.owner.page(&format!("{series}/{id}")).await.text.contains("Members of “Gold”"));
    app.assert_books_balance().await;

    app.sql("UPDATE flash_sales SET who = 'members'").await;
    assert!(app.mismatches().await[0].contains("member list does not fit"));
}

#[tokio::test]
async fn without_texts_phone_cannot_be_chosen_but_a_saved_one_stays() {
    let app = App::start_with(|options| options.sms.url = None).await;
    let (shop, phone) = (app.shop().await, json!({ "who": "phone" }));
    shop.product("A", 5).await.expect(201);
    assert_eq!(shop.create(phone.clone()).await.gist(), "422 invalid who");
    assert_eq!(shop.schedule(&[("A", 1, 1)], phone.clone()).await.gist(), "422 invalid who");
    let drop = shop.draft(json!({ "who": "email" })).await;
    assert_eq!(drop.edit(phone).await.gist(), "422 invalid who");
    let page = async |path: String| shop.owner.page(&path).await.expect(200).text;
    assert!(!page(format!("{}/edit", drop.path)).await.contains("value=\"phone\""));

    app.sql("UPDATE templates SET who = 'phone'").await;
    assert_eq!(drop.edit(json!({ "proof_of_work": true })).await.expect(200).field("who"), "phone");
    assert!(page(format!("{}/edit", drop.path)).await.contains("value=\"phone\""));
    assert!(page(drop.path.clone()).await.contains("can’t send texts"));
}
