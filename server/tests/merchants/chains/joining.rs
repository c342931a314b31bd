//! Tests of what an invitation's link says once it is spent.

use serde_json::json;

use crate::support::App;

#[tokio::test]
async fn a_spent_link_looks_like_success_only_to_whoever_joined_by_it() {
    let app = App::start().await;
    let (shop, ana) = (app.shop().await, app.shopper().await);
    let (outsider, path) = (app.shop().await.owner, format!("{}/invitations", shop.path));
    let invite = async || {
        let made = shop.owner.post(&path, json!({ "role": "manager" })).await.expect(201);
        (made.field("link").replace(&app.url, ""), made.field("id"))
    };
    let ((used, _), (withdrawn, id), (expired, _)) =
        (invite().await, invite().await, invite().await);
    for _ in 0..2 {
        assert_eq!(ana.submit(&used, &[]).await.expect(303).header("location"), shop.path);
    }
    let to_staff = ana.page(&expired).await.expect(200).text;
    assert!(to_staff.contains("You already work") && !to_staff.contains(">Join</button>"));

    shop.owner.delete(&format!("{path}/{id}")).await.expect(204);
    app.sql("UPDATE invitations SET expires_at = expires_at - INTERVAL 7 DAY").await;
    for (person, link) in [
        (&outsider, &used),
        (&outsider, &withdrawn),
        (&outsider, &expired),
        (&shop.owner, &used),
        (&ana, &withdrawn),
    ] {
        assert!(person.submit(link, &[]).await.expect(404).text.contains("no longer works"));
    }
}

#[tokio::test]
async fn whatever_takes_access_away_asks_first() {
    let app = App::start().await;
    let shop = app.shop().await;
    let cashier = shop.hire(&app, json!({ "role": "cashier" })).await;
    shop.key("full").await;
    shop.owner.post(&format!("{}/invitations", shop.path), json!({ "role": "cashier" })).await;
    for (page, question) in [
        (format!("staff/{}", cashier.get("/account").await.field("id")), "Yes, remove them"),
        (format!("staff/{}", shop.owner.get("/account").await.field("id")), "Yes, leave"),
        (format!("branches/{}", shop.branch("North").await), "Yes, close it"),
        ("staff".into(), "Yes, withdraw it"),
        ("developers".into(), "Yes, revoke it"),
    ] {
        let text = shop.owner.page(&format!("{}/{page}", shop.path)).await.expect(200).text;
        let (_, folded) = text.split_once("<details class=\"confirm\"").unwrap();
        assert!(folded.contains(question), "{page}");
    }
}
