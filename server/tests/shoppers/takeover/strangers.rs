//! Tests of what a shop, another site, a look-alike address and a guest's cookie cannot reach.

use dibs_engine::privacy;
use reqwest::Method;
use serde_json::json;

use super::{KAI, account_of, delete};
use crate::support::{Answer, App};

#[tokio::test]
async fn neither_a_shop_nor_another_site_nor_a_spelling_reaches_a_strangers_account() {
    let app = App::start().await;
    let (visitor, home, rogue) = (app.visitor(), app.shop().await, app.shop().await);
    let drop = home.publish(json!({ "who": "anyone" })).await;
    let (gift, bait) = (home.publish(json!({})).await, rogue.publish(json!({})).await);
    let kai = app.sign_in_by_code(&visitor, KAI).await;

    // A gift to a guessed id would put the person's address on the shop's pages.
    for person in [&kai, &app.guest().await] {
        let holder = format!("account:{}", account_of(person).await);
        assert_eq!(gift.give(&holder).await.gist(), "422 invalid holder");
        drop.grab(person).await.expect(201);
        gift.give(&holder).await.expect(201);
        assert_eq!(bait.give(&holder).await.gist(), "422 invalid holder");
    }

    // A customer id that spells someone's address or account is only a customer id.
    bait.give(&format!("email:{KAI}")).await.expect(201);
    let (id, owner) = (account_of(&kai).await, account_of(&rogue.owner).await);
    for name in [KAI.to_owned(), format!("email:{KAI}"), format!("account:{id}"), owner] {
        let customer = rogue.customer(&name).await;
        assert!(customer.get("/wallet").await.items().is_empty(), "{name}");
        customer.get(&rogue.path).await.expect(403);
    }

    // Another site cannot sign a browser in, and spends nothing by trying.
    let (code_id, code) = app.new_login_code(&visitor, KAI).await;
    let token = rogue.sign_in_link("7", "").await.field("token");
    let fields = [("step", "check"), ("code_id", code_id.as_str()), ("code", code.as_str())];
    for path in ["/sign-in".to_owned(), format!("/welcome/{token}")] {
        let request = visitor.request(Method::POST, &path).header("sec-fetch-site", "cross-site");
        assert_eq!(Answer::to(request.form(&fields)).await.expect(403).header("set-cookie"), "");
    }
    visitor.submit_login_code(&code_id, &code).await.expect(200);
    visitor.post("/session", json!({ "token": token })).await.expect(200);

    // A spelling that opens the account is one whose code goes to the account's own address.
    for typed in ["ＫＡＩ@x.example", "\u{212a}ai@x.example"] {
        assert_eq!(account_of(&app.sign_in_by_code(&visitor, typed).await).await, id);
    }
    let elsewhere = format!("SELECT COUNT(*) FROM login_codes WHERE recipient <> 'email:{KAI}'");
    assert_eq!(app.count(&elsewhere).await, 0);
    for typed in ["kai@x.example <eve@x.example>", "kai@x.example,eve@x.example"] {
        assert_eq!(visitor.request_login_code(typed).await.gist(), "422 invalid to", "{typed}");
    }
    let alike = app.sign_in_by_code(&visitor, "kai@\u{445}.example").await;
    assert_ne!(account_of(&alike).await, id);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_guest_deletes_itself_but_never_the_account_that_it_has_become_or_joined() {
    let app = App::start().await;
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "who": "anyone" })).await;
    let (by_api, by_page) = (app.guest().await, app.guest().await);
    drop.grab(&by_api).await.expect(201);
    delete(&by_api, "/account", json!({})).await.expect(204);
    let page = by_page.page("/me").await.expect(200).text;
    let (_, rest) = page.split_once("name=\"receipt\" value=\"").unwrap();
    let fields = [("receipt", rest.split('"').next().unwrap())];

    // Without proof, neither way deletes anyone but a guest.
    let customer = shop.customer("7").await;
    delete(&customer, "/account", json!({})).await.expect(403);
    customer.submit("/account/delete", &fields).await.expect(403);
    app.shopper().await.submit("/account/delete", &fields).await.expect(422);
    for _ in 0..2 {
        let done = by_page.submit("/account/delete", &fields).await;
        assert_eq!(done.header("location"), "/?done=account-deleted");
    }
    assert!(!by_api.is_signed_in().await && !by_page.is_signed_in().await);

    // Someone has kept a copy of each cookie. The first guest becomes the account, the second joins it.
    for wins in 1..=2 {
        let copied = app.guest().await;
        drop.grab(&copied).await.expect(201);
        let id = account_of(&copied).await;
        let kai = app.sign_in_by_code(&copied, KAI).await;
        delete(&copied, "/account", json!({})).await.expect(401);
        // A node that has not yet heard of the session's end would get this far.
        assert!(privacy::delete_guest(&app.engine.privacy, id.parse().unwrap()).await.is_err());
        assert_eq!(kai.get("/wallet").await.items().len(), wins);
    }
    assert_eq!(
        app.count("SELECT COUNT(*) FROM accounts WHERE username LIKE '(deleted %'").await,
        2
    );
    app.assert_books_balance().await;
}
