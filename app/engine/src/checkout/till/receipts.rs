//! A redemption as the till shows it, and undoing one.

use dibs_domain::{
    id::RedemptionId, redemption::Redemption, staff::Permission, template::Template,
};
use dibs_infra::{Result, boxed};

use crate::{
    checkout::{command::Verb, context::CheckoutContext, store, submit},
    coupons::templates,
    identity::accounts,
    shops::StaffAuth,
};

/// A redemption as the till shows it.
pub struct Receipt {
    pub redemption: Redemption,
    /// The template of the redemption's first coupon, if it has any.
    pub template: Option<Template>,
    /// The cashier's username, or `None` if the shop's own checkout redeemed it.
    pub cashier: Option<String>,
}

#[boxed]
pub async fn receipt(cx: &CheckoutContext, auth: &StaffAuth, id: RedemptionId) -> Result<Receipt> {
    let mut conn = cx.infra.db.conn().await?;
    let redemption = store::get(&mut conn, auth.shop().id, id).await?;
    let names = accounts::usernames(&mut conn, redemption.account.as_slice()).await?;
    let template = match redemption.uses.first() {
        Some(used) => Some(templates::current(&mut conn, used.template).await?.0),
        None => None,
    };
    Ok(Receipt {
        redemption: redemption.at(cx.infra.now()),
        template,
        cashier: names.into_values().next(),
    })
}

/// Undoes a recent redemption at the till, and restores its coupon. Staff who are limited to
/// branches can undo only those branches'.
#[boxed]
pub async fn undo(cx: &CheckoutContext, auth: &StaffAuth, id: RedemptionId) -> Result<()> {
    let redemption = store::get(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await?;
    auth.require_at(Permission::Till, redemption.branch)?;
    submit::command(cx, auth, redemption.reference.as_str(), Verb::Undo, None).await.map(drop)
}
