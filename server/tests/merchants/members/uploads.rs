//! Tests of loading a file into a list.

use dibs_engine::shops::members::uploads;
use serde_json::json;

use super::{Club, outcome};
use crate::support::{App, Sent, eventually};

const MESSY: &str = "Our club\n\
    Name,Email,Mobile,Member ID,Newsletter\n\
    Ana,ANA@x.example,202-555-0143,7,yes\n\
    Ana's son,,202-555-0143,8,\n\
    Ben,,202-555-0144,,\n\
    Ben again,ben@x.example,202-555-0144,,no\n\
    Cy,cy@,,9,\n\
    Di,,,10.0,\n";

/// Returns a file of the addresses with these numbers.
fn addresses(numbers: std::ops::Range<u32>) -> String {
    format!("Email\n{}", String::from_iter(numbers.map(|n| format!("c{n}@x.example\n"))))
}

#[tokio::test]
async fn a_row_is_one_member_who_is_known_by_all_that_it_says() {
    let app = App::start().await.with_workers();
    let club = Club::open(&app.shop().await).await;
    let draft = club.upload(MESSY, &["draft"]).await;
    let page = draft.page().await;
    for shown in ["ana@x.example", "Not a valid email address", "The same person as row 5."] {
        assert!(page.contains(shown), "{shown}");
    }
    assert_eq!(club.count().await, 0);
    let stale = [("command", "confirm"), ("version", "older")];
    club.owner.submit(&draft.path, &stale).await.expect(409);
    for _ in 0..2 {
        club.owner.submit(&draft.path, &[("command", "confirm")]).await.expect(303);
    }
    assert_eq!(outcome(&draft).await, "done: 4 added, 2 failed of 6");
    assert_eq!(draft.failures().await, ["6 duplicate", "7 invalid"]);
    let members = [
        "customer:10",
        "customer:7 email:ana@x.example phone:+12025550143",
        "customer:8 phone:+12025550143",
        "email:ben@x.example phone:+12025550144!",
    ];
    assert_eq!(club.members().await, members);

    let workbook = Sent { owner: club.owner.clone(), path: club.path.clone() };
    for language in ["en", "zh-CN"] {
        let file = workbook.download("members.xlsx", language).await;
        assert_eq!(club.load(file, &["replace"]).await, "done: 4 added, 0 failed of 4");
        assert_eq!(club.members().await, members);
    }

    let more = "Customer ID,Email\n7,new@x.example\n11,ben@x.example\n12,\n";
    assert_eq!(club.load(more, &[]).await, "done: 1 added, 0 failed of 3");
    assert_eq!(club.remove("phone:+12025550143").await, "409 conflict holder");
    assert_eq!(club.remove("email:new@x.example").await, "204");
    assert_eq!(
        club.members().await,
        [
            "customer:10",
            "customer:11 email:ben@x.example phone:+12025550144!",
            "customer:12",
            "customer:8 phone:+12025550143"
        ]
    );
    app.finish_jobs().await;
    app.assert_audit_names(&[
        ("DELETE FROM member_upload_rows", "says 2 rows failed, but lists 0"),
        ("UPDATE member_uploads SET loaded = 1", "1 of 6 rows are accounted for"),
    ])
    .await;

    app.sql("UPDATE member_uploads SET created_at = created_at - INTERVAL 31 DAY").await;
    uploads::erase_old(&app.engine.shops).await.unwrap();
    app.finish_jobs().await;
    assert_eq!(app.count("SELECT COUNT(*) FROM member_upload_rows").await, 0);
    assert_eq!(club.count().await, 4);
}

#[tokio::test]
async fn a_bad_file_changes_nothing_and_a_good_one_keeps_the_changes_made_meanwhile() {
    let app = App::start().await;
    let club = Club::open(&app.shop().await).await;
    for holder in ["c0@x.example", "c1@x.example", "old@x.example"] {
        club.add(holder).await;
    }
    let replacement = club.upload(addresses(0..3), &["replace"]).await;
    let addition = club.upload(addresses(1..4), &[]).await;
    assert_eq!(
        [club.add("new@x.example").await, club.remove("c1@x.example").await],
        ["201", "204"]
    );
    let cancelled = club.upload(addresses(9..10), &["replace"]).await;
    club.owner.post(&format!("{}/cancel", cancelled.path), json!({})).await.expect(200);

    let app = app.with_workers();
    assert_eq!(outcome(&replacement).await, "done: 3 added, 0 failed of 3");
    assert!(outcome(&addition).await.starts_with("done"));
    let members = ["c0", "c2", "c3", "new"].map(|name| format!("email:{name}@x.example"));
    assert_eq!(club.members().await, members);

    let torn = addresses(10..1_500) + "\"never closed\n";
    for (file, flags, cause) in [
        (torn.clone(), &["replace"][..], "unclosed_quote"),
        (torn, &[], "unclosed_quote"),
        ("Email\n".into(), &["replace"], "empty"),
        ("Email\nnobody@\n".into(), &["replace"], "no_members"),
        (addresses(0..2) + &"nobody@\n".repeat(10), &["replace"], "mostly_invalid"),
    ] {
        assert_eq!(club.load(file, flags).await, format!("failed: {cause}"));
    }
    assert_eq!(club.members().await, members);
    app.finish_jobs().await;
    assert_eq!(app.count("SELECT COUNT(*) FROM members").await, 4);
    assert_eq!(app.count("SELECT COUNT(*) FROM member_changes").await, 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_replacement_that_is_cut_off_goes_on_and_never_shuts_out_a_member_who_stays() {
    const ROWS: u32 = 12_000;
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (club, address) = (Club::open(&shop).await, app.email_of(&ana).await);
    club.add(&address).await;
    let drop = shop.publish(json!({ "who": "members", "member_list_id": club.id })).await;
    // Ana comes last. MySQL refuses a row far down, which stops the job there as a crash would.
    let upload = club.upload(addresses(1..ROWS) + &address, &["replace"]).await;
    app.sql("ALTER TABLE members ADD CONSTRAINT outage CHECK (holder <> 'email:c9000@x.example')")
        .await;

    let app = app.with_workers();
    let cut_off = "SELECT COUNT(*) FROM jobs WHERE last_error LIKE '%outage%'";
    eventually("the job was cut off", async || app.count(cut_off).await == 1).await;
    let loaded = upload.now().await["loaded"].as_u64().unwrap();
    assert!((1..9_000).contains(&loaded), "{loaded}");
    assert!(club.count().await == 1 && !club.has("c1@x.example").await);

    app.sql("ALTER TABLE members DROP CONSTRAINT outage").await;
    eventually("the list was replaced", async || {
        // On a slow machine she may ask often enough to meet her rate limit.
        assert!(matches!(drop.ask_ticket(&ana).await.status, 201 | 429));
        club.count().await > 1
    })
    .await;
    assert_eq!(outcome(&upload).await, format!("done: {ROWS} added, 0 failed of {ROWS}"));
    app.finish_jobs().await;
    assert!(club.has(&address).await);
    assert_eq!(app.count("SELECT COUNT(*) FROM members").await, i64::from(ROWS));
    app.assert_books_balance().await;
}
