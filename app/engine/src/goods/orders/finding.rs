//! Finds orders for a shop's managers. One who is limited to branches gets those handed over there.

use dibs_domain::{
    code::{self, CouponCode},
    holder::Holder,
    id::{AccountId, OrderId, SaleId},
    list_filter::{Filter, FilterInput, MIN_PART_CHARS},
    order::Status,
    refusal::Code,
    shop::Shop,
};
use dibs_infra::{Page, Paged, Result, boxed, db::Columns, scan::Scan, sql::Sql};
use jiff::Timestamp;
use sqlx::Row;

use super::{
    details::{OrderDetails, with_details},
    reads, store,
};
use crate::{
    goods::GoodsContext,
    identity::{holders, links},
    shops::{BranchManagerAuth, ManagerAuth, StaffAuth},
};

/// The filter offers this many of a shop's sales.
const MAX_CHOICES: u32 = 100;

/// Lists the orders that a filter shows, newest first. They may come from the replica.
#[boxed]
pub async fn find(
    cx: &GoodsContext,
    auth: &BranchManagerAuth,
    input: &FilterInput,
    sale: Option<SaleId>,
    page: Page,
) -> Result<Paged<OrderDetails>> {
    let filter = check_filter(cx, auth, input, sale).await?;
    let buyers = match &filter.search {
        Some(typed) => buyers_named(cx, auth.shop(), typed).await?,
        None => Vec::new(),
    };
    let scan = &scan(auth, &filter, &buyers, sale, cx.infra.now());
    let read = |mut conn: Box<_>| async move { store::scan(&mut conn, scan, page).await };
    let _place = cx.infra.shares.for_report(auth.shop().id.0).await?;
    with_details(cx, cx.infra.read_from_replica(read).await?).await
}

/// Checks a filter for a caller who may be limited to branches, and that the sale is their shop's.
pub async fn check_filter(
    cx: &GoodsContext,
    auth: &BranchManagerAuth,
    input: &FilterInput,
    sale: Option<SaleId>,
) -> Result<Filter<Status>> {
    let filter = input.check::<Status>(auth.shop(), auth.branches())?;
    if let Some(sale) = sale {
        let select = sqlx::query("SELECT 1 FROM flash_sales WHERE id = ? AND shop_id = ?");
        let select = select.bind(sale.0).bind(auth.shop().id.0);
        select.fetch_optional(&mut *cx.infra.db.conn().await?).await?.ok_or(Code::NotFound)?;
    }
    Ok(filter)
}

/// Finds up to `limit` orders by a whole number, or among the newest that one page scans, by part of
/// a number, a buyer's name or a payment's reference.
#[boxed]
pub async fn search(
    cx: &GoodsContext,
    auth: &ManagerAuth,
    text: &str,
    limit: u32,
) -> Result<Vec<OrderDetails>> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let input = FilterInput { q: Some(text.to_owned()), ..FilterInput::default() };
    match find(cx, auth, &input, None, Page { after: None, limit }).await {
        Err(error) if error.code() == Some(Code::Invalid) => Ok(Vec::new()),
        found => Ok(found?.items),
    }
}

/// Returns the accounts that the shop is shown under this name, and the guests who have joined them.
async fn buyers_named(cx: &GoodsContext, shop: &Shop, typed: &str) -> Result<Vec<AccountId>> {
    let named = holders::with_shown_accounts(&cx.infra, shop, typed).await?;
    let accounts = Vec::from_iter(named.iter().filter_map(Holder::account));
    let mut buyers = Vec::new();
    for account in accounts {
        buyers.extend(links::with_guests(&mut *cx.infra.db.conn().await?, account).await?);
    }
    Ok(buyers)
}

fn scan(
    auth: &StaffAuth,
    filter: &Filter<Status>,
    buyers: &[AccountId],
    sale: Option<SaleId>,
    now: Timestamp,
) -> Scan {
    let number = filter.search.as_deref().map(CouponCode::read);
    let whole = number.as_ref().filter(|number| code::looks_random(number.as_str()));
    let source = Sql::new("orders FORCE INDEX ");
    let source = match (whole, sale) {
        (Some(number), _) => {
            let source = source.then("(by_code) WHERE code = ").value(number.as_str());
            source.then(" AND shop_id = ").value(auth.shop().id.0)
        }
        (None, Some(sale)) => source.then("(by_sale) WHERE sale_id = ").value(sale.0),
        (None, None) => source.then("(by_shop) WHERE shop_id = ").value(auth.shop().id.0),
    };
    let search = filter.search.as_deref().filter(|_| whole.is_none());
    let conditions = [
        search.map(|typed| matching(typed, buyers)),
        whole.and(sale).map(|sale| Sql::new("sale_id = ").value(sale.0)),
        filter.status.map(|status| having_status(status, now)),
        filter
            .branches
            .as_ref()
            .map(|ids| Sql::new("collected_branch_id").among(ids.iter().map(|id| id.0))),
    ];
    let conditions = conditions.into_iter().flatten().collect();
    let updated_since = filter.updated_since.map(|since| (store::changes(auth.shop().id), since));
    Scan { source, conditions, from: filter.from, until: filter.until, updated_since }
}

fn matching(typed: &str, buyers: &[AccountId]) -> Sql {
    let condition = Sql::new("payment_ref = ")
        .value(typed)
        .then(" OR account_id")
        .among(buyers.iter().map(|account| account.0));
    let part = CouponCode::read(typed).key();
    match part.chars().count() {
        ..MIN_PART_CHARS => condition,
        _ => condition.then(" OR INSTR(code, ").value(part).then(") > 0"),
    }
}

/// Returns the condition for a status as [`dibs_domain::order::Order::status`] gives it.
fn having_status(status: Status, now: Timestamp) -> Sql {
    let stored = Sql::new("state = ").value(<&str>::from(status));
    match status {
        Status::Unpaid => stored.then(" AND expires_at > ").value(now),
        Status::Expired => stored.then(" OR state = 'unpaid' AND expires_at <= ").value(now),
        _ => stored,
    }
}

/// Returns an order for its page, with the time at which it was cancelled or refunded, if that is known.
#[boxed]
pub async fn inspect(
    cx: &GoodsContext,
    auth: &BranchManagerAuth,
    id: OrderId,
) -> Result<(OrderDetails, Option<Timestamp>)> {
    let details = reads::at_own_branches(cx, auth, id).await?;
    let select = sqlx::query("SELECT voided_at FROM orders WHERE id = ?").bind(id.0);
    let row = select.fetch_one(&mut *cx.infra.db.conn().await?).await?;
    Ok((details, row.maybe_time("voided_at")?))
}

/// Names the sales by which the list can be narrowed: the newest, and the one that is `chosen`.
#[boxed]
pub async fn sale_choices(
    cx: &GoodsContext,
    auth: &BranchManagerAuth,
    chosen: Option<SaleId>,
) -> Result<Vec<(SaleId, String)>> {
    let select = Sql::new("SELECT id, name FROM flash_sales WHERE shop_id = ")
        .value(auth.shop().id.0)
        .then(" AND was_published ORDER BY id <=> ")
        .value(chosen.map(|id| id.0))
        .then(" DESC, id DESC LIMIT ");
    let rows = select.value(MAX_CHOICES).fetch(&mut *cx.infra.db.conn().await?).await?;
    rows.iter().map(|row| Ok((SaleId(row.try_get("id")?), row.text("name")?.to_owned()))).collect()
}
