//! The API route that makes a guest.

use dibs_web::RequestContext;
use utoipa_axum::routes;

use super::{
    answer::{self, Id, SignedIn},
    document::Routes,
    request::{Body, Nothing},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_guest))
}

/// Make a guest, and sign in as it
#[utoipa::path(post, path = "/guests",
    responses((status = 201, body = Id), (status = 200, description = "The caller had a session, and keeps it", body = Id)))]
async fn create_guest(cx: RequestContext, _: Body<Nothing>) -> SignedIn {
    if let Some(account) = cx.maybe_account_id()? {
        return answer::signed_in(None, answer::ok(Id::of(account)));
    }
    let (cx, cookie) = cx.with_new_guest().await?;
    answer::signed_in(Some(cookie), answer::created(Id::of(cx.shopper_id()?)))
}
