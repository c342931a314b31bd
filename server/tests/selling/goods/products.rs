//! Tests of products' stock movements and pictures, and of the audit's checks on goods.

use std::io::Cursor;

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::json;

use crate::support::{Answer, App};

#[tokio::test]
async fn every_change_of_stock_is_a_movement() {
    let (app, shop, checkout) = App::with_checkout().await;
    let path = format!("{}/products/a%2F1", shop.path);
    shop.product("a/1", 10).await.expect(201);
    assert_eq!(shop.product(" a/1 ", 1).await.gist(), "409 conflict sku");
    shop.product("A/1", 0).await.expect(201);
    for _twice in 0..2 {
        shop.owner
            .post_once(
                &format!("{path}/restock"),
                "k",
                json!({ "quantity": 5, "note": "Delivery" }),
            )
            .await
            .expect(200);
    }
    checkout.deduct("order-1", &[("a/1", 4)]).await.expect(201);
    checkout.deduct("order-1/returns/1", &[("a/1", 1)]).await.expect(201);
    let write_off = async |quantity: i64| {
        shop.owner.post(&format!("{path}/write-off"), json!({ "quantity": quantity })).await
    };
    assert_eq!(write_off(13).await.gist(), "409 sold_out quantity");
    let product = write_off(2).await;
    assert_eq!([product.number("stock"), product.number("available")], [13, 10]);
    assert_eq!(shop.restock("a%2F1", 1_000_000_000).await.gist(), "422 invalid quantity");

    let movements = shop.owner.get(&format!("{path}/movements")).await.items();
    let brief: Vec<String> = movements
        .iter()
        .map(|m| {
            format!("{} {} {} {}", m["kind"], m["quantity"], m["available"], m["note"])
                .replace('"', "")
        })
        .collect();
    assert_eq!(
        brief,
        [
            "write_off -2 10 ",
            "return 1 12 order-1",
            "deduction -4 11 order-1",
            "restock 5 15 Delivery",
            "restock 10 10 "
        ]
    );
    assert_eq!(shop.owner.get(&format!("{}/products?q=a%2F", shop.path)).await.items().len(), 2);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_picture_is_shrunk_to_a_jpeg_and_anything_else_is_refused() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("A", 1).await.expect(201);
    let upload = async |bytes: Vec<u8>| {
        let form = Form::new().part("picture", Part::bytes(bytes).file_name("photo.png"));
        Answer::to(
            shop.owner
                .api(Method::PUT, &format!("{}/products/A/picture", shop.path))
                .multipart(form),
        )
        .await
    };
    let mut png = Vec::new();
    image::RgbaImage::new(2000, 100)
        .write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    let first = upload(png.clone()).await.expect(200).field("picture").replace(&app.url, "");
    let served = app.visitor().request(Method::GET, &first).send().await.unwrap();
    assert_eq!(served.headers()["content-type"], "image/jpeg");
    let shown = image::load_from_memory(&served.bytes().await.unwrap()).unwrap().to_rgb8();
    assert_eq!((shown.dimensions(), shown.get_pixel(5, 5).0), ((1000, 50), [255; 3]));

    for bad in [&b"<svg onload='alert(1)'/>"[..], &png[..100], &[]] {
        assert_eq!(upload(bad.to_vec()).await.gist(), "422 invalid picture");
    }
    upload(png).await.expect(200);
    app.visitor().page(&first).await.expect(404);
}

#[tokio::test]
async fn the_audit_names_each_kind_of_damage_to_products_offers_and_orders() {
    let (app, shop, checkout) = App::with_checkout().await;
    let sale = shop.sale(&[("A", 5, 2), ("B", 5, 2)], json!({ "per_person": 3 })).await;
    checkout.settle(&sale.buy(&shop.owner, 0, 2).await, "pay 1").await.expect(200);
    sale.buy(&shop.owner, 1, 1).await.expect(201);
    checkout.deduct("d", &[("A", 3), ("B", 1)]).await.expect(201);
    checkout.deduct("d/returns/r", &[("A", 1)]).await.expect(201);
    app.assert_audit_names(&[
        ("UPDATE stock SET total = total + 1 WHERE movements > 0", "not the sum of its movements"),
        ("DELETE FROM movements WHERE kind = 'return'", "not the sum of its movements"),
        ("UPDATE movements SET available = 1 WHERE number = 2", "movement 2 does not follow"),
        ("DELETE FROM deductions", "deduction d of B does not match"),
        ("DELETE FROM returns", "deduction d of A does not match"),
        (
            "UPDATE stock SET total = total + 1 WHERE movements = 0",
            "do not have what was set aside",
        ),
        ("DELETE FROM orders WHERE quantity = 2", "stock says 2 sold, but its orders have 0"),
        ("UPDATE flash_sales SET state = 'ended'", "does not fit a sale that is ended"),
        ("UPDATE offers SET per_person = 1", "has 2, over the limit of 1"),
        ("UPDATE flash_sales SET per_person = 2", "has 3, over the limit of 2"),
        ("UPDATE orders SET total = 1", "does not fit its offer"),
        ("UPDATE orders SET payment_ref = NULL", "does not fit its state"),
    ])
    .await;
}
