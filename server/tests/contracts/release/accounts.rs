//! The cookies, passwords, keys and links that a release handed out.

use super::upgraded::on_each_release;

#[tokio::test]
async fn cookies_passwords_keys_and_mailed_links_from_a_release_still_work() {
    on_each_release("web", async |it| {
        let (visitor, shop) = (it.node.visitor(), &it.shop.path);
        let [ana, bo, cy, dee] = ["ana", "bo", "cy", "dee"].map(|name| it.person(name));
        assert_eq!(ana.get("/account").await.field("username"), "ana");
        assert!(!it.person("signed_out").is_signed_in().await);
        visitor.sign_in("bo@example.com", it.fact("password")).await.expect(200);

        it.checkout.client.get(shop).await.expect(200);
        it.checkout.client.get(&format!("{shop}/templates")).await.expect(403);
        visitor.with_key(it.fact("revoked_api_key")).get(shop).await.expect(401);

        cy.page(&format!("{shop}/till")).await.expect(200);
        bo.get(&format!("{shop}/templates")).await.expect(404);
        bo.submit(it.fact("invitation_link"), &[]).await.expect(303);
        bo.get(&format!("{shop}/templates")).await.expect(200);

        assert_eq!(dee.get("/account").await.json["email_verified"], false);
        dee.submit(it.fact("verify_link"), &[]).await.expect(303);
        assert_eq!(dee.get("/account").await.json["email_verified"], true);

        visitor.submit(it.fact("reset_link"), &[("password", "battery staple")]).await.expect(303);
        visitor.sign_in("cy", "battery staple").await.expect(200);
        assert!(!cy.is_signed_in().await);

        dee.submit(it.fact("coupon_link"), &[]).await.expect(303);
        assert_eq!(dee.get("/wallet").await.items()[0]["holder"], "email:mailed@example.com");

        visitor.submit(it.fact("unsubscribe_link"), &[]).await.expect(200);
        assert_eq!(
            it.stores.column("SELECT email FROM unsubscribes ORDER BY email").await,
            ["mailed@example.com", "quiet@example.com"]
        );
    })
    .await;
}
