//! The tickets, codes and redemptions that a release made.

use serde_json::json;

use super::upgraded::{Upgraded, on_each_release};
use crate::support::{DropUnderTest, cart};

fn drop_of(it: &Upgraded, name: &str) -> DropUnderTest {
    let (id, owner) = (it.fact(name).to_owned(), it.shop.owner.clone());
    DropUnderTest { id, owner, path: it.path("templates", name) }
}

#[tokio::test]
async fn tickets_and_idempotency_keys_from_a_release_count_exactly_once() {
    on_each_release("web", async |it| {
        let (drop, [ana, bo]) = (drop_of(it, "drop"), ["ana", "bo"].map(|name| it.person(name)));
        let repeat = drop.claim(&ana, it.fact("used_ticket")).await.expect(200);
        assert_eq!(repeat.field("code"), it.fact("won_code"));
        assert_eq!(drop.grab(&ana).await.gist(), "409 limit_reached");
        assert_eq!(drop.claim(&ana, it.fact("unused_ticket")).await.gist(), "403 bad_ticket");
        drop.claim(&bo, it.fact("unused_ticket")).await.expect(201);

        let guarded = drop_of(it, "guarded_drop");
        let number: u32 = it.fact("challenge_number").parse().unwrap();
        let solution = json!({ "challenge": it.fact("challenge"), "number": number });
        let ticket = bo.post(&format!("/drops/{}/tickets", guarded.id), solution).await.expect(201);
        guarded.claim(&bo, &ticket.field("ticket")).await.expect(201);

        let path = format!("{}/restock", drop.path);
        let restock = async |count| {
            drop.owner.post_once(&path, "restock-1", json!({ "quantity": count })).await
        };
        assert_eq!(restock(6).await.gist(), "409 conflict");
        let stored = restock(5).await.expect(200);
        assert_eq!([stored.number("stock"), stored.number("issued")], [55, 2]);

        let again = drop_of(it, "gift").give_as("signup-1", "customer:1").await.expect(200);
        assert_eq!(again.field("code"), it.fact("spent_code"));
    })
    .await;
}

#[tokio::test]
async fn codes_holds_and_refunds_from_a_release_go_on_at_the_checkout() {
    on_each_release("web", async |it| {
        let checkout = &it.checkout;
        let quote = async |name| checkout.quote(cart(&[it.fact(name)], &[1000])).await.gist();
        assert_eq!(quote("spent_code").await, "409 coupon_used");
        assert_eq!(quote("held_code").await, "409 coupon_held");
        assert_eq!(quote("revoked_code").await, "409 coupon_revoked");
        let bought = checkout.buy("new", cart(&[it.fact("won_code")], &[1000])).await;
        assert_eq!(bought.number("total"), 700);
        assert_eq!(checkout.end("held", "confirm").await.expect(200).number("total"), 1750);

        let first = checkout.refund("paid", "first", &[("a", 1)]).await.expect(200);
        let second = checkout.refund("paid", "second", &[("a", 1)]).await.expect(201);
        assert_eq!([first.number("amount"), second.number("amount")], [875, 875]);
        assert_eq!(second.json["restored_codes"], json!([it.fact("spent_code")]));

        for (holder, gist) in [("customer:1", "409 limit_reached"), ("customer:2", "201")] {
            let mut public = cart(&["hello"], &[1000]);
            public["holder"] = holder.into();
            assert_eq!(checkout.hold(holder, public).await.gist(), gist);
        }
    })
    .await;
}
