//! Tests that a draw checks again who may take part, when it gives a prize.

use serde_json::json;

use super::ListUnderTest;
use crate::{
    draws::{drop_draw, verifying},
    support::{App, Shop},
};

#[tokio::test]
async fn an_entrant_who_no_longer_qualifies_is_passed_over_when_their_turn_comes() {
    let app = App::start().await.with_workers();
    let (drop, draw) = drop_draw(&app, 1).await;
    let path = drop.path.split("/templates").next().unwrap().to_owned();
    let list = ListUnderTest::new(&Shop { owner: drop.owner.clone(), path }, &[]).await;
    drop.edit(list.fields()).await.expect(200);
    let entrants = app.shoppers(5).await;
    for one in &entrants {
        list.add(&format!("email:{}", app.email_of(one).await)).await;
    }
    draw.enter_all(&entrants).await;
    drop.close().await;
    draw.drawn(&app).await;
    assert_eq!(drop.edit(json!({ "who": "phone" })).await.gist(), "409 conflict who");
    assert_eq!(list.owner.delete(&list.path).await.gist(), "409 conflict");

    // The second leaves the list, the third loses the address, and the last leaves for a while.
    let ranked = draw.by_rank(&entrants).await;
    let holder = async |rank: usize| format!("email:{}", app.email_of(&ranked[rank - 1]).await);
    list.remove(&holder(2).await).await;
    let lost = app.email_of(&ranked[2]).await;
    app.sql(&format!("UPDATE accounts SET email = 'typo@x.example' WHERE email = '{lost}'")).await;
    list.remove(&holder(5).await).await;
    drop.restock(1).await.expect(200);
    draw.expect(&ranked, "won lapsed lapsed won waiting1").await;
    list.add(&holder(5).await).await;
    drop.restock(1).await.expect(200);
    draw.expect(&ranked, "won lapsed lapsed won won").await;

    let listed = verifying::list(&app, &draw).await;
    let states = Vec::from_iter(listed.iter().map(|entry| entry["state"].as_str().unwrap()));
    assert_eq!(states, ["won", "passed_over", "passed_over", "won", "won"]);
    let page = format!("/drops/{}/draw", drop.id);
    assert!(
        ranked[1].page(&format!("/drops/{}", drop.id)).await.text.contains("you were passed over")
    );
    assert!(app.visitor().page(&page).await.text.contains("Who is passed over"));
    let (status, said) = verifying::verify(&[&format!("{}{page}", app.url)]).await;
    assert!(status == 0 && said.contains("Entries: 5. Winners: 1."), "{said}");
}
