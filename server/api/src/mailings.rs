//! API routes that say what became of a shop's mail and texts.

use dibs_domain::{
    holder::Holder,
    id::{DistributionId, MailingId},
};
use dibs_engine::{
    distributions,
    notify::messages::{Cause, Counts},
    reports::mailings,
    shops::ManagerAuth,
};
use dibs_web::{Item, RequestContext};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{Body, Manager, Nothing, Paging},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_mailing))
        .routes(routes!(list_unsent))
        .routes(routes!(stop_mail))
}

#[derive(Serialize, ToSchema)]
struct Mailing {
    #[serde(flatten)]
    counts: Counts,
    /// Messages are waiting, and the mail server or the provider of texts is taking none.
    paused: bool,
}

#[derive(Serialize, ToSchema)]
struct UnsentMessage {
    recipient: Holder,
    cause: Cause,
    /// The words of the mail server or the provider, if it refused.
    reply: String,
}

async fn current(cx: &RequestContext, auth: &ManagerAuth, id: MailingId) -> Answer<Mailing> {
    let mailing = mailings::get(&cx.engine().reports, auth, id).await?;
    let paused = mailing.paused.mail || mailing.paused.texts;
    answer::ok(Mailing { counts: mailing.counts.unwrap_or_default(), paused })
}

/// The mail and texts about the distribution, template or flash sale that has this id
#[utoipa::path(get, path = "/shops/{shop}/mailings/{id}", responses((status = 200, body = Mailing)))]
async fn get_mailing(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MailingId>,
) -> Answer<Mailing> {
    current(&cx, &auth, id).await
}

/// The messages of the last 30 days that were refused or skipped
#[utoipa::path(get, path = "/shops/{shop}/mailings/{id}/unsent", responses((status = 200, body = List<UnsentMessage>)))]
async fn list_unsent(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<MailingId>,
    Paging(page): Paging,
) -> Answer<List<UnsentMessage>> {
    let unsent = mailings::unsent(&cx.engine().reports, &auth, id, page).await?;
    answer::list(unsent.map(|it| UnsentMessage {
        recipient: it.recipient,
        cause: it.cause,
        reply: it.reply,
    }))
}

/// Send no more of a distribution's mail or texts; its coupons stay valid
#[utoipa::path(post, path = "/shops/{shop}/distributions/{id}/stop-mail", responses((status = 200, body = Mailing)))]
async fn stop_mail(
    cx: RequestContext,
    Manager(auth): Manager,
    Item(id): Item<DistributionId>,
    _: Body<Nothing>,
) -> Answer<Mailing> {
    distributions::stop_mail(&cx.engine().distributions, &auth, id).await?;
    current(&cx, &auth, MailingId(id.0)).await
}
