//! Tests of authorisation: every route and server function is called by every kind of caller.

mod origins;

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::json;

use crate::support::{Answer, App, Client, Receiver, Shop, cart};

const TABLE: &str = include_str!("table.txt");
const CALLERS: [&str; 13] = [
    "signed out",
    "guest",
    "customer",
    "other customer",
    "shopper",
    "other shop",
    "other key",
    "cashier",
    "branch manager",
    "checkout key",
    "manager",
    "full key",
    "owner",
];

/// Parses the table of routes. Each row is a method, a path, the access level needed, and a query
/// or form.
fn table() -> Vec<[&'static str; 4]> {
    let row = |line: &'static str| {
        let mut words = line.split_whitespace();
        [(); 4].map(|()| words.next().unwrap_or_default())
    };
    TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(row).collect()
}

/// Returns the refusal that a caller should get from a route that needs `level`, or `None` if they
/// are allowed. `names_record` is true if the row names something of the shop under test.
fn refusal(caller: &str, level: &str, is_api: bool, names_record: bool) -> Option<&'static str> {
    if caller == "guest" || caller.ends_with("customer") {
        return match (level, caller) {
            ("shopper", "other customer") if names_record => Some("forbidden"),
            ("public" | "shopper", _) | ("guest", "guest") => None,
            ("buyer", _) => Some("not_found"),
            _ => Some("forbidden"),
        };
    }
    if level == "account+key" {
        return (caller == "signed out").then_some("unauthenticated");
    }
    let level = if matches!(level, "shopper" | "guest") { "account" } else { level };
    let is_shop_route = !matches!(level, "public" | "account" | "buyer" | "operator");
    let is_known =
        caller != "signed out" && (!caller.ends_with("key") || (is_api && is_shop_route));
    let rank = |name| {
        ["cashier", "checkout", "manager", "full", "owner"].iter().position(|one| *one == name)
    };
    // A manager of some branches has a cashier's rank, and the routes whose level names `branch` too.
    let (caller, level) = match (caller, level) {
        ("branch manager", "branch" | "checkout+branch") => ("cashier", "cashier"),
        ("branch manager", _) => ("cashier", level),
        (_, "branch") => (caller, "manager"),
        (_, "checkout+branch") => (caller, "checkout"),
        _ => (caller, level),
    };
    match (level, rank(caller.trim_end_matches(" key"))) {
        ("public", _) => None,
        _ if !is_known => Some("unauthenticated"),
        ("account", _) => None,
        ("buyer", _) => (caller != "owner").then_some("not_found"),
        ("operator", _) => Some("forbidden"),
        (_, None) => Some("not_found"),
        (_, own) => (own < rank(level)).then_some("forbidden"),
    }
}

fn verdict(answer: &Answer) -> Option<&str> {
    let code = match answer.status {
        303 if answer.header("location").starts_with("/sign-in") => "unauthenticated",
        200 => answer.json["Err"]["code"].as_str()?,
        401 => "unauthenticated",
        403 if answer.field("code") != "bad_ticket" && !answer.text.contains("That ticket") => {
            "forbidden"
        }
        404 => "not_found",
        405 | 500.. => "broken",
        _ => return None,
    };
    ["unauthenticated", "forbidden", "not_found", "broken"].contains(&code).then_some(code)
}

#[tokio::test]
async fn the_table_has_every_route() {
    let visitor = App::start().await.visitor();
    // A router reveals its paths only in its debug output, and its methods only by refusing the
    // others.
    let described = format!("{:?}", dibs::http::routes());
    let paths: BTreeSet<&str> = described
        .split('"')
        .filter(|text| text.starts_with('/') && !text.contains("__private__"))
        .collect();
    let mut served = BTreeSet::new();
    for path in paths {
        for method in ["GET", "POST", "PUT", "PATCH", "DELETE"] {
            if Answer::to(visitor.request(method.parse().unwrap(), path)).await.status != 405 {
                served.insert([method, path]);
            }
        }
    }
    let listed: BTreeSet<[&str; 2]> =
        table().into_iter().map(|[method, path, ..]| [method, path]).collect();
    assert_eq!(served.symmetric_difference(&listed).collect::<Vec<_>>(), Vec::<&[&str; 2]>::new());
}

