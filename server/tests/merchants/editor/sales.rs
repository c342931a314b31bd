//! Tests of a sale's form.

use super::{destination, submit};
use crate::support::App;

const MUGS: &str = "opens_at=2040-01-01&closes_at=2040-01-02&pay_minutes=10&command=sale-publish\
                    &offers[0].sku=Red mug&offers[0].price=5&offers[0].stock=3";

#[tokio::test]
async fn a_product_is_made_once_with_its_sale_and_never_without_it() {
    let app = App::start().await;
    let shop = app.shop().await;
    let page = format!("{}/flash-sales/new", shop.path);
    submit(&shop.owner, &page, &MUGS.replace("2040", "2001")).await.expect(422);
    assert_eq!(app.count("SELECT COUNT(*) FROM products").await, 0);

    let form = format!("{MUGS}&once=k");
    let sale = destination(submit(&shop.owner, &page, &form).await);
    assert_eq!(destination(submit(&shop.owner, &page, &form).await), sale);
    assert_eq!(shop.owner.get(&sale).await.field("name"), "Red mug");
    // The name now means that product, whose units are all in the first sale.
    submit(&shop.owner, &page, &MUGS.replace("Red mug", "red MUG")).await.expect(409);
    assert_eq!(app.count("SELECT COUNT(*) FROM products").await, 1);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn the_preview_names_the_products_that_saving_would_add() {
    let app = App::start().await;
    let shop = app.shop().await;
    shop.product("TEA", 1).await.expect(201);
    let form = "command=rows&offers[0].sku=TEA&offers[1].sku=TAE";
    let page = submit(&shop.owner, &format!("{}/flash-sales/new", shop.path), form).await;
    let page = page.expect(200).text;
    assert!(page.contains("TAE” is new") && !page.contains("TEA” is new"));
}
