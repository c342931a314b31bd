//! Tests that a draw can be checked for the stated time, and says so once it cannot.

use super::{drop_draw, verifying::verify};
use crate::support::{App, eventually};

#[tokio::test]
async fn an_old_draw_loses_its_entries_but_not_its_prizes_and_says_so() {
    let app = App::start().await.with_workers();
    let shoppers = app.shoppers(4).await;
    let ((old_drop, old), (drop, recent)) = (drop_draw(&app, 1).await, drop_draw(&app, 1).await);
    for (drop, draw) in [(&old_drop, &old), (&drop, &recent)] {
        draw.enter_all(&shoppers).await;
        shoppers[3].delete(&format!("{}/entries/mine", draw.0)).await.expect(204);
        drop.close().await;
        draw.drawn(&app).await;
    }
    let told = "SELECT COUNT(*) FROM draws WHERE told_to > 0";
    eventually("the entrants' mail was queued", async || app.count(told).await == 2).await;
    let winner = old.by_rank(&shoppers[..3]).await.remove(0);
    let age = format!("saved_at - INTERVAL IF(id = {}, 401, 399) DAY", old_drop.id);
    app.sql(&format!("UPDATE draws SET saved_at = {age}")).await;

    // A worker sweeps when it starts.
    let _worker = app.node(0).await.with_workers();
    let swept = "SELECT COUNT(*) FROM draws WHERE entry_rows = 'deleted'";
    eventually("the old draw was swept", async || app.count(swept).await == 1).await;
    for (table, left) in [("entries", 3), ("withdrawn_entries", 1), ("ranks", 1), ("awards", 2)] {
        assert_eq!(app.count(&format!("SELECT COUNT(*) FROM {table}")).await, left, "{table}");
    }
    eventually("it says so", async || old.draw(&app).await.json["entries_deleted"] == true).await;
    let summary = old.draw(&app).await;
    assert_eq!((summary.number("entries"), summary.number("winners_so_far")), (3, 1));
    let page = format!("{}/draw", old.0);
    assert!(winner.page(&page).await.expect(200).text.contains("no longer be checked"));
    assert!(winner.get(&format!("{page}/entries")).await.expect(404).text.contains("400 days"));
    let (status, said) = verify(&[&format!("{}{page}", app.url)]).await;
    assert!(status == 2 && said.contains("no longer be checked"), "{said}");
    assert_eq!(verify(&[&format!("{}{}/draw", app.url, recent.0)]).await.0, 0);

    // Nobody is in line any more, so a new unit goes to nobody and fails no job.
    old_drop.restock(1).await.expect(200);
    let due = "SELECT COUNT(*) FROM jobs WHERE queue = 'draws' AND run_at < UTC_TIMESTAMP(3) + INTERVAL 1 MINUTE";
    eventually("the draw's job ended", async || app.count(due).await == 0).await;
    assert_eq!(
        app.count("SELECT COUNT(*) FROM jobs WHERE queue = 'draws' AND last_error <> ''").await,
        0
    );
    assert_eq!(old_drop.stored().await["issued"], 1);
    let damage = format!("UPDATE awards SET prize_id = 1 WHERE draw_id = {}", old_drop.id);
    app.assert_audit_names(&[(damage.as_str(), "is missing or went to another")]).await;
}
