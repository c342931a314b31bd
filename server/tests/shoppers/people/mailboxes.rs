//! Tests that one mailbox is one person where people help themselves, and nowhere else.

use futures_util::future::join_all;
use serde_json::json;
use sqlx::Executor;

use super::{id_of, lock, prove, quote, sorted_gists, wallet};
use crate::{
    batches::until_blocked_in,
    draws::drop_draw,
    support::{App, eventually},
};

#[tokio::test]
async fn two_accounts_of_one_mailbox_share_what_they_grab_but_not_what_they_are_given() {
    let (app, shop, checkout) = App::with_checkout().await;
    let app = app.with_workers();
    let kai = prove(&app, &app.visitor(), "email:kai@example.com").await;
    let tagged = prove(&app, &app.visitor(), "email:kai+1@example.com").await;

    // While a stranger's claim waits for the lock, both gather into one large batch.
    let (drop, mut crowd) = (shop.publish(json!({ "stock": 100 })).await, app.shoppers(20).await);
    crowd.extend([kai.clone(), tagged.clone()]);
    // Beside those two, an account that is not linked still counts what its address was sent.
    drop.give(&format!("email:{}", app.email_of(&crowd[1]).await)).await.expect(201);
    let tickets = join_all(crowd.iter().map(|one| drop.ticket(one))).await;
    let mut holder = lock(&app, &format!("stock WHERE id = {}", drop.id)).await;
    let mut claims = crowd.iter().zip(&tickets).map(|(one, ticket)| drop.claim(one, ticket));
    let first = claims.next().unwrap();
    let rest = async {
        until_blocked_in(&app, "INTO @locked FROM stock").await;
        join_all(claims).await
    };
    let release = async {
        eventually("the rest had queued", async || app.engine.claims.waiting() == 21).await;
        holder.execute("ROLLBACK").await.unwrap();
    };
    let (_, rest, ()) = tokio::join!(first, rest, release);
    assert_eq!(rest[0].gist(), "409 limit_reached");
    assert_eq!(sorted_gists(&rest[19..]), ["201", "409 limit_reached"]);
    assert_eq!(drop.stored().await["issued"], 21);
    // The gate now turns the loser away, but a revoked coupon frees the mailbox's allowance.
    let (won, loser) =
        if rest[19].status == 201 { (&rest[19], &tagged) } else { (&rest[20], &kai) };
    assert_eq!(drop.grab(loser).await.gist(), "409 limit_reached");
    let revoke = format!("{}/coupons/{}/revoke", shop.path, won.field("id"));
    shop.owner.post(&revoke, json!({})).await.expect(200);
    drop.grab(loser).await.expect(201);

    let sale = shop.sale(&[("A", 5, 2), ("B", 5, 2)], json!({ "per_person": 3 })).await;
    sale.buy(&kai, 0, 2).await.expect(201);
    for (offer, quantity, gist) in
        [(0, 1, "409 limit_reached"), (1, 2, "409 limit_reached"), (1, 1, "201")]
    {
        assert_eq!(sale.buy(&tagged, offer, quantity).await.gist(), gist);
    }
    let (_, draw) = drop_draw(&app, 2).await;
    draw.send(&kai, &draw.ticket(&kai).await).await.expect(201);
    let second = draw.send(&tagged, &draw.ticket(&tagged).await).await;
    assert_eq!(second.gist(), "409 limit_reached");
    assert!(second.field("detail").contains("already has an entry"));

    let gifts = shop.publish(json!({ "holder_only": true })).await;
    let given = gifts.give("email:kai@example.com").await.expect(201).field("code");
    assert!(!wallet(&tagged).await.contains(&given));
    assert_eq!(
        quote(&checkout, "email:kai+1@example.com", &given).await.field("code"),
        "wrong_holder"
    );
    gifts.grab(&tagged).await.expect(201);
    gifts.give("email:kai+2@example.com").await.expect(201);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn a_draw_gives_one_prize_to_a_mailbox_whose_entries_the_first_release_stored() {
    let app = App::start().await.with_workers();
    let ((drop, draw), entrants) = (drop_draw(&app, 4).await, app.shoppers(4).await);
    drop.edit(json!({ "per_person": 2 })).await.expect(200);
    draw.enter_all(&entrants).await;
    let stored = [
        "k.ai@gmail.com",
        "kai+1@googlemail.com",
        "zoe@bücher.example",
        "zoe+1@xn--bcher-kva.example",
    ];
    for (entrant, email) in entrants.iter().zip(stored) {
        let id = id_of(entrant).await;
        app.sql(&format!(
            "INSERT INTO verified_emails (email, account_id) VALUES ('{email}', {id})"
        ))
        .await;
    }
    let files = std::fs::read_dir("../migrations").unwrap().map(|file| file.unwrap().path());
    let mut fills = Vec::from_iter(files.filter(|path| {
        let name = path.file_name().unwrap().to_str().unwrap();
        name.contains("_stored_") && (name.ends_with("mailboxes.sql") || name.contains("linked"))
    }));
    fills.sort();
    for path in fills {
        app.sql(&std::fs::read_to_string(path).unwrap()).await;
    }
    let linked = "SELECT COUNT(*) FROM linked_accounts";
    eventually("both mailboxes were found", async || app.count(linked).await == 4).await;

    drop.close().await;
    draw.drawn(&app).await;
    for pair in entrants.chunks(2) {
        assert_eq!(wallet(&pair[0]).await.len() + wallet(&pair[1]).await.len(), 1);
    }
    app.assert_books_balance().await;
}
