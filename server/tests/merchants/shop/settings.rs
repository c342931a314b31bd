//! Tests of opening a shop, and of its page in Settings.

use dibs_engine::shops::storefront;
use reqwest::Method;
use serde_json::json;

use super::{logo, save};
use crate::support::{Answer, App};

/// Returns the tag and the text of each option that is selected.
fn chosen(page: &str) -> String {
    let options = page.split("<option").skip(1).map(|it| it.split("</option>").next().unwrap());
    options.filter(|option| option.contains(" selected")).collect()
}

#[tokio::test]
async fn opening_a_shop_guesses_its_place_and_shows_a_currency_before_it_is_fixed() {
    let app = App::start().await;
    let owner = app.shopper().await;
    for (language, names) in [
        ("zh-CN,zh;q=0.9", ["中国", "人民币", "北京时间"]),
        ("en,en-GB;q=0.8", ["United Kingdom", "British Pound", "London time"]),
    ] {
        let request = owner.request(Method::GET, "/shops/new").header("accept-language", language);
        let shown = chosen(&Answer::to(request).await.expect(200).text);
        assert!(names.iter().all(|name| shown.contains(name)), "{shown}");
    }
    let moved = [
        ("name", "Tee"),
        ("guessed", "GB"),
        ("country", "DE"),
        ("currency", "GBP"),
        ("time_zone", "Europe/London"),
    ];
    let shown = chosen(&owner.submit("/shops/new", &moved).await.expect(200).text);
    assert!(shown.contains("Euro (EUR)") && shown.contains("Berlin time"), "{shown}");
    assert!(owner.get("/shops").await.items().is_empty());
}

#[tokio::test]
async fn one_save_keeps_every_field_and_the_logo_or_else_none() {
    let app = App::start().await;
    let shop = app.shop().await;
    let stored = async || shop.owner.get(&shop.path).await.json;
    let fields =
        [("name", "Maria’s"), ("colouring", "own"), ("colour", "#14634a"), ("is_listed", "off")];
    let refused = save(&shop, &fields, b"no picture".to_vec()).await.expect(422);
    assert!(refused.text.contains("value=\"Maria’s\"") && refused.text.contains("logo again"));
    save(&shop, &[("slug", "a/b")], logo(0)).await.expect(422);
    assert!(stored().await["name"] == "Café" && stored().await["logo"].is_null());

    save(&shop, &fields, logo(0)).await.expect(303);
    let it = stored().await;
    assert_eq!(
        json!([it["name"], it["colour"], it["is_listed"]]),
        json!(["Maria’s", "#14634a", false])
    );
    let plain =
        [("colouring", "none"), ("colour", "#14634a"), ("is_listed", "off"), ("is_listed", "on")];
    save(&shop, &plain, Vec::new()).await.expect(303);
    let after = stored().await;
    assert!(after["colour"].is_null() && after["is_listed"] == true);
    assert!(after["logo"].is_string() && after["logo"] == it["logo"]);
    assert!(shop.owner.delete(&format!("{}/logo", shop.path)).await.json["logo"].is_null());
    for (field, bad) in
        [("currency", "EUR"), ("country", "ZZ"), ("time_zone", "Mars"), ("language", "fr")]
    {
        let answer = shop.owner.patch(&shop.path, json!({ field: bad })).await;
        assert_eq!(answer.gist(), format!("422 invalid {field}"));
    }
}

#[tokio::test]
async fn a_transparent_logo_stands_out_from_its_ground_whatever_its_shade() {
    let shop = App::start().await.shop().await;
    for shade in [255, 0] {
        save(&shop, &[], logo(shade)).await.expect(303);
        let path = shop.owner.get(&shop.path).await.field("logo").replace(&shop.owner.url, "");
        let jpeg =
            shop.owner.request(Method::GET, &path).send().await.unwrap().bytes().await.unwrap();
        let shown = image::load_from_memory(&jpeg).unwrap().to_luma8();
        assert!(shown.get_pixel(50, 50)[0].abs_diff(shown.get_pixel(5, 5)[0]) > 180, "{shade}");
    }
}

#[tokio::test]
async fn a_slug_leads_to_its_shop_for_good() {
    let app = App::start().await;
    let (first, second) = (app.shop().await, app.shop().await);
    let leads_to = async |app: &App, slug: &str| {
        storefront::by_slug(&app.engine.shops, slug)
            .await
            .ok()
            .map(|it| format!("/shops/{}", it.id))
    };
    assert_eq!(second.owner.get(&second.path).await.field("slug"), "cafe-2");
    let rename = async |slug: &str| first.owner.patch(&first.path, json!({ "slug": slug })).await;
    assert_eq!(rename(" Corner Cafe").await.field("link"), format!("{}/s/corner-cafe", app.url));
    for slug in ["cafe", "Corner-Cafe"] {
        assert_eq!(leads_to(&app, slug).await.unwrap(), first.path);
        let taken = second.owner.patch(&second.path, json!({ "slug": slug })).await;
        assert_eq!(taken.gist(), "409 conflict slug");
    }
    assert_eq!(leads_to(&app, "nobody").await, None);
    let id = &first.path["/shops/".len()..];
    let rows = Vec::from_iter((0..18).map(|number| format!("('old-{number}', {id})")));
    app.sql(&format!("INSERT INTO shop_slugs VALUES {}", rows.join(", "))).await;
    assert_eq!(rename("one-more").await.gist(), "422 invalid slug");
    rename("cafe").await.expect(200);

    // A shop of the first release has no slug until a node starts.
    app.sql(&format!("UPDATE shops SET slug = '', name = 'Old Mill' WHERE id = {id}")).await;
    assert_eq!(leads_to(&app.node(0).await, "old-mill").await.unwrap(), first.path);
    app.assert_books_balance().await;
    app.sql("DELETE FROM shop_slugs WHERE slug = 'old-mill'").await;
    assert_eq!(app.mismatches().await.len(), 1);
}
