//! What a merchant sees of the uploads of own codes.

use dibs_domain::id::{OwnCodeUploadId, TemplateId};
use dibs_infra::{Page, Paged, Result, boxed};

use super::{
    store::{
        failures::{Failure, of_upload},
        uploads,
    },
    upload::OwnCodeUpload,
};
use crate::{
    coupons::{context::CouponsContext, templates},
    shops::ManagerAuth,
};

#[boxed]
pub async fn get(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    id: OwnCodeUploadId,
) -> Result<OwnCodeUpload> {
    uploads::get(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await
}

/// Lists a template's uploads, newest first.
#[boxed]
pub async fn list(
    cx: &CouponsContext,
    auth: &ManagerAuth,
    template: TemplateId,
    page: Page,
) -> Result<Paged<OwnCodeUpload>> {
    templates::get(cx, auth, template).await?;
    uploads::of_template(&mut *cx.infra.db.conn().await?, template, page).await
}

/// Lists the rows that were skipped, in the file's own order.
#[boxed]
pub async fn failures(
    cx: &CouponsContext,
    upload: &OwnCodeUpload,
    page: Page,
) -> Result<Paged<Failure>> {
    of_upload(&mut *cx.infra.db.conn().await?, upload.id, page).await
}
