//! Which texts this installation can send, and to which numbers.

use std::time::Duration;

use dibs_domain::{refusal::Reason, shop::Shop, text_kind::TextKind};
use dibs_infra::{Result, boxed};

use super::store;
use crate::notify::context::NotifyContext;

/// Says whether texts have a provider. Every provider can send sign-in codes.
pub fn is_set_up(cx: &NotifyContext) -> bool {
    offers(cx, TextKind::Code)
}

/// Says whether texts of one kind can be sent. Aliyun sends only those that it has a template for.
pub fn offers(cx: &NotifyContext, kind: TextKind) -> bool {
    cx.sms.offers(kind)
}

/// Says whether a shop may use texts of one kind. A test shop's need no provider, except for codes,
/// which are really sent.
pub fn offers_for(cx: &NotifyContext, shop: &Shop, kind: TextKind) -> bool {
    offers(cx, kind) || (shop.is_test && kind != TextKind::Code)
}

/// True if the provider withholds sign-in codes too from a number that has replied STOP.
pub fn stop_blocks_codes(cx: &NotifyContext) -> bool {
    cx.sms.stop_blocks_codes()
}

/// Returns how long one node takes to send this many texts.
pub fn time_to_send(cx: &NotifyContext, texts: u32) -> Duration {
    cx.sms.time_for(texts)
}

/// Returns the countries that texts of one kind may go to: those that the operator has listed, or
/// else the shops' own. There are none for a kind that is not offered.
#[boxed]
pub async fn countries(cx: &NotifyContext, kind: TextKind) -> Result<Vec<String>> {
    if offers(cx, kind) { allowed_countries(cx).await } else { Ok(Vec::new()) }
}

/// Returns the same as [`countries`], for the kinds that [`offers_for`] allows a shop.
#[boxed]
pub async fn countries_for(cx: &NotifyContext, shop: &Shop, kind: TextKind) -> Result<Vec<String>> {
    if offers_for(cx, shop, kind) { allowed_countries(cx).await } else { Ok(Vec::new()) }
}

async fn allowed_countries(cx: &NotifyContext) -> Result<Vec<String>> {
    match &cx.sms.limits.countries {
        Some(listed) => Ok(listed.clone()),
        None => store::countries_of_shops(&mut *cx.infra.db.conn().await?).await,
    }
}

/// Refuses the field `to` unless a sign-in code may be texted to this number, which is in E.164
/// form. `shop_country` is that of the shop in whose name it is asked for, and may save a query.
#[boxed]
pub async fn check_number(
    cx: &NotifyContext,
    number: &str,
    shop_country: Option<&str>,
) -> Result<()> {
    match obstacle(cx, TextKind::Code, number, shop_country).await? {
        Some(reason) => Err(reason.at("to").into()),
        None => Ok(()),
    }
}

/// Returns the reason why a number may not be texted, if there is one.
pub(super) async fn obstacle(
    cx: &NotifyContext,
    kind: TextKind,
    number: &str,
    shop_country: Option<&str>,
) -> Result<Option<Reason>> {
    if !offers(cx, kind) {
        return Ok(Some(Reason::NoTexts));
    }
    obstacle_in_number(cx, number, shop_country).await
}

/// Returns the reason why no text of any kind may go to a number, if there is one.
pub(super) async fn obstacle_in_number(
    cx: &NotifyContext,
    number: &str,
    shop_country: Option<&str>,
) -> Result<Option<Reason>> {
    // A calling code would not do, since +1 is shared by countries whose texts cost far more.
    let Some(country) = dibs_lists::mobile_country(number) else {
        return Ok(Some(Reason::NotMobile));
    };
    let is_own = cx.sms.limits.countries.is_none() && shop_country == Some(country);
    let is_allowed = is_own || allowed_countries(cx).await?.iter().any(|it| it == country);
    Ok((!is_allowed).then_some(Reason::CountryNotTexted))
}
