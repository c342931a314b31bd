//! An account's owner sees its sessions and ends them, and their number is bounded.

use dibs_engine::identity::sessions::MAX_PER_ACCOUNT;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Answer, App, Client, PASSWORD, eventually};

const EDGE: &str = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) \
    Chrome/126.0.0.0 Safari/537.36 Edg/126.0.0.0";

async fn listed(owner: &Client) -> Vec<Value> {
    owner.get("/account/sessions").await.json["sessions"].as_array().unwrap().clone()
}

#[tokio::test]
async fn sessions_are_named_and_ended_by_their_owner_alone() {
    let app = App::start().await;
    let (visitor, bo) = (app.visitor(), app.shopper().await);
    let ana = visitor.register("ana").await;
    let request = visitor.api(Method::POST, "/session").header("user-agent", EDGE);
    let signed_in =
        Answer::to(request.json(&json!({ "login": "ana", "password": PASSWORD }))).await;
    let laptop = visitor.with_cookie(&signed_in.cookie());
    app.sql("UPDATE sessions SET expires_at = expires_at - INTERVAL 3 DAY WHERE browser = 'Edge'")
        .await;

    let page = ana.page("/account/sessions").await.expect(200).text;
    assert!(page.contains("Edge on Windows") && page.contains("Last used about 3 days ago"));
    let all = listed(&ana).await;
    assert_eq!(Vec::from_iter(all.iter().map(|it| it["current"] == true)), [true, false]);
    assert!(laptop.is_signed_in().await);
    eventually("its use is recorded", async || {
        ana.page("/account/sessions").await.text.contains("Used in the last 2 hours")
    })
    .await;
    assert_eq!(ana.get("/account/export").await.json["sessions"][1]["browser"], "Edge");

    let id = all[1]["id"].as_str().unwrap();
    bo.delete(&format!("/account/sessions/{id}")).await.expect(204);
    assert!(laptop.is_signed_in().await);
    ana.submit("/account/sessions", &[("session", id)]).await.expect(303);
    assert!(!laptop.is_signed_in().await);
    let phone = visitor.with_cookie(&visitor.sign_in("ana", PASSWORD).await.cookie());
    phone.delete("/account/sessions").await.expect(204);
    assert_eq!((ana.is_signed_in().await, listed(&phone).await.len()), (false, 1));
}

#[tokio::test]
async fn one_session_too_many_ends_the_oldest_whichever_way_it_is_opened() {
    let app = App::start().await;
    let (visitor, shop) = (app.visitor(), app.shop().await);
    let sign_in = async |way: &str| match way {
        "password" => visitor.with_cookie(&visitor.sign_in("ana", PASSWORD).await.cookie()),
        "code" => app.sign_in_by_code(&visitor, "email:kai@x.example").await,
        _ => shop.customer("7").await,
    };
    visitor.register("ana").await.delete("/session").await.expect(204);
    for way in ["password", "code", "link"] {
        let oldest = sign_in(way).await;
        let id = oldest.get("/account").await.field("id");
        let row = format!("(RANDOM_BYTES(16), {id}, UTC_TIMESTAMP() + INTERVAL 91 DAY)");
        let rows = vec![row; MAX_PER_ACCOUNT as usize - 2].join(",");
        app.sql(&format!("INSERT INTO sessions (id, account_id, expires_at) VALUES {rows}")).await;
        let second = sign_in(way).await;
        assert!(oldest.is_signed_in().await, "{way}");
        sign_in(way).await;
        assert_eq!((oldest.is_signed_in().await, second.is_signed_in().await), (false, true));
        let count = format!("SELECT COUNT(*) FROM sessions WHERE account_id = {id}");
        assert_eq!(app.count(&count).await, i64::from(MAX_PER_ACCOUNT), "{way}");
    }
}
