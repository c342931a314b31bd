//! Deletes a draft, which is how a shop makes room for another.

use dibs_domain::{
    id::{ShopId, TemplateId},
    refusal::{Code, Reason},
    template::{State, Template},
};
use dibs_infra::{Result, boxed, db::Tx, sql::Sql};

use super::{photos, reads, row, store};
use crate::{
    coupons::CouponsContext,
    quotas,
    shops::{
        ManagerAuth,
        activity::{self, Event},
    },
    stock,
};

/// Deletes a draft with its stock, and lets go of its photo. It refuses one that a list, a series or
/// an upload of own codes names, since their pages show it.
#[boxed]
pub async fn delete_draft(cx: &CouponsContext, auth: &ManagerAuth, id: TemplateId) -> Result<()> {
    // Ownership is checked before the lock is taken, so that no shop can hold up another's drop.
    let shop = reads::get(cx, auth, id).await?.template.shop;
    let ([activity_id], mut tx) = (cx.infra.ids.array().await?, cx.infra.db.begin().await?);
    quotas::COUPON_DRAFTS.lock(&mut tx, shop.0);
    let (lock, _) = stock::lock(&mut tx, id).await?;
    let (draft, _) = store::current(&mut tx, id).await?;
    if draft.state != State::Draft {
        return Err(Code::Conflict.because(Reason::NotDraft).into());
    }
    if is_named(&mut tx, shop, id).await? {
        return Err(Code::Conflict.because(Reason::DraftInUse).into());
    }
    row::delete(&mut tx, &lock);
    stock::delete(&mut tx, &lock);
    let (name, photo) = (draft.spec.name.clone(), draft.photo);
    photos::replace(&mut tx, &Template { photo: None, ..draft }, photo).await?;
    activity::record(&mut tx, activity_id, auth, None, Event::DraftDeleted { name })?;
    tx.commit().await
}

/// Keeps a template from being deleted until `tx` ends, or refuses with `not_found` if it has been.
/// Whatever comes to name a template without taking its stock row's lock calls this.
pub async fn hold(tx: &mut Tx, shop: ShopId, id: TemplateId) -> Result<()> {
    quotas::COUPON_DRAFTS.lock(tx, shop.0);
    store::in_shop(tx, shop, id).await.map(drop)
}

async fn is_named(tx: &mut Tx, shop: ShopId, id: TemplateId) -> Result<bool> {
    let names_it =
        Sql::new(" WHERE shop_id = ").value(shop.0).then(" AND template_id = ").value(id.0);
    let select = Sql::new("SELECT 1 FROM distributions").part(&names_it);
    let select = select.then(" UNION SELECT 1 FROM series").part(&names_it);
    let select = select.then(" UNION SELECT 1 FROM own_code_uploads").part(&names_it);
    Ok(!select.fetch(tx).await?.is_empty())
}
