//! Tests of the names, money and countries of shops around the world.

use serde_json::json;

use crate::support::{App, Shop};

async fn shop_in(app: &App, country: &str, currency: &str) -> Shop {
    let (owner, mut input) = (app.shopper().await, Shop::input());
    (input["country"], input["currency"]) = (country.into(), currency.into());
    let id = owner.post("/shops", input).await.expect(201).field("id");
    Shop { owner, path: format!("/shops/{id}") }
}

#[tokio::test]
async fn branch_names_differ_by_their_accents_but_not_by_case_or_encoding() {
    let shop = App::start().await.shop().await;
    let (path, decomposed) = (format!("{}/branches", shop.path), "Bi\u{300}nh Tha\u{323}nh");
    let (first, second) = (shop.branch("Bình Thạnh").await, shop.branch("Bình Thành").await);
    let renamed = format!("{path}/{second}");
    for name in ["Bình Thạnh", "BÌNH THẠNH", decomposed, "Bình\u{200b} Thạnh"] {
        let same = json!({ "name": name });
        assert_eq!(shop.owner.post(&path, same.clone()).await.gist(), "409 conflict name");
        assert_eq!(shop.owner.patch(&renamed, same).await.gist(), "409 conflict name");
    }
    shop.owner.patch(&renamed, json!({ "name": "BÌNH THÀNH" })).await.expect(200);

    let invitations = format!("{}/invitations", shop.path);
    for (name, id) in [(decomposed, &first), ("bình thành", &second)] {
        let invitation = json!({ "role": "cashier", "branch": name });
        let made = shop.owner.post(&invitations, invitation).await.expect(201);
        assert!(made.text.contains(id), "{name}: {}", made.text);
    }
}

#[tokio::test]
async fn a_page_shows_an_amount_with_its_usual_symbol_and_its_thousands() {
    let shop = shop_in(&App::start().await, "CH", "CHF").await;
    let drop = shop.publish(json!({ "min_spend": 120_050 })).await;
    let page = shop.owner.page(&format!("/drops/{}", drop.id)).await.text;
    assert!(page.contains("CHF\u{a0}3 off") && page.contains("CHF\u{a0}1,200.50"), "{page}");
}

#[tokio::test]
async fn a_shop_opens_in_kosovo_and_reads_its_local_phone_numbers() {
    let shop = shop_in(&App::start().await, "xk", "EUR").await;
    assert!(shop.owner.page("/shops/new").await.text.contains("Kosovo"));
    let given = shop.publish(json!({})).await.give("phone:044 123 456").await.expect(201);
    assert_eq!(given.field("holder"), "phone:+38344123456");
}
