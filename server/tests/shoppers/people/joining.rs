//! Tests of guests who join an account.

use dibs_engine::joining;
use futures_util::future::join_all;
use serde_json::json;
use sqlx::Executor;

use super::{id_of, lock, prove, quote, sorted_gists, wallet};
use crate::{
    batches::until_blocked_in,
    support::{App, Client, PASSWORD},
};

#[tokio::test]
async fn a_guests_wins_become_the_accounts_even_past_a_limit_and_count_from_then_on() {
    let (app, shop, checkout) = App::with_checkout().await;
    let (ana, guest) = (app.visitor().register("ana").await, app.guest().await);
    let (guest_id, anyone) = (id_of(&guest).await, json!({ "who": "anyone" }));
    let (both, one) = (shop.publish(anyone.clone()).await, shop.publish(anyone).await);
    let sale = shop.sale(&[("A", 5, 2)], json!({ "who": "anyone" })).await;
    let own = both.grab(&ana).await.expect(201).field("code");
    let extra = both.grab(&guest).await.expect(201).field("code");
    let ticket = one.ticket(&guest).await;
    let won = one.claim(&guest, &ticket).await.expect(201).field("code");
    let order = format!("/orders/{}", sale.buy(&guest, 0, 1).await.expect(201).field("id"));
    app.sql(&format!(
        "INSERT INTO reminders (occasion_id, account_id, language) VALUES ({}, {guest_id}, 'en')",
        one.id
    ))
    .await;
    assert_eq!(wallet(&ana).await, [own.as_str()]);
    assert_eq!(one.claim(&ana, &ticket).await.field("code"), "bad_ticket");
    ana.get(&order).await.expect(404);

    guest.sign_in("ana", PASSWORD).await.expect(200);
    assert_eq!(wallet(&ana).await, [won.as_str(), extra.as_str(), own.as_str()]);
    assert_eq!(one.claim(&ana, &ticket).await.expect(200).field("code"), won);
    assert_eq!(one.grab(&ana).await.gist(), "409 limit_reached");
    assert!(ana.page(&format!("/drops/{}", one.id)).await.text.contains(&won));
    assert_eq!(sale.buy(&ana, 0, 2).await.gist(), "409 limit_reached");
    sale.buy(&ana, 0, 1).await.expect(201);
    ana.get(&order).await.expect(200);
    assert_eq!(ana.get("/orders").await.items().len(), 2);
    assert_eq!(shop.owner.get(&format!("{}/orders?q=ana", shop.path)).await.items().len(), 2);
    let copy = ana.get("/account/export").await.expect(200).json;
    let counts =
        ["coupons", "orders", "reminders", "guests"].map(|it| copy[it].as_array().unwrap().len());
    assert_eq!(counts, [3, 2, 1, 1]);
    let gifts = shop.publish(json!({ "holder_only": true })).await;
    assert_eq!(gifts.edit(json!({ "who": "anyone" })).await.gist(), "422 invalid who");
    let given = gifts.give(&format!("account:{guest_id}")).await.expect(201).field("code");
    quote(&checkout, "username:ana", &given).await.expect(200);

    app.assert_audit_names(&[
        (
            "UPDATE joined_guests SET joined_at = joined_at - INTERVAL 1 HOUR",
            "grabbed 2, over the limit",
        ),
        ("DELETE FROM linked_accounts", "claims would miss"),
    ])
    .await;
}