#[tokio::test]
async fn each_door_lets_in_exactly_whom_it_should() {
    let (receiver, app) = Receiver::with_app().await;
    let (shop, other) = (app.shop().await, app.shop().await);
    let south = shop.branch("South").await;
    let outsider = other.customer("7").await;
    let callers = [
        app.visitor(),
        app.guest().await,
        shop.customer("7").await,
        outsider.clone(),
        app.shopper().await,
        other.owner.clone(),
        other.key("full").await,
        shop.hire(&app, json!({ "role": "cashier" })).await,
        shop.hire(&app, json!({ "role": "manager", "branch": south })).await,
        shop.key("checkout").await,
        shop.hire(&app, json!({ "role": "manager" })).await,
        shop.key("full").await,
        shop.owner.clone(),
    ];
    app.make_wallet_jobs_due().await;
    let (things, mut wrong) = (things(&app, &shop, &receiver).await, Vec::new());
    for [method, path, level, fields] in table() {
        let url = |shop: &Shop| {
            things
                .iter()
                .fold(format!("{path} {fields}"), |text, (name, value)| text.replace(name, value))
                .replace("{shop}", &shop.path[7..])
        };
        let names_record = format!("{path} {fields}").replace("{\"", "").contains('{');
        for (name, caller) in CALLERS.into_iter().zip(&callers) {
            // Signing in or out must not end the sessions that the other rows need.
            let caller = if path.ends_with("session") || path.starts_with("/sign-") {
                &callers[0]
            } else {
                caller
            };
            let (answer, expected) = (
                knock(caller, method, &url(&shop)).await,
                refusal(name, level, path.starts_with("/api/v1"), names_record),
            );
            wrong.extend(origins::fault([method, path, level, fields], &answer.headers));
            // An authorised caller may still get `not_found`, if the id is made up or an earlier
            // caller deleted the record.
            let may_be_gone = level == "public"
                || method == "DELETE"
                || path.contains("{token}")
                || path.ends_with("/mine");
            // An export is for its asker alone, who is the owner.
            let is_anothers = path.contains("/exports/") && name != "owner";
            let expected = expected.or(is_anothers.then_some("not_found"));
            // Of the table's records, only the redemption belongs to the branch manager's branch.
            let is_elsewhere = name == "branch manager"
                && !path.contains("/redemptions")
                && (path.contains("{id}") || fields.contains("{orders}"));
            // Where anyone may grab, a page makes a stranger to the shop a guest, and a claim needs a
            // ticket that no stranger can get. The wallet below shows that neither won anything.
            let is_stranger_held_off = level == "shopper"
                && !path.starts_with("/api/")
                && (answer.header("set-cookie").starts_with("dibs_session=")
                    || (name == "other customer" && answer.json["Err"]["code"] == "bad_ticket"));
            match verdict(&answer) {
                got if got == expected => {}
                None if is_stranger_held_off => {}
                Some("not_found") if expected.is_none() && is_elsewhere => {}
                Some("not_found") if expected.is_none() && may_be_gone => {}
                got => wrong.push(format!("{method} {path} as {name}: {got:?}, not {expected:?}")),
            }
        }
        // Another shop must not reach this shop's records through its own path.
        let names_a_thing = format!("{path} {fields}")
            .split_once("{shop}")
            .is_some_and(|(_, rest)| rest.replace("{\"", "").contains('{'));
        if names_a_thing && !(method == "PUT" && path.ends_with("{ref}")) {
            let answer = knock(&other.owner, method, &url(&other)).await;
            if verdict(&answer) != Some("not_found") && answer.status != 422 {
                wrong.push(format!("{method} {path} through another shop: {}", answer.status));
            }
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
    for list in ["/wallet", "/wallet/entries", "/orders"] {
        assert!(outsider.get(list).await.items().is_empty(), "another shop's customer has {list}");
    }
}

async fn knock(caller: &Client, method: &str, url: &str) -> Answer {
    let ((path, fields), method) = (url.split_once(' ').unwrap(), method.parse().unwrap());
    Answer::to(match method {
        Method::GET => caller.request(method, &format!("{path}?{fields}")),
        _ if path.starts_with("/api/") => caller.request(method, path).body(fields.to_owned()),
        _ => caller
            .request(method, path)
            .header("content-type", "application/x-www-form-urlencoded")
            .body(fields.to_owned()),
    })
    .await
}

/// Creates a real record for each placeholder in the table.
async fn things(app: &App, shop: &Shop, receiver: &Receiver) -> Vec<(String, String)> {
    let get = async |path: &str| {
        shop.owner.get(&format!("{}/{path}", shop.path)).await.items()[0]["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    app.visitor().register("ana").await;
    let webhook = receiver.subscribe(shop, "ok", &[]).await.field("id");
    let template = shop.publish(json!({ "who": "anyone" })).await;
    let (coupon, list) =
        (template.give("customer:1").await, template.send("ana@example.com", &[]).await);
    list.outcome().await;
    let lists = format!("{}/member-lists", shop.path);
    let members = shop.owner.post(&lists, json!({ "name": "Club" })).await.field("id");
    let file = reqwest::multipart::Form::new().text("file", "ana@example.com");
    let upload = shop.owner.api(Method::POST, &format!("{lists}/{members}/uploads"));
    let upload = Answer::to(upload.multipart(file)).await.expect(202).field("id");
    let coded = shop.draft(json!({ "stock": 0 })).await;
    let codes = shop.owner.api(Method::POST, &format!("{}/own-codes", coded.path));
    let file = reqwest::multipart::Form::new().text("file", "A1");
    let codes = Answer::to(codes.multipart(file)).await.expect(202).field("id");
    let mut at_south = cart(&[], &[100]);
    at_south["branch"] = json!("South");
    shop.checkout().await.hold("1", at_south).await.expect(201);
    let invitation =
        shop.owner.post(&format!("{}/invitations", shop.path), json!({ "role": "cashier" })).await;
    shop.hire(app, json!({ "role": "cashier" })).await;
    let sale = shop.sale(&[("A", 5, 1)], json!({ "who": "anyone" })).await;
    sale.buy(&shop.owner, 0, 1).await.expect(201);
    shop.checkout().await.deduct("1", &[("A", 1)]).await.expect(201);
    let series =
        json!({ "template_id": template.id, "cron": "@yearly", "stock": 1, "open_minutes": 1 });
    shop.owner.post(&format!("{}/series", shop.path), series).await.expect(201);
    app.finish_jobs().await;
    let window = json!({ "allocation": "draw", "closes_at": "2999-01-01" });
    let (draw, entrant) = (shop.publish(window).await.id, app.shopper().await);
    let ticket = entrant.post(&format!("/drops/{draw}/tickets"), json!({})).await.json;
    let entry = entrant.post(&format!("/drops/{draw}/entries"), ticket).await.expect(201);
    shop.owner.get(&format!("{}/orders.xlsx", shop.path)).await.expect(200);
    let export = app.count("SELECT CAST(MAX(id) AS SIGNED) FROM exports").await;
    let by_path = [
        ("templates", template.id.clone()),
        ("drops", template.id.clone()),
        ("draws", draw),
        ("distributions", get("distributions").await),
        ("exports", export.to_string()),
        ("mailings", get("distributions").await),
        ("member-lists", members),
        ("coupons", coupon.field("id")),
        ("branches", shop.branch("North").await),
        ("till", get("redemptions").await),
        ("redemptions", get("redemptions").await),
        ("staff", get("staff").await),
        ("invitations", invitation.field("id")),
        ("api-keys", get("api-keys").await),
        ("webhooks", webhook.clone()),
        ("products", get("products").await),
        ("flash-sales", get("flash-sales").await),
        ("offers", sale.offers[0].clone()),
        ("series", get("series").await),
        ("orders", get("orders").await),
    ];
    let mut things =
        vec![("{id}/own-codes/{upload}".to_owned(), format!("{}/own-codes/{codes}", coded.id))];
    for (name, id) in by_path {
        things.extend([
            (format!("{name}/{{id}}"), format!("{name}/{id}")),
            (format!("{{{name}}}"), id),
        ]);
    }
    let link = shop
        .owner
        .get(&format!("{}/flash-sales/{}/link", shop.path, get("flash-sales").await))
        .await;
    let named = [
        ("{shop_slug}", shop.owner.get(&shop.path).await.field("slug")),
        ("{slug}", link.field("url").rsplit('/').next().unwrap().to_owned()),
        ("{delivery}", get(&format!("webhooks/{webhook}/deliveries")).await),
        ("{code}", coupon.field("code")),
        ("{entry}", entry.field("id")),
        ("{ref}", "1".into()),
        ("{sku}", "A".into()),
        ("{holder}", "customer:1".into()),
        ("{upload}", upload),
        ("{workbook}", "issued.xlsx".into()),
    ];
    things.extend(named.map(|(name, value)| (name.to_owned(), value)));
    things
}
