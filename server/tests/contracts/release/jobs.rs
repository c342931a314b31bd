//! The work that a release left undone: a pending job of every kind, a dead one, a draw and a series.

use serde_json::json;

use super::upgraded::{Upgraded, on_each_release};
use crate::support::{DropUnderTest, eventually};

#[tokio::test]
async fn every_job_that_a_release_left_pending_runs_to_its_effect() {
    on_each_release("web,worker", async |it| {
        // The recall of a list is waiting for this order to let go of its coupon.
        it.checkout.end("recalled", "release").await.expect(200);
        finish_jobs(it).await;
        assert_lists_ended(it).await;
        assert_mail_went_out(it);
        assert_webhook_was_told(it);
        let wallet = it.person("fay").get("/wallet").await.items();
        assert_eq!(wallet[0]["code"], it.fact("addressed_code"));
        assert_eq!(it.stores.column("SELECT mismatches FROM audits").await, ["0", "0"]);

        let (operator, dead) = (&it.shop.owner, dead_jobs(it).await);
        assert_eq!(dead.len(), 1, "only the job that was dead already is dead");
        assert!(operator.page("/operator/jobs").await.text.contains("its worker stopped"));
        assert_eq!(mails(it, "dead", "/c/"), 0);
        operator.submit("/operator/jobs", &[("retry", &dead[0])]).await.expect(303);
        finish_jobs(it).await;
        assert_eq!((mails(it, "dead", "/c/"), dead_jobs(it).await.len()), (1, 0));
    })
    .await;
}

#[tokio::test]
async fn a_draw_and_a_series_that_a_release_started_go_on() {
    on_each_release("web,worker", async |it| {
        let (owner, cy) = (&it.shop.owner, it.person("cy"));
        let drop = format!("/drops/{}", it.fact("open_draw"));
        let draw = async || it.node.visitor().get(&format!("{drop}/draw")).await;
        let commitment = draw().await.field("commitment");
        let ticket = cy.post(&format!("{drop}/tickets"), json!({})).await.expect(201).json;
        cy.post(&format!("{drop}/entries"), ticket).await.expect(201);
        let (id, path) = (it.fact("open_draw").into(), it.path("templates", "open_draw"));
        DropUnderTest { id, owner: owner.clone(), path }.close().await;
        eventually("it was drawn", async || draw().await.field("state") == "drawn").await;
        assert_eq!(standings(it, &drop, &["ana", "bo", "cy"]).await, ["waiting", "waiting", "won"]);
        let page = format!("{}{drop}/draw", it.node.url);
        it.stores.run(&["verify-draw", &page, "--commitment", &commitment]).await;

        // The next in line is found in the ranks that the release stored.
        let drawn = format!("/drops/{}", it.fact("drawn_draw"));
        let restock = format!("{}/restock", it.path("templates", "drawn_draw"));
        owner.post(&restock, json!({ "quantity": 1 })).await.expect(200);
        let both_won = async || standings(it, &drawn, &["ana", "bo"]).await == ["won", "won"];
        eventually("the next in line won", both_won).await;

        let occurrences = format!("{}/occurrences", it.path("series", "series"));
        let published = async || {
            let all = owner.get(&occurrences).await.items();
            all.iter().filter(|one| one["template_id"].is_string()).count()
        };
        assert_eq!(published().await, 1);
        it.stores.sql("UPDATE series SET planned_to = UTC_TIMESTAMP(3)").await;
        eventually("the series published its next drop", async || published().await == 2).await;
    })
    .await;
}

/// Returns the states of these people's entries, sorted, since chance decides who has which.
async fn standings(it: &Upgraded, drop: &str, names: &[&str]) -> Vec<String> {
    let mut states = Vec::new();
    for name in names {
        states.push(it.person(name).get(&format!("{drop}/entries/mine")).await.field("state"));
    }
    states.sort();
    states
}

