//! Tests of a shop's public page, branding, posters and first-steps checklist.

use std::io::Cursor;

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::json;

use crate::support::{Answer, App, cart};

#[tokio::test]
async fn a_shop_has_a_page_of_its_own_and_its_look_reaches_coupons_and_link_previews() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let (home, drop) = (
        shop.path.replace("/shops", "/drops/by"),
        shop.publish(json!({ "name": "Tea \"&\" <cake>" })).await,
    );
    app.shop().await.publish(json!({ "name": "Elsewhere" })).await;
    for bad in ["red", "#12345", "+12345", "\"><b>xx"] {
        assert_eq!(
            shop.owner.patch(&shop.path, json!({ "colour": bad })).await.gist(),
            "422 invalid colour"
        );
    }
    assert_eq!(
        shop.owner.patch(&shop.path, json!({ "colour": " FFEE00" })).await.field("colour"),
        "#ffee00"
    );
    let mut png = Vec::new();
    image::RgbaImage::new(900, 900)
        .write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    let form = Form::new().part("picture", Part::bytes(png).file_name("logo.png"));
    Answer::to(
        shop.owner.request(Method::POST, &format!("{}/look/logo", shop.path)).multipart(form),
    )
    .await
    .expect(303);

    let page = visitor.page(&home).await.expect(200).text;
    assert!(
        page.contains("&lt;cake&gt;") && page.contains("tint light") && !page.contains("Elsewhere")
    );
    let page = visitor.page(&format!("/drops/{}", drop.id)).await.text;
    let property = |name: &str| {
        let tag = page.split("<meta").find(|tag| tag.contains(name)).unwrap();
        tag.split("content=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    assert_eq!(property("og:title"), "Tea &quot;&amp;&quot; &lt;cake&gt;");
    assert!(
        property("og:description").starts_with("$3 off · Café")
            && page.contains(r##"fill="#ffee00""##)
    );
    let logo = property("og:image").replace(&app.url, "");
    assert_eq!(visitor.page(&logo).await.header("content-type"), "image/jpeg");
    shop.owner.submit(&format!("{}/look", shop.path), &[("remove_logo", "yes")]).await.expect(303);
    visitor.page(&logo).await.expect(404);
}

/// Decodes the page's QR code as a scanner would. The code must have its margin of four modules.
fn scanned(page: &str) -> String {
    let image = page.split_once("class=\"qr\"").unwrap().1.split_once("</svg>").unwrap().0;
    let width = image.split_once("viewBox=\"0 0 ").unwrap().1.split_once(' ').unwrap().0;
    let is_dark = |x: usize, y: usize| image.contains(&format!("M{},{}h1v1", x + 4, y + 4));
    let modules = rqrr::SimpleGrid::from_func(width.parse::<usize>().unwrap() - 8, is_dark);
    rqrr::Grid::new(modules).decode().unwrap().1
}

#[tokio::test]
async fn a_posters_code_leads_to_its_drop_series_sale_or_shop() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let drop = shop.publish(json!({ "name": "Scones" })).await;
    let plan =
        json!({ "template_id": drop.id, "cron": "0 9 * * *", "stock": 7, "open_minutes": 60 });
    let series = shop.owner.post(&format!("{}/series", shop.path), plan).await.expect(201);
    let sale = shop.sale(&[("A", 1, 1)], json!({ "name": "Mugs" })).await.path;
    let (series, sale) = (series.field("id"), sale.rsplit('/').next().unwrap());

    for (subject, words, path) in [
        (format!("template={}", drop.id), "Scones", "/s/cafe/scones"),
        (format!("series={series}"), "Scones", "/s/cafe/scones-2"),
        (format!("sale={sale}"), "Mugs", "/s/cafe/mugs"),
        (String::new(), "Our coupons", "/s/cafe"),
    ] {
        let poster = shop.owner.page(&format!("{}/poster?{subject}", shop.path)).await.expect(200);
        assert!(poster.text.contains(words), "{subject}");
        assert_eq!(scanned(&poster.text), format!("{}{path}", app.url));
        assert!(visitor.page(path).await.status < 400, "{path}");
    }
}

#[tokio::test]
async fn a_new_shops_checklist_ticks_each_step_and_goes_with_the_first_redemption() {
    let (app, shop, checkout) = App::with_checkout().await;
    let ticks = async || {
        let page = shop.owner.page(&shop.path).await.expect(200).text;
        let list = page.split_once(">Get started<")?.1.split_once("</ol>")?.0;
        Some(Vec::from_iter(list.split("<li>").skip(1).map(|step| step.contains(">Done<"))))
    };
    let drop = shop.draft(json!({})).await;
    assert_eq!(ticks().await.unwrap(), [false; 4]);
    drop.step("publish").await.expect(200);
    assert_eq!(ticks().await.unwrap(), [false, true, false, false]);
    shop.owner.patch(&shop.path, json!({ "colour": "#14634a" })).await.expect(200);
    assert_eq!(ticks().await.unwrap(), [true, true, false, false]);
    let code = drop.grab(&app.shopper().await).await.field("code");
    assert_eq!(ticks().await.unwrap(), [true, true, true, false]);
    checkout.buy("first", cart(&[&code], &[1_000])).await;
    assert_eq!(ticks().await, None);
}
