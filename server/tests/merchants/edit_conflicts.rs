//! Tests that no editor undoes a change which its user has not seen.

use serde_json::{Value, json};

use crate::support::{Answer, App, Client, Shop};

/// One of the things that a merchant can edit, with one field that both the API and the form have.
struct Editor {
    api: String,
    page: String,
    field: &'static str,
    /// The rest of what its form posts.
    form: String,
}

async fn editors(shop: &Shop) -> [Editor; 6] {
    let at = |path: &str| format!("{}/{path}", shop.path);
    let editor = |api: String, page: String, field, form: &str| Editor {
        api,
        page,
        field,
        form: form.into(),
    };
    let template = shop.publish(json!({})).await;
    let product = shop.product("A", 5).await.field("id");
    let sale = shop.draft_sale(&[("A", 1, 1)], json!({})).await.path;
    let plan =
        json!({ "template_id": template.id, "cron": "@daily", "stock": 7, "open_minutes": 60 });
    let series = at(&format!("series/{}", shop.owner.post(&at("series"), plan).await.field("id")));
    let branch = shop.branch("North").await;
    let sale_form = "command=saved&opens_at=2040-01-01&closes_at=2040-01-02&pay_minutes=10\
                     &offers[0].sku=A&offers[0].price=50&offers[0].stock=1";
    let series_form = format!("save=yes&template_id={}&cron=@daily&open_minutes=60", template.id);
    [
        editor(template.path.clone(), format!("{}/edit", template.path), "name", TEMPLATE_FORM),
        editor(sale.clone(), format!("{sale}/edit"), "name", sale_form),
        editor(series.clone(), format!("{series}/edit"), "stock", &series_form),
        editor(
            at("products/A"),
            at(&format!("products/{product}")),
            "name",
            "command=saved&price=90",
        ),
        editor(shop.path.clone(), at("look"), "name", "colour=#112233"),
        editor(
            at(&format!("branches/{branch}")),
            at(&format!("branches/{branch}")),
            "name",
            "command=rename",
        ),
    ]
}

const TEMPLATE_FORM: &str = "kind=amount&amount=3&stock=10&per_person=1";

impl Editor {
    /// Sets the field through the API, and returns the answer.
    async fn patch(&self, owner: &Client, number: i64, version: Option<&str>) -> Answer {
        let value = if self.field == "stock" { json!(number) } else { json!(number.to_string()) };
        let mut body = json!({ self.field: value });
        if let Some(version) = version {
            body["version"] = json!(version);
        }
        owner.patch(&self.api, body).await
    }

    /// Returns the field's value, from an edit that changes nothing.
    async fn stored(&self, owner: &Client) -> String {
        let answer = owner.patch(&self.api, json!({})).await.expect(200);
        answer.json[self.field].to_string().replace('"', "")
    }
}

/// Posts a form with the hidden fields that `shown` has, and what was `typed`, as a query string.
async fn submit(owner: &Client, path: &str, shown: &Answer, typed: &str) -> Answer {
    let hidden = |name: &'static str| {
        let (_, rest) = shown.text.split_once(&format!("name=\"{name}\" value=\""))?;
        Some((name, rest.split('"').next()?))
    };
    let mut fields = Vec::from_iter(typed.split('&').filter_map(|pair| pair.split_once('=')));
    fields.extend(["version", "as_draft", "once"].into_iter().filter_map(hidden));
    owner.submit(path, &fields).await
}

#[tokio::test]
async fn every_stale_form_is_refused_with_what_was_typed_and_can_then_be_saved() {
    let app = App::start().await;
    let shop = app.shop().await;
    let owner = &shop.owner;
    for editor in editors(&shop).await {
        let (page, typed) = (&editor.page, format!("{}&{}=4242", editor.form, editor.field));
        let opened = owner.page(page).await.expect(200);
        editor.patch(owner, 111, None).await.expect(200);

        let refused = submit(owner, page, &opened, &typed).await.expect(409);
        assert!(refused.text.contains("changed elsewhere"), "{page}");
        assert!(refused.text.contains("value=\"4242\""), "{page}");
        assert_eq!(editor.stored(owner).await, "111", "{page}");
        // The second is a double click.
        for _ in 0..2 {
            submit(owner, page, &refused, &typed).await.expect(303);
        }
        assert_eq!(editor.stored(owner).await, "4242", "{page}");
    }
}

#[tokio::test]
async fn the_api_refuses_a_stale_version_and_takes_an_edit_that_names_none() {
    let app = App::start().await;
    let shop = app.shop().await;
    for editor in editors(&shop).await {
        let (owner, path) = (&shop.owner, &editor.api);
        let read = editor.patch(owner, 1, None).await.expect(200).field("version");
        editor.patch(owner, 2, Some(&read)).await.expect(200);
        assert_eq!(
            editor.patch(owner, 3, Some(&read)).await.gist(),
            "409 conflict version",
            "{path}"
        );
        assert_eq!(editor.stored(owner).await, "2", "{path}");
        editor.patch(owner, 3, None).await.expect(200);
    }
}

#[tokio::test]
async fn publish_on_a_form_that_another_tab_has_published_ignores_nothing_that_was_typed() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (drop, owner) = (shop.draft(json!({})).await, &shop.owner);
    let (page, typed) = (
        format!("{}/edit", drop.path),
        "name=Lunch&kind=amount&amount=3&per_person=1&restore_on_refund=on&stock=50&publish=yes",
    );
    let opened = owner.page(&page).await;
    drop.step("publish").await.expect(200);
    let refused = submit(owner, &page, &opened, typed).await.expect(409);
    assert_eq!(drop.stored().await["stock"], 10);
    submit(owner, &page, &refused, typed).await.expect(303);
    assert_eq!(drop.stored().await["stock"], 50);

    // A published template's form has no say in the stock, so a restock is no conflict.
    let opened = owner.page(&page).await;
    drop.restock(5).await.expect(200);
    submit(owner, &page, &opened, &format!("{TEMPLATE_FORM}&name=Brunch")).await.expect(303);
    assert_eq!(drop.stored().await["stock"], 55);
}

#[tokio::test]
async fn a_sale_that_was_saved_as_a_draft_is_published_from_the_same_form() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("A", 5).await.expect(201);
    let (owner, sales) = (&shop.owner, format!("{}/flash-sales", shop.path));
    let form = "name=Friday&opens_at=2040-01-01&closes_at=2040-01-02&pay_minutes=10\
                &offers[0].sku=A&offers[0].price=50&offers[0].stock=1";
    let (page, publish) = (format!("{sales}/new"), format!("{form}&command=sale-publish"));
    let opened = owner.page(&page).await;
    submit(owner, &page, &opened, &format!("{form}&command=saved")).await.expect(303);
    submit(owner, &page, &opened, &publish).await.expect(303);
    let listed = owner.get(&sales).await.items();
    assert_eq!(Value::from_iter(listed.iter().map(|it| it["state"].clone())), json!(["published"]));

    let page = format!("{sales}/{}/edit", listed[0]["id"].as_str().unwrap());
    submit(owner, &page, &opened, &publish).await.expect(303);
    let refused = submit(owner, &page, &opened, &publish.replace("Friday", "Monday")).await;
    assert!(refused.expect(409).text.contains("value=\"Monday\""));
    assert_eq!(shop.available("A").await, 4);
}
