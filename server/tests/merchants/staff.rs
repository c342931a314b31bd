//! Tests of invitations, roles, branches and API keys.

use dibs_domain::{holder::Actor, staff::Role};
use dibs_engine::shops::{
    self,
    api_keys::{self, KeyInput},
    staff::{self, InvitationInput},
};
use serde_json::json;

use crate::support::{App, Client, eventually};

async fn id(person: &Client) -> String {
    person.get("/account").await.field("id")
}

#[tokio::test]
async fn an_invitation_works_once_and_only_while_it_and_its_maker_stand() {
    let app = App::start().await;
    let (shop, [ana, ben]) = (app.shop().await, app.people().await);
    let manager = shop.hire(&app, json!({ "role": "manager" })).await;
    let invite = async |by: &Client| {
        let made = by
            .post(&format!("{}/invitations", shop.path), json!({ "role": "cashier" }))
            .await
            .expect(201);
        (made.field("link").replace(&app.url, ""), made.field("id"))
    };
    let (link, _) = invite(&shop.owner).await;
    app.visitor().page(&link).await.expect(200);
    shop.owner.submit(&link, &[]).await.expect(409);
    ana.submit(&link, &[]).await.expect(303);
    ben.submit(&link, &[]).await.expect(404);

    let (withdrawn, by_manager) = (invite(&shop.owner).await, invite(&manager).await);
    shop.owner.delete(&format!("{}/invitations/{}", shop.path, withdrawn.1)).await.expect(204);
    shop.owner.delete(&format!("{}/staff/{}", shop.path, id(&manager).await)).await.expect(204);
    ben.submit(&withdrawn.0, &[]).await.expect(404);
    manager.submit(&by_manager.0, &[]).await.expect(404);
    let (old, _) = invite(&shop.owner).await;
    app.sql("UPDATE invitations SET expires_at = expires_at - INTERVAL 7 DAY").await;
    ben.submit(&old, &[]).await.expect(404);
    assert_eq!(shop.owner.get(&format!("{}/staff", shop.path)).await.items().len(), 2);
}

#[tokio::test]
async fn only_an_owner_appoints_seniors_and_a_removal_holds_at_once_on_every_node() {
    let app = App::start().await;
    let (shop, other_node) = (app.shop().await, app.node(0).await);
    let manager = shop.hire(&app, json!({ "role": "manager" })).await;
    let cashier = shop.hire(&app, json!({ "role": "cashier" })).await.at(&other_node.url);
    let remove = async |by: &Client, whom: &Client| {
        by.delete(&format!("{}/staff/{}", shop.path, id(whom).await)).await.gist()
    };
    for by in [&manager, &shop.key("full").await] {
        for role in ["manager", "owner"] {
            by.post(&format!("{}/invitations", shop.path), json!({ "role": role }))
                .await
                .expect(403);
        }
        assert_eq!(remove(by, &shop.owner).await, "403 forbidden");
    }
    assert_eq!(remove(&shop.owner, &shop.owner).await, "409 conflict");

    let till = format!("{}/till", shop.path);
    assert_eq!(cashier.page(&shop.path).await.header("location"), till);
    let menu = "class=\"sections\"";
    assert!(!cashier.page(&till).await.expect(200).text.contains(menu));
    assert!(manager.page(&till).await.text.contains(menu));
    assert_eq!(remove(&manager, &cashier).await, "204");
    cashier.page(&till).await.expect(404);
}

#[tokio::test]
async fn branches_have_distinct_names_and_close_only_when_nobody_works_there() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (path, north) = (format!("{}/branches", shop.path), shop.branch("North").await);
    assert_eq!(
        shop.owner.post(&path, json!({ "name": "NORTH" })).await.gist(),
        "409 conflict name"
    );
    let foreign = app.shop().await.branch("North").await;
    assert_eq!(shop.create(json!({ "branches": [foreign] })).await.gist(), "422 invalid branches");
    shop.owner.patch(&format!("{path}/{foreign}"), json!({ "name": "Mine" })).await.expect(404);

    let cashier = shop.hire(&app, json!({ "role": "cashier", "branch": north })).await;
    let close =
        async || shop.owner.patch(&format!("{path}/{north}"), json!({ "closed": true })).await;
    close().await.expect(409);
    shop.owner.delete(&format!("{}/staff/{}", shop.path, id(&cashier).await)).await.expect(204);
    let version = close().await.expect(200).field("version");
    assert_eq!(
        shop.owner.get(&path).await.items(),
        [json!({ "id": north, "name": "North", "closed": true, "version": version })]
    );
}

#[tokio::test]
async fn a_key_is_shown_once_stored_hashed_and_stops_everywhere_when_revoked() {
    let app = App::start().await;
    let (shop, other_node) = (app.shop().await, app.node(0).await);
    let path = format!("{}/api-keys", shop.path);
    let made = shop.owner.post_once(&path, "k", json!({ "name": "ERP" })).await.expect(201);
    assert_eq!(shop.owner.post_once(&path, "k", json!({ "name": "ERP" })).await.json, made.json);
    let (key, listed) = (made.field("key"), shop.owner.get(&path).await);
    assert!(!listed.text.contains(&key) && listed.items()[0]["last_used_at"].is_null());
    assert_eq!(
        app.count(&format!(
            "SELECT COUNT(*) FROM api_keys WHERE key_hash = UNHEX(SHA2('{key}', 256))"
        ))
        .await,
        1
    );

    let erp = shop.owner.with_key(&key);
    erp.post(&format!("{}/branches", shop.path), json!({ "name": "North" })).await.expect(201);
    assert!(shop.owner.get(&path).await.items()[0]["last_used_at"].is_string());
    assert!(shop.owner.page(&format!("{}/activity", shop.path)).await.text.contains(">ERP"));
    erp.get("/wallet").await.expect(401);
    erp.with_key("dibs_wrong").get(&shop.path).await.expect(401);

    erp.at(&other_node.url).get(&shop.path).await.expect(200);
    shop.owner.delete(&format!("{path}/{}", made.field("id"))).await.expect(204);
    erp.get(&shop.path).await.expect(401);
    eventually("the other node refused it", async || {
        erp.at(&other_node.url).get(&shop.path).await.status == 401
    })
    .await;
}

#[tokio::test]
async fn a_request_that_began_before_a_removal_lets_nobody_back_in() {
    let app = App::start().await;
    let shop = app.shop().await;
    let leaver = id(&shop.hire(&app, json!({ "role": "owner" })).await).await;
    let actor = Actor::Account(leaver.parse().unwrap());
    let auth = shops::authorize_manager(&app.engine.shops, actor, shop.path[7..].parse().unwrap())
        .await
        .unwrap();
    shop.owner.delete(&format!("{}/staff/{leaver}", shop.path)).await.expect(204);
    let invitation = InvitationInput { role: Role::Owner, branch: None, branches: None };
    assert!(staff::invite(&app.engine.shops, &auth, &invitation, None).await.is_err());
    let key = KeyInput { name: "Back door".into(), scope: None };
    assert!(api_keys::create(&app.engine.shops, &auth, &key, None).await.is_err());
}

#[tokio::test]
async fn a_key_lists_its_own_shop_and_no_other() {
    let app = App::start().await;
    let (shop, _other) = (app.shop().await, app.shop().await);
    let listed = shop.key("checkout").await.get("/shops").await.expect(200);
    assert_eq!(listed.items(), shop.owner.get("/shops").await.items());
    assert_eq!(listed.items().len(), 1);
}
