//! What a merchant sees of uploads.

use dibs_domain::id::MemberUploadId;
use dibs_infra::{Page, Paged, Result, boxed};
use dibs_lists::Row;

use super::upload::MemberUpload;
use crate::shops::{
    ManagerAuth,
    context::ShopsContext,
    members::store::{lists::MemberList, rows, uploads},
};

#[boxed]
pub async fn get(
    cx: &ShopsContext,
    auth: &ManagerAuth,
    id: MemberUploadId,
) -> Result<MemberUpload> {
    uploads::get(&mut *cx.infra.db.conn().await?, auth.shop().id, id).await
}

/// Lists a member list's uploads, newest first.
#[boxed]
pub async fn list(cx: &ShopsContext, of: &MemberList, page: Page) -> Result<Paged<MemberUpload>> {
    uploads::of_list(&mut *cx.infra.db.conn().await?, of.id, page).await
}

/// Returns the first rows as the reader understood them, for a preview.
#[boxed]
pub async fn first_rows(cx: &ShopsContext, upload: &MemberUpload) -> Result<Vec<Row>> {
    rows::first(&mut *cx.infra.db.conn().await?, upload.reading).await
}

/// Lists the rows that are invalid or repeat an earlier one, in the file's own order.
#[boxed]
pub async fn failures(cx: &ShopsContext, upload: &MemberUpload, page: Page) -> Result<Paged<Row>> {
    rows::failures(&mut *cx.infra.db.conn().await?, upload.reading, page).await
}
