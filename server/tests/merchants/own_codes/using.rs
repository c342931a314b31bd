//! Tests of showing an own code, and of its use in the shop's own store.

use serde_json::json;

use super::{add, outcome, upload};
use crate::support::{App, cart};

/// The bars of `0042` and of `aB-x`, each from its first symbol to its stop. They agree with those of
/// the Python package python-barcode.
const BARS: [&str; 2] = [
    "M21 0h2v1h-2zM24 0h2v1h-2zM28 0h2v1h-2zM32 0h1v1h-1zM34 0h2v1h-2zM37 0h3v1h-3z\
     M43 0h4v1h-4zM48 0h1v1h-1zM51 0h1v1h-1zM54 0h2v1h-2z",
    "M21 0h1v1h-1zM24 0h1v1h-1zM26 0h2v1h-2zM32 0h1v1h-1zM36 0h1v1h-1zM38 0h2v1h-2z\
     M43 0h1v1h-1zM46 0h2v1h-2zM49 0h3v1h-3zM54 0h4v1h-4zM60 0h1v1h-1zM63 0h1v1h-1z\
     M65 0h2v1h-2zM69 0h1v1h-1zM73 0h1v1h-1zM76 0h2v1h-2z",
];

#[tokio::test]
async fn a_code_is_shown_for_the_store_refused_here_and_marked_once_it_is_used_there() {
    let (app, shop, checkout) = App::with_checkout().await;
    let app = app.with_workers();
    let link = "https://store.example/discount/{code}";
    let fields = json!({ "stock": 0, "per_person": 9, "own_codes": true, "own_code_link": link });
    let (drop, ana) = (shop.publish(fields).await, app.shopper().await);
    assert_eq!(add(&drop, "0042\naB-x\n<b>券\nD4\nE5\nF6\nG7\n").await, "done: 7 added");
    let mut won = Vec::new();
    for _ in 0..3 {
        won.push(drop.grab(&ana).await.expect(201));
    }
    let page = async |at: usize| ana.page(&format!("/c/{}", won[at].field("code"))).await.text;
    let digits = page(0).await;
    assert!(digits.contains(BARS[0]) && digits.contains("https://store.example/discount/0042"));
    assert!(page(1).await.contains(BARS[1]));
    let foreign = page(2).await;
    assert!(foreign.contains("class=\"qr\"") && foreign.contains("&lt;b&gt;券"), "{foreign}");
    assert!(ana.page("/wallet").await.text.contains("Code: aB-x"));
    let found = shop.owner.page(&format!("{}/coupons/abx", shop.path)).await;
    assert!(found.expect(200).text.contains("aB-x"));

    for code in [won[1].field("code"), "aB-x".to_owned()] {
        assert_eq!(checkout.quote(cart(&[&code], &[1000])).await.gist(), "409 not_applicable");
        assert_eq!(checkout.hold("1", cart(&[&code], &[1000])).await.gist(), "409 not_applicable");
        let till = shop.owner.page(&format!("{}/till?code={code}", shop.path)).await.text;
        assert!(till.contains("own online store or till"), "{till}");
    }

    let revoke = format!("{}/coupons/{}/revoke", shop.path, won[2].field("id"));
    shop.owner.post(&revoke, json!({})).await.expect(200);
    let report = "Coupon code,Orders\n0042,0\nab-x,1\nAB-X,1\n<b>券,1\nD4,1\nG7,1\nZ9,1\n";
    let used = upload(&drop, report, true).await;
    assert_eq!(outcome(&used).await, "done: 1 marked, 2 withdrawn, 2 failed");
    assert_eq!(used.failures().await, ["5 revoked", "8 unknown"]);
    assert_eq!(outcome(&upload(&drop, report, true).await).await, "done: 2 failed");
    let wallet = ana.get("/wallet").await.items();
    let status = |code: &str| &wallet.iter().find(|it| it["own_code"] == code).unwrap()["status"];
    assert_eq!([status("0042"), status("aB-x")], ["unused", "used"]);
    assert!(!page(1).await.contains(BARS[1]));

    for code in ["F6", "E5"] {
        assert_eq!(drop.grab(&ana).await.expect(201).field("own_code"), code);
    }
    assert_eq!(drop.grab(&ana).await.gist(), "409 sold_out");
    app.assert_books_balance().await;
}
