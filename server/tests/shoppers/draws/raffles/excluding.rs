//! Tests of the shop's list of entrants, and of what an exclusion does to a draw.

use dibs_domain::{draw::Outcome, id::EntryId};
use reqwest::Method;
use serde_json::json;

use super::{ids, shoe, sorted};
use crate::{
    draws::{goods::close, verifying},
    support::{Answer, App, Inbox},
};

#[tokio::test]
async fn the_list_flags_those_who_share_a_network_or_a_mailbox_in_any_size() {
    let app = App::start().await;
    let (shop, shoppers) = (app.shop().await, app.shoppers(5).await);
    let (_, draws) = shoe(&shop, json!({})).await;
    let networks = ["2001:db8::1", "2001:db8::2", "192.0.2.1", "192.0.2.2", "192.0.2.3"];
    let mut entries = Vec::new();
    for ((shopper, network), draw) in shoppers.iter().zip(networks).zip(draws.iter().cycle()) {
        let request = shopper.api(Method::POST, &format!("{}/entries", draw.0));
        let request = request.header("x-forwarded-for", network).json(&draw.ticket(shopper).await);
        entries.push(Answer::to(request).await.expect(201).field("id"));
    }
    let draw = &draws[0];
    let first = draw.entrants(&shop, "limit=3").await;
    let rest = draw.entrants(&shop, &format!("limit=3&after={}", first.field("next"))).await;
    assert_eq!([ids(&rest), ids(&first)].concat(), sorted(&entries));

    let flagged = draw.entrants(&shop, "only=flagged").await;
    assert_eq!(ids(&flagged), sorted(&entries[..2]));
    let one = flagged.items().remove(0);
    assert_eq!(one["network"]["entries"], 2);
    let same = format!("network={}", one["network"]["id"].as_str().unwrap());
    assert_eq!(ids(&draw.entrants(&shop, &same).await), sorted(&entries[..2]));
    for name in ["name", "id"] {
        let typed = format!("q=+{}", one[name].as_str().unwrap().to_uppercase());
        assert_eq!(draw.entrants(&shop, &typed).await.items(), std::slice::from_ref(&one));
    }
    let hidden = format!("q={}", app.email_of(&shoppers[0]).await);
    assert!(draw.entrants(&shop, &hidden).await.items().is_empty());

    let page = format!("{}?{same}", draw.entrants_path(&shop));
    assert!(shop.owner.page(&page).await.expect(200).text.contains("Exclude these 2"));
    let column = r#"data-label="Entry""#;
    let search = format!("{}?q={}", draw.entrants_path(&shop), entries[0]);
    assert!(!shop.owner.page(&page).await.text.contains(column));
    assert!(shop.owner.page(&search).await.text.contains(column));
    let both = entries[..2].join(" ");
    for _ in 0..2 {
        shop.owner.submit(&page, &[("command", "exclude"), ("entries", &both)]).await.expect(303);
    }
    assert_eq!(app.count("SELECT COUNT(*) FROM activity WHERE event LIKE '%excluded%'").await, 1);
    shop.owner.delete(&draw.exclusion_path(&shop, &entries[0])).await.expect(204);
    assert_eq!(ids(&draw.entrants(&shop, "only=excluded").await), &entries[1..2]);
    assert_eq!(draw.exclude(&shop, "7").await.gist(), "404 not_found");
    app.assert_books_balance().await;

    // Two entrants come to share a mailbox, and a crowd of others enters after them.
    for shopper in &shoppers[2..4] {
        let id = shopper.get("/account").await.field("id");
        app.sql(&format!(
            "INSERT INTO shared_mailboxes VALUES (REPEAT('k', 32), 'account:{id}', NOW()); \
             INSERT INTO linked_accounts VALUES ({id})"
        ))
        .await;
    }
    let row = |n: u64| format!("({},{n},{n},'en')", draws[1].id());
    let crowd = Vec::from_iter((0..10_000).map(|n| row((1 << 62) + n)));
    app.sql(&format!("INSERT INTO entries VALUES {}", crowd.join(","))).await;
    let tested = draw.entrants(&shop, "only=flagged").await;
    assert!(tested.items().is_empty(), "one page tests a bounded number of entries");
    let next = format!("only=flagged&after={}", tested.field("next"));
    assert_eq!(ids(&draw.entrants(&shop, &next).await), sorted(&entries[..4]));
}

