//! Makes every type of event happen, and looks for each by webhook and by polling.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use dibs_engine::shops::webhooks;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::{expire, ids, read_all};
use crate::support::{App, Checkout, DropUnderTest, Receiver, Shop, cart, eventually, in_minutes};

/// A shop's own system, which both receives webhooks and polls.
struct Poller<'a> {
    shop: &'a Shop,
    receiver: &'a Receiver,
    began: Timestamp,
    /// The time just after each record's last known change.
    since: HashMap<String, Timestamp>,
    heard: BTreeSet<&'static str>,
}

impl Poller<'_> {
    /// Checks that a record has changed since it was last seen, and not since then. Returns it.
    async fn finds(&mut self, list: &str, id: &str) -> Value {
        let shop = self.shop;
        let query = |since: Timestamp| format!("{list}?updated_since={since}");
        let since = self.since.get(id).copied().unwrap_or(self.began);
        let poll =
            async || read_all(shop, &query(since)).await.into_iter().find(|it| it["id"] == id);
        eventually(&format!("{id} moved in {list}"), async || poll().await.is_some()).await;
        let found = poll().await.unwrap();
        let time: Timestamp = found["updated_at"].as_str().unwrap().parse().unwrap();
        let later = time + Duration::from_millis(1);
        assert!(
            time >= since && !ids(shop, &query(later)).await.contains(&id.to_owned()),
            "{found}"
        );
        self.since.insert(id.to_owned(), later);
        found
    }

    /// Waits for a message about a record, and checks that polling finds the same change.
    async fn hears(&mut self, topic: &'static str, list: &str, id: &str) -> Value {
        let receiver = self.receiver;
        let subject = if topic.starts_with("draw.") { "template_id" } else { "id" };
        let item = async || {
            receiver.messages(topic, 1).await.concat().into_iter().find(|it| it[subject] == id)
        };
        eventually(topic, async || item().await.is_some()).await;
        let (item, found) = (item().await.unwrap(), self.finds(list, id).await);
        assert!(item.get("updated_at").is_none_or(|time| *time == found["updated_at"]), "{item}");
        assert_fits_its_schema(topic, &item);
        self.heard.insert(topic);
        item
    }
}

fn assert_fits_its_schema(topic: &str, item: &Value) {
    let topic = webhooks::topics().into_iter().find(|it| <&str>::from(it) == topic).unwrap();
    let payload = topic.payload();
    let named = Map::from_iter(payload.schemas.iter().map(|(name, it)| (name.clone(), json!(it))));
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:items", json!({ "components": { "schemas": named } })).unwrap();
    let location = format!("urn:items#/components/schemas/{}", payload.item);
    let schema = compiler.compile(&location, &mut schemas).unwrap();
    assert_eq!(schemas.validate(item, schema).map_err(|it| format!("{it:#}")), Ok(()));
}

/// Takes a template, its coupon, a redemption and a distribution through their changes.
async fn change_coupons(it: &mut Poller<'_>, app: &App, late: &App) {
    let (shop, checkout) = (it.shop, it.shop.checkout().await);
    let template = shop.draft(json!({})).await;
    it.hears("template.created", "templates", &template.id).await;
    template.step("publish").await.expect(200);
    it.hears("template.published", "templates", &template.id).await;
    template.restock(5).await.expect(200);
    assert_eq!(it.hears("template.updated", "templates", &template.id).await["stock"], 15);

    let giver = DropUnderTest { owner: shop.owner.at(&late.url), ..template.clone() };
    let coupon = giver.give("customer:1").await.expect(201);
    let (id, code) = (coupon.field("id"), coupon.field("code"));
    it.hears("coupon.issued", "coupons", &id).await;
    let holder = Checkout { client: checkout.client.at(&late.url), shop: shop.path.clone() };
    let redemption = holder.hold("1", cart(&[&code], &[1000])).await.expect(201).field("id");
    it.finds("redemptions", &redemption).await;
    assert_eq!(it.finds("coupons", &id).await["status"], "held");
    checkout.end("1", "confirm").await.expect(200);
    it.hears("redemption.confirmed", "redemptions", &redemption).await;
    assert_eq!(it.finds("coupons", &id).await["status"], "used");
    checkout.refund("1", "r", &[("a", 1)]).await.expect(201);
    it.hears("redemption.refunded", "redemptions", &redemption).await;
    assert_eq!(it.finds("coupons", &id).await["status"], "unused");
    app.sql(&expire(&id)).await;
    it.hears("coupon.expired", "coupons", &id).await;
    shop.owner.post(&format!("{}/coupons/{id}/revoke", shop.path), json!({})).await.expect(200);
    it.hears("coupon.revoked", &format!("templates/{}/coupons", template.id), &id).await;

    let list = template.send("ana@example.com", &[("draft", "true")]).await;
    let id = list.path.rsplit('/').next().unwrap();
    list.wait_until_read().await;
    it.finds("distributions", id).await;
    shop.owner.post(&format!("{}/send", list.path), json!({})).await.expect(200);
    it.hears("distribution.finished", "distributions", id).await;

    for (step, topic) in
        [("pause", "template.paused"), ("resume", "template.resumed"), ("end", "template.ended")]
    {
        template.step(step).await.expect(200);
        it.hears(topic, "templates", &template.id).await;
    }
}

