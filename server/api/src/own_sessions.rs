//! API routes that list and end the caller's sessions.

use axum::http::StatusCode;
use dibs_engine::identity::sessions::{self, SessionDetails};
use dibs_web::{PathParams, RequestContext};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, NoContent},
    document::Routes,
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_sessions, end_other_sessions)).routes(routes!(end_session))
}

#[derive(Serialize, ToSchema)]
struct OwnSessions {
    sessions: Vec<SessionDetails>,
}

/// The caller's sessions
///
/// The one that asks comes first, and then the others from the newest. An account has at most 100.
#[utoipa::path(get, path = "/account/sessions", responses((status = 200, body = OwnSessions)))]
async fn list_sessions(cx: RequestContext) -> Answer<OwnSessions> {
    let all = sessions::list(&cx.engine().identity, cx.account_id()?, cx.session_id()).await?;
    answer::ok(OwnSessions { sessions: all })
}

/// End all the caller's other sessions
///
/// The session that asks stays. The others end on every node within seconds.
#[utoipa::path(delete, path = "/account/sessions", responses((status = 204)))]
async fn end_other_sessions(cx: RequestContext) -> NoContent {
    sessions::end_all_but(&cx.engine().identity, cx.account_id()?, cx.session_id()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// End one of the caller's sessions
///
/// Takes an `id` from the list. It also succeeds if the account has no such session any more.
#[utoipa::path(delete, path = "/account/sessions/{session}", responses((status = 204)))]
async fn end_session(cx: RequestContext, listed: PathParams<String>) -> NoContent {
    sessions::end_listed(&cx.engine().identity, cx.account_id()?, &listed.0).await?;
    Ok(StatusCode::NO_CONTENT)
}
