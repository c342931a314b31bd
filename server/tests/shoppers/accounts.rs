//! Tests of registration, sign-in, sessions and the operator's setup link.

use dibs_engine::{
    Engine, Options,
    identity::{accounts, operator, sessions},
};
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, PASSWORD, Shop, eventually};

#[tokio::test]
async fn an_account_registers_signs_out_and_signs_in_under_any_spelling() {
    let app = App::start().await;
    let ana = app.visitor().register("Ana").await;
    assert_eq!(ana.get("/account").await.json["username"], "ana");
    Answer::to(ana.api(Method::DELETE, "/session")).await.expect(204);
    assert!(!ana.is_signed_in().await);

    let signed_in = app.visitor().sign_in(" ＡＮＡ ", PASSWORD).await.expect(200);
    for attribute in ["HttpOnly", "SameSite=Lax", "Max-Age=7776000"] {
        assert!(signed_in.header("set-cookie").contains(attribute), "{attribute}");
    }
    assert!(ana.with_cookie(&signed_in.cookie()).is_signed_in().await);
    assert_eq!(
        app.count("SELECT COUNT(*) FROM accounts WHERE password_hash LIKE '$argon2id$%'").await,
        1
    );
}

#[tokio::test]
async fn bad_registrations_name_their_field() {
    let app = App::start().await;
    app.visitor().register("ana").await;
    app.visitor().register("राम्").await;
    for (body, gist) in [
        (json!({ "username": "ANA", "password": PASSWORD }), "409 conflict username"),
        (json!({ "username": "a@b.example", "password": PASSWORD }), "422 invalid username"),
        (json!({ "username": "x".repeat(65), "password": PASSWORD }), "422 invalid username"),
        (json!({ "username": "ben", "password": "short" }), "422 invalid password"),
        (json!({ "username": "ben", "password": PASSWORD, "email": "ben@" }), "422 invalid email"),
        (json!({ "username": "ben" }), "422 invalid password"),
        (json!({ "username": "ben", "password": PASSWORD, "admin": true }), "422 invalid admin"),
    ] {
        assert_eq!(app.visitor().post("/accounts", body).await.gist(), gist);
    }
}

#[tokio::test]
async fn signing_in_replaces_the_session_that_the_browser_had() {
    let app = App::start().await;
    let before = app.visitor().register("ana").await;
    let after = before.with_cookie(&before.sign_in("ana", PASSWORD).await.expect(200).cookie());
    assert_eq!((before.is_signed_in().await, after.is_signed_in().await), (false, true));
    let again = before.with_cookie(&before.sign_in("ana", PASSWORD).await.expect(200).cookie());
    assert!(again.is_signed_in().await, "a stale cookie is no obstacle");
}

#[tokio::test]
async fn a_new_password_ends_the_other_sessions_on_every_node_whatever_redis_holds() {
    let app = App::start().await;
    let other_node = app.node(0).await;
    let laptop = app.visitor().register("ana").await;
    let phone = laptop.with_cookie(&app.visitor().sign_in("ana", PASSWORD).await.cookie());
    assert!(phone.at(&other_node.url).is_signed_in().await);
    let stale_grant = accounts::sign_in(&app.engine.identity, "ana", PASSWORD, None).await.unwrap();

    let change = |current| json!({ "current_password": current, "new_password": "battery staple" });
    let wrong = laptop.post("/account/password", change("a guess")).await;
    assert_eq!(wrong.gist(), "422 invalid current_password");
    laptop.post("/account/password", change(PASSWORD)).await.expect(204);

    assert_eq!((laptop.is_signed_in().await, phone.is_signed_in().await), (true, false));
    eventually("the other node heard", async || !phone.at(&other_node.url).is_signed_in().await)
        .await;
    assert!(!phone.at(&app.node(0).await.url).is_signed_in().await, "a new node knows at once");
    assert!(
        sessions::open(&app.engine.identity, [7; 16], stale_grant, Default::default())
            .await
            .is_err()
    );
    app.visitor().sign_in("ana", PASSWORD).await.expect(401);
    app.visitor().sign_in("ana", "battery staple").await.expect(200);
}

#[tokio::test]
async fn sessions_and_accounts_are_read_through_redis_without_password_hashes() {
    let app = App::start().await;
    let ana = app.visitor().register("ana").await;
    eventually("Redis holds the session and the account", async || {
        assert!(ana.at(&app.node(0).await.url).is_signed_in().await);
        app.redis::<Vec<String>>(&["KEYS", "~*:*"]).await.len() == 2
    })
    .await;
    for key in app.redis::<Vec<String>>(&["KEYS", "~*"]).await {
        assert_ne!(app.redis::<i64>(&["TTL", &key]).await, -1, "{key} never expires");
        assert!(
            !app.redis::<Option<String>>(&["GET", &key])
                .await
                .unwrap_or_default()
                .contains("argon2")
        );
    }
    app.sql("DELETE FROM sessions").await;
    assert!(ana.at(&app.node(0).await.url).is_signed_in().await, "a cold node asks Redis first");
}

#[tokio::test]
async fn guessing_is_throttled_alike_for_real_and_made_up_names() {
    let app = App::start().await;
    app.visitor().register("ana").await;
    let from = async |address: &str, login: &str, password: &str| {
        let request =
            app.visitor().api(Method::POST, "/session").header("x-forwarded-for", address);
        Answer::to(request.json(&json!({ "login": login, "password": password }))).await
    };
    let mut told = Vec::new();
    for login in ["ana", "nobody"] {
        let first = from("192.0.2.1", login, "a guess").await.expect(401);
        join_all((0..9).map(|_| from("192.0.2.1", login, "a guess"))).await;
        let throttled = from("192.0.2.1", login, PASSWORD).await.expect(429);
        assert_eq!(throttled.header("retry-after"), "900");
        told.push((first.field("detail"), throttled.field("detail")));
    }
    assert_eq!(told[0], told[1]);
    from("192.0.2.2", "ana", PASSWORD).await.expect(200);
}

#[tokio::test]
async fn the_setup_link_makes_one_operator_who_opens_shops() {
    let app = App::start_with(|options| options.open_shops = false).await;
    let link =
        format!("/setup/{}", operator::setup_token(&app.engine.identity).await.unwrap().unwrap());
    let fields = |name| [("username", name), ("password", PASSWORD)];
    app.visitor().submit("/setup/0123", &fields("eve")).await.expect(404);
    let boss = app
        .visitor()
        .with_cookie(&app.visitor().submit(&link, &fields("boss")).await.expect(303).cookie());
    app.visitor().submit(&link, &fields("eve")).await.expect(404);
    assert_eq!(operator::setup_token(&app.engine.identity).await.unwrap(), None);

    let ana = app.visitor().register("ana").await;
    assert_eq!(ana.post("/shops", Shop::input()).await.gist(), "403 forbidden");
    let mut for_ana = Shop::input();
    for_ana["owner"] = json!("Ana");
    let id = boss.post("/shops", for_ana).await.expect(201).field("id");
    assert_eq!(ana.get("/shops").await.items()[0]["id"], id);
}

#[tokio::test]
async fn a_node_with_another_secret_refuses_to_start() {
    let app = App::start().await;
    let secret = "another secret of more than enough length".parse().unwrap();
    let error = Engine::start(Options { secret, ..app.options }).await.err().unwrap();
    assert!(error.to_string().contains("DIBS_SECRET"), "{error}");
}
