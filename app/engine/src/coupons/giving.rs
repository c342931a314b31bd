//! Gives one coupon to a person whom a manager names as she would to a colleague.

use dibs_domain::{
    coupon::Coupon,
    holder::Holder,
    id::TemplateId,
    reference::Reference,
    refusal::{At, Reason},
    shop::Shop,
    template::{State, Step},
    text,
};
use dibs_infra::{Result, boxed};
use serde::Deserialize;

use super::{
    context::CouponsContext,
    direct::{self, Gift},
    templates,
};
use crate::{identity::holders, shops::ManagerAuth};

/// The fields of "Give a coupon", as they were typed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GiftForm {
    pub template: String,
    /// An address, a phone number, a username or a customer id.
    pub to: String,
    /// Says which of those `to` is: `email`, `phone`, `username` or `customer`. Empty has it guessed.
    pub kind: String,
    /// Present if the coupon is to be mailed.
    pub notify: Option<String>,
    /// The form's idempotency key.
    pub once: String,
}

/// Gives the coupon, or returns the one that the same form has already given. A private draft is
/// published first, which shows it to nobody else.
#[boxed]
pub async fn give(cx: &CouponsContext, auth: &ManagerAuth, form: &GiftForm) -> Result<Coupon> {
    let holder = recipient(cx, auth.shop(), form).await?;
    let id = form.template.parse::<TemplateId>().map_err(|_| Reason::Required).at("template_id")?;
    let reference = format!("given:{}", Reference::parse(&form.once, "once")?.as_str());
    let template = templates::get(cx, auth, id).await?.template;
    if template.state == State::Draft && template.may_be_given() {
        templates::step(cx, auth, id, Step::Publish, None).await?;
    }
    let notify = Some(form.notify.is_some());
    let gift = Gift { template_id: id.to_string(), holder: holder.to_string(), notify };
    Ok(direct::issue(cx, auth, &reference, &gift).await?.value)
}

/// Reads whom the coupon is for. It never guesses a customer id, since any typing error is one.
async fn recipient(cx: &CouponsContext, shop: &Shop, form: &GiftForm) -> Result<Holder> {
    let typed = text::filled(&form.to).ok_or(Reason::Required).at("holder")?;
    if !form.kind.is_empty() {
        return holders::read(&cx.infra, shop, &format!("{}:{typed}", form.kind)).await;
    }
    let likeliest = holders::readings(&cx.infra, shop, typed).await?.into_iter().next();
    let reason = match likeliest {
        Some(holder) if !matches!(holder, Holder::Customer(_)) => return Ok(holder),
        _ if typed.contains(['@', '＠']) => Reason::NotEmail,
        _ if typed.contains(char::is_alphabetic) => Reason::UnknownAccount,
        _ => Reason::NotPhone,
    };
    Err(reason.at("holder").into())
}
