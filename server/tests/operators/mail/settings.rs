//! Tests of the mail server that the operator sets on their page.

use dibs_engine::{
    Secret,
    identity::operator,
    notify::{mail, providers},
};
use futures_util::future::join;
use serde_json::json;

use super::servers::{Mailpit, folder};
use crate::support::{App, Client, PASSWORD, SECRET, eventually};

const PAGE: &str = "/operator/sending/mail";
const MAIL_PASSWORD: &str = "p@ss/word";

/// Sends a test, and returns the page with its answer.
async fn send_test(boss: &Client, once: &str) -> String {
    let fields = [("command", "test"), ("to", " Boss@X.example "), ("once", once)];
    boss.submit(PAGE, &fields).await.expect(200).text
}

#[tokio::test]
async fn the_setup_link_leads_to_mail_which_every_node_then_sends_without_a_restart() {
    let (folder, app) = (folder(), App::start().await);
    let arguments = ["--smtp-auth-file", "passwords", "--smtp-auth-allow-insecure"];
    let mailpit = Mailpit::start(folder.path(), &arguments).await;
    // To this node, the operator signed in a quarter of an hour ago.
    let worker = app.node(15).await.with_workers();
    let has_mail = || mail::is_set_up(&worker.engine.notify);

    let token = operator::setup_token(&app.engine.identity).await.unwrap().unwrap();
    let account = [("username", "boss"), ("password", PASSWORD)];
    let made = app.visitor().submit(&format!("/setup/{token}"), &account).await.expect(303);
    let boss = app.visitor().with_cookie(&made.cookie());
    let step = boss.page(made.header("location")).await.expect(200).text;
    assert!(step.contains("Skip mail for now") && step.contains("/shops/new?setup"), "{step}");
    assert!(boss.page("/shops/new?setup").await.text.contains("First shop"));
    boss.submit(PAGE, &[("command", "test"), ("to", "boss@x.example")]).await.expect(409);

    let port = mailpit.port.to_string();
    let save = async |client: &Client, more: &[(&str, &str)]| {
        let server = [("host", "127.0.0.1"), ("port", port.as_str()), ("user", "dibs")];
        let sender = [("sender", "Tea, Inc. <hi@tea.example>")];
        client.submit(PAGE, &[&server[..], &sender[..], more].concat()).await
    };
    save(&boss, &[("secret", "wrong")]).await.expect(303);
    assert!(send_test(&boss, "1").await.contains("UnknownIssuer"));
    let plain = ("encryption", "none");
    assert!(save(&boss, &[plain]).await.expect(422).text.contains("Enter this again"));
    save(&boss, &[plain, ("secret", "wrong")]).await.expect(303);
    assert!(send_test(&boss, "2").await.contains("<samp>535 "));

    let (later, right) = (boss.at(&worker.url), ("secret", MAIL_PASSWORD));
    let refused = save(&later, &[plain, right]).await.expect(422).text;
    assert!(refused.contains("Your password") && refused.contains("hi@tea.example"));
    assert!(refused.contains("Type it again") && !refused.contains(MAIL_PASSWORD));
    save(&later, &[plain, right, ("password", "not mine")]).await.expect(422);
    save(&boss, &[plain, right, ("version", "of an old tab")]).await.expect(409);
    save(&later, &[plain, right, ("password", PASSWORD)]).await.expect(303);
    save(&boss, &[plain]).await.expect(303);
    let (first, second) = join(send_test(&boss, "3"), send_test(&boss, "3")).await;
    assert!(first.contains("<samp>250 ") && second.contains("<samp>250 "), "{first}");
    assert!(!first.contains(MAIL_PASSWORD));
    assert_eq!(mailpit.messages().await.len(), 1);
    let in_clear = "SELECT COUNT(*) FROM provider_settings WHERE sealed LIKE '%p@ss%'";
    assert_eq!(app.count(in_clear).await, 0);

    boss.submit(PAGE, &[("command", "remove")]).await.expect(303);
    eventually("the worker had no mail server", async || !has_mail()).await;
    save(&boss, &[plain, right]).await.expect(303);
    eventually("the worker had the mail server", async || has_mail()).await;
    let ana = json!({ "username": "ana", "password": PASSWORD, "email": "ana@x.example" });
    app.visitor().post("/accounts", ana).await.expect(201);
    eventually("the worker mailed", async || mailpit.messages().await.len() == 2).await;
    let from = json!({ "Name": "Tea, Inc.", "Address": "hi@tea.example" });
    assert!(mailpit.messages().await.iter().all(|message| message["From"] == from));

    let other = "another secret, also of 32 characters";
    let (old, new): (Secret, Secret) = (SECRET.parse().unwrap(), other.parse().unwrap());
    let database = &app.options.database;
    assert_eq!(providers::reseal(database, &[], &new).await.unwrap().lost, ["mail"]);
    assert_eq!(providers::reseal(database, &[old], &new).await.unwrap().count, 1);
    assert!(boss.page(PAGE).await.text.contains("Enter them again"));
    assert!(mail::is_set_up(&app.engine.notify), "a node with the old secret goes on sending");
    let (status, said) = app.command(&["rotate-secret", "--old-secret", other]).await;
    assert!(status == 0 && said.contains("mail and texts sealed anew: 1"), "{said}");
    assert!(boss.page(PAGE).await.text.contains("Mail is sent through 127.0.0.1"));

    let mut options = app.options.clone();
    options.mail.is_from_set = true;
    let fixed = boss.at(&App::serve(options.clone(), dibs::http::routes()).await.url);
    let page = send_test(&fixed, "4").await;
    assert!(page.contains("DIBS_MAIL_FROM") && !page.contains("DIBS_SMTP_URL"));
    assert!(mailpit.messages().await.iter().any(|it| it["From"]["Address"] == "dibs@shop.example"));
    options.mail.smtp_url = Some(format!("smtp://dibs:wrong@127.0.0.1:{port}?tls=none"));
    let fixed = boss.at(&App::serve(options, dibs::http::routes()).await.url);
    let page = send_test(&fixed, "5").await;
    assert!(page.contains("DIBS_SMTP_URL") && page.contains("<samp>535 "), "{page}");
    save(&fixed, &[plain, right]).await.expect(409);
}
