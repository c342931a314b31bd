//! Writes a template to its row in `templates`, and reads it back.

use dibs_domain::{
    code::CouponCode,
    discount::Discount,
    id::{PictureId, ShopId, TemplateId},
    refusal::{Code, Reason, Refusal},
    spec::{OwnCodes, Spec, Validity, Value},
    template::{State, Template},
};
use dibs_infra::{
    Error, Result,
    cache::CacheKey,
    db::{Columns, Tx, Utc},
    inserted,
    sql::Sql,
};
use jiff::Timestamp;
use sqlx::{
    MySql, Row,
    mysql::{MySqlArguments, MySqlRow},
    query::Query,
};

use crate::{columns, stock::StockLock};

/// The `listed_until` of a drop that has no end. It is the year 3000, which no input reaches.
const NEVER: Timestamp = Timestamp::constant(32_503_680_000, 0);

/// The assignments that [`bind`] fills, in its order. A code stays under the `live_code` that it was
/// published with, until its template ends.
macro_rules! assignments {
    () => {
        "state = ?, name = ?, discount_kind = ?, amount = ?, basis_points = ?, min_spend = ?, \
         skus = ?, terms = ?, per_person = ?, audience = ?, opens_at = ?, closes_at = ?, \
         valid_from = ?, valid_hours = ?, valid_until = ?, published_at = ?, listed_until = ?, \
         rules = ?, public_code = ?, code_key = ?, live_code = IF(?, COALESCE(live_code, code_key), NULL), \
         who = ?, member_list_id = ?, verified_only = ?, proof_of_work = ?, \
         allocation = ?, expiry_notice_days = ?, valid_days = ?, \
         headline = ?, item_value = ?, photo_id = ?, product_names = ?, \
         discount = ?, conditions = ?, budget = ?, has_own_codes = ?, own_code_link = ?, updated_at = ?"
    };
}

pub async fn insert(tx: &mut Tx, template: &Template) -> Result<()> {
    let insert = concat!("INSERT INTO templates SET ", assignments!(), ", id = ?, shop_id = ?");
    bind(insert, template).bind(template.id.0).bind(template.shop.0).execute(&mut **tx).await?;
    Ok(())
}

/// Writes back a locked template. The first update that leaves the draft state also makes the
/// drop's random code. It refuses a public code that another of the shop's live templates has.
pub async fn update(tx: &mut Tx, lock: &StockLock, template: &Template) -> Result<()> {
    let id = TemplateId(lock.held_by(tx).0);
    tx.invalidate(TemplateKey(id));
    let update = concat!(
        "UPDATE templates SET ",
        assignments!(),
        ", drop_code = COALESCE(drop_code, ?) WHERE id = ?"
    );
    let drop_code = (template.state != State::Draft).then(|| rand::random::<[u8; 16]>().to_vec());
    match inserted(bind(update, template).bind(drop_code).bind(id.0).execute(&mut **tx).await)? {
        true => Ok(()),
        false => Err(code_taken().into()),
    }
}

/// Moves a template's time of change, for a change that is stored elsewhere. The caller holds its
/// stock row's lock.
pub async fn note_change(tx: &mut Tx, id: TemplateId) -> Result<()> {
    tx.invalidate(TemplateKey(id));
    let update = sqlx::query("UPDATE templates SET updated_at = UTC_TIMESTAMP(3) WHERE id = ?");
    update.bind(id.0).execute(&mut **tx).await?;
    Ok(())
}

/// Deletes a locked template's row, in a deferred statement.
pub fn delete(tx: &mut Tx, lock: &StockLock) {
    let id = TemplateId(lock.held_by(tx).0);
    tx.invalidate(TemplateKey(id));
    Sql::new("DELETE FROM templates WHERE id = ").value(id.0).defer(tx);
}

/// Returns the refusal for a public code that is already in use.
pub fn code_taken() -> Refusal {
    Code::Conflict.because(Reason::PublicCodeTaken).at("public_code")
}

