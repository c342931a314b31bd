//! Tests that anyone can verify a draw from its public data.

use axum::{Json, Router, routing::get};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{DrawUnderTest, drop_draw};
use crate::support::{App, binary};

pub async fn list(app: &App, claimable: &DrawUnderTest) -> Vec<Value> {
    let (mut all, mut after) = (Vec::new(), Some(String::new()));
    while let Some(key) = after {
        let page =
            app.visitor().get(&format!("{}/draw/entries?limit=777&after={key}", claimable.0)).await;
        all.extend(page.items());
        after = page.json["next"].as_str().map(str::to_owned);
    }
    all
}

pub async fn verify(arguments: &[&str]) -> (i32, String) {
    let mut command =
        binary::dibs("/nonexistent".as_ref(), &[&["verify-draw"], arguments].concat());
    command.env("no_proxy", "*");
    tokio::task::spawn_blocking(move || binary::run(&mut command)).await.unwrap()
}

/// Serves this draw's public data on loopback, and returns its URL.
async fn mirror(draw: Value, items: Vec<Value>) -> String {
    let list = json!({ "items": items, "next": null });
    let routes = Router::new()
        .route("/api/v1/drops/1/draw", get(async move || Json(draw.clone())))
        .route("/api/v1/drops/1/draw/entries", get(async move || Json(list.clone())));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/drops/1", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, routes).into_future());
    url
}

#[tokio::test]
async fn the_result_follows_from_the_published_formula_and_no_tampered_one_passes() {
    let app = App::start().await.with_workers();
    let (drop, claimable) = drop_draw(&app, 7).await;
    let (promised, page) = (
        claimable.draw(&app).await.field("commitment"),
        format!("{}{}/draw", app.url, claimable.0),
    );
    let mut ids = claimable.enter_all(&app.shoppers(40).await).await;
    let (status, said) = verify(&[&page]).await;
    assert!(status == 2 && said.contains(&promised), "{said}");
    drop.close().await;
    let (draw, items) = (claimable.drawn(&app).await, list(&app, &claimable).await);

    // Recompute the draw from the published formula, with none of Dibs's own code.
    let seed = hex::decode(draw.field("seed")).unwrap();
    assert_eq!((seed.len(), hex::encode(Sha256::digest(&seed))), (32, promised.clone()));
    ids.sort_by_key(|id| id.parse::<u64>().unwrap());
    let entries_hash = Sha256::digest(ids.join("\n") + "\n");
    assert_eq!(hex::encode(entries_hash), draw.field("entries_hash"));
    ids.sort_by_key(|id| {
        Sha256::digest([&seed, &entries_hash[..], id.as_bytes()].concat()).to_vec()
    });
    let expected = ids.iter().zip(1..).map(|(id, rank)| {
        let state = if rank <= 7 { "won" } else { "waiting" };
        json!({ "id": id, "rank": rank, "won": rank <= 7, "state": state, "excluded": false })
    });
    assert_eq!(items, Vec::from_iter(expected));

    let html = app.visitor().page(&format!("{}/draw", claimable.0)).await.text;
    assert!([&promised, &draw.field("seed"), &ids[39]].iter().all(|text| html.contains(*text)));
    assert!(!html.contains("shopper-"), "the list is anonymous");
    let (status, said) = verify(&[&page, "--commitment", &promised]).await;
    assert!(status == 0 && said.contains("Entries: 40. Winners: 7."), "{said}");
    assert_eq!(verify(&[&page, "--commitment", &"0".repeat(64)]).await.0, 1);

    type Tampering = fn(&mut Value, &mut Vec<Value>);
    let tamperings: [(&str, Tampering); 8] = [
        ("checks out", |_, _| {}),
        ("committed to", |draw, _| draw["seed"] = "1".repeat(64).into()),
        ("entries_hash", |_, items| _ = items.pop()),
        ("entries_hash", |_, items| items[3]["id"] = "5".into()),
        ("twice", |_, items| items.push(items[0].clone())),
        ("rank 1 belongs", |_, items| {
            (items[0]["id"], items[9]["id"]) = (items[9]["id"].clone(), items[0]["id"].clone())
        }),
        ("see rank 21", |_, items| items[20]["won"] = true.into()),
        ("was not passed over", |_, items| items[0]["excluded"] = true.into()),
    ];
    for (words, tamper) in tamperings {
        let (mut draw, mut items) = (draw.json.clone(), items.clone());
        tamper(&mut draw, &mut items);
        let (status, said) = verify(&[&mirror(draw, items).await]).await;
        assert!(
            status == i32::from(words != "checks out") && said.contains(words),
            "{words}: {said}"
        );
    }
}
