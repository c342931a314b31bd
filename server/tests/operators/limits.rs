//! Tests that the manual's limits are the real ones, and that their refusals say what to do.

use std::io::Write;

use flate2::{Compression, Crc, write::ZlibEncoder};
use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::json;

use crate::support::{Answer, App, PASSWORD, Shop};

/// Makes a black square of one bit a pixel, which the image library cannot write.
pub fn png(side: u32) -> Vec<u8> {
    let chunk = |kind: &[u8], data: &[u8]| {
        let (body, mut crc) = ([kind, data].concat(), Crc::new());
        crc.update(&body);
        [&(data.len() as u32).to_be_bytes()[..], &body, &crc.sum().to_be_bytes()].concat()
    };
    let mut rows = ZlibEncoder::new(Vec::new(), Compression::fast());
    rows.write_all(&vec![0; (side * (1 + side.div_ceil(8))) as usize]).unwrap();
    let header = [&side.to_be_bytes()[..], &side.to_be_bytes(), &[1, 0, 0, 0, 0]].concat();
    let chunks =
        [chunk(b"IHDR", &header), chunk(b"IDAT", &rows.finish().unwrap()), chunk(b"IEND", &[])];
    [b"\x89PNG\r\n\x1a\n".to_vec(), chunks.concat()].concat()
}

#[tokio::test]
async fn a_picture_of_over_64_megapixels_is_refused_however_few_bytes_they_take() {
    let shop = App::start().await.shop().await;
    shop.product("A", 1).await.expect(201);
    for (side, gist) in [(100, "200"), (8_100, "422 invalid picture")] {
        let form = Form::new().part("picture", Part::bytes(png(side)).file_name("plan.png"));
        let upload = shop.owner.api(Method::PUT, &format!("{}/products/A/picture", shop.path));
        assert_eq!(Answer::to(upload.multipart(form)).await.gist(), gist);
    }
}

#[tokio::test]
async fn ten_years_bind_a_length_of_validity_but_not_its_end_date() {
    let shop = App::start().await.shop().await;
    for (validity, gist) in [
        (json!({ "valid_hours": 87_840 }), "201"),
        (json!({ "valid_hours": 87_841 }), "422 invalid valid_hours"),
        (json!({ "valid_until": "2999-12-30" }), "201"),
        (json!({ "valid_until": "3000-01-02" }), "422 invalid valid_until"),
    ] {
        assert_eq!(shop.create(validity).await.gist(), gist);
    }
}

#[tokio::test]
async fn a_name_must_show_something() {
    let shop = App::start().await.shop().await;
    let (owner, at) = (&shop.owner, |list| format!("{}/{list}", shop.path));
    shop.product("A", 5).await.expect(201);
    for blank in ["\u{200b}", "\u{3164}", "\u{2800}", "\u{feff} \u{fe0f}", "\u{301}"] {
        let (named, mut new_shop) = (json!({ "name": blank }), Shop::input());
        new_shop["name"] = blank.into();
        for answer in [
            owner.post("/shops", new_shop).await,
            owner.patch(&shop.path, named.clone()).await,
            owner.post(&at("branches"), named.clone()).await,
            owner.post(&at("api-keys"), json!({ "name": blank, "scope": "checkout" })).await,
            owner.patch(&at("products/A"), named.clone()).await,
            shop.schedule(&[("A", 1, 1)], named.clone()).await,
            shop.create(named).await,
        ] {
            assert_eq!(answer.gist(), "422 invalid name", "{blank:?}");
        }
        assert_eq!(shop.product(blank, 1).await.gist(), "422 invalid sku");
        let account = json!({ "username": blank, "password": PASSWORD });
        assert_eq!(owner.post("/accounts", account).await.gist(), "422 invalid username");
    }
    let cook = "👩\u{200d}🍳";
    assert_eq!(shop.create(json!({ "name": cook })).await.expect(201).field("name"), cook);
}

#[tokio::test]
async fn an_eleventh_webhook_is_told_to_delete_one() {
    let shop = App::start().await.shop().await;
    let path = format!("{}/webhooks", shop.path);
    let add = async || shop.owner.post(&path, json!({ "url": "https://hooks.invalid/" })).await;
    for _ in 0..10 {
        add().await.expect(201);
    }
    let refusal = add().await.expect(409).field("message");
    assert_eq!(refusal, "A shop can have 10 webhooks. Delete one first.");
}

#[tokio::test]
async fn a_stored_name_that_shows_nothing_can_be_mended_in_the_form() {
    let app = App::start().await;
    let draft = app.shop().await.draft(json!({})).await;
    app.sql("UPDATE templates SET name = '\u{200b}'").await;
    let form = [
        ("name", "Brunch"),
        ("kind", "amount"),
        ("amount", "3"),
        ("stock", "1"),
        ("per_person", "1"),
    ];
    draft.owner.submit(&format!("{}/edit", draft.path), &form).await.expect(303);
    assert_eq!(draft.stored().await["name"], "Brunch");
}
