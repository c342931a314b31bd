//! Tests of a merchant's forms and API for sizes and pictures.

use std::io::Cursor;

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::{Value, json};

use crate::support::{Answer, App};

fn with_pictures(mut form: Form, count: usize) -> Form {
    let mut png = Vec::new();
    image::RgbaImage::new(4, 4)
        .write_to(&mut Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    for _ in 0..count {
        form = form.part("picture", Part::bytes(png.clone()).file_name("photo.png"));
    }
    form
}

/// Joins two fields of each item, as in `AIR-US8=2 AIR-US9=4`.
fn pairs(items: &[Value], key: &str, value: &str) -> String {
    let pair = |item: &Value| format!("{}={}", item[key].as_str().unwrap(), item[value]);
    Vec::from_iter(items.iter().map(pair)).join(" ")
}

#[tokio::test]
async fn one_form_makes_a_product_in_all_its_sizes_which_share_its_words_and_pictures() {
    let app = App::start().await;
    let shop = app.shop().await;
    let products = format!("{}/products", shop.path);
    let submit = async |sizes: &'static str, sku: &'static str, stock: &'static str| {
        let fields = [("name", "Air"), ("price", "90"), ("sizes", sizes), ("sku", sku)];
        let form = Form::new().text("stock", stock).text("once", "k");
        let form = fields.into_iter().fold(form, |form, (name, text)| form.text(name, text));
        let request = shop.owner.request(Method::POST, &products);
        Answer::to(request.multipart(with_pictures(form, 2))).await
    };
    shop.product("AIR-43", 1).await.expect(201);
    for (sizes, sku, stock, says) in [
        ("41, 42", "AIR", "1, 2, 3", "or 2 with commas"),
        ("US 8, us8", "AIR", "1", "us8: This is listed twice."),
        ("42, 43", "AIR", "1", "43: A product already has this SKU."),
    ] {
        let page = submit(sizes, sku, stock).await.text;
        assert!(page.contains(says) && page.contains("Choose the pictures again"), "{page}");
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM products").await, 1);
    for _ in 0..2 {
        submit("41，42、42,5", "AIR", "2 4 0").await.expect(303);
    }

    let (one, all) = (format!("{products}/AIR-42"), format!("{products}/AIR-41/sizes"));
    shop.owner.post(&all, json!({ "label": "44", "stock": 7 })).await.expect(201);
    assert_eq!(shop.owner.post(&all, json!({ "label": "４４" })).await.gist(), "422 invalid label");
    let plain = shop.owner.post(&format!("{products}/AIR-43/sizes"), json!({ "label": "M" })).await;
    assert_eq!(plain.gist(), "409 conflict");
    let add = async |count: usize| {
        let request = shop.owner.api(Method::POST, &format!("{one}/pictures"));
        Answer::to(request.multipart(with_pictures(Form::new(), count))).await
    };
    assert_eq!(add(7).await.gist(), "422 invalid picture");
    let pictures = add(1).await.expect(200).json["pictures"].clone();
    let kept = json!([pictures[2]["id"], pictures[0]["id"]]);
    shop.owner
        .patch(&one, json!({ "description": "Light", "picture_ids": kept }))
        .await
        .expect(200);
    let gone = shop.owner.patch(&one, json!({ "picture_ids": [pictures[1]["id"]] })).await;
    assert_eq!(gone.gist(), "422 invalid picture_ids");

    let sizes = shop.owner.get(&all).await.items();
    assert_eq!(pairs(&sizes, "sku", "available"), "AIR-41=2 AIR-42=4 AIR-42,5=0 AIR-44=7");
    for size in &sizes {
        assert_eq!(size["description"], "Light");
        assert_eq!(size["pictures"], json!([pictures[2], pictures[0]]));
    }
    for (index, status) in [200, 404, 200].into_iter().enumerate() {
        let path = pictures[index]["url"].as_str().unwrap().replace(&app.url, "");
        let served = app.visitor().request(Method::GET, &path).send().await.unwrap();
        assert_eq!(served.status().as_u16(), status);
    }
    let listed = shop.owner.page(&format!("{products}?q=air-44")).await.text;
    assert!(listed.contains("4 sizes") && listed.contains("13 available"), "{listed}");
    let damage = "UPDATE products SET price = 1 WHERE size_label = '44'";
    app.assert_audit_names(&[(damage, "differs from the first of its sizes")]).await;
}

#[tokio::test]
async fn one_row_of_a_sales_form_stands_for_all_sizes_and_keeps_their_refusals() {
    let app = App::start().await;
    let shop = app.shop().await;
    let sizes = json!([{ "label": "S" }, { "label": "M" }, { "label": "L", "stock": 1 }]);
    let tee = json!({ "sku": "TEE", "name": "Tee", "price": 900, "stock": 5, "sizes": sizes });
    shop.owner.post(&format!("{}/products", shop.path), tee).await.expect(201);
    let page = format!("{}/flash-sales/new", shop.path);
    let submit = async |command: &'static str, product: &'static str, stock: &'static str| {
        let fields = [
            ("opens_at", "2040-01-01"),
            ("closes_at", "2040-01-02"),
            ("pay_minutes", "10"),
            ("command", command),
            ("offers[0].sku", product),
            ("offers[0].price", "5"),
            ("offers[0].stock", stock),
        ];
        shop.owner.submit(&page, &fields).await
    };
    for (product, stock, offered) in [
        ("tee", "2", "S=2 M=2 L=2"),
        ("TEE-M", "2", "M=2"),
        ("TEE-S", "1", "S=1 M=1 L=1"),
        ("Tee", "3，0，1", "S=3 L=1"),
        ("TEE-S", "l: 1; M: 4", "M=4 L=1"),
    ] {
        let saved = submit("saved", product, stock).await.expect(303);
        let path = saved.header("location").split('?').next().unwrap();
        let sale = shop.owner.get(path).await.json;
        assert_eq!(pairs(sale["offers"].as_array().unwrap(), "size", "stock"), offered);
        let form = shop.owner.page(&format!("{path}/edit")).await.text;
        let cell = offered.replace(' ', ", ").replace('=', " = ");
        assert!(
            form.contains(&format!("value=\"{cell}\"")) && !form.contains("offers[1]"),
            "{form}"
        );
    }
    for (stock, says) in
        [("2", "L: Only 1"), ("1, 2", "or 3 with commas"), ("XL = 1", "no size “XL”")]
    {
        let refused = submit("sale-publish", "Tee", stock).await.text;
        assert!(
            refused.contains(says) && refused.matches("aria-invalid").count() == 1,
            "{refused}"
        );
    }
    let uneven = shop.schedule(&[("TEE-S", 1, 1), ("TEE-M", 1, 2)], json!({})).await;
    assert_eq!(uneven.gist(), "422 invalid offers[1].per_person");
}