#[tokio::test]
async fn a_guests_claim_that_is_in_flight_during_the_join_is_the_accounts() {
    let app = App::start().await;
    let shop = app.shop().await;
    // The first claim has yet to read who its shopper is. The second has been decided.
    for (table, statement, gist) in [
        ("stock WHERE id", "INTO @locked FROM stock", "409 limit_reached"),
        ("issue_counts WHERE template_id", "INSERT INTO issue_counts", "201"),
    ] {
        let (ana, guest) = (app.shopper().await, app.guest().await);
        let drop = shop.publish(json!({ "who": "anyone" })).await;
        let mut codes = vec![drop.grab(&ana).await.expect(201).field("code")];
        let (guest_id, ana_id) = (id_of(&guest).await, id_of(&ana).await);
        let ticket = drop.ticket(&guest).await;
        let mut holder = lock(&app, &format!("{table} = {}", drop.id)).await;
        let join = async {
            until_blocked_in(&app, statement).await;
            let (guest, account) = (guest_id.parse().unwrap(), ana_id.parse().unwrap());
            joining::join_guest(&app.engine.joining, guest, account).await.unwrap();
            holder.execute("ROLLBACK").await.unwrap();
        };
        let (answer, ()) = tokio::join!(drop.claim(&guest, &ticket), join);
        assert_eq!(answer.gist(), gist);
        if answer.status == 201 {
            codes.insert(0, answer.field("code"));
        }
        assert_eq!(wallet(&ana).await, codes);
    }
    let left_behind = "SELECT COUNT(*) FROM coupons JOIN joined_guests ON wallet_id = guest_id";
    assert_eq!(app.count(left_behind).await, 1);
    app.make_wallet_jobs_due().await;
    let app = app.with_workers();
    app.finish_jobs().await;
    assert_eq!(app.count(left_behind).await, 0);
    app.assert_books_balance().await;
}

#[tokio::test]
async fn two_guests_and_three_spellings_that_race_to_join_and_to_grab_break_no_promise() {
    let app = App::start().await.with_workers();
    let (shop, other, visitor) = (app.shop().await, app.node(0).await, app.visitor());
    let anyone = json!({ "who": "anyone" });
    let (drop, next) = (shop.publish(anyone.clone()).await, shop.publish(anyone).await);
    let spellings = ["email:kai@gmail.com", "email:k.ai@gmail.com", "email:kai+3@googlemail.com"];
    let first = prove(&app, &visitor, spellings[0]).await;
    let second = prove(&app, &visitor, spellings[1]).await.at(&other.url);
    let guests = [app.guest().await, app.guest().await];
    let tickets = join_all(guests.iter().map(|guest| drop.ticket(guest))).await;

    let away = [guests[0].at(&other.url), guests[1].clone()];
    let newcomer = async {
        let third = prove(&app, &visitor, spellings[2]).await;
        (drop.grab(&third).await, third)
    };
    let (joined, as_guests, by_first, by_second, (by_third, third)) = tokio::join!(
        join_all(guests.iter().zip(spellings).map(|(guest, to)| prove(&app, guest, to))),
        join_all(away.iter().zip(&tickets).map(|(guest, ticket)| drop.claim(guest, ticket))),
        drop.grab(&first),
        drop.grab(&second),
        newcomer,
    );
    let as_accounts = [by_first, by_second, by_third];
    assert!(as_accounts.iter().filter(|answer| answer.status == 201).count() <= 1);
    let accounts: [&Client; 3] = [&joined[0], &joined[1], &third];
    let mut wins = 0;
    for (place, account) in accounts.into_iter().enumerate() {
        let mut won = Vec::new();
        for answer in as_guests.get(place).into_iter().chain([&as_accounts[place]]) {
            match answer.gist().as_str() {
                "201" => won.push(answer.field("code")),
                gist => {
                    assert!(matches!(gist, "409 limit_reached" | "401 unauthenticated"), "{gist}")
                }
            }
        }
        let mut kept = wallet(account).await;
        kept.sort();
        won.sort();
        assert_eq!(kept, won);
        assert_eq!(drop.grab(account).await.gist(), "409 limit_reached");
        wins += won.len();
    }
    assert_eq!(drop.stored().await["issued"], wins);

    let answers = join_all([&first, &second, &third].map(|account| next.grab(account))).await;
    assert_eq!(sorted_gists(&answers), ["201", "409 limit_reached", "409 limit_reached"]);
    app.assert_books_balance().await;
}
