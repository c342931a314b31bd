//! Tests of setting, changing and losing a shop's Stripe key.

use dibs_engine::{Secret, goods::payments};
use serde_json::json;

use crate::support::{App, PASSWORD, SECRET};

#[tokio::test]
async fn only_an_owner_with_fresh_proof_sets_a_stripe_key_and_no_open_page_is_left_behind() {
    let (app, stripe) = App::with_stripe().await;
    let shop = app.shop_with_password().await;
    let (path, key) = (format!("{}/payments", shop.path), shop.stripe_key());
    stripe.revoke("sk_test_gone");
    for wrong in ["", "pk_test_abc", "whsec_abc", "sk_test_gone"] {
        assert_eq!(shop.set_stripe_key(wrong).await.gist(), "422 invalid stripe_secret_key");
    }
    let body = json!({ "stripe_secret_key": key });
    assert_eq!(shop.key("full").await.put(&path, body.clone()).await.gist(), "403 forbidden");

    // To this node, the owner signed in a quarter of an hour ago.
    let owner = shop.owner.at(&app.node(15).await.url);
    assert_eq!(owner.put(&path, body).await.gist(), "422 invalid password");
    assert!(owner.page(&path).await.text.contains("Your password"));
    let pasted = format!(" \"{key}\"\n");
    let form = |password| [("stripe_secret_key", pasted.as_str()), ("password", password)];
    assert!(!owner.submit(&path, &form("wrong")).await.expect(422).text.contains(&key));
    owner.submit(&path, &form(PASSWORD)).await.expect(303);
    let page = shop.owner.page(&path).await.expect(200).text;
    assert!(page.contains("for test mode") && !page.contains(&key), "{page}");
    let in_clear = "SELECT COUNT(*) FROM payment_accounts WHERE credentials LIKE '%sk_test%'";
    assert_eq!(app.count(in_clear).await, 0);

    let (sale, buyer) = (shop.sale(&[("A", 5, 2)], json!({})).await, app.shopper().await);
    let first = sale.buy(&buyer, 0, 1).await.expect(201);
    let url = buyer.payment_page(&first).await;
    assert_eq!(shop.set_stripe_key("sk_test_another").await.gist(), "409 conflict");
    assert_eq!(shop.owner.delete(&path).await.gist(), "409 conflict");

    // The key is rolled at Stripe, and a buyer pays before the owner has entered the new one.
    stripe.revoke(&key);
    stripe.pay(&url).unwrap();
    let second = sale.buy(&buyer, 0, 1).await.expect(201);
    assert_eq!(buyer.ask_to_pay(&second).await.gist(), "409 conflict");
    assert_eq!(shop.owner.get(&path).await.json["stripe"]["needs_key"], true);
    assert!(shop.owner.page(&shop.path).await.text.contains("Your Stripe key no longer works"));
    let rolled = shop.set_stripe_key(&format!("{key}_rolled")).await.expect(200);
    assert_eq!(rolled.json["stripe"]["needs_key"], false);
    buyer.wait_for_status(&first, "paid").await;

    shop.owner.delete(&path).await.expect(204);
    assert_eq!(shop.owner.get(&path).await.json, json!({ "stripe": null }));
    let page = buyer.page(&format!("/orders/{}", second.field("id"))).await.text;
    assert!(page.contains("Show this at the till") && !page.contains("Pay $50.00"));
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_restore_warns_of_payments_and_a_new_secret_keeps_the_stripe_keys_only_with_the_old_one()
{
    let (app, _stripe) = App::with_stripe().await;
    let (shop, other) = (app.stripe_shop().await, "another secret, also of 32 characters");
    let path = format!("{}/payments", shop.path);
    let needs_key = async || shop.owner.get(&path).await.json["stripe"]["needs_key"] == true;
    let (old, new): (Secret, Secret) = (SECRET.parse().unwrap(), other.parse().unwrap());
    let database = &app.options.database;

    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("dibs.backup").display().to_string();
    assert_eq!(app.command(&["backup", &file]).await.0, 0);
    let (empty, _its_stripe) = App::with_stripe().await;
    let (status, said) = empty.command(&["restore", &file]).await;
    assert!(status == 0 && said.contains("compare its Stripe dashboard"), "{said}");

    assert_eq!(payments::reseal(database, &[], &new).await.unwrap().lost, ["Café"]);
    assert_eq!(payments::reseal(database, &[old], &new).await.unwrap().count, 1);
    assert!(needs_key().await, "this node has the old secret");
    let (status, said) = app.command(&["rotate-secret", "--old-secret", other]).await;
    assert!(status == 0 && said.contains("sealed anew: 1"), "{said}");
    assert!(!needs_key().await);
}
