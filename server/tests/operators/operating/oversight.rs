//! Tests of the operator's commands.

use serde_json::json;

use crate::support::{App, PASSWORD, binary, cart, eventually};

#[tokio::test]
async fn an_account_is_recovered_disabled_and_enabled() {
    let app = App::start().await;
    let ana = app.visitor().register("ana").await;
    let (status, said) = app.command(&["account", "recover", "Ana", "--operator"]).await;
    let password = said.split_once("password: ").expect(&said).1.split_whitespace().next().unwrap();
    assert_eq!((status, app.visitor().sign_in("ana", PASSWORD).await.status), (0, 401));
    eventually("the old session ended", async || !ana.is_signed_in().await).await;
    let ana = ana.with_cookie(&app.visitor().sign_in("ana", password).await.expect(200).cookie());
    eventually("she was the operator", async || ana.page("/operator").await.status == 200).await;

    assert_eq!(app.command(&["account", "disable", "ana"]).await.0, 0);
    eventually("she was signed out", async || !ana.is_signed_in().await).await;
    assert!(
        app.visitor()
            .sign_in("ana", password)
            .await
            .expect(403)
            .field("detail")
            .contains("disabled")
    );
    app.command(&["account", "enable", "ana"]).await;
    app.visitor().sign_in("ana", password).await.expect(200);
    app.command(&["account", "disable", "ana"]).await;
    assert!(app.command(&["account", "recover", "ana"]).await.1.contains("It is disabled"));
    assert_eq!(app.command(&["account", "disable", "nobody"]).await.0, 2);
}

#[tokio::test]
async fn a_suspended_shop_is_closed_to_everyone_and_comes_back_whole() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (drop, ana, id) = (shop.publish(json!({})).await, app.shopper().await, &shop.path[7..]);
    let (sale, ticket) = (shop.sale(&[("A", 1, 1)], json!({})).await, drop.ticket(&ana).await);
    let code = drop.claim(&ana, &ticket).await.field("code");
    let authorization = async || {
        let answers = [
            shop.owner.page(&shop.path).await,
            checkout.quote(cart(&[&code], &[900])).await,
            ana.page(&format!("/drops/{}", drop.id)).await,
            ana.page(&format!("/drops/by/{id}")).await,
            drop.ask_ticket(&ana).await,
            sale.ticket(&ana, 0).await,
        ];
        let listed =
            ana.get("/drops").await.items().len() + ana.get("/flash-sales").await.items().len();
        (answers.map(|answer| answer.status), listed)
    };
    assert!(app.command(&["shop", "suspend", id]).await.1.contains("suspended  Café"));
    eventually("it was closed", async || authorization().await == ([403; 6], 0)).await;
    drop.claim(&ana, &ticket).await.expect(200);
    assert!(app.command(&["shop", "list"]).await.1.contains(id));
    app.command(&["shop", "resume", id]).await;
    eventually("it was back", async || {
        authorization().await == ([200, 200, 200, 200, 201, 201], 2)
    })
    .await;
}

#[tokio::test]
async fn a_newer_database_is_refused_and_a_wrong_setting_names_itself() {
    let app = App::start().await;
    app.sql("INSERT INTO _sqlx_migrations VALUES (9999, 'later', NOW(), TRUE, '', 0)").await;
    for command in ["serve", "audit", "rotate-secret"] {
        let (status, said) = app.command(&[command]).await;
        assert!(status == 2 && said.contains("from a newer Dibs"), "{said}");
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, fix) in [
        ("DIBS_ACCOUNT_RATE", "a second"),
        ("DIBS_PUBLIC_URL", "https://"),
        ("DIBS_ROLES", "worker"),
        ("DIBS_DATABASE_URL", "mysql://"),
    ] {
        let (status, said) =
            binary::run(binary::dibs(folder.path(), &["serve"]).env(name, "wrong"));
        assert!(status == 2 && said.contains(name) && said.contains(fix), "{said}");
    }
}
