//! Serves a coupon's photo.

use dibs_domain::id::{PictureId, TemplateId};
use dibs_web::{PathParams, RequestContext};

use crate::PageResult;

pub(super) async fn show(
    cx: RequestContext,
    PathParams((template, id)): PathParams<(TemplateId, PictureId)>,
) -> PageResult {
    Ok(cx.photo(template, id).await?)
}