/// Binds a template's values to a statement that starts with the placeholders of `assignments!`.
fn bind(statement: &'static str, template: &Template) -> Query<'static, MySql, MySqlArguments> {
    let Spec { value, validity, .. } = &template.spec;
    let spec = &template.spec;
    let (kind, amount, basis_points) = match value.discount {
        Discount::Amount(amount) => ("amount", Some(amount), None),
        Discount::Percent { basis_points, cap } => ("percent", cap, Some(basis_points)),
        Discount::FreeItem => ("free_item", None, None),
        Discount::Every { .. } => ("every", None, None),
        Discount::Tiers(_) => ("tiers", None, None),
        Discount::BuyGet(_) => ("buy_get", None, None),
        Discount::Price { .. } => ("price", None, None),
    };
    let is_in_columns = matches!(kind, "amount" | "percent" | "free_item");
    let is_listed = template.is_drop() && template.state != State::Ended;
    let code = spec.public_code.as_ref().map(|code| code.as_str().as_bytes());
    let product_names = Some(&value.product_names).filter(|names| !names.is_empty());
    sqlx::query(statement)
        .bind(<&str>::from(template.state))
        .bind(&spec.name)
        .bind(kind)
        .bind(amount)
        .bind(basis_points)
        .bind(value.min_spend)
        .bind(value.skus.join("\n"))
        .bind(&value.terms)
        .bind(spec.per_person)
        .bind(<&str>::from(spec.audience))
        .bind(spec.opens_at.map(Utc))
        .bind(spec.closes_at.map(Utc))
        .bind(validity.from.map(Utc))
        .bind(validity.hours)
        .bind(validity.until.map(Utc))
        .bind(template.published_at.map(Utc))
        .bind(is_listed.then(|| Utc(spec.ends_at().unwrap_or(NEVER))))
        .bind(serde_json::json!(value.rules).to_string())
        .bind(code)
        .bind(spec.public_code.as_ref().map(|code| code.key().into_bytes()))
        .bind(matches!(template.state, State::Published | State::Paused))
        .bind(<&str>::from(spec.guards.who))
        .bind(spec.guards.member_list.map(|id| id.0))
        .bind(spec.guards.verified_only)
        .bind(spec.guards.proof_of_work)
        .bind(<&str>::from(spec.allocation))
        .bind(spec.expiry_notice_days)
        .bind(validity.days)
        .bind(&spec.headline)
        .bind(spec.item_value)
        .bind(template.photo.map(|id| id.0))
        .bind(product_names.map(|names| serde_json::json!(names).to_string()))
        .bind((!is_in_columns).then(|| serde_json::json!(value.discount).to_string()))
        .bind(
            (!value.conditions.is_empty()).then(|| serde_json::json!(value.conditions).to_string()),
        )
        .bind(spec.budget)
        .bind(spec.own_codes.is_some())
        .bind(spec.own_codes.as_ref().and_then(|own| own.link.as_deref()))
        .bind(template.updated_at.map(Utc))
}

pub fn from_row(row: &MySqlRow) -> Result<Template> {
    let stored = (row.text("discount_kind")?, row.try_get("amount")?, row.try_get("basis_points")?);
    let discount = match stored {
        ("amount", Some(amount), _) => Discount::Amount(amount),
        ("percent", cap, Some(basis_points)) => Discount::Percent { basis_points, cap },
        ("free_item", ..) => Discount::FreeItem,
        _ => row.json("discount")?,
    };
    let product_names = row.maybe_text("product_names")?.map(serde_json::from_str).transpose();
    let conditions = row.maybe_text("conditions")?.map(serde_json::from_str).transpose();
    let own_codes = OwnCodes { link: row.maybe_text("own_code_link")?.map(str::to_owned) };
    let spec = Spec {
        name: row.try_get("name")?,
        headline: row.try_get("headline")?,
        item_value: row.try_get("item_value")?,
        value: Value {
            discount,
            min_spend: row.try_get("min_spend")?,
            skus: row.text("skus")?.lines().map(str::to_owned).collect(),
            product_names: product_names.map_err(Error::failed)?.unwrap_or_default(),
            terms: row.try_get("terms")?,
            rules: row.json("rules")?,
            conditions: conditions.map_err(Error::failed)?.unwrap_or_default(),
        },
        budget: row.try_get("budget")?,
        own_codes: row.try_get::<bool, _>("has_own_codes")?.then_some(own_codes),
        per_person: row.try_get("per_person")?,
        audience: row.word("audience")?,
        allocation: row.word("allocation")?,
        expiry_notice_days: row.try_get("expiry_notice_days")?,
        guards: columns::guards(row)?,
        public_code: row.maybe_text("public_code")?.map(CouponCode::read),
        opens_at: row.maybe_time("opens_at")?,
        closes_at: row.maybe_time("closes_at")?,
        validity: Validity {
            from: row.maybe_time("valid_from")?,
            hours: row.try_get("valid_hours")?,
            days: row.try_get("valid_days")?,
            until: row.maybe_time("valid_until")?,
        },
    };
    Ok(Template {
        id: TemplateId(row.try_get("id")?),
        shop: ShopId(row.try_get("shop_id")?),
        state: row.word("state")?,
        spec,
        photo: row.maybe_id("photo_id", PictureId)?,
        published_at: row.maybe_time("published_at")?,
        updated_at: row.maybe_time("updated_at")?,
    })
}

/// The key of a published template's entries in Redis and in the local cache.
#[derive(Clone, Copy)]
pub struct TemplateKey(pub TemplateId);

impl CacheKey for TemplateKey {
    fn redis_name(&self) -> Option<String> {
        Some(format!("template:{{{}}}", self.0))
    }
}
