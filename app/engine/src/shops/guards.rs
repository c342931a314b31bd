//! Checks that a shop can ask of its shoppers what a drop's or a sale's guards ask.

use dibs_domain::{guards::Guards, id::ShopId, refusal::Reason, who::Who};
use dibs_infra::{Result, db::Conn};

use super::{context::ShopsContext, members};
use crate::notify::texts;

/// Refuses a member list that is not the shop's, and a new choice of `phone` where no text can be
/// sent. `saved` are the guards that are being edited, whose `who` may always stay.
pub async fn check(
    cx: &ShopsContext,
    conn: &mut Conn,
    shop: ShopId,
    saved: Option<Guards>,
    wanted: Guards,
) -> Result<()> {
    let is_new_choice = saved.is_none_or(|saved| saved.who != wanted.who);
    if wanted.who == Who::Phone && is_new_choice && !texts::is_set_up(&cx.notify) {
        return Err(Reason::PhoneNeedsTexts.at("who").into());
    }
    match wanted.member_list {
        Some(list) => members::require_list(conn, shop, list).await,
        None => Ok(()),
    }
}
