//! Tests of the guards against SMS pumping.

use jiff::Timestamp;
use serde_json::json;

use super::{
    WITH_TEXT, ask_code,
    stand_in::{SECRET, StandIn},
};
use crate::support::{App, eventually};

/// Waits out the end of an hour, at which the counts start again.
async fn wait_for_room_in_the_hour() {
    eventually("the hour had time left", async || Timestamp::now().as_second() % 3_600 < 3_510)
        .await;
}

#[tokio::test]
async fn a_list_leaves_room_for_codes_and_a_shop_for_other_shops_on_every_node() {
    let twilio = StandIn::start().await;
    let app = App::start_with(|options| {
        (options.sms.limits.daily_cap, options.sms.limits.shop_daily_cap) = (12, 10);
    });
    let (app, folder) = (app.await, tempfile::tempdir().unwrap());
    let (shop, other, boss) = (app.shop().await, app.shop().await, app.operator().await);
    app.sql(
        "INSERT INTO text_counts (starts_at, scope, subject, texts) \
         VALUES (UTC_TIMESTAMP() - INTERVAL 30 MINUTE, 'codes', 0, 60), \
         (UTC_TIMESTAMP() - INTERVAL 30 MINUTE, 'entered', 0, 11)",
    )
    .await;
    let url = twilio.twilio_url();
    let settings = ["--sms-url", &url, "--sms-daily-cap", "12", "--sms-shop-daily-cap", "10"];
    let worker = app.process(folder.path(), &settings).await;
    let is_logged = async |words: &str| worker.printed().contains(words);
    eventually("a pump was suspected", async || is_logged("only 11 of an hour's 60").await).await;

    wait_for_room_in_the_hour().await;
    let list = Vec::from_iter((10..18).map(|n| format!("+121255501{n}"))).join("\n");
    let sent = shop.publish(json!({})).await.send(list, WITH_TEXT).await;
    let held = "SELECT COUNT(*) FROM jobs WHERE queue = 'bulk_texts' AND tries = 0 \
        AND run_at > UTC_TIMESTAMP(3)";
    eventually("the rest wait for tomorrow", async || {
        app.count(held).await == 2 && sent.mail().await == "6 sent, 2 waiting"
    })
    .await;
    eventually("the cap was logged", async || is_logged("6 of the day's 10 texts").await).await;
    assert!(!is_logged(SECRET).await && !is_logged("+121255501").await);

    for (index, (named, expected)) in [
        (&shop, "202"),
        (&shop, "202"),
        (&shop, "202"),
        (&shop, "202"),
        (&shop, "429 rate_limited to"),
        (&other, "202"),
        (&other, "202"),
        (&other, "429 rate_limited to"),
    ]
    .into_iter()
    .enumerate()
    {
        let answer = ask_code(&app, named, &format!("+1415555012{index}")).await;
        assert_eq!(answer.gist(), expected, "code {index}");
    }
    twilio.nth("+14155550126", 1).await;
    let status = boss.page("/operator").await.text;
    for words in ["12 of 12", "10 of 10", "So much of a daily cap", "codes were typed in"] {
        assert!(status.contains(words), "{words} in {status}");
    }

    sent.owner.post(&format!("{}/stop-mail", sent.path), json!({})).await.expect(200);
    app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE tries = 0").await;
    app.finish_jobs().await;
    assert_eq!(sent.mail().await, "6 sent, 2 stopped");
    app.assert_books_balance().await;
    app.sql("UPDATE text_counts SET texts = 1 WHERE scope = 'site'").await;
    assert!(app.mismatches().await[0].contains("the site counts 1, but its shops 12"));
}

#[tokio::test]
async fn codes_go_only_to_mobiles_in_allowed_countries_and_not_to_one_range_without_end() {
    let app = App::start().await;
    let shop = app.shop().await;
    let node = async |url: Option<&str>, country: &str| {
        let mut options = app.options.clone();
        options.sms.url = url.map(str::to_owned);
        options.sms.limits.countries = Some(vec![country.to_owned()]);
        App::serve(options, dibs::http::routes()).await
    };
    let (canadian, silent) = (node(Some("file:"), "CA").await, node(None, "US").await);
    wait_for_room_in_the_hour().await;
    for (node, number, expected) in [
        (&app, "+12125550101", "202"),
        (&app, "+14165550123", "422 invalid to"),
        (&app, "+18762101234", "422 invalid to"),
        (&app, "+19002345678", "422 invalid to"),
        (&canadian, "+14165550123", "202"),
        (&canadian, "+12125550102", "422 invalid to"),
        (&silent, "+12125550103", "422 invalid to"),
    ] {
        assert_eq!(ask_code(node, &shop, number).await.gist(), expected, "{number}");
    }

    app.sql("UPDATE text_counts SET texts = 99 WHERE scope = 'prefix'").await;
    ask_code(&app, &shop, "+12125550104").await.expect(202);
    assert_eq!(ask_code(&app, &shop, "+12125550999").await.gist(), "429 rate_limited to");
    ask_code(&app, &shop, "+12125551000").await.expect(202);

    let mut drop = shop.publish(json!({})).await;
    drop.owner = drop.owner.at(&silent.url);
    assert_eq!(drop.upload("+12125550101", WITH_TEXT).await.gist(), "422 invalid text");
}
