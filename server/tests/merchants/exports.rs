//! Tests of exports as jobs: their page, who gets the file, their limits and their failures.

use calamine::{Reader, Xlsx};
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::{
    home::abandoned::{RUNNING, expect_stop, slow_shop},
    support::{App, Sent, cart, eventually},
};

#[tokio::test]
async fn a_slow_export_has_a_page_and_only_its_asker_gets_the_file_for_a_while() {
    let (app, shop, checkout) = App::with_checkout().await;
    for branch in ["North", "South"] {
        shop.branch(branch).await;
        let mut bought = cart(&[], &[100]);
        bought["branch"] = branch.into();
        checkout.buy(branch, bought).await;
    }
    let manager = shop.hire(&app, json!({ "role": "manager", "branch": "North" })).await;
    let leaver = shop.hire(&app, json!({ "role": "manager" })).await;

    // No worker runs yet, so every export is slow.
    let path = format!("{}/redemptions.xlsx", shop.path);
    let asked = join_all([&manager, &manager, &leaver].map(|it| it.page(&path))).await;
    let [page, again, left] = [0, 1, 2].map(|index| asked[index].header("location"));
    assert!(page.contains("/exports/") && page == again && page != left, "{asked:?}");
    let in_lane = "SELECT COUNT(*) FROM jobs JOIN shops s ON s.id = lane WHERE queue = 'reports'";
    assert_eq!(app.count(in_lane).await, 2);
    let (waiting, file) = (manager.page(page).await.expect(200).text, format!("{page}/file"));
    assert!(waiting.contains("waiting for its turn") && waiting.contains("\"refresh\""));
    manager.page(&file).await.expect(503);

    let leaver_id = leaver.get("/account").await.field("id");
    app.sql(&format!("DELETE FROM staff WHERE account_id = {leaver_id}")).await;
    let app = app.with_workers();
    let ended = "SELECT COUNT(*) FROM exports WHERE state IN ('ready', 'interrupted')";
    eventually("both have ended", async || app.count(ended).await == 2).await;
    assert_eq!(app.count("SELECT COUNT(*) FROM files").await, 1, "the leaver's was not built");
    let ready = manager.page(page).await.text;
    assert!(ready.contains(&file) && ready.contains("as of") && !ready.contains("\"refresh\""));
    let mut book = Xlsx::new(std::io::Cursor::new(manager.exported(&file).await)).unwrap();
    let sheet = book.worksheet_range_at(0).unwrap().unwrap();
    assert_eq!(Vec::from_iter(sheet.rows().skip(1).map(|row| row[5].to_string())), ["North"]);
    shop.owner.page(&file).await.expect(404);

    // A browser joins an export that has begun, on its page. A program gets newer rows.
    app.sql("UPDATE exports SET state = 'building' WHERE state = 'ready'").await;
    assert_eq!(manager.page(&path).await.expect(303).header("location"), page);
    let by_api = Sent { owner: manager.clone(), path: shop.path.clone() };
    assert_eq!(by_api.workbook("redemptions.xlsx", "en").await.len(), 2);
    assert_eq!(app.count("SELECT COUNT(*) FROM exports").await, 3);

    app.sql(
        "UPDATE exports SET expires_at = UTC_TIMESTAMP(3) - INTERVAL 61 MINUTE; \
         UPDATE files SET loose_since = UTC_TIMESTAMP(3) - INTERVAL 61 MINUTE",
    )
    .await;
    assert!(manager.page(page).await.expect(404).text.contains("no longer kept"));
    // A node sweeps when it starts.
    let _sweeper = app.node(0).await;
    let kept = "SELECT (SELECT COUNT(*) FROM exports) + (SELECT COUNT(*) FROM file_chunks)";
    eventually("they were swept", async || app.count(kept).await == 0).await;
}

#[tokio::test]
async fn one_shops_endless_exports_hold_up_no_other_and_stop_when_cancelled() {
    let app = App::start().await;
    let (greedy, quiet) = (slow_shop(&app).await, app.shop().await);
    let ask = async |days: i64| {
        let from = (Timestamp::now() - SignedDuration::from_hours(24 * days)).strftime("%F");
        let path = format!("{}/dashboard.xlsx?from={from}", greedy.path);
        greedy.owner.page(&path).await
    };
    let (refused, queued): (Vec<_>, Vec<_>) =
        join_all((2..13).map(ask)).await.into_iter().partition(|it| it.status == 503);
    assert_eq!((refused.len(), queued.len()), (1, 10));
    assert!(refused[0].text.contains("10 exports under way"), "{}", refused[0].text);

    let app = app.with_workers();
    eventually("two are running", async || app.count(RUNNING).await >= 2).await;
    let orders = format!("{}/orders.xlsx", quiet.path);
    quiet.owner.get(&orders).await.expect(200);
    let unfinished = "SELECT COUNT(*) FROM exports WHERE state IN ('queued', 'building')";
    assert_eq!(app.count(unfinished).await, 10);

    for page in queued.iter().map(|it| it.header("location")) {
        for _double_tap in 0..2 {
            greedy.owner.submit(page, &[]).await.expect(303);
        }
        assert!(greedy.owner.page(page).await.text.contains("was cancelled"));
    }
    expect_stop(&app).await;

    // A job that breaks answers its asker at once, and is not tried again.
    app.sql("RENAME TABLE file_chunks TO broken").await;
    quiet.owner.get(&orders).await.expect(500);
    let jobs = "SELECT COUNT(*) FROM jobs WHERE queue = 'reports'";
    eventually("no job is left", async || app.count(jobs).await == 0).await;
    app.sql("RENAME TABLE broken TO file_chunks").await;
    quiet.owner.get(&orders).await.expect(200);
}

#[tokio::test]
async fn a_lists_workbook_is_kept_for_a_program_that_gave_up_waiting() {
    let app = App::start().await;
    let (shop, worker) = (app.shop().await, app.node(0).await.with_workers());
    let codes = format!("{}/codes", shop.publish(json!({})).await.path);
    let id = shop.owner.post(&codes, json!({ "count": 2 })).await.field("id");
    let made =
        Sent { owner: shop.owner.clone(), path: format!("{}/distributions/{id}", shop.path) };
    assert_eq!(made.outcome().await, "done: 2 + 0 of 2");
    worker.engine.stop().await;

    // With no worker, the program waits until Dibs takes it to have gone.
    let kept = "SELECT COUNT(*) FROM exports WHERE deferred_until IS NOT NULL";
    tokio::select! {
        _ = made.download("issued.xlsx", "en") => panic!("a workbook came with no worker"),
        () = eventually("it is kept", async || app.count(kept).await == 1) => {}
    }
    let app = app.with_workers();
    let ready = "SELECT COUNT(*) FROM exports WHERE state = 'ready'";
    eventually("it is built", async || app.count(ready).await == 1).await;

    // The next try gets that one, and a later request gets newer rows.
    for exports in [1, 2] {
        assert_eq!(made.workbook("issued.xlsx", "en").await.len(), 3);
        assert_eq!(app.count("SELECT COUNT(*) FROM exports").await, exports);
    }
}
