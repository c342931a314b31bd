//! Tests of the forms' choice of who may take part, and of their warnings.

use serde_json::json;

use super::{TEA, destination, submit};
use crate::support::{App, Inbox, in_minutes};

/// Returns the choices that a form offers, with a star after the one that is chosen.
fn choices(html: &str) -> String {
    let choice = |tag: &str| {
        let tag = tag.split('>').next().filter(|tag| tag.contains("name=\"who\""))?;
        let value = tag.split("value=\"").nth(1)?.split('"').next()?;
        Some(format!("{value}{}", if tag.contains(" checked") { "*" } else { "" }))
    };
    Vec::from_iter(html.split("<input").filter_map(choice)).join(" ")
}

#[tokio::test]
async fn the_form_offers_what_can_be_served_and_keeps_what_is_stored() {
    let app = App::start().await;
    let shop = app.shop().await;
    let page = async |path: &str| shop.owner.page(path).await.expect(200).text;
    let (new, new_sale) =
        (format!("{}/templates/new", shop.path), format!("{}/flash-sales/new", shop.path));
    assert_eq!(choices(&page(&new).await), "anyone* account phone");
    assert_eq!(choices(&page(&format!("{new}?goal=draw")).await), "anyone account phone*");
    assert!(page(&new).await.contains("make a member list"));
    let lists = format!("{}/member-lists", shop.path);
    let list = shop.owner.post(&lists, json!({ "name": "Gold" })).await.expect(201).field("id");
    assert_eq!(choices(&page(&new_sale).await), "anyone account* phone members");

    let refused = submit(&shop.owner, &new, &format!("{TEA}&who=members")).await.expect(422).text;
    assert!(refused.contains("Choose the list") && choices(&refused).ends_with("members*"));
    let hidden = format!("member_list_id={list}&verified_only=on");
    for (who, expected) in
        [("anyone", json!(["anyone", null, false])), ("members", json!(["members", list, true]))]
    {
        let made = submit(&shop.owner, &new, &format!("{TEA}&who={who}&{hidden}")).await;
        let it = shop.owner.get(&destination(made)).await.json;
        assert_eq!(json!([it["who"], it["member_list_id"], it["verified_only"]]), expected);
    }

    // Release 1's tick is shown as `email`, and is stored as it was until the choice is changed.
    let drop = shop.publish(json!({ "verified_only": true })).await;
    let edit = format!("{}/edit", drop.path);
    assert_eq!(choices(&page(&edit).await), "anyone account email* phone members");
    assert!(page(&drop.path).await.contains("can’t send email"));
    for (who, expected) in
        [("email", json!(["account", true])), ("anyone", json!(["anyone", false]))]
    {
        submit(&shop.owner, &edit, &format!("{TEA}&who={who}")).await.expect(303);
        let it = drop.stored().await;
        assert_eq!(json!([it["who"], it["verified_only"]]), expected);
    }
}

#[tokio::test]
async fn a_drop_for_members_warns_if_neither_mail_nor_texts_can_bring_them_a_code() {
    let without_texts = App::start_with(|options| options.sms.url = None).await;
    for (app, is_warned) in [(without_texts, true), (App::start().await, false)] {
        let shop = app.shop().await;
        let lists = format!("{}/member-lists", shop.path);
        let list = shop.owner.post(&lists, json!({ "name": "Gold" })).await.expect(201).field("id");
        let drop = shop.draft(json!({ "who": "members", "member_list_id": list })).await;
        for path in [drop.path.clone(), format!("{}/edit", drop.path)] {
            let html = shop.owner.page(&path).await.expect(200).text;
            assert_eq!(html.contains("members can’t get a code"), is_warned, "{path}");
        }
    }
}

#[tokio::test]
async fn a_crowd_whose_codes_would_take_too_long_is_warned_of() {
    let (_inbox, app) = Inbox::with_idle_app(|mail| mail.per_second = 10.0).await;
    let shop = app.shop().await;
    for (who, stock, opens_in, warning) in [
        ("email", 6_000, 60, None),
        ("email", 6_001, 60, Some("about 11 minutes, and a code lasts only 10 minutes")),
        ("email", 6_000, 9, Some("about 10 minutes, and it opens sooner")),
        ("email", 6_000, -1, None),
        ("anyone", 60_000, 9, None),
    ] {
        let fields = json!({ "who": who, "stock": stock, "opens_at": in_minutes(opens_in) });
        let drop = shop.draft(fields.clone()).await;
        for path in [drop.path.clone(), format!("{}/edit", drop.path)] {
            let html = shop.owner.page(&path).await.expect(200).text;
            let is_right = warning.map_or(!html.contains("ask for a code"), |it| html.contains(it));
            assert!(is_right, "{path}: {fields}");
        }
    }
    let form = "command=rows&who=email&offers[0].stock=24000&offers[0].per_person=2";
    let html = submit(&shop.owner, &format!("{}/flash-sales/new", shop.path), form).await.text;
    assert!(html.contains("If 12,000 people") && html.contains("about 6,000 codes in 10 minutes"));

    // A person has one limit for all sizes, so those add up.
    let sizes = json!([{ "label": "S" }, { "label": "M" }]);
    let tee = json!({ "sku": "TEE", "name": "Tee", "price": 900, "stock": 4000, "sizes": sizes });
    shop.owner.post(&format!("{}/products", shop.path), tee).await.expect(201);
    for (how_many, people) in
        [("4000", Some("8,000")), ("4000, 3000", Some("7,000")), ("100 200", None)]
    {
        let form = [
            ("command", "rows"),
            ("who", "email"),
            ("offers[0].sku", "Tee"),
            ("offers[0].stock", how_many),
        ];
        let html = shop.owner.submit(&format!("{}/flash-sales/new", shop.path), &form).await.text;
        let names = |people| html.contains(&format!("If {people} people"));
        assert!(people.map_or(!html.contains("ask for a code"), names), "{how_many}");
    }
    let offers = [("TEE-S", 4000, 1), ("TEE-M", 4000, 1)];
    let sale = shop.draft_sale(&offers, json!({ "who": "email" })).await;
    assert!(shop.owner.page(&sale.path).await.text.contains("If 8,000 people"));
}
