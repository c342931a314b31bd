//! Tests of a coupon's photo.

use std::io::Cursor;

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::json;

use super::{TEA, destination, fields, submit};
use crate::support::{Answer, App, Client};

const KEPT_FILES: &str = "SELECT COUNT(*) FROM files WHERE loose_since IS NULL";

fn png() -> Vec<u8> {
    let mut png = Vec::new();
    let picture = image::RgbaImage::new(20, 10);
    picture.write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    png
}

fn with_file(bytes: Vec<u8>) -> Form {
    Form::new().part("picture", Part::bytes(bytes).file_name("photo.png"))
}

async fn submit_with_file(owner: &Client, path: &str, form: &str, bytes: Vec<u8>) -> Answer {
    let add = |all: Form, (name, text): (&str, &str)| all.text(name.to_owned(), text.to_owned());
    let form = fields(form).into_iter().fold(with_file(bytes), add);
    Answer::to(owner.request(Method::POST, path).multipart(form)).await
}

#[tokio::test]
async fn a_refusal_loses_neither_the_photo_nor_the_text() {
    let app = App::start().await;
    let (shop, other) = (app.shop().await, app.shop().await);
    let page = format!("{}/templates/new", shop.path);
    for (file, status) in [(b"<svg/>".to_vec(), 422), (vec![0; 21 << 20], 413)] {
        let refused = submit_with_file(&shop.owner, &page, TEA, file).await.expect(status);
        assert!(refused.text.contains("value=\"Tea\""));
    }

    let wrong = TEA.replace("amount=3", "amount=x");
    let refused = submit_with_file(&shop.owner, &page, &wrong, png()).await.expect(422);
    let (_, rest) = refused.text.split_once("name=\"new_photo\" value=\"").unwrap();
    let mended = format!("{TEA}&new_photo={}", rest.split('"').next().unwrap());
    submit(&other.owner, &format!("{}/templates/new", other.path), &mended).await.expect(422);
    let path = destination(submit_with_file(&shop.owner, &page, &mended, Vec::new()).await);
    let photo = shop.owner.get(&path).await.field("photo").replace(&app.url, "");
    assert_eq!(app.visitor().page(&photo).await.expect(200).header("content-type"), "image/jpeg");

    submit(&shop.owner, &format!("{path}/edit"), TEA).await.expect(303);
    app.visitor().page(&photo).await.expect(200);
    submit(&shop.owner, &format!("{path}/edit"), &format!("{TEA}&remove_photo=on"))
        .await
        .expect(303);
    app.visitor().page(&photo).await.expect(404);
}

#[tokio::test]
async fn a_shared_photo_is_kept_until_its_last_user_lets_go() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (owner, model) = (&shop.owner, shop.draft(json!({})).await);
    let upload = owner.api(Method::PUT, &format!("{}/photo", model.path));
    Answer::to(upload.multipart(with_file(png()))).await.expect(200);
    model.step("duplicate").await.expect(201);
    let plan = json!({ "template_id": model.id, "cron": "@daily", "stock": 1, "open_minutes": 60 });
    owner.post(&format!("{}/series", shop.path), plan).await.expect(201);

    let all = owner.get(&format!("{}/templates", shop.path)).await.items();
    assert_eq!(all.len(), 3);
    for template in all {
        assert_eq!(app.count(KEPT_FILES).await, 1);
        owner.page(&template["photo"].as_str().unwrap().replace(&app.url, "")).await.expect(200);
        let path = format!("{}/templates/{}/photo", shop.path, template["id"].as_str().unwrap());
        assert!(owner.delete(&path).await.expect(200).json["photo"].is_null());
    }
    assert_eq!(app.count(KEPT_FILES).await, 0);
}

#[tokio::test]
async fn a_coupon_opened_from_the_wallet_and_a_link_preview_show_the_photo() {
    let app = App::start().await;
    let (shop, shopper) = (app.shop().await, app.shopper().await);
    let drop = shop.publish(json!({})).await;
    let upload = shop.owner.api(Method::PUT, &format!("{}/photo", drop.path));
    let saved = Answer::to(upload.multipart(with_file(png()))).await.expect(200);
    let photo = saved.field("photo").replace(&app.url, "");
    drop.grab(&shopper).await;

    let wallet = shopper.page("/wallet").await.expect(200).text;
    let code = wallet.split_once("href=\"/c/").unwrap().1.split('"').next().unwrap();
    assert!(shopper.page(&format!("/c/{code}")).await.text.contains(&photo));
    let page = shopper.page(&format!("/drops/{}", drop.id)).await.text;
    let preview = page.split('<').find(|tag| tag.contains("og:image")).unwrap();
    assert!(preview.contains(&photo), "{preview}");
}