/// Waits until the only live job is the open draw's, which has run and sleeps until the closing.
async fn finish_jobs(it: &Upgraded) {
    let unfinished = format!(
        "SELECT CONCAT(payload, ' ', last_error) FROM jobs WHERE run_at IS NOT NULL AND NOT \
         (payload LIKE '%{}%' AND tries = 0 AND run_at > UTC_TIMESTAMP() + INTERVAL 1 MINUTE)",
        it.fact("open_draw")
    );
    eventually("the jobs were done", async || {
        let failing = format!("{unfinished} AND tries > 5 AND last_error <> ''");
        assert_eq!(it.stores.column(&failing).await, Vec::<String>::new());
        it.stores.column(&unfinished).await.is_empty()
    })
    .await;
}

async fn dead_jobs(it: &Upgraded) -> Vec<String> {
    it.stores.column("SELECT id FROM jobs WHERE run_at IS NULL").await
}

async fn assert_lists_ended(it: &Upgraded) {
    assert_eq!(it.list("unread_list").outcome().await, "done: 2 + 1 of 3");
    let half_sent = it.list("half_sent_list");
    assert_eq!(half_sent.outcome().await, "done: 8 + 997 of 1005");
    let issued = half_sent.workbook("issued.xlsx", "en").await;
    let names = issued[1..].iter().map(|row| row[0].trim_end_matches("@example.com"));
    assert_eq!(
        Vec::from_iter(names).join(" "),
        "early1 early2 early3 early4 early5 late1 late2 late3"
    );
    let failed = half_sent.workbook("failures.xlsx", "en").await;
    let numbers = Vec::from_iter(failed[1..].iter().map(|row| row[0].parse::<u32>().unwrap()));
    assert_eq!(numbers, Vec::from_iter((7..=1001).chain(1005..=1006)));

    for (list, revoked) in [("recalled_list", 2), ("held_list", 1)] {
        assert_eq!(it.get("distributions", list).await["revoked"], revoked, "{list}");
    }
    let unbuilt = "SELECT variant FROM distribution_reports WHERE file_id IS NULL";
    assert_eq!(it.stores.column(unbuilt).await, Vec::<String>::new());
    assert_eq!(
        it.list("sent_list").workbook("failures.xlsx", "en").await[1][..2],
        ["6", "nonsense"]
    );
}

/// Counts the mails to `name@example.com` that have this text.
fn mails(it: &Upgraded, name: &str, text: &str) -> usize {
    let address = format!("{name}@example.com");
    it.mails().iter().filter(|(to, body)| *to == address && body.contains(text)).count()
}

fn assert_mail_went_out(it: &Upgraded) {
    for (name, text) in [
        ("waiting", "/c/"),
        ("cy", it.fact("expiring_code")),
        ("eve", "/verify/"),
        ("bo", "/reset/"),
        ("ana", it.fact("coming_drop")),
        ("bo", it.fact("coming_sale")),
    ] {
        assert_eq!(mails(it, name, text), 1, "{name}: {text}");
    }
    // In each draw, one of the two won and the other is in line. Each is told once.
    for draw in ["closed_draw", "drawn_draw", "drawn_sale_offer"] {
        assert_eq!(["ana", "bo"].map(|name| mails(it, name, it.fact(draw))), [1, 1], "{draw}");
    }
}

fn assert_webhook_was_told(it: &Upgraded) {
    let verifier = standardwebhooks::Webhook::new(it.fact("webhook_secret")).unwrap();
    let mut told = Vec::new();
    for call in it.receiver.calls("ok") {
        verifier.verify(call.body.as_bytes(), &call.headers).unwrap();
        let message: serde_json::Value = serde_json::from_str(&call.body).unwrap();
        told.push(format!("{} {}", message["type"], message["items"][0]["ref"]).replace('"', ""));
    }
    told.sort();
    assert_eq!(told, ["redemption.confirmed paid", "redemption.refunded paid"]);
}
