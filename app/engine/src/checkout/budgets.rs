//! Tells a shop's managers how much of an offer's budget is spent.

use std::collections::HashMap;

use dibs_domain::{id::TemplateId, template::Template};
use dibs_infra::{Result, boxed};

use super::{context::CheckoutContext, store::Budgets};
use crate::{coupons::templates, shops::ManagerAuth};

/// Returns what a public code or an automatic offer has taken off the orders that are held or
/// confirmed. Another shop's template is `not_found`.
#[boxed]
pub async fn spent(cx: &CheckoutContext, auth: &ManagerAuth, template: TemplateId) -> Result<i64> {
    templates::get(&cx.coupons, auth, template).await?;
    Ok(Budgets::read(&mut *cx.infra.db.conn().await?, &[template]).await?.spent(template))
}

/// Returns what is left of the budget of each of the shop's templates among these that has one.
#[boxed]
pub async fn left(
    cx: &CheckoutContext,
    auth: &ManagerAuth,
    templates: &[&Template],
) -> Result<HashMap<TemplateId, i64>> {
    let mut left: HashMap<TemplateId, i64> = templates
        .iter()
        .filter(|it| it.shop == auth.shop().id)
        .filter_map(|it| Some((it.id, it.spec.budget?)))
        .collect();
    if !left.is_empty() {
        let ids = Vec::from_iter(left.keys().copied());
        let budgets = Budgets::read(&mut *cx.infra.db.conn().await?, &ids).await?;
        left.iter_mut().for_each(|(id, amount)| *amount -= budgets.spent(*id));
    }
    Ok(left)
}
