//! Tests of which account a code opens, and of the guards against taking over another.

use std::collections::HashSet;

use dibs_engine::identity::admin;
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::{KAI, account_of, wrong};
use crate::support::{Answer, App, Client, PASSWORD};

#[tokio::test]
async fn a_code_opens_only_the_account_whose_current_verified_address_it_went_to() {
    let app = App::start().await;
    let (visitor, [owner, mover, banned]) = (app.visitor(), app.people::<3>().await);
    let email = app.email_of(&owner).await;
    assert_eq!(
        account_of(&app.sign_in_by_code(&visitor, &email).await).await,
        account_of(&owner).await
    );

    // Another spelling of the mailbox may be somebody else's.
    let tagged = app.sign_in_by_code(&visitor, &email.replace('@', "+x@")).await;
    assert_ne!(account_of(&tagged).await, account_of(&owner).await);

    // Whoever has only typed an address gets nothing when its owner comes.
    let squatter =
        json!({ "username": "squatter", "password": PASSWORD, "email": "kai@x.example" });
    let squatter = visitor.with_cookie(&visitor.post("/accounts", squatter).await.cookie());
    let kai = app.sign_in_by_code(&visitor, KAI).await;
    assert_ne!(account_of(&kai).await, account_of(&squatter).await);
    assert_eq!(squatter.get("/account").await.json["email_verified"], false);
    visitor.sign_in("kai@x.example", PASSWORD).await.expect(401);

    // The code was sent while the address was still the account's.
    let (old, mover_id) = (app.email_of(&mover).await, account_of(&mover).await);
    let (id, code) = app.new_login_code(&visitor, &old).await;
    app.sql(&format!("UPDATE accounts SET email = 'moved@x.example' WHERE id = {mover_id}")).await;
    assert_ne!(visitor.submit_login_code(&id, &code).await.expect(200).field("id"), mover_id);

    // The digits of one's own code do not open another's.
    let (theirs, their_code) = app.new_login_code(&kai, &email).await;
    let (_, own_code) = app.new_login_code(&kai, KAI).await;
    let guess = if own_code == their_code { wrong(&their_code) } else { own_code };
    kai.submit_login_code(&theirs, &guess).await.expect(401);
    assert!(kai.is_signed_in().await);

    let email = app.email_of(&banned).await;
    let (id, code) = app.new_login_code(&visitor, &email).await;
    admin::set_disabled(&app.engine.identity, &email, true).await.unwrap();
    let refused = visitor.submit_login_code(&id, &code).await;
    assert_eq!((refused.gist().as_str(), refused.header("set-cookie")), ("403 forbidden", ""));

    // A session that is no guest's is replaced, and its account gains no address.
    let (shop, squatter_id) = (app.shop().await, account_of(&squatter).await);
    for (present, to) in [(squatter, "a@x.example"), (shop.customer("c-1").await, "b@x.example")] {
        let before = account_of(&present).await;
        assert_ne!(account_of(&app.sign_in_by_code(&present, to).await).await, before);
        assert!(!present.is_signed_in().await);
    }
    let gained = format!("SELECT COUNT(*) FROM verified_emails WHERE account_id = {squatter_id}");
    assert_eq!(app.count(&gained).await, 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn guests_and_strangers_who_race_to_one_new_address_on_two_nodes_end_in_one_account() {
    let app = App::start().await;
    let (other, shop) = (app.node(0).await, app.shop().await);
    let drop = shop.publish(json!({ "who": "anyone" })).await;

    let lone = app.guest().await;
    let before = account_of(&lone).await;
    assert_eq!(account_of(&app.sign_in_by_code(&lone, "lee@x.example").await).await, before);
    assert!(!lone.is_signed_in().await);

    let guests = [app.guest().await, app.guest().await];
    for guest in &guests {
        drop.grab(guest).await.expect(201);
    }
    let racers = [guests[0].clone(), guests[1].at(&other.url), app.visitor(), other.visitor()];
    let mut codes = Vec::new();
    for racer in &racers {
        codes.push(app.new_login_code(racer, KAI).await);
    }
    let race =
        racers.iter().zip(&codes).map(|(racer, (id, code))| racer.submit_login_code(id, code));
    let answers = Vec::from_iter(join_all(race).await.into_iter().map(|answer| answer.expect(200)));
    assert_eq!(HashSet::<String>::from_iter(answers.iter().map(|it| it.field("id"))).len(), 1);
    assert_eq!(app.count("SELECT COUNT(*) FROM accounts WHERE email = 'kai@x.example'").await, 1);
    let kai = app.visitor().with_cookie(&answers[0].cookie());
    assert_eq!(kai.get("/wallet").await.items().len(), 2);
    assert!(!racers[0].is_signed_in().await && !racers[1].is_signed_in().await);

    // One code that is sent to both nodes at once signs in once.
    let (id, code) = app.new_login_code(&kai, KAI).await;
    let answers = join_all(racers[2..].iter().map(|node| node.submit_login_code(&id, &code))).await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 200).count(), 1);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn only_a_code_to_the_accounts_own_address_deletes_it_and_its_codes_go_with_it() {
    let app = App::start().await;
    let kai = app.sign_in_by_code(&app.visitor(), KAI).await;
    let delete = async |who: &Client, proof: Value| {
        Answer::to(who.api(Method::DELETE, "/account").json(&proof)).await.gist()
    };
    let used = app.code_for(KAI).await;
    assert_eq!(delete(&kai, json!({ "code": used })).await, "422 invalid code");
    let (id, code) = app.new_login_code(&kai, "thief@x.example").await;
    assert_eq!(delete(&kai, json!({ "code": code })).await, "422 invalid code");
    assert_eq!(delete(&kai, json!({ "code": code, "code_id": id })).await, "422 invalid code");

    let (_, code) = app.new_login_code(&kai, KAI).await;
    assert_eq!(delete(&kai, json!({ "code": wrong(&code) })).await, "422 invalid code");
    let copy = kai.get("/account/export").await.expect(200).json;
    let listed = copy["sign_in_codes"].as_array().unwrap().iter();
    let listed = Vec::from_iter(listed.map(|it| json!([it["recipient"], it["wrong_tries"]])));
    assert_eq!(listed, [json!([KAI, "0"]), json!([KAI, "1"])]);

    app.new_login_code(&kai, KAI).await;
    assert_eq!(delete(&kai, json!({ "code": code })).await, "204");
    let left = format!("SELECT COUNT(*) FROM login_codes WHERE recipient = '{KAI}'");
    assert_eq!(app.count(&left).await, 0);
}
