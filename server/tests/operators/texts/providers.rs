//! Tests of each provider: what it is sent, what its answers lead to, and its callbacks.

use std::time::Duration;

use jiff::Timestamp;
use reqwest::Method;
use serde_json::{Value, json};

use super::{
    WITH_TEXT, ask_code, enter_code,
    stand_in::{SECRET, StandIn, gateway_signature, twilio_signature},
    unsent,
};
use crate::support::{Answer, App, Shop, eventually, in_minutes};

const CALLBACK: &str = "/api/sms/callback";
const STOPS: &str = "SELECT COUNT(*) FROM text_stops";

/// Posts `fields` with the signature of `signed`, and returns the answer's status.
async fn twilio_calls(app: &App, fields: &[(&str, &str)], signed: &[(&str, &str)]) -> u16 {
    let signature = twilio_signature(&format!("{}{CALLBACK}", app.url), signed);
    let request = app.visitor().request(Method::POST, CALLBACK).form(fields);
    Answer::to(request.header("x-twilio-signature", signature)).await.status
}

#[tokio::test]
async fn twilio_texts_the_counted_numbers_and_a_stop_ends_coupons_but_not_signing_in() {
    let (twilio, ana) = (StandIn::start().await, "+12125550101");
    let app = App::start_with(|options| {
        options.sms.url = Some(twilio.twilio_url());
        options.sms.callback_url = Some("https://dibs.invalid/back".into());
    });
    let app = app.await.with_workers();
    let shop = app.shop().await;
    let drop = shop.publish(json!({ "per_person": 5, "stock": 50 })).await;
    let list = "Phone,Accepts SMS Marketing\n+12125550101,yes\n+12125550102,no\n+12125550400,yes\n\
        +12125550410,yes\n+18762101234,yes\n+442079460000,yes";
    let sent = drop.send(list, &[("draft", "true")]).await;
    let preview = sent.page().await;
    assert!(preview.contains("up to 3 texts") && preview.contains("1 number is in a country"));
    assert_eq!(sent.now().await["texts"], 3);
    sent.owner.submit(&sent.path, &[("command", "send"), ("text", "on")]).await.expect(303);
    app.finish_jobs().await;

    assert_eq!(sent.mail().await, "1 refused, 1 sent, 3 skipped");
    let expected = [
        "phone:+12125550400 refused",
        "phone:+12125550410 unsubscribed",
        "phone:+18762101234 other_country",
        "phone:+442079460000 not_mobile",
    ];
    assert_eq!(unsent(&sent).await, expected);
    assert!(sent.owner.page(&sent.mailing()).await.text.contains("21211"));
    assert_eq!(app.count("SELECT COUNT(*) FROM text_counts WHERE texts = 1").await, 2);
    let text = twilio.nth(ana, 1).await;
    assert_eq!(
        [&text["From"], &text["StatusCallback"]],
        ["+15005550006", "https://dibs.invalid/back"]
    );
    assert!(text["Body"].as_str().unwrap().contains(&format!("{}/c/", app.url)), "{text}");

    let stop = [("From", ana), ("To", "+15005550006"), ("Body", "Stop ")];
    let start = [("From", "+12125550410"), ("Body", "start")];
    let report = [("To", "+12125550103"), ("MessageStatus", "failed"), ("ErrorCode", "21610")];
    assert_eq!((twilio_calls(&app, &start, &stop).await, app.count(STOPS).await), (403, 1));
    for fields in [&stop[..], &stop[..], &start[..], &report[..]] {
        assert_eq!(twilio_calls(&app, fields, fields).await, 200);
    }
    let again = drop.send("+12125550101\n+12125550103\n+12125550410", WITH_TEXT).await;
    drop.send("+12125550104", &[("notify", "true")]).await;
    app.finish_jobs().await;
    assert_eq!(again.mail().await, "3 skipped");
    let numbers = [ana, "+12125550102", "+12125550103", "+12125550104", "+12125550410"];
    assert_eq!(numbers.map(|number| twilio.requests(number).len()), [1, 0, 0, 0, 2]);

    let asked = ask_code(&app, &shop, ana).await.expect(202);
    let text = twilio.nth(ana, 2).await;
    assert_eq!([&text["From"], &text["ValidityPeriod"]], ["+15005550007", "600"]);
    let signed_in = enter_code(&app, &asked, text["Body"].as_str().unwrap()).await;
    let export = async || signed_in.get("/account/export").await;
    eventually("her STOP was exported", async || {
        let data = export().await.json;
        data["stopped_texts"][0]["phone"] == ana
            && data["unsent_mail"][0]["cause"] == "unsubscribed"
    })
    .await;
    app.assert_books_balance().await;
}

