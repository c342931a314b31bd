//! Starts the café's offers. Each is first looked for by its name, so none is made twice.

use dibs_domain::{
    id::{OfferId, SaleId, TemplateId},
    template::{State, Step},
};
use dibs_infra::{Result, boxed};
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{
    cafe::{self, Cafe, input},
    programme::{self, Calendar, ENDLESS, Kind, PRODUCTS, Planned},
};
use crate::{
    coupons::templates,
    distributions::{self, Sending, Upload},
    goods::{products, sales},
    ops::context::OpsContext,
    series,
};

const TEMPLATE: &str = "SELECT MIN(id) FROM templates WHERE shop_id = ? AND name = ?";
const SALE: &str = "SELECT MIN(id) FROM flash_sales WHERE shop_id = ? AND name = ?";
const PRODUCT: &str = "SELECT MIN(id) FROM products WHERE shop_id = ? AND name = ?";
const LIST: &str = "SELECT MIN(id) FROM distributions WHERE shop_id = ? AND file_name = ?";
const LIST_NAME: &str = "newsletter.csv";
const T_SHIRT: &str = "House T-shirt";
const READERS: usize = 40;

/// What customers can do with an offer that has started.
pub(super) enum Started {
    Drop(TemplateId),
    Code,
    List(TemplateId),
    Draw(TemplateId),
    Sale(Vec<OfferId>),
}

pub(super) async fn stock_shelves(cx: &OpsContext, cafe: &Cafe) -> Result<()> {
    for (sku, name, price) in PRODUCTS {
        if find(cx, cafe, PRODUCT, name).await?.is_none() {
            let fields = json!({ "sku": sku, "name": name, "price": price, "stock": 160 });
            products::create(&cx.goods, &cafe.auth, &input(fields)?, None).await?;
        }
    }
    if find(cx, cafe, PRODUCT, T_SHIRT).await?.is_none() {
        let fields = json!({
            "sku": "TEE", "name": T_SHIRT, "price": 2_800, "stock": 160,
            "description": "Heavy cotton, with our logo on the chest.\nIt runs a little large.",
            "sizes": [{ "label": "S" }, { "label": "M" }, { "label": "L" }],
        });
        products::create(&cx.goods, &cafe.auth, &input(fields)?, None).await?;
    }
    Ok(())
}

#[boxed]
pub(super) async fn start(
    cx: &OpsContext,
    cafe: &Cafe,
    calendar: &Calendar,
    plan: &Planned,
) -> Result<Started> {
    let mut fields = plan.fields.clone();
    if plan.last_day != ENDLESS && plan.kind != Kind::List {
        fields["closes_at"] = json!(calendar.at(plan.last_day, 20, 0)?.to_string());
    }
    Ok(match plan.kind {
        Kind::Drop => Started::Drop(publish(cx, cafe, plan.name, fields).await?),
        Kind::Draw => Started::Draw(publish(cx, cafe, plan.name, fields).await?),
        Kind::Code => publish(cx, cafe, plan.name, fields).await.map(|_| Started::Code)?,
        Kind::Sale => Started::Sale(open_sale(cx, cafe, plan.name, fields).await?),
        Kind::List => {
            let id = publish(cx, cafe, plan.name, fields).await?;
            send_list(cx, cafe, id).await?;
            Started::List(id)
        }
    })
}

