//! Tests of what shoppers see of sizes, and of the limit over them.

use serde_json::json;

use super::shoe_sale;
use crate::support::App;

#[tokio::test]
async fn a_link_chooses_no_size_and_the_limit_counts_over_all_of_them() {
    let app = App::start().await;
    let (shop, [ana, bo]) = (app.shop().await, app.people().await);
    let sale = shoe_sale(&shop, json!({})).await;
    let (link, sizes) =
        (sale.path.replace(&shop.path, ""), format!("/offers/{}/sizes", sale.offers[0]));
    let timeline = app.visitor().page("/flash-sales").await.text;
    assert!(timeline.matches("card goods").count() == 1 && timeline.contains(&sizes), "{timeline}");

    sale.buy(&ana, 1, 1).await.expect(201);
    assert_eq!(sale.buy(&ana, 0, 1).await.gist(), "409 limit_reached");
    let product = shop.owner.get(&format!("{}/products/AIR-US9", shop.path)).await.field("id");
    let picker =
        |page: &str| page.split("size-picker").nth(1)?.split("</nav>").next().map(str::to_owned);
    for path in [&link, &sizes, &format!("/products/{product}")] {
        let page = bo.page(path).await.expect(200).text;
        assert!(page.contains("Choose your size") && !page.contains("name=\"ticket\""), "{page}");
        let picker = picker(&page).unwrap();
        assert!(!picker.contains("aria-current") && picker.matches("Sold out").count() == 1);
    }
    let ticket = sale.ticket(&bo, 0).await.field("ticket");
    bo.submit(&sizes, &[("ticket", &ticket)]).await.expect(303);
    assert_eq!(sale.sold(0).await, 0);
    // The same link takes a buyer to the size that she must pay for.
    let own = ana.page(&link).await.text;
    assert!(own.contains("Air Runner, US 9") && !own.contains("Choose your size"), "{own}");
    assert!(ana.page("/orders").await.text.contains("1 × Air Runner, US 9"));

    sale.order(&bo, 0, &ticket, 1).await.expect(201);
    let buyer = app.count("SELECT CAST(MIN(account_id) AS SIGNED) FROM orders").await;
    let damage = format!("UPDATE orders SET account_id = {buyer}");
    app.assert_audit_names(&[(&damage, "has 2 in the sizes of product")]).await;
}
