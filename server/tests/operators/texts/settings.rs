//! Tests of the provider of texts that the operator sets on their page.

use dibs_engine::notify::texts;

use super::{
    ask_code,
    stand_in::{SECRET, StandIn},
};
use crate::support::{App, eventually};

const PAGE: &str = "/operator/sending/texts";
const NUMBER: &str = "+12125550123";

#[tokio::test]
async fn each_provider_is_set_and_tested_on_the_page_and_another_node_then_texts_through_it() {
    let (provider, app) = (StandIn::start().await, App::start_with(|it| it.sms.url = None).await);
    let (worker, boss) = (app.node(0).await.with_workers(), app.operator().await);
    let test = async |to: &str| boss.submit(PAGE, &[("command", "test"), ("to", to)]).await;
    let save = async |fields: &[(&str, &str)]| boss.submit(PAGE, fields).await.expect(303);
    let gateway = provider.gateway_url();
    let (address, signing_secret) = gateway.split_once('#').unwrap();
    // The other two take only the root of this address.
    let address = ("address", address);

    let twilio = |secret| {
        let from = ("from", "+1 (500) 555-0006");
        [("provider", "twilio"), ("user", "AC123"), ("secret", secret), from, address]
    };
    save(&twilio("wrong")).await;
    assert!(test(NUMBER).await.text.contains("HTTP 401, code: 20003, message: Authenticate"));
    save(&twilio(SECRET)).await;
    let page = test("+1 (212) 555-0123").await.expect(200).text;
    assert!(page.contains("accepted the test") && page.contains("HTTP 201, status: queued"));
    assert!(!page.contains(SECRET));
    assert_eq!(provider.nth(NUMBER, 1).await["From"], "+15005550006");
    test("boss@x.example").await.expect(422);

    let aliyun =
        [("provider", "aliyun"), ("user", "LTAI"), ("sign", "茶 馆"), ("code", "SMS_1"), address];
    boss.submit(PAGE, &aliyun).await.expect(422);
    save(&[&aliyun[..], &[("secret", SECRET)]].concat()).await;
    assert!(test("+8613800138000").await.text.contains("HTTP 200, Code: OK"));
    assert_eq!(provider.nth("13800138000", 1).await["SignName"], "茶 馆");

    let has_texts = || texts::is_set_up(&worker.engine.notify);
    eventually("the worker had a provider", async || has_texts()).await;
    save(&[("command", "remove")]).await;
    eventually("the worker had none", async || !has_texts()).await;
    save(&[("provider", "gateway"), address, ("secret", signing_secret)]).await;
    eventually("the worker had the gateway", async || has_texts()).await;
    let asked = ask_code(&app, &app.shop().await, NUMBER).await;
    assert!(asked.status < 300, "{}", asked.text);
    assert_eq!(provider.nth(NUMBER, 2).await["kind"], "code");

    // Three of the 20 tests that are allowed have gone.
    for _ in 3..20 {
        assert!(test(NUMBER).await.expect(200).text.contains("HTTP 202"));
    }
    test(NUMBER).await.expect(429);

    let mut options = app.options.clone();
    options.sms.url = Some("file:".into());
    let fixed = boss.at(&App::serve(options, dibs::http::routes()).await.url);
    assert!(fixed.page("/operator/sending").await.text.contains("DIBS_SMS_URL"));
    assert!(fixed.page("/operator").await.text.contains("Texts are only written"));
    fixed.submit(PAGE, &[("command", "remove")]).await.expect(409);
}