/// Starts the offers that have no past: the deals, a drop every Friday, and one in two minutes.
#[boxed]
pub(super) async fn announce(cx: &OpsContext, cafe: &Cafe) -> Result<()> {
    for (name, fields) in programme::deals() {
        publish(cx, cafe, name, fields).await?;
    }
    let mut croissant = programme::free_coffee("A free croissant", 375, 30);
    croissant["who"] = json!("anyone");
    let model = draft(cx, cafe, "Croissant Friday", croissant).await?;
    let select = sqlx::query("SELECT 1 FROM series WHERE shop_id = ?").bind(cafe.auth.shop().id.0);
    let is_new = select.fetch_optional(&mut *cx.infra.db.conn().await?).await?.is_none();
    if is_new {
        let plan = json!({ "template_id": model, "weekdays": ["fri"], "time": "10:00", "stock": 30, "open_minutes": 120 });
        series::create(&cx.series, &cafe.auth, &input(plan)?, None).await?;
    }
    let mut coffee = programme::free_coffee("A free flat white", 450, 20);
    coffee["per_person"] = json!(1);
    coffee["who"] = json!("anyone");
    coffee["opens_at"] = json!((cx.infra.now() + SignedDuration::from_mins(2)).to_string());
    publish(cx, cafe, "Flat white, any size", coffee).await.map(drop)
}

pub(super) async fn draft(
    cx: &OpsContext,
    cafe: &Cafe,
    name: &str,
    fields: Value,
) -> Result<TemplateId> {
    if let Some(id) = find(cx, cafe, TEMPLATE, name).await? {
        return Ok(TemplateId(id));
    }
    let mut all = json!({ "name": name, "per_person": 1 });
    if fields.get("public_code").is_none() && fields["audience"] != "automatic" {
        all["valid_days"] = json!(7);
        all["terms"] = json!("One coupon a visit. Show it at the till before you pay.");
    }
    for (field, value) in fields.as_object().into_iter().flatten() {
        all[field] = value.clone();
    }
    Ok(templates::create(&cx.coupons, &cafe.auth, &input(all)?, None).await?.template.id)
}

pub(super) async fn publish(
    cx: &OpsContext,
    cafe: &Cafe,
    name: &str,
    fields: Value,
) -> Result<TemplateId> {
    let id = draft(cx, cafe, name, fields).await?;
    if templates::get(&cx.coupons, &cafe.auth, id).await?.template.state == State::Draft {
        templates::step(&cx.coupons, &cafe.auth, id, Step::Publish, None).await?;
    }
    Ok(id)
}

async fn open_sale(
    cx: &OpsContext,
    cafe: &Cafe,
    name: &str,
    mut fields: Value,
) -> Result<Vec<OfferId>> {
    fields["name"] = json!(name);
    fields["opens_at"] = json!((cx.infra.now() - SignedDuration::from_mins(1)).to_string());
    fields["pay_within_seconds"] = json!(24 * 60 * 60);
    let view = match find(cx, cafe, SALE, name).await? {
        Some(id) => sales::get(&cx.goods, &cafe.auth, SaleId(id)).await?,
        None => sales::create(&cx.goods, &cafe.auth, &input(fields)?, true, None).await?,
    };
    Ok(view.sale.offers.iter().map(|offer| offer.id).collect())
}

/// Sends a coupon to the newsletter's readers, without mail. Their domain is reserved for examples.
async fn send_list(cx: &OpsContext, cafe: &Cafe, template: TemplateId) -> Result<()> {
    if find(cx, cafe, LIST, LIST_NAME).await?.is_some() {
        return Ok(());
    }
    let mut rows = String::from("email\n");
    for name in cafe::names('_').iter().step_by(3).take(READERS) {
        rows += &format!("{name}@post.example\n");
    }
    let file = tempfile::NamedTempFile::new()?;
    tokio::fs::write(file.path(), rows).await?;
    let upload = Upload {
        template,
        file: file.path(),
        file_name: LIST_NAME,
        file_hash: &[],
        choice: dibs_lists::Choice::default(),
        sending: Some(Sending::default()),
    };
    let id = distributions::create(&cx.distributions, &cafe.auth, &upload, None).await?;
    distributions::deliver_at_once(&cx.distributions, &cafe.auth, id).await
}

pub(super) async fn find(
    cx: &OpsContext,
    cafe: &Cafe,
    select: &'static str,
    name: &str,
) -> Result<Option<u64>> {
    let select = sqlx::query_scalar(select).bind(cafe.auth.shop().id.0).bind(name);
    Ok(select.fetch_one(&mut *cx.infra.db.conn().await?).await?)
}
