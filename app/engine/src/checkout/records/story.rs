//! All that is known of one redemption, and its refund by a manager.

use std::collections::HashMap;

use dibs_domain::{
    holder::Holder,
    id::RedemptionId,
    redemption::{Redemption, Refund},
    reference::Reference,
    refusal::Code,
};
use dibs_infra::{
    Result, boxed,
    db::{Columns, Conn},
    sql::Sql,
};
use jiff::Timestamp;

use super::record::{Record, with_names};
use crate::{
    checkout::{command::Verb, context::CheckoutContext, store, submit},
    columns::DomainColumns,
    identity::accounts,
    shops::BranchManagerAuth,
};

/// The reference of a manager's refund. Nothing is left after it, so a redemption has at most one.
const REST_REFERENCE: &str = "dibs:rest";

pub struct Story {
    pub record: Record,
    /// The customer's username, address, phone number or id, if the cart or a coupon names one.
    pub customer: Option<String>,
    /// The refunds, oldest first.
    pub refunds: Vec<(Timestamp, Refund)>,
    /// The names of the shop's products that are in the cart, by SKU.
    pub product_names: HashMap<String, String>,
}

#[boxed]
pub async fn story(
    cx: &CheckoutContext,
    auth: &BranchManagerAuth,
    id: RedemptionId,
) -> Result<Story> {
    let found = get(cx, auth, id).await?;
    let record = with_names(cx, vec![found]).await?.pop().ok_or(Code::NotFound)?;
    let (it, mut conn) = (&record.redemption, cx.infra.db.conn().await?);
    let skus = Vec::from_iter(it.price.lines.iter().map(|priced| priced.line.sku.as_str()));
    let select =
        Sql::new("SELECT sku, name FROM products WHERE shop_id = ").value(auth.shop().id.0);
    let mut product_names = HashMap::new();
    for row in select.then(" AND sku").among(skus).fetch(&mut conn).await? {
        product_names.insert(row.text("sku")?.to_owned(), row.text("name")?.to_owned());
    }
    let customer = customer(&mut conn, it).await?;
    let refunds = store::refunds::of_redemption(&mut conn, id).await?;
    Ok(Story { record, customer, refunds, product_names })
}

/// Refunds whatever has not been returned yet. A repeat does nothing.
#[boxed]
pub async fn refund_rest(
    cx: &CheckoutContext,
    auth: &BranchManagerAuth,
    id: RedemptionId,
) -> Result<()> {
    let it = get(cx, auth, id).await?;
    let lines = it.kept();
    if lines.is_empty() {
        return Ok(());
    }
    let verb = Verb::Refund { reference: Reference::parse(REST_REFERENCE, "ref")?, lines };
    submit::command(cx, auth, it.reference.as_str(), verb, None).await.map(drop)
}

async fn get(
    cx: &CheckoutContext,
    auth: &BranchManagerAuth,
    id: RedemptionId,
) -> Result<Redemption> {
    let it = store::get(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await?;
    if auth.works_at(it.branch) { Ok(it) } else { Err(Code::NotFound.into()) }
}

async fn customer(conn: &mut Conn, it: &Redemption) -> Result<Option<String>> {
    let mut holder = it.holder.clone();
    if let (None, Some(used)) = (&it.holder, it.uses.first()) {
        let select = sqlx::query("SELECT holder FROM coupons WHERE id = ?").bind(used.coupon.0);
        if let Some(row) = select.fetch_optional(&mut *conn).await? {
            holder = row.maybe_holder("holder")?;
        }
    }
    Ok(match holder {
        Some(Holder::Account(id)) => accounts::usernames(conn, &[id]).await?.remove(&id),
        Some(Holder::Email(name) | Holder::Phone(name) | Holder::Customer(name)) => Some(name),
        None => None,
    })
}
