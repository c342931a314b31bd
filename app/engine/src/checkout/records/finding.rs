//! Finds the redemptions that a filter shows.

use dibs_domain::{
    code::{self, CouponCode},
    id::{ShopId, TemplateId},
    list_filter::{Filter, FilterInput, MIN_PART_CHARS},
    redemption::Status,
};
use dibs_infra::{Page, Paged, Result, boxed, db::Columns, scan::Scan, sql::Sql};
use jiff::Timestamp;
use sqlx::Row;

use super::record::{Record, with_names};
use crate::coupons::CodeMatches;
use crate::{
    checkout::{context::CheckoutContext, store},
    shops::BranchManagerAuth,
};

/// The filter offers this many of a shop's templates.
const MAX_CHOICES: u32 = 100;
/// The most redemptions that are found for one coupon, which refunds may have freed many times.
const MAX_USES: u32 = 1_000;

/// Lists the redemptions that a filter shows, newest first. They may come from the replica.
#[boxed]
pub async fn find(
    cx: &CheckoutContext,
    auth: &BranchManagerAuth,
    input: &FilterInput,
    template: Option<TemplateId>,
    page: Page,
) -> Result<Paged<Record>> {
    let (shop, filter) = (auth.shop().id, check_filter(auth, input)?);
    let exact = match &filter.search {
        Some(typed) => exact_matches(cx, shop, typed).await?,
        None => Vec::new(),
    };
    let index = match (exact.is_empty(), &filter.branches) {
        (false, _) => "(PRIMARY)",
        (true, Some(_)) => "(newest_at_branch)",
        (true, None) => "(by_shop)",
    };
    let mut source =
        Sql::new("redemptions FORCE INDEX ").then(index).then(" WHERE shop_id = ").value(shop.0);
    if let Some(branches) = &filter.branches {
        source = source.then(" AND branch_id").among(branches.iter().map(|id| id.0));
    }
    if !exact.is_empty() {
        source = source.then(" AND id").among(&exact);
    }
    let conditions = [
        filter.search.as_deref().filter(|_| exact.is_empty()).map(matching),
        filter.status.map(|status| having_status(status, cx.infra.now())),
        template.map(using),
    ];
    let conditions = conditions.into_iter().flatten().collect();
    let updated_since = filter.updated_since.map(|since| (store::changes(shop), since));
    let scan = &Scan { source, conditions, from: filter.from, until: filter.until, updated_since };
    let read = |mut conn: Box<_>| async move { store::scan(&mut conn, scan, page).await };
    let _place = cx.infra.shares.for_report(shop.0).await?;
    let Paged { items, next } = cx.infra.read_from_replica(read).await?;
    Ok(Paged { items: with_names(cx, items).await?, next })
}

/// Checks a filter for a caller who may be limited to branches.
pub fn check_filter(auth: &BranchManagerAuth, input: &FilterInput) -> Result<Filter<Status>> {
    Ok(input.check(auth.shop(), auth.branches())?)
}

/// Finds the ids of the redemptions with this whole reference or issued code, however old they are.
async fn exact_matches(cx: &CheckoutContext, shop: ShopId, typed: &str) -> Result<Vec<u64>> {
    let mut select = Sql::new("SELECT id FROM redemptions FORCE INDEX (by_ref) WHERE shop_id = ")
        .value(shop.0)
        .then(" AND ref = ")
        .value(typed);
    let code = CouponCode::read(typed);
    if code::looks_random(code.as_str()) {
        let with_code = CodeMatches::read(&mut *cx.infra.db.conn().await?, &[&code]).await?;
        let of_code = |start: &'static str| {
            let select = Sql::new(start).then(" JOIN templates t ON t.id = c.template_id");
            select
                .then(" WHERE ")
                .part(&with_code.condition())
                .then(" AND t.shop_id = ")
                .value(shop.0)
        };
        let uses = of_code(
            "SELECT u.redemption_id FROM coupons c JOIN coupon_uses u ON u.coupon_id = c.id",
        );
        let hold = of_code("SELECT c.redemption_id FROM coupons c");
        select = select
            .followed_by(uses.then(" LIMIT ").value(MAX_USES))
            .followed_by(hold.then(" AND c.redemption_id IS NOT NULL"));
    }
    let rows = select.fetch(&mut *cx.infra.db.conn().await?).await?;
    rows.iter().map(|row| Ok(row.try_get(0)?)).collect()
}

/// Returns the condition that a reference or a code contains the text. A till's reference is random.
fn matching(typed: &str) -> Sql {
    let condition = Sql::new("NOT is_at_till AND INSTR(ref, ").value(typed).then(") > 0");
    let part = CouponCode::read(typed);
    match part.as_str().chars().count() {
        ..MIN_PART_CHARS => condition,
        _ => condition
            .then(" OR INSTR(CAST(JSON_EXTRACT(price, '$.codes[*].code') AS BINARY), ")
            .value(part.as_str())
            .then(") > 0"),
    }
}

fn using(template: TemplateId) -> Sql {
    let stored = format!(r#""template":"{template}""#);
    Sql::new("INSTR(CAST(uses AS BINARY), ").value(stored).then(") > 0")
}

/// Returns the condition for a status as [`dibs_domain::redemption::Redemption::status`] gives it.
fn having_status(status: Status, now: Timestamp) -> Sql {
    let stored = Sql::new("state = ").value(<&str>::from(status));
    match status {
        Status::Held => stored.then(" AND held_until > ").value(now),
        Status::Expired => stored.then(" OR held_until <= ").value(now),
        _ => stored,
    }
}

/// Names the templates by which the list can be narrowed: the newest, and the one that is `chosen`.
#[boxed]
pub async fn template_choices(
    cx: &CheckoutContext,
    auth: &BranchManagerAuth,
    chosen: Option<TemplateId>,
) -> Result<Vec<(TemplateId, String)>> {
    let select = Sql::new("SELECT id, name FROM templates WHERE shop_id = ")
        .value(auth.shop().id.0)
        .then(" AND state <> 'draft' ORDER BY id <=> ")
        .value(chosen.map(|id| id.0))
        .then(" DESC, id DESC LIMIT ");
    let rows = select.value(MAX_CHOICES).fetch(&mut *cx.infra.db.conn().await?).await?;
    rows.iter()
        .map(|row| Ok((TemplateId(row.try_get("id")?), row.text("name")?.to_owned())))
        .collect()
}
