//! Tests of the brand that a shop's pages and mail wear.

use serde_json::json;

use super::{logo, save};
use crate::support::{App, Inbox};

const SHEET: &str = "/brand-ffee00.css";

#[tokio::test]
async fn a_detour_wears_the_brand_of_the_only_shop_or_of_the_one_it_began_at() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    save(&shop, &[("colour", "#ffee00")], logo(0)).await.expect(303);
    let page = visitor.page("/sign-in").await.text;
    assert!(["og:site_name", "og:image", "/logos/", SHEET].iter().all(|it| page.contains(it)));
    let sheet = visitor.page(&format!("{}{SHEET}", dibs::http::assets::PATH)).await.expect(200);
    assert!(sheet.text.contains("--accent-soft:") && sheet.header("content-type").contains("css"));
    visitor.page(&format!("{}/brand-red.css", dibs::http::assets::PATH)).await.expect(404);

    app.shop().await;
    let (drop, code) = (shop.publish(json!({})).await.id, shop.coupon(json!({})).await);
    for (next, is_branded) in [
        ("/s/cafe/lunch".to_owned(), true),
        (format!("/drops/{drop}"), true),
        (format!("/drops/{drop}/reminder%3Fnext%3D%252Fwallet"), true),
        (format!("/c/{code}"), true),
        ("/s/cafe-2".to_owned(), false),
        ("/drops/1".to_owned(), false),
        (String::new(), false),
    ] {
        for path in ["/sign-in", "/register", "/forgot"] {
            let page = visitor.page(&format!("{path}?next={next}")).await.expect(200).text;
            assert_eq!(page.contains(SHEET), is_branded, "{path} {next}");
        }
    }
}

#[tokio::test]
async fn a_reset_link_keeps_the_brand_and_returns_to_the_shop() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, _other, visitor) = (app.shop().await, app.shop().await, app.visitor());
    shop.owner.patch(&shop.path, json!({ "colour": "#ffee00" })).await.expect(200);
    let email = app.email_of(&app.shopper().await).await;
    visitor.submit("/forgot?next=/s/cafe", &[("email", email.as_str())]).await.expect(303);
    let mail = inbox.take(&email).await;
    assert!(mail.html.contains(">Dibs<") && mail.html.contains(">Choose a new password</a>"));
    let link = mail.link("/reset/");
    assert!(visitor.page(&link).await.text.contains(SHEET));
    let done = visitor.submit(&link, &[("password", "battery staple")]).await;
    assert_eq!(done.header("location"), "/s/cafe");
}

#[tokio::test]
async fn a_shops_mail_wears_its_brand_and_keeps_its_text_as_text() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let shop = app.shop().await;
    save(&shop, &[("name", "<b>Tea</b> & co"), ("colour", "#ffee00")], logo(255)).await.expect(303);
    let drop = shop.publish(json!({ "name": "<img src=x>", "terms": "https://x.example" })).await;
    drop.send("a@x.example", &[("notify", "true")]).await;

    let mail = inbox.take("a@x.example").await;
    assert!(mail.raw.contains("multipart/alternative") && mail.body.contains("<b>Tea</b> & co"));
    let button = format!("href=\"{}{}\"", app.url, mail.link("/c/"));
    for wanted in ["&lt;b&gt;Tea", "background:#ffee00;color:#000000", "/logos/", button.as_str()] {
        assert!(mail.html.contains(wanted), "{wanted}: {}", mail.html);
    }
    assert!(!mail.html.contains("<b>") && !mail.html.contains("<img src=x"));
    assert_eq!(mail.html.matches("<a ").count(), 2);
    let page = app.visitor().page(&mail.link("/unsubscribe/")).await.text;
    assert!(page.contains(SHEET));
}

#[tokio::test]
async fn a_drops_cached_page_follows_the_shops_brand() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let page = format!("/drops/{}", shop.publish(json!({})).await.id);
    assert!(!visitor.page(&page).await.expect(200).text.contains(SHEET));
    save(&shop, &[("colour", "#ffee00")], Vec::new()).await.expect(303);
    assert!(visitor.page(&page).await.text.contains(SHEET));
}

#[tokio::test]
async fn a_logo_that_is_too_large_loses_no_text() {
    let app = App::start().await;
    let refused = save(&app.shop().await, &[("name", "Tea house")], vec![0; 21 << 20]).await;
    assert!(refused.expect(413).text.contains("value=\"Tea house\""));
}
