//! Creates draft templates. Each function takes an optional idempotency key, and writes the
//! activity log in the same transaction as the draft.

use dibs_domain::{
    copy_name,
    id::{PictureId, TemplateId},
    own_code,
    spec::{Spec, TemplateInput},
    template::{State, Template},
};
use dibs_infra::{Error, Result, boxed, idempotency, public_ids};
use jiff::{SignedDuration, Unit};
use serde::Serialize;

use super::{locked::LockedTemplate, photos, reads, store, views::TemplateWithStock};
use crate::{
    coupons::CouponsContext,
    quotas,
    shops::{
        self, ManagerAuth,
        activity::{self, Event},
    },
};

const A_WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Makes a draft.
#[boxed]
pub async fn create(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    input: &TemplateInput,
    key: Option<&str>,
) -> Result<TemplateWithStock> {
    create_with_photo(cx, auth, input, None, key).await
}

/// Makes a draft that shows an [uploaded](photos::uploaded) photo.
#[boxed]
pub async fn create_with_photo(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    input: &TemplateInput,
    photo: Option<PictureId>,
    key: Option<&str>,
) -> Result<TemplateWithStock> {
    let (spec, total) = input.check(auth.shop())?;
    own_code::check_new(&spec, total)?;
    add(cx, auth, (spec, total, photo), Event::Created, key, input).await
}

/// Makes a draft like another template, with a name of its own and without the times that have passed.
#[boxed]
pub async fn duplicate(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    id: TemplateId,
    key: Option<&str>,
) -> Result<TemplateWithStock> {
    let TemplateWithStock { template: Template { mut spec, photo, .. }, stock } =
        reads::get(cx, auth, id).await?;
    let taken =
        store::names_of_copies(&mut *cx.infra.db.conn().await?, auth.shop().id, &spec.name).await?;
    spec.name = copy_name::next(&spec.name, &taken);
    let Spec { opens_at, closes_at, validity, .. } = &mut spec;
    for time in [opens_at, closes_at, &mut validity.from, &mut validity.until] {
        time.take_if(|time| *time <= cx.infra.now());
    }
    if spec.is_draw() && spec.closes_at.is_none() {
        // A draw must have a closing time. The merchant can change this one.
        let closing = cx.infra.now().round(Unit::Minute).map_err(Error::failed)? + A_WEEK;
        spec.validity.until.take_if(|until| *until <= closing);
        spec.closes_at = Some(closing);
    }
    // Own codes stay with the template that they were uploaded to.
    let total = if spec.own_codes.is_some() { 0 } else { stock.total };
    add(cx, auth, (spec, total, photo), Event::Duplicated, key, &("duplicate", id)).await
}

/// Stores a draft with a stock of `total`, and logs `event`. If `key` has been used for the same
/// `request`, it returns the template that was made then.
async fn add(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    (spec, total, photo): (Spec, u32, Option<PictureId>),
    event: Event,
    key: Option<&str>,
    request: &(impl Serialize + Sync),
) -> Result<TemplateWithStock> {
    let [id, activity_id] = cx.infra.ids.array().await?;
    let (id, shop) = (TemplateId(id), auth.shop().id);

    let mut tx = cx.infra.db.begin().await?;
    if let Some(first) = idempotency::earlier(&mut tx, shop.0, key, request, id.0).await? {
        drop(tx);
        return reads::get(cx, auth, TemplateId(first)).await;
    }
    quotas::COUPON_DRAFTS.require(&mut tx, shop.0, 1).await?;
    spec.check_not_over(cx.infra.now())?;
    // A copy can be mended as a draft, so it is not checked until it is published.
    if event == Event::Created {
        shops::guards::check(&cx.shops, &mut tx, shop, None, spec.guards).await?;
        if let Some(code) = &spec.public_code {
            store::check_code_free(&mut tx, shop, code).await?;
        }
    }
    let template = Template {
        id,
        shop,
        state: State::Draft,
        spec,
        photo,
        published_at: None,
        updated_at: None,
    };
    LockedTemplate::insert(&mut tx, template, total, cx.infra.now()).await?;
    activity::record(&mut tx, activity_id, auth, Some(id), event)?;
    public_ids::record(&mut tx, &[id.0]).await?;
    tx.commit().await?;
    photos::wait_until_served(photo).await;
    reads::get(cx, auth, id).await
}
