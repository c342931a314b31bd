//! The API route by which a shop makes a sign-in link for one of its customers.

use dibs_web::RequestContext;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{
    answer::{self, Answer},
    document::Routes,
    request::{Body, Manager},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(create_sign_in_link))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SignInLinkInput {
    /// The shop's own id for the person.
    customer: String,
    /// The path of one of the shop's pages, or `/wallet`. By default, the shop's front page.
    next: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct SignInLink {
    /// Where to send the customer's browser.
    url: String,
    /// The same link's token, for `POST /session`.
    token: String,
}

/// Make a link that signs a customer in, once and within five minutes
#[utoipa::path(post, path = "/shops/{shop}/sign-in-links", request_body = SignInLinkInput, responses((status = 201, body = SignInLink)))]
async fn create_sign_in_link(
    cx: RequestContext,
    Manager(auth): Manager,
    Body(sent): Body<SignInLinkInput>,
) -> Answer<SignInLink> {
    let token = cx.make_sign_in_link(&auth, &sent.customer, sent.next.as_deref()).await?;
    answer::created(SignInLink { url: cx.site.sign_in_link(&token), token })
}