#[tokio::test]
async fn aliyun_gets_only_its_templates_and_its_outage_loses_no_text_and_holds_up_no_mail() {
    let aliyun = StandIn::start().await;
    let app = App::start_with(|it| it.sms.url = Some(aliyun.aliyun_url())).await.with_workers();
    let (boss, owner) = (app.operator().await, app.shopper().await);
    let input = json!({ "name": "好 茶", "currency": "CNY", "time_zone": "Asia/Shanghai", "country": "CN" });
    let path = format!("/shops/{}", owner.post("/shops", input).await.expect(201).field("id"));
    let shop = Shop { owner, path };
    let drop = shop.publish(json!({})).await;

    aliyun.run_out_of_credit(true);
    let sent = drop.send("13800138000\n13800130400", WITH_TEXT).await;
    let status = async || boss.page("/operator").await.text;
    eventually("the operator is told", async || status().await.contains("isv.OUT_OF_SERVICE"))
        .await;
    let mailed = drop.send("ana@x.example", &[("notify", "true")]).await;
    eventually("the mail had its turn", async || mailed.mail().await == "1 skipped").await;
    assert_eq!(sent.mail().await, "2 waiting");
    assert_eq!(sent.owner.get(&sent.mailing()).await.json["paused"], true);
    let page = sent.page().await;
    assert!(page.contains("send texts just now") && !page.contains("Email isn"), "{page}");
    assert!(!status().await.contains(SECRET));

    aliyun.run_out_of_credit(false);
    app.finish_jobs().await;
    assert_eq!(sent.mail().await, "1 refused, 1 sent");
    let text = aliyun.nth("13800138000", 1).await;
    assert_eq!([&text["SignName"], &text["TemplateCode"]], ["茶馆", "SMS_2"]);
    let variables = |text: &Value| -> Value {
        serde_json::from_str(text["TemplateParam"].as_str().unwrap()).unwrap()
    };
    assert_eq!(variables(&text)["shop"], "好 茶");
    assert_eq!(shop.status_of(variables(&text)["code"].as_str().unwrap()).await, "unused");

    let asked = ask_code(&app, &shop, "+8613800138000").await.expect(202);
    let text = aliyun.nth("13800138000", 2).await;
    assert_eq!(text["TemplateCode"], "SMS_1");
    let person = enter_code(&app, &asked, variables(&text)["code"].as_str().unwrap()).await;
    let later = shop.publish(json!({ "opens_at": in_minutes(60) })).await;
    let reminder = person.put(&format!("/drops/{}/reminder", later.id), json!({})).await;
    assert_eq!(reminder.gist(), "403 forbidden");
    eventually("the pause was over", async || !status().await.contains("Texts are paused")).await;
}

#[tokio::test]
async fn a_gateway_can_report_a_stop_and_a_text_that_it_never_answers_goes_only_twice() {
    let gateway = StandIn::start().await;
    let app = App::start_with(|options| options.sms.url = Some(gateway.gateway_url())).await;
    let drop = app.shop().await.publish(json!({})).await;
    let body = json!({ "from": "+12125550101", "body": "退订" }).to_string();
    for (age, signed, status) in
        [(0, "{}", 403), (3_600, body.as_str(), 403), (0, body.as_str(), 200)]
    {
        assert_eq!(app.count(STOPS).await, 0);
        let time = (Timestamp::now().as_second() - age).to_string();
        let request = app.visitor().request(Method::POST, CALLBACK).body(body.clone());
        let request = request.header("webhook-id", "in-1").header("webhook-timestamp", &time);
        let signature = gateway_signature("in-1", &time, signed);
        Answer::to(request.header("webhook-signature", signature)).await.expect(status);
    }
    let patient = app.node(0).await.with_workers();
    let sent = drop.send("+12125550101\n+12125550102\n+12125550400\n+12125550410", WITH_TEXT).await;
    app.finish_jobs().await;
    assert_eq!(
        (sent.mail().await.as_str(), app.count(STOPS).await),
        ("1 refused, 1 sent, 2 skipped", 2)
    );
    let text = gateway.nth("+12125550102", 1).await;
    assert_eq!([&text["kind"], &text["variables"]["shop"]], ["coupon", "Café"]);
    patient.engine.stop().await;

    let mut options = app.options.clone();
    options.sms.timeout = Duration::from_secs(1);
    let _hasty = App::serve(options, dibs::http::routes()).await.with_workers();
    let sent = drop.send("+12125550504", WITH_TEXT).await;
    eventually("it was given up", async || {
        app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE tries = 0").await;
        sent.mail().await == "1 skipped"
    })
    .await;
    assert_eq!(unsent(&sent).await, ["phone:+12125550504 unconfirmed"]);
    gateway.nth("+12125550504", 2).await;
    assert_eq!(gateway.requests("+12125550504").len(), 2);
    app.assert_books_balance().await;
}
