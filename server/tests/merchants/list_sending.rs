//! Tests of whom a list reaches and when: consent, duplicates and send times.

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::json;

use crate::support::{Answer, App, Inbox, eventually, in_minutes};

#[tokio::test]
async fn someone_who_refused_marketing_gets_the_coupon_but_no_message_about_it() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let drop = shop.publish(json!({ "valid_hours": 72, "expiry_notice_days": 2 })).await;
    let address = app.email_of(&ana).await;
    let list = format!("Email,Accepts Email Marketing\n{address},no\nb@x.example,yes");
    let sent = drop.send(list, &[("draft", "true")]).await;
    assert!(sent.page().await.contains("1 person refused marketing"));
    assert_eq!(sent.now().await["opted_out"], 1);

    sent.owner.post(&format!("{}/send", sent.path), json!({ "notify": true })).await.expect(200);
    assert_eq!(sent.outcome().await, "done: 2 + 0 of 2");
    inbox.take("b@x.example").await;
    app.sql("UPDATE coupon_lots SET due_at = issued_at WHERE is_notice").await;
    assert!(inbox.take("b@x.example").await.subject.contains("Use it soon"));
    app.finish_jobs().await;
    assert_eq!(inbox.tries(&address), 0);
    assert_eq!(ana.get("/account/export").await.json["coupons"][0]["marketing"], "refused");
    app.assert_books_balance().await;

    app.sql("UPDATE coupon_opt_outs SET distribution_id = 1").await;
    assert!(app.mismatches().await[0].contains("refused marketing"));
}

#[tokio::test]
async fn uploading_the_failures_again_gives_no_duplicate_a_second_coupon() {
    let app = App::start().await.with_workers();
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (address, id) = (app.email_of(&ana).await, ana.get("/account").await.field("id"));
    let list = format!(
        "Email,Phone,Account ID\nben@x.example,+12125550134\n,+12125550134\nben@x.example\n\
         {address}\n,,{id}\nlate@x.example"
    );
    for language in ["en", "zh"] {
        let drop = shop.publish(json!({ "stock": 2, "per_person": 2 })).await;
        let sent = drop.send(list.clone(), &[]).await;
        assert_eq!(sent.outcome().await, "done: 2 + 4 of 6");
        assert_eq!(
            sent.failures().await,
            ["3 duplicate", "4 duplicate", "6 duplicate", "7 sold_out"]
        );

        drop.restock(10).await.expect(200);
        let again = drop.send(sent.download("failures.xlsx", language).await, &[]).await;
        assert_eq!(again.outcome().await, "done: 1 + 3 of 4", "{language}");
        assert_eq!(again.failures().await, ["2 duplicate", "3 duplicate", "4 duplicate"]);
        let third = drop.send(again.download("failures.xlsx", language).await, &[]).await;
        assert_eq!(third.outcome().await, "done: 0 + 3 of 3", "{language}");
    }
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_send_time_in_the_past_is_refused_and_the_present_minute_means_now() {
    let app = App::start().await.with_workers();
    let drop = app.shop().await.draft(json!({ "audience": "private" })).await;
    let past = in_minutes(-2);
    assert_eq!(
        drop.upload("a@x.example", &[("send_at", &past)]).await.gist(),
        "422 invalid send_at"
    );
    let draft = drop.send("a@x.example", &[("draft", "true")]).await;
    draft.wait_until_read().await;
    let refused = draft.owner.submit(&draft.path, &[("command", "send"), ("send_at", &past)]).await;
    assert!(refused.expect(422).text.contains("This time has already passed."));
    assert_eq!(draft.outcome().await, "draft: 0 + 0 of 1");

    let now = json!({ "send_at": in_minutes(0) });
    draft.owner.post(&format!("{}/send", draft.path), now).await.expect(200);
    eventually("it was sent", async || draft.now().await["status"] == "done").await;
}

#[tokio::test]
async fn an_upload_that_is_repeated_after_its_send_time_gets_its_first_answer() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (drop, send_at) = (shop.publish(json!({})).await, in_minutes(5));
    let upload = async |node: &App, key: &str| {
        let form = Form::new().part("file", Part::text("a@x.example").file_name("list.csv"));
        let form = form.text("template_id", drop.id.clone()).text("send_at", send_at.clone());
        let path = format!("{}/distributions", shop.path);
        let request = shop.owner.at(&node.url).api(Method::POST, &path);
        Answer::to(request.header("idempotency-key", key).multipart(form)).await
    };
    let first = upload(&app, "one").await.expect(202).field("id");
    let later = app.node(10).await;
    assert_eq!(upload(&later, "one").await.expect(202).field("id"), first);
    assert_eq!(upload(&later, "two").await.gist(), "422 invalid send_at");
}

#[tokio::test]
async fn ending_a_template_cancels_its_scheduled_lists_and_no_others() {
    let app = App::start().await.with_workers();
    let shop = app.shop().await;
    let (ended, other) = (shop.publish(json!({})).await, shop.publish(json!({})).await);
    let later = in_minutes(600);
    let stopped = ended.send("a@x.example\nb@x.example", &[("send_at", &later)]).await;
    let waiting = other.send("a@x.example", &[("send_at", &later)]).await;
    assert!(stopped.page().await.contains("Sends on"));

    ended.step("end").await.expect(200);
    assert!(!stopped.page().await.contains("Sends on"));
    eventually("it was cancelled", async || stopped.now().await["status"] == "cancelled").await;
    assert_eq!(stopped.failures().await, ["1 cancelled", "2 cancelled"]);
    assert!(waiting.page().await.contains("Sends on"));
    app.assert_books_balance().await;

    // The end of validity can be moved again, so this list only warns.
    other.edit(json!({ "valid_until": in_minutes(60) })).await.expect(200);
    let page = waiting.page().await;
    assert!(page.contains("Nothing will be sent") && !page.contains("Sends on"));
    assert_eq!(waiting.now().await["status"], "scheduled");
}

#[tokio::test]
async fn a_refusal_of_marketing_on_a_duplicate_row_counts() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let list =
        "Email,Accepts Marketing\na@x.example,yes\nb@x.example,yes\na@x.example,no\na@x.example,no";
    let sent = app.shop().await.publish(json!({})).await.send(list, &[("notify", "true")]).await;
    assert_eq!(sent.outcome().await, "done: 2 + 2 of 4");
    app.finish_jobs().await;
    assert_eq!(
        (inbox.tried(), sent.now().await["opted_out"].clone()),
        (vec!["b@x.example".into()], json!(1))
    );
}
