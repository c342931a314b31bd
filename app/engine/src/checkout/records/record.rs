//! Adds to redemptions the names by which people know their parts.

use dibs_domain::{id::TemplateId, redemption::Redemption};
use dibs_infra::Result;

use crate::{
    checkout::{context::CheckoutContext, store},
    identity::accounts,
};

/// A redemption, with its state brought up to now.
pub struct Record {
    pub redemption: Redemption,
    /// The username of the member of staff who made it, if any.
    pub cashier: Option<String>,
    /// The names of its coupons' templates and its automatic offers, in the order of its uses.
    pub coupon_names: Vec<String>,
}

pub async fn with_names(cx: &CheckoutContext, found: Vec<Redemption>) -> Result<Vec<Record>> {
    let mut conn = cx.infra.db.conn().await?;
    let cashiers = Vec::from_iter(found.iter().filter_map(|it| it.account));
    let cashiers = accounts::usernames(&mut conn, &cashiers).await?;
    let used = Vec::from_iter(found.iter().flat_map(|it| &it.uses).map(|used| used.template));
    let names = store::redemptions::template_names(&mut conn, &used).await?;
    let name = |id: TemplateId| names.get(&id).cloned().unwrap_or_default();
    let record = |it: Redemption| Record {
        cashier: it.account.and_then(|id| cashiers.get(&id).cloned()),
        coupon_names: it.uses.iter().map(|used| name(used.template)).collect(),
        redemption: it.at(cx.infra.now()),
    };
    Ok(found.into_iter().map(record).collect())
}
