//! Drafts the mail or the text that tells a buyer that their order has shipped.

use dibs_domain::{locale::Locale, order::Status};
use dibs_infra::Result;

use super::{address_store, jobs::MailShipped};
use crate::{
    goods::{
        GoodsContext,
        orders::{self, OrderDetails},
    },
    identity::{self, texting},
    notify::{mail::MailText, messages::Draft, texts::Wording},
    versions,
};

/// Writes the message that an order has shipped.
pub trait ShippingMail: Send + Sync {
    fn shipped(&self, language: Locale, placed: &OrderDetails) -> MailText;
    fn shipped_text(&self, language: Locale, placed: &OrderDetails) -> Wording;
}

/// Drafts the message with the tracking number as it is now, unless the order has been refunded.
pub async fn draft(
    cx: &GoodsContext,
    texts: &dyn ShippingMail,
    MailShipped { order: id, account }: MailShipped,
    is_text: bool,
) -> Result<Draft> {
    let found = orders::by_ids(&mut *cx.infra.db.conn().await?, &[id]).await?.pop();
    let Some(order) = found.filter(|it| it.state == Status::Paid) else {
        return Ok(Draft::Needless);
    };
    let placed = OrderDetails::of(cx, order).await?;
    let language = address_store::language(&mut *cx.infra.db.conn().await?, id).await?;
    let language = language.unwrap_or(placed.shop.language);
    // A corrected number is a new message, which must not be dropped as a repeat.
    let name = format!("shipped-{id}-{}", versions::of(&placed.parcel.tracking));
    if is_text {
        let wording = texts.shipped_text(language, &placed);
        return texting::text_from_shop(&cx.identity, name, (placed.shop.id, account), wording)
            .await;
    }
    let text = texts.shipped(language, &placed);
    identity::mail_from_shop(&cx.identity, name, (&*placed.shop, account), text).await
}
