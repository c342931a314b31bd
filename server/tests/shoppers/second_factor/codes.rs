//! Which codes are accepted, through the API: each once, few wrong ones, and after a new secret.

use dibs_engine::{Secret, identity::second_factor};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Authenticator, await_notice, second_step, sign_in_with, verified_ana};
use crate::support::{Answer, App, Client, Inbox, PASSWORD, SECRET};

const PATH: &str = "/account/second-factor";

async fn turn_on(owner: &Client) -> (Authenticator, Vec<String>) {
    let setup = owner.post(&format!("{PATH}/setups"), json!({ "password": PASSWORD })).await;
    let phone = Authenticator::with_key(&setup.field("key"));
    assert!(setup.field("uri").contains(&format!(":ana?secret={}&", setup.field("key"))));
    let confirm = |code: String| json!({ "setup_token": setup.field("setup_token"), "code": code });
    assert_eq!(owner.put(PATH, confirm(phone.wrong_code())).await.gist(), "422 invalid code");
    assert_eq!(status(owner).await, Value::Null);
    let body = confirm(phone.code(0));
    let codes = codes_in(owner.put(PATH, body.clone()).await);
    assert_eq!((codes.len(), &codes), (10, &codes_in(owner.put(PATH, body).await)));
    (phone, codes)
}

fn codes_in(answer: Answer) -> Vec<String> {
    serde_json::from_value(answer.expect(200).json["recovery_codes"].clone()).unwrap()
}

async fn status(owner: &Client) -> Value {
    owner.get(PATH).await.expect(200).json["second_factor"].clone()
}

