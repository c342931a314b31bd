//! Tests of managers who are limited to branches.

use dibs_domain::{holder::Actor, staff::Role};
use dibs_engine::shops::{
    self,
    staff::{self, InvitationInput},
};
use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Client, PASSWORD, Shop};

/// Opens a shop with North, South and East, and hires a manager for the first two.
async fn chain(app: &App) -> (Shop, [String; 3], Client) {
    let shop = app.shop().await;
    let ids = [shop.branch("North").await, shop.branch("South").await, shop.branch("East").await];
    let manager = shop.hire(app, json!({ "role": "manager", "branches": ["north", ids[1]] })).await;
    (shop, ids, manager)
}

async fn post_path(shop: &Shop, person: &Client) -> String {
    format!("{}/staff/{}", shop.path, person.get("/account").await.field("id"))
}

#[tokio::test]
async fn an_invitations_branch_is_kept_or_refused_but_never_dropped() {
    let app = App::start().await;
    let shop = app.shop().await;
    let path = format!("{}/invitations", shop.path);
    let for_north = json!({ "role": "manager", "branch": "North" });
    assert_eq!(shop.owner.post(&path, for_north.clone()).await.gist(), "422 invalid branch");
    let (north, south) = (shop.branch("North").await, shop.branch("South").await);
    assert_eq!(shop.owner.post(&path, for_north).await.json["branches"], json!([north]));
    for (input, field) in [
        (json!({ "role": "owner", "branch": north }), "branch"),
        (json!({ "role": "cashier", "branches": [north, south] }), "branches"),
        (json!({ "role": "manager", "branches": [""] }), "branches"),
    ] {
        assert_eq!(shop.owner.post(&path, input).await.gist(), format!("422 invalid {field}"));
    }
    let form = [("command", "invite"), ("role", "manager"), ("branch", south.as_str())];
    shop.owner.submit(&format!("{}/staff", shop.path), &form).await.expect(200);
    assert_eq!(shop.owner.get(&path).await.items()[0]["branches"], json!([south]));
}

#[tokio::test]
async fn she_reaches_only_her_own_cashiers_and_is_told_why() {
    let app = App::start().await;
    let (shop, _, manager) = chain(&app).await;
    let at = |rest: &str| format!("{}/{rest}", shop.path);
    let own = shop.hire(&app, json!({ "role": "cashier", "branch": "North" })).await;
    for branch in [json!("East"), json!(null)] {
        let input = json!({ "role": "cashier", "branch": branch });
        let other = post_path(&shop, &shop.hire(&app, input.clone()).await).await;
        manager.page(&other).await.expect(404);
        manager.patch(&other, json!({ "branches": ["North"] })).await.expect(404);
        manager.delete(&other).await.expect(404);
        manager.post(&at("invitations"), input.clone()).await.expect(403);
        let id = shop.owner.post(&at("invitations"), input).await.field("id");
        manager.delete(&at(&format!("invitations/{id}"))).await.expect(404);
    }
    assert_eq!(manager.get(&at("staff")).await.items().len(), 1);
    assert!(manager.get(&at("invitations")).await.items().is_empty());

    let own = post_path(&shop, &own).await;
    for (branches, status) in [(json!([]), 403), (json!(["East"]), 403), (json!(["South"]), 200)] {
        manager.patch(&own, json!({ "branches": branches })).await.expect(status);
    }
    manager.patch(&post_path(&shop, &manager).await, json!({ "branches": [] })).await.expect(404);
    manager.delete(&own).await.expect(204);

    assert!(manager.page(&at("branches")).await.expect(403).text.contains("only some branches"));
    let index = manager.page(&at("settings")).await.expect(200).text;
    assert!(index.contains(&at("staff")) && !index.contains(&at("activity")));
}

#[tokio::test]
async fn losing_a_branch_holds_at_once_and_closing_one_widens_nothing() {
    let app = App::start().await;
    let (shop, [north, south, _], manager) = chain(&app).await;
    let (post, invitations) =
        (post_path(&shop, &manager).await, format!("{}/invitations", shop.path));
    let close = async |id: &str| {
        shop.owner.patch(&format!("{}/branches/{id}", shop.path), json!({ "closed": true })).await
    };
    close(&south).await.expect(409);
    manager.post(&invitations, json!({ "role": "cashier", "branch": south })).await.expect(201);
    let actor = Actor::Account(manager.get("/account").await.field("id").parse().unwrap());
    let before = shops::authorize(&app.engine.shops, actor, shop.path[7..].parse().unwrap()).await;
    let before = before.unwrap().manage_branches().unwrap();

    let stale = json!({ "branches": [north], "version": "old" });
    assert_eq!(shop.owner.patch(&post, stale).await.gist(), "409 conflict version");
    let ticked = format!("branch_{north}");
    shop.owner.submit(&post, &[("command", "save"), (ticked.as_str(), "on")]).await.expect(303);
    assert!(shop.owner.get(&invitations).await.items().is_empty());
    let late = InvitationInput { role: Role::Cashier, branch: Some(south.clone()), branches: None };
    assert!(staff::invite(&app.engine.shops, &before, &late, None).await.is_err());

    close(&south).await.expect(200);
    close(&north).await.expect(409);
    shop.owner.patch(&post, json!({ "branches": [south] })).await.expect(422);
    manager.get(&format!("{}/templates", shop.path)).await.expect(403);
    shop.owner.patch(&post, json!({ "branches": [] })).await.expect(200);
    manager.get(&format!("{}/templates", shop.path)).await.expect(200);
}

#[tokio::test]
async fn her_branches_are_in_her_export_and_go_with_her_account() {
    let app = App::start().await;
    let shop = app.shop().await;
    let (north, south) = (shop.branch("North").await, shop.branch("South").await);
    let post = json!({ "role": "manager", "branches": [north, south] });
    let link = shop.owner.post(&format!("{}/invitations", shop.path), post).await.field("link");
    let manager = app.visitor().register("maria").await;
    manager.submit(link.strip_prefix(&app.url).unwrap(), &[]).await.expect(303);
    let export = manager.get("/account/export").await.expect(200).json;
    let listed = export["staff_branches"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(listed.map(|it| it["branch"].as_str().unwrap())), ["North", "South"]);

    let delete = manager.api(Method::DELETE, "/account");
    Answer::to(delete.json(&json!({ "password": PASSWORD }))).await.expect(204);
    let path = format!("{}/branches/{north}", shop.path);
    shop.owner.patch(&path, json!({ "closed": true })).await.expect(200);
}
