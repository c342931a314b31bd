//! A shop's hand in single coupons: issuing one, finding them, and revoking them.

pub(crate) mod expiry;
pub(crate) mod revoking;

use dibs_domain::{
    code::CouponCode,
    coupon::Coupon,
    id::{CouponId, TemplateId},
    reference::Reference,
    refusal::{At, Code, Reason},
    staff::Power,
    template::State,
    text,
};
use serde::Deserialize;

pub use self::revoking::revoke;
use super::{
    checkout::Put,
    holders,
    issuing::{Issuing, Origin},
    publishing::{self, Held},
};
use crate::{
    Engine, ManagerAuth, Page, Paged, Result, StaffAuth,
    owners::{
        coupons::{self, Source, refs, search},
        stock,
    },
};

#[derive(Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Gift {
    template_id: String,
    holder: String,
}

#[derive(Default, Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Search {
    pub holder: Option<String>,
    pub code: Option<String>,
}

/// The claim window and a pause bind only grabs, so they don't stop this.
pub async fn issue(
    engine: &Engine,
    auth: &ManagerAuth,
    reference: &str,
    gift: &Gift,
) -> Result<Put<Coupon>> {
    let (shop, reference) = (auth.shop(), Reference::parse(reference, "ref")?);
    let template: TemplateId = gift.template_id.parse().map_err(|_| Code::NotFound)?;
    publishing::get(engine, auth, template).await?;
    let holder = holders::read(engine, shop, &gift.holder).await?;
    let id = CouponId(engine.ids.array::<1>().await?[0]);

    let mut tx = engine.db.begin().await?;
    if let Some(first) = refs::earlier(&mut tx, shop.id, &reference, id).await? {
        let first = coupons::by_ids(&mut tx, &[first]).await?.pop();
        let same = first.filter(|first| first.template == template && first.holder == Some(holder));
        return Ok(Put {
            it: same.ok_or(Code::Conflict.because(Reason::RefReused))?,
            is_new: false,
        });
    }
    let mut issuing =
        Issuing::lock(&mut tx, template, std::slice::from_ref(&holder), Origin::Shop).await?;
    let refuse = |code: Code, reason| Err(code.because(reason).at("template_id").into());
    match &issuing.template {
        it if it.spec.public_code.is_some() => {
            return refuse(Code::Conflict, Reason::PublicCodeNotIssued);
        }
        it if it.spec.is_draw() => return refuse(Code::Conflict, Reason::OnlyToWinners),
        it if it.state == State::Draft => return refuse(Code::Conflict, Reason::NotPublished),
        it if it.state == State::Ended => return refuse(Code::Closed, Reason::AlreadyEnded),
        it if !it.can_be_sent(issuing.now) => return refuse(Code::Closed, Reason::ExpiredByThen),
        _ => {}
    }
    let coupon = issuing.issue(id, Some(&holder), Source::Api)?;
    issuing.write(&mut tx).await?;
    tx.commit().await?;
    stock::forget(engine, template);
    coupons::wallet::forget(engine, coupon.wallet.as_slice()).await;
    Ok(Put { it: coupon, is_new: true })
}

/// A checkout may ask for one customer's or one code's. All of them are for managers.
pub async fn find(
    engine: &Engine,
    auth: &StaffAuth,
    search: &Search,
    page: Page,
) -> Result<Paged<Held>> {
    auth.require(Power::Checkout)?;
    // In a query string, a phone number's plus arrives as a space unless it was encoded.
    let holder = search.holder.as_ref().map(|named| named.replace("phone: ", "phone:+"));
    let holder = holders::maybe(engine, auth.shop(), holder.as_deref()).await?;
    let code = search.code.as_deref().and_then(text::filled).map(CouponCode::offered);
    let (shop, mut conn) = (auth.shop().id, engine.db.conn().await?);
    let found = match (holder.as_ref(), code.transpose().at("code")?.as_ref()) {
        (None, None) => {
            auth.require(Power::Manage)?;
            search::all(&mut conn, shop, page).await?
        }
        filters => search::matching(&mut conn, shop, filters, page).await?,
    };
    publishing::with_usernames(&mut conn, found).await
}