#[tokio::test]
async fn each_code_works_once_and_all_nodes_share_the_limit_on_wrong_ones() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (ana, other_node) = (verified_ana(&app, &inbox).await, app.node(0).await);
    let (here, there) = (app.visitor(), other_node.visitor());
    let earlier = here.with_cookie(&here.sign_in("ana", PASSWORD).await.cookie());
    let unproved = ana.post(&format!("{PATH}/setups"), json!({ "password": "a guess" })).await;
    assert_eq!(unproved.gist(), "422 invalid password");
    let (phone, codes) = turn_on(&ana).await;
    await_notice(&inbox, "is on").await;
    assert_eq!((ana.is_signed_in().await, earlier.is_signed_in().await), (true, false));

    let firsts = [here.sign_in("ana", PASSWORD).await, there.sign_in("ana", PASSWORD).await];
    let code = phone.code(1);
    let (one, other) =
        tokio::join!(second_step(&here, &firsts[0], &code), second_step(&there, &firsts[1], &code));
    assert!(matches!((one.status, other.status), (200, 401) | (401, 200)), "{one:?} {other:?}");

    for visitor in [&here, &there, &here, &there] {
        let wrong = second_step(visitor, &firsts[0], &phone.wrong_code()).await;
        assert_eq!(wrong.gist(), "401 unauthenticated code");
    }
    let fifth = second_step(&here, &firsts[1], &phone.wrong_code()).await.expect(429);
    assert_eq!(fifth.header("retry-after"), "900");
    await_notice(&inbox, "Wrong codes").await;
    sign_in_with(&there, &phone.unused_code(&app).await).await.expect(429);
    app.sql("UPDATE second_factors SET locked_until = NULL, wrong_tries = 9").await;
    assert_eq!(sign_in_with(&here, &phone.wrong_code()).await.header("retry-after"), "1800");

    let as_typed = format!(" {} ", codes[0].to_uppercase().replace('0', "O").replace('-', " "));
    let back_in = here.with_cookie(&sign_in_with(&here, &as_typed).await.expect(200).cookie());
    assert_eq!(status(&back_in).await["recovery_codes_left"], 9);
    await_notice(&inbox, "recovery code was used").await;
    sign_in_with(&here, &codes[0]).await.expect(401);
    sign_in_with(&here, &phone.unused_code(&app).await).await.expect(200);

    let (path, proof) = (format!("{PATH}/recovery-codes"), json!({ "password": PASSWORD }));
    assert_eq!(ana.post(&path, json!({})).await.gist(), "422 invalid password");
    let renewed = codes_in(ana.post_once(&path, "k", proof.clone()).await);
    assert_eq!(renewed, codes_in(ana.post_once(&path, "k", proof.clone()).await));
    await_notice(&inbox, "replaced").await;
    sign_in_with(&here, &codes[1]).await.expect(401);
    sign_in_with(&here, &renewed[1]).await.expect(200);
    assert!(ana.get("/account/export").await.json["second_factor"][0]["added_at"].is_string());
    app.assert_books_balance().await;

    assert_eq!(ana.delete(PATH).await.gist(), "422 invalid password");
    Answer::to(ana.api(Method::DELETE, PATH).json(&proof)).await.expect(204);
    await_notice(&inbox, "is off").await;
    here.sign_in("ana", PASSWORD).await.expect(200);
    turn_on(&ana).await;
    Answer::to(ana.api(Method::DELETE, "/account").json(&proof)).await.expect(204);
    assert_eq!(app.count("SELECT COUNT(*) FROM second_factors").await, 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn an_older_session_needs_the_factor_itself_to_remove_or_replace_it() {
    let app = App::start().await;
    let ana = app.visitor().register("ana").await;
    let (phone, codes) = turn_on(&ana).await;
    app.sql("UPDATE sessions SET expires_at = expires_at - INTERVAL 11 MINUTE").await;
    let proof = |code: &str| json!({ "password": PASSWORD, "second_factor_code": code });
    let remove =
        async |code: &str| Answer::to(ana.api(Method::DELETE, PATH).json(&proof(code))).await;
    let renew = async |code: &str| ana.post(&format!("{PATH}/recovery-codes"), proof(code)).await;
    let setup = ana.post(&format!("{PATH}/setups"), json!({ "password": PASSWORD })).await;
    let (token, new_phone) =
        (setup.field("setup_token"), Authenticator::with_key(&setup.field("key")));
    let replace = async |code: &str| {
        let first = new_phone.code(0);
        ana.put(PATH, json!({ "setup_token": token, "code": first, "second_factor_code": code }))
            .await
    };

    for code in [String::new(), phone.wrong_code()] {
        for answer in [remove(&code).await, renew(&code).await, replace(&code).await] {
            assert_eq!(answer.gist(), "422 invalid second_factor_code");
        }
    }
    let page = format!("{PATH}/remove");
    let refused = ana.submit(&page, &[("password", PASSWORD)]).await.expect(422);
    assert!(refused.text.contains("name=\"second_factor_code\""), "{}", refused.text);
    sign_in_with(&app.visitor(), &phone.wrong_code()).await.expect(401);
    assert_eq!(remove(&phone.wrong_code()).await.header("retry-after"), "900", "the fifth");

    codes_in(renew(&codes[0]).await);
    let codes = codes_in(replace(&phone.unused_code(&app).await).await);
    let fields = [("password", PASSWORD), ("second_factor_code", codes[0].as_str())];
    for _tap in 0..2 {
        ana.submit(&page, &fields).await.expect(303);
    }
    assert_eq!(status(&ana).await, Value::Null);
}

#[tokio::test]
async fn a_lost_secret_leaves_the_recovery_codes_and_the_operator_can_remove_a_factor() {
    let (app, other) = (App::start().await, "another secret, also of 32 characters");
    let (visitor, ana) = (app.visitor(), app.visitor().register("ana").await);
    let (phone, codes) = turn_on(&ana).await;
    let (old, new): (Secret, Secret) = (SECRET.parse().unwrap(), other.parse().unwrap());
    let moved = second_factor::reseal(&app.options.database, &[old], &new).await.unwrap();
    assert_eq!(moved.count, 1);

    // The key is now under a secret that neither this node nor the command has.
    let refused = sign_in_with(&visitor, &phone.code(1)).await.expect(401);
    assert!(refused.field("message").contains("Use a recovery code"), "{}", refused.text);
    sign_in_with(&visitor, &codes[0]).await.expect(200);
    assert_eq!(status(&ana).await["needs_setup"], true);
    let lost = second_factor::reseal(&app.options.database, &[], &app.options.secret).await;
    assert_eq!(lost.unwrap().lost, ["ana"]);
    let (exit, said) = app.command(&["rotate-secret", "--old-secret", other]).await;
    assert!(exit == 0 && said.contains("Second factors sealed anew: 1"), "{said}");
    sign_in_with(&visitor, &phone.code(1)).await.expect(200);

    app.sql("UPDATE accounts SET has_second_factor = FALSE").await;
    assert!(app.mismatches().await[0].contains("that no sign-in asks for"));
    app.sql("UPDATE accounts SET has_second_factor = TRUE").await;

    let recovered = app.command(&["account", "recover", "ana"]).await.1;
    let password = recovered.split_once("password: ").unwrap().1.split_whitespace().next().unwrap();
    assert!(recovered.contains("second factor stays"), "{recovered}");
    let first = visitor.sign_in("ana", password).await;
    second_step(&visitor, &first, &codes[1]).await.expect(200);
    assert_eq!(app.command(&["account", "remove-second-factor", "ana"]).await.0, 0);
    assert_eq!(app.count("SELECT COUNT(*) FROM sessions").await, 0);
    visitor.sign_in("ana", password).await.expect(200);
}
