//! Tests of the front page, a shop's page and short links.

use futures_util::future::join_all;
use serde_json::json;

use crate::support::{App, DropUnderTest, eventually, in_minutes};

async fn link(app: &App, drop: &DropUnderTest) -> String {
    let answer = drop.owner.get(&format!("{}/link", drop.path)).await;
    answer.expect(200).field("url").replace(&app.url, "")
}

/// Returns the names on a page's cards, in order.
fn names(page: &str) -> Vec<&str> {
    let names = page.split("class=\"face-name\">").skip(1);
    names.map(|rest| rest.split('<').next().unwrap()).collect()
}

fn next_page(page: &str) -> &str {
    let link = page.split("<a ").find(|tag| tag.contains("rel=\"next\"")).unwrap();
    link.split("href=\"").nth(1).unwrap().split('"').next().unwrap()
}

#[tokio::test]
async fn a_short_link_is_made_once_from_the_name_and_outlives_a_renaming() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let draft = shop.draft(json!({ "name": "Friday coffee!" })).await;
    shop.owner.get(&format!("{}/link", draft.path)).await.expect(409);
    draft.step("publish").await.expect(200);
    let links = join_all((0..8).map(|_| link(&app, &draft))).await;
    assert_eq!(links, ["/s/cafe/friday-coffee"; 8]);

    draft.edit(json!({ "name": "Saturday tea" })).await.expect(200);
    assert_eq!(link(&app, &draft).await, "/s/cafe/friday-coffee");
    for path in ["/s/cafe/friday-coffee", "/s/Cafe/FRIDAY-Coffee"] {
        assert!(visitor.page(path).await.expect(200).text.contains("Saturday tea"));
    }
    assert!(visitor.page("/s/cafe").await.text.contains("href=\"/s/cafe/friday-coffee\""));
    for (name, path) in [("friday Coffee", "/s/cafe/friday-coffee-2"), ("☕", "/s/cafe/offer")] {
        assert_eq!(link(&app, &shop.publish(json!({ "name": name })).await).await, path);
    }
    let other = app.shop().await.publish(json!({ "name": "Elsewhere" })).await;
    assert!(link(&app, &other).await.ends_with("/elsewhere"));
    for path in ["/s/cafe/elsewhere", "/s/cafe/%25", "/s/nobody/friday-coffee", "/s/nobody"] {
        visitor.page(path).await.expect(404);
    }
}

#[tokio::test]
async fn a_link_still_works_behind_more_newer_ones_than_are_cached() {
    let app = App::start().await;
    let shop = app.shop().await;
    let path = link(&app, &shop.publish(json!({})).await).await;
    app.sql(
        "INSERT INTO short_links WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300) \
         SELECT target_id + i, kind, shop_id, CONCAT('newer-', i) FROM n, short_links",
    )
    .await;
    let visitor = app.node(0).await.visitor();
    visitor.page(&path).await.expect(200);
    visitor.page("/s/cafe/nothing").await.expect(404);
}

#[tokio::test]
async fn upcoming_and_sold_out_drops_never_push_a_running_one_off_the_front_page() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    app.shop().await.publish(json!({ "name": "Running" })).await;
    for n in 0..62 {
        shop.publish(json!({ "name": format!("Soon {n}"), "opens_at": in_minutes(60 + n) })).await;
        shop.publish(json!({ "name": format!("Gone {n}"), "stock": 0 })).await;
    }
    let page = visitor.page("/").await.expect(200).text;
    let shown = names(&page);
    assert_eq!((shown.len(), shown[0], shown[1], shown[60]), (120, "Running", "Gone 61", "Soon 0"));
    assert!(page.contains("(New York time)"));

    let (running, upcoming) = page.split_once("Coming up").unwrap();
    assert_eq!(names(&visitor.page(next_page(running)).await.text), ["Gone 2", "Gone 1", "Gone 0"]);
    assert_eq!(names(&visitor.page(next_page(upcoming)).await.text), ["Soon 60", "Soon 61"]);
}

#[tokio::test]
async fn an_install_with_one_shop_opens_on_it_and_a_shop_can_stay_off_the_front_page() {
    let app = App::start().await;
    let (shop, visitor) = (app.shop().await, app.visitor());
    let drop = shop.publish(json!({ "name": "Scones" })).await;
    shop.sale(&[("A", 1, 1)], json!({ "name": "Mugs" })).await;
    let front = async || visitor.page("/").await.expect(200).text;
    assert!(front().await.contains("<h1>Café"));

    app.shop().await.publish(json!({ "name": "Elsewhere" })).await;
    eventually("the front page is for all shops", async || front().await.contains("<h1>Offers"))
        .await;
    assert_eq!(names(&front().await), ["Elsewhere", "Scones"]);
    assert!(front().await.contains("Mugs"));

    shop.owner.patch(&shop.path, json!({ "is_listed": false })).await.expect(200);
    eventually("the shop left the front page", async || {
        let page = front().await;
        names(&page) == ["Elsewhere"] && !page.contains("Mugs")
    })
    .await;
    let own = visitor.page("/s/cafe").await.expect(200).text;
    assert!(names(&own) == ["Scones"] && own.contains("Mugs"));
    drop.grab(&app.shopper().await).await.expect(201);
}

#[tokio::test]
async fn a_draws_card_and_poster_say_that_it_is_one_and_when_it_closes() {
    let app = App::start().await;
    let shop = app.shop().await;
    let draw = json!({ "allocation": "draw", "closes_at": "2099-03-04T15:30:00Z" });
    let drop = shop.publish(draw).await;
    let card = app.visitor().page("/s/cafe").await.text;
    let poster = shop.owner.page(&format!("{}/poster?template={}", shop.path, drop.id)).await.text;
    assert!(card.contains("Draw · 10 to be won") && poster.contains("Scan to enter the draw"));
    for page in [card, poster] {
        let closing = page.split_once("Enter by ").unwrap().1.split('<').next().unwrap();
        assert!(closing.contains("10:30") && closing.ends_with("(New York time)"), "{closing}");
    }
}
