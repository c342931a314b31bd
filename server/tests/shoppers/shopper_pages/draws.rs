//! A draw says that it is one, and tells each entrant how it went.

use super::{reloads, text};
use crate::{
    draws::drop_draw,
    support::{App, eventually},
};

#[tokio::test]
async fn an_entry_is_in_the_wallet_and_a_loser_is_told_whether_a_prize_could_still_come() {
    let app = App::start().await.with_workers();
    let ((drop, draw), shoppers) = (drop_draw(&app, 1).await, app.shoppers(2).await);
    let path = format!("/drops/{}", drop.id);
    let page = text(&app.visitor(), &path).await;
    assert!(page.contains("This is a draw") && page.contains("(New York time)") && reloads(&page));
    assert!(reloads(&text(&app.visitor(), &format!("{path}/draw")).await));
    draw.enter_all(&shoppers).await;
    assert!(text(&shoppers[0], "/wallet/entries").await.contains("Entered"));
    assert!(drop.owner.get("/wallet/entries").await.items().is_empty());

    drop.close().await;
    draw.drawn(&app).await;
    let line = draw.by_rank(&shoppers).await;
    let (winner, loser) = (&line[0], &line[1]);
    assert!(text(winner, &path).await.contains("qr.svg"));
    assert!(text(winner, "/wallet/entries").await.contains("href=\"/c/"));
    for place in [&*path, "/wallet/entries"] {
        let page = text(loser, place).await;
        assert!(page.contains("idn’t win") && page.contains("could still reach you"), "{place}");
    }
    let listed = loser.get("/wallet/entries").await.items().remove(0);
    assert_eq!(listed["drop_id"], drop.id);
    assert_eq!(listed["entry"], draw.mine(loser).await.json);

    drop.step("end").await.expect(200);
    for place in [&*path, "/wallet/entries"] {
        eventually("no more prizes can come", async || {
            let page = text(loser, place).await;
            page.contains("idn’t win") && !page.contains("could still reach you")
        })
        .await;
    }
}
