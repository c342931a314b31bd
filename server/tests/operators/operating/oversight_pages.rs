//! Tests of the operator's pages for accounts and shops.

use crate::support::{App, PASSWORD, eventually};

#[tokio::test]
async fn the_operator_finds_and_switches_off_an_account_and_a_shop_and_brings_them_back() {
    let app = App::start().await;
    let (boss, ana) = (app.operator().await, app.visitor().register("ana_b").await);
    app.visitor().register("anaxb").await;
    let shop = app.shop().await;
    let found = async |list: &str, search: &str| {
        boss.page(&format!("/operator/{list}?q={search}")).await.expect(200).text
    };
    let page = found("accounts", "+ANA_").await;
    assert!(page.contains("ana_b") && !page.contains("anaxb"), "{page}");
    let email = app.email_of(&shop.owner).await;
    assert!(found("accounts", &email.to_uppercase()).await.contains("Disable the account"));
    assert!(found("accounts", "%25").await.contains("No account matches"));

    let switch = async |username: &str, to: &str| {
        boss.submit("/operator/accounts", &[("username", username), ("switch", to)]).await
    };
    for _ in 0..2 {
        switch("ana_b", "off").await.expect(303);
    }
    eventually("she was signed out", async || !ana.is_signed_in().await).await;
    app.visitor().sign_in("ana_b", PASSWORD).await.expect(403);
    assert!(found("accounts", "ana_b").await.contains("Disabled"));
    switch("ana_b", "on").await.expect(303);
    app.visitor().sign_in("ana_b", PASSWORD).await.expect(200);
    assert!(switch(" Boss", "off").await.expect(409).text.contains("your own account"));
    switch("nobody", "off").await.expect(404);

    let id = &shop.path[7..];
    assert!(found("shops", "CAFE").await.contains(id));
    assert!(found("shops", "%25").await.contains("No shop was found"));
    for (to, status, button) in [("off", 403, "Restore"), ("on", 200, "Suspend the shop")] {
        boss.submit("/operator/shops", &[("shop", id), ("switch", to)]).await.expect(303);
        assert_eq!(shop.owner.get(&shop.path).await.status, status);
        assert!(found("shops", "").await.contains(button));
    }
    boss.submit("/operator/shops", &[("shop", "1"), ("switch", "off")]).await.expect(404);
}