async fn change_draws(it: &mut Poller<'_>, app: &App) {
    let fields = json!({ "allocation": "draw", "closes_at": in_minutes(60) });
    let (called_off, drawn) =
        (it.shop.publish(fields.clone()).await, it.shop.publish(fields).await);
    it.finds("templates", &called_off.id).await;
    it.finds("templates", &drawn.id).await;
    called_off.step("end").await.expect(200);
    assert_eq!(it.hears("draw.cancelled", "templates", &called_off.id).await["seed"], Value::Null);

    // An edit would itself move the time.
    app.sql(&format!("UPDATE templates SET closes_at = UTC_TIMESTAMP(3) WHERE id = {}", drawn.id))
        .await;
    eventually("it was drawn", async || {
        app.sql("UPDATE jobs SET run_at = UTC_TIMESTAMP(3) WHERE run_at > UTC_TIMESTAMP() + INTERVAL 1 MINUTE").await;
        app.count("SELECT COUNT(*) FROM draws WHERE state = 'drawn'").await == 1
    })
    .await;
    let result = it.hears("draw.drawn", "templates", &drawn.id).await;
    let public = it.shop.owner.get(&format!("/drops/{}/draw", drawn.id)).await;
    assert_eq!(result["seed"], public.field("seed"));
}

async fn change_orders(it: &mut Poller<'_>, app: &App, late: &App) {
    let (shop, checkout, buyer) = (it.shop, it.shop.checkout().await, app.shopper().await);
    let fields = json!({ "opens_at": in_minutes(-5), "delivery": "shipping", "ships_to": ["US"] });
    let sale = shop.sale(&[("A", 9, 3)], fields).await;
    let sale_id = sale.path.rsplit('/').next().unwrap();
    it.finds("flash-sales", sale_id).await;
    let buy = async || {
        let ticket = sale.ticket(&buyer, 0).await.expect(201).field("ticket");
        sale.order(&buyer.at(&late.url), 0, &ticket, 1).await.expect(201)
    };
    let (shipped, cancelled, lapsed) = (buy().await, buy().await, buy().await);
    for order in [&shipped, &cancelled, &lapsed] {
        it.hears("order.created", "orders", &order.field("id")).await;
    }
    checkout.settle(&cancelled, "cancel").await.expect(200);
    it.hears("order.cancelled", "orders", &cancelled.field("id")).await;
    app.lapse(&lapsed).await;
    it.hears("order.expired", "orders", &lapsed.field("id")).await;

    let id = shipped.field("id");
    let address = json!({ "name": "Ana Ruiz", "lines": ["1 Elm St"], "city": "Albany", "region": "NY", "postal_code": "12207", "country": "US" });
    buyer.put(&format!("/orders/{id}/address"), address).await.expect(200);
    it.finds("orders", &id).await;
    for (how, topic) in [("pay 1", "order.paid"), ("fulfil", "order.fulfilled")] {
        checkout.settle(&shipped, how).await.expect(200);
        it.hears(topic, "orders", &id).await;
    }
    let tracking = json!({ "carrier": "UPS", "tracking": "1Z999" });
    shop.owner.put(&format!("{}/orders/{id}/tracking", shop.path), tracking).await.expect(200);
    assert_eq!(it.hears("order.tracking_updated", "orders", &id).await["tracking"], "1Z999");
    checkout.settle(&shipped, "refund").await.expect(200);
    it.hears("order.refunded", "orders", &id).await;

    let more = json!({ "sku": "A", "quantity": 1 });
    shop.owner.post(&format!("{}/restock", sale.path), more).await.expect(200);
    it.finds("flash-sales", sale_id).await;
    sale.step("cancel").await.expect(200);
    it.finds("flash-sales", sale_id).await;
}

#[tokio::test]
async fn every_announced_change_moves_the_time_and_fits_its_schema() {
    let (receiver, app) = Receiver::with_app().await;
    // What this node makes has ids that are a minute old, so only the record of changes finds it.
    let (late, shop) = (app.node(-1).await, app.shop().await);
    receiver.subscribe(&shop, "ok", &[]).await.expect(201);
    let began = Timestamp::now() - Duration::from_secs(1);
    let mut poller = Poller {
        shop: &shop,
        receiver: &receiver,
        began,
        since: HashMap::new(),
        heard: BTreeSet::new(),
    };
    Box::pin(change_coupons(&mut poller, &app, &late)).await;
    Box::pin(change_draws(&mut poller, &app)).await;
    Box::pin(change_orders(&mut poller, &app, &late)).await;
    let all = BTreeSet::from_iter(webhooks::topics().into_iter().map(<&'static str>::from));
    assert_eq!(poller.heard, all);
}
