//! Issues one coupon to one holder, for a shop's own system or for a manager.

use dibs_domain::{
    coupon::Coupon,
    id::{CouponId, TemplateId},
    reference::Reference,
    refusal::{Code, Reason},
    shop::suspended,
    spec::Audience,
    template::State,
};
use dibs_infra::{Result, boxed, idempotency::Put};
use serde::Deserialize;

use super::{
    context::CouponsContext,
    issuing::{ExtraLookup, Issuing},
    jobs::MailCoupon,
    store::{self, Source, refs},
    templates,
};
use crate::{
    identity::holders,
    notify::messages::{self, Mailing},
    shops::ManagerAuth,
};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Gift {
    pub(super) template_id: String,
    pub(super) holder: String,
    /// Emails the coupon, if its holder is an address or an account that has verified one.
    pub(super) notify: Option<bool>,
}

/// Issues a coupon under the shop's own `reference`. Repeating the request returns the same coupon.
/// The claim window and a pause restrict only shoppers' claims, so they don't stop this.
#[boxed]
pub async fn issue(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    reference: &str,
    gift: &Gift,
) -> Result<Put<Coupon>> {
    let (shop, reference) = (auth.shop(), Reference::parse(reference, "ref")?);
    let template: TemplateId = gift.template_id.parse().map_err(|_| Code::NotFound)?;
    templates::get(cx, auth, template).await?;
    let holder = holders::read(&cx.infra, shop, &gift.holder).await?;
    let id = CouponId(cx.infra.ids.array::<1>().await?[0]);

    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = refs::earlier(&mut tx, shop.id, &reference, id).await? {
        let first = store::by_ids(&mut tx, &[first]).await?.pop();
        let same = first.filter(|first| first.template == template && first.holder == Some(holder));
        return Ok(Put {
            value: same.ok_or(Code::Conflict.because(Reason::RefReused))?,
            is_new: false,
        });
    }
    let mut issuing =
        Issuing::lock(&mut tx, template, std::slice::from_ref(&holder), ExtraLookup::Nothing)
            .await?;
    let refuse = |code: Code, reason| Err(code.because(reason).at("template_id").into());
    match &issuing.template {
        _ if issuing.is_shop_suspended => return Err(suspended().into()),
        template if template.spec.public_code.is_some() => {
            return refuse(Code::Conflict, Reason::PublicCodeNotIssued);
        }
        template if template.spec.audience == Audience::Automatic => {
            return refuse(Code::Conflict, Reason::AutomaticNotIssued);
        }
        template if template.spec.is_draw() => {
            return refuse(Code::Conflict, Reason::OnlyToWinners);
        }
        template if template.state == State::Draft => {
            return refuse(Code::Conflict, Reason::NotPublished);
        }
        template if template.state == State::Ended => {
            return refuse(Code::Closed, Reason::AlreadyEnded);
        }
        template if !template.can_be_sent(issuing.now) => {
            return refuse(Code::Closed, Reason::ExpiredByThen);
        }
        _ => {}
    }
    let coupon = issuing.issue(id, Some(&holder), Source::Api)?;
    issuing.write(&mut tx)?;
    if gift.notify == Some(true) && holder.may_have_address() {
        let mails = vec![MailCoupon { coupon: id }];
        messages::queue(&mut tx, Mailing::about(template.0, shop.id), mails).await?;
    }
    tx.commit().await?;
    Ok(Put { value: coupon, is_new: true })
}
