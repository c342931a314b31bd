//! The page that creates and revokes API keys.

use dibs_domain::id::KeyId;
use dibs_engine::shops::{
    ManagerAuth,
    api_keys::{self, ApiKey, KeyInput},
};
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::header::header;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        links::{self, PageQuery},
        parts,
    },
    layout,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    /// The key to revoke. Without it, the form creates a key.
    id: Option<KeyId>,
    name: String,
    scope: String,
    once: Option<String>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &place, &Posted::default(), Ok(None)).await
}

pub(super) async fn run(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    if let Some(id) = posted.id {
        api_keys::revoke(&cx.engine().shops, &auth, id).await?;
        return links::go(&format!("{}?done=key-revoked", cx.uri.path()));
    }
    let input = KeyInput { name: posted.name.clone(), scope: posted.scope.parse().ok() };
    match api_keys::create(&cx.engine().shops, &auth, &input, posted.once.as_deref()).await {
        Ok((_, key)) => {
            page(&cx, &auth, &PageQuery::default(), &Posted::default(), Ok(Some(key))).await
        }
        Err(error) => {
            page(&cx, &auth, &PageQuery::default(), &posted, Err(cx.problem(&error))).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    place: &PageQuery,
    posted: &Posted,
    outcome: Result<Option<String>, Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let keys = api_keys::list(&cx.engine().shops, auth, place.page(50)?).await?;
    let form = Form { language, problem: outcome.as_ref().err() };
    let frame = layout::frame(cx, auth, Section::Settings, "api-keys")
        .with_islands()
        .with_notice(place.done.as_deref());
    Ok(frame.refused(form.problem).render(|| {
        let row = |key: ApiKey| {
            vec![
                view! { {key.name}<div class="hint code">"dibs_…"{key.hint}</div> }.into_any(),
                language.say(&format!("scope-{}", <&str>::from(key.scope))).into_any(),
                key.last_used_at.map_or_else(|| language.say("never-used"), |time| language.time(time, shop)).into_any(),
                match key.revoked_at {
                    Some(_) => parts::badge("plain", language.say("status-revoked")),
                    None => parts::confirmed(language, "developers-revoke", cx.uri.path().to_owned(), &[("id", key.id.to_string().as_str())]),
                },
            ]
        };
        let headings = ["field-key-name", "field-scope", "column-last-use", "column-action"];
        let scope = if posted.scope == "full" { "full" } else { "checkout" };
        view! {
            {header(language, auth, "api-keys")}
            {outcome.as_ref().ok().cloned().flatten().map(|key| parts::secret(cx, "key-made", key, false))}
            <div class="split">
                <div class="stack">
                    {parts::listing(cx, "api-keys", &headings, keys.map(row), &[])}
                    <div>
                        <p class="hint">{language.say("api-address")}</p>
                        <p class="url">{format!("{}/api/v1/shops/{}", cx.site.settings.public_url, shop.id)}</p>
                    </div>
                </div>
                <form class="card stack" method="post" novalidate>
                    <h2>{language.say("new-key")}</h2>
                    {form.alert()}
                    {form.once(posted.once.as_deref())}
                    {form.field("name", "field-key-name", &posted.name).input()}
                    {form.radios("scope", &["checkout", "full"], scope, false)}
                    {form.submit("new-key-submit")}
                </form>
            </div>
        }
        .into_any()
    }))
}
