//! Tests of the limits on an account's guests and on a mailbox's accounts.

use futures_util::future::join_all;
use serde_json::json;

use super::numbers;
use crate::support::{App, Client, PASSWORD};

#[tokio::test]
async fn a_guest_or_an_account_too_many_is_refused_and_nobody_loses_anything() {
    let app = App::start().await;
    let drop = app.shop().await.publish(json!({ "who": "anyone" })).await;
    let ana = app.visitor().register("ana").await.get("/account").await.field("id");
    let insert = "INSERT INTO joined_guests (guest_id, account_id, joined_at)";
    app.sql(&format!("{insert} SELECT n, {ana}, UTC_TIMESTAMP(3) FROM {}", numbers(999))).await;
    let guests = [app.guest().await, app.guest().await, app.guest().await];
    let answers = join_all(guests.iter().map(|guest| guest.sign_in("ana", PASSWORD))).await;
    let refused = guests.iter().zip(&answers).filter(|(_, answer)| answer.status == 409);
    let refused = Vec::from_iter(refused.map(|(guest, _)| guest));
    assert_eq!((refused.len(), app.count("SELECT COUNT(*) FROM joined_guests").await), (2, 1_000));
    app.visitor().sign_in("ana", PASSWORD).await.expect(200);

    let by_code = async |client: &Client, to: &str| {
        let (id, code) = app.new_login_code(client, to).await;
        client.submit_login_code(&id, &code).await
    };
    let (guest, visitor) = (refused[0], app.visitor());
    let won = drop.grab(guest).await.expect(201).field("code");
    let kai = by_code(&visitor, "email:kai@x.example").await.expect(200).field("id");
    app.sql(&format!("UPDATE joined_guests SET account_id = {kai}")).await;
    let answer = by_code(guest, "email:kai@x.example").await.expect(401);
    assert!(answer.text.contains("stays in this browser"), "{}", answer.text);
    assert!(guest.page("/wallet").await.text.contains(&won));

    by_code(&visitor, "email:bo@x.example").await.expect(200);
    let second = by_code(&visitor, "email:bo+1@x.example").await.expect(200).field("id");
    app.sql(&format!(
        "INSERT INTO shared_mailboxes (mailbox_hash, holder, shared_at) \
         SELECT mailbox_hash, CONCAT('account:', 5000 + n), UTC_TIMESTAMP(3) \
         FROM (SELECT DISTINCT mailbox_hash FROM shared_mailboxes) AS known, {}",
        numbers(97)
    ))
    .await;
    let (one, other) = tokio::join!(
        by_code(&visitor, "email:bo+2@x.example"),
        by_code(&visitor, "email:bo+3@x.example")
    );
    let (won, lost) = if one.status == 200 { (one, other) } else { (other, one) };
    won.expect(200);
    assert!(lost.expect(401).text.contains("100 accounts"));
    assert_eq!(by_code(&visitor, "email:bo+1@x.example").await.expect(200).field("id"), second);
}