#[tokio::test]
async fn an_excluded_entry_keeps_its_rank_is_passed_over_and_the_draw_still_verifies() {
    let (inbox, app) = Inbox::with_app(1_000.0).await;
    let (shop, shoppers) = (app.shop().await, app.shoppers(5).await);
    let (_, [draw, _]) = shoe(&shop, json!({})).await;
    let entered = draw.enter_all(&shoppers).await;

    // The ranking that these entries would have if none were excluded.
    let select = sqlx::query_scalar("SELECT seed FROM draws WHERE id = ?");
    let select = select.bind(draw.id().parse::<u64>().unwrap());
    let seed: Vec<u8> = select.fetch_one(&mut app.mysql().await).await.unwrap();
    let all: Vec<EntryId> = sorted(&entered).iter().map(|id| id.parse().unwrap()).collect();
    let ranked = Outcome::new(seed.try_into().unwrap(), &all).rank(all);
    let ranked = Vec::from_iter(ranked.iter().map(EntryId::to_string));
    for rank in [0, 3] {
        draw.exclude(&shop, &ranked[rank]).await.expect(204);
    }
    assert!(draw.entrants(&shop, "").await.items().iter().all(|it| it["state"].is_null()));
    close(&app).await;
    assert_eq!(draw.drawn(&app).await.number("excluded"), 2);
    assert_eq!(draw.exclude(&shop, &ranked[2]).await.gist(), "409 closed");
    let undone = shop.owner.delete(&draw.exclusion_path(&shop, &ranked[0])).await;
    assert_eq!(undone.gist(), "409 closed");

    let states = ["passed_over", "won", "waiting", "passed_over", "waiting"];
    let expected = ranked.iter().zip(states).zip(1..).map(|((id, state), rank)| {
        let excluded = state == "passed_over";
        json!({ "id": id, "rank": rank, "won": rank == 1, "state": state, "excluded": excluded })
    });
    assert_eq!(verifying::list(&app, &draw).await, Vec::from_iter(expected));
    for (id, state) in ranked.iter().zip(states) {
        assert_eq!(draw.entrants(&shop, &format!("q={id}")).await.items()[0]["state"], state);
    }
    let page = shop.owner.page(&draw.entrants_path(&shop)).await.text;
    assert_eq!([">Won<", ">Didn’t win<"].map(|badge| page.matches(badge).count()), [1, 2]);
    let line = draw.by_rank(&shoppers).await;
    draw.expect(&line, "lapsed won waiting1 lapsed waiting2").await;
    for excluded in [&line[0], &line[3]] {
        let mail = inbox.take(&app.email_of(excluded).await).await;
        assert!(mail.body.contains("excluded your entry"), "{}", mail.body);
    }
    let results = format!("{}/draw", draw.0);
    let page = app.visitor().page(&results).await.text;
    assert_eq!((page.matches(">Excluded<").count(), page.contains(">Won at closing<")), (2, false));
    let (status, said) = verifying::verify(&[&format!("{}{results}", app.url)]).await;
    assert!(status == 0 && said.contains("passed over: 2"), "{said}");
    app.assert_books_balance().await;

    app.sql(&format!("UPDATE exclusions SET entry_id = {} WHERE entry_rank = 1", ranked[1])).await;
    let found = app.mismatches().await.join("\n");
    assert!(
        found.contains("but has a prize") && found.contains("noted under another rank"),
        "{found}"
    );
}
