//! The page for a shop's branding (name, colour and logo), with the link to its public page.

use axum::extract::Request;
use dibs_engine::shops::{
    ManagerAuth,
    storefront::{self, Look},
};
use dibs_islands::Face;
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext, shop_path};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        links::{self, PageQuery},
        parts,
    },
    layout,
};

/// The colour picker starts from this, which is near the colour of an unbranded coupon.
const FIRST_COLOUR: &str = "#c2330f";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    name: String,
    colour: String,
    remove_logo: Option<String>,
    version: Option<String>,
}

impl Posted {
    fn look(&self) -> Look {
        Look { name: self.name.clone(), colour: Some(self.colour.clone()) }
    }
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, None, place.done.as_deref(), None).await
}

pub(super) async fn save(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    if posted.remove_logo.is_some() {
        let outcome = storefront::set_logo(&cx.engine().shops, &auth, None).await;
        return finish(&cx, &auth, None, outcome.err()).await;
    }
    let (version, rewrite) = (posted.version.as_deref(), |_| Ok(posted.look()));
    let outcome = storefront::restyle(&cx.engine().shops, &auth, version, &rewrite).await;
    finish(&cx, &auth, Some(&posted), outcome.err()).await
}

pub(super) async fn set_logo(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    request: Request,
) -> PageResult {
    finish(&cx, &auth, None, cx.upload_logo(&auth, request).await.err()).await
}

async fn finish(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: Option<&Posted>,
    error: Option<dibs_engine::Error>,
) -> PageResult {
    match error {
        None => links::go(&format!("{}/look?done=saved", links::shop(auth.shop().id))),
        Some(error) => page(cx, auth, posted, None, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: Option<&Posted>,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, form) =
        (cx.language, auth.shop(), Form { language: cx.language, problem });
    let look = posted.map_or_else(|| Look::of(shop), Posted::look);
    let (home, link) =
        (links::shop(shop.id), format!("{}{}", cx.site.settings.public_url, shop_path(shop)));
    Ok(layout::frame(cx, auth, Section::Settings, "look").with_islands().with_notice(done).refused(problem).render(|| {
        let remove = || view! { <button class="button" form="look" name="remove_logo" value="yes">{language.say("remove-logo")}</button> };
        view! {
            <h1>{language.say("look")}</h1>
            {form.alert()}
            <div class="split">
                <div class="stack">
                    <div class="face banner"><div inner_html=Face::emblem(shop)></div><p class="face-worth">{shop.name.clone()}</p></div>
                    {parts::share(cx, "share-shop", link, format!("{home}/poster"))}
                </div>
                <aside class="stack">
                    <form id="look" class="card stack" method="post" action=format!("{home}/look") novalidate>
                        {form.version(posted.and_then(|it| it.version.as_deref()), &Look::of(shop).version())}
                        {form.field("name", "field-shop-name", &look.name).input()}
                        {form.field("colour", "field-colour", look.colour.as_deref().unwrap_or(FIRST_COLOUR)).kind("color").input()}
                        {form.submit("save")}
                    </form>
                    <form class="card stack" method="post" action=format!("{home}/look/logo") enctype="multipart/form-data">
                        {form.field("picture", "field-logo", "").file("image/jpeg,image/png,image/webp")}
                        <div class="actions"><button class="button">{language.say("upload-logo")}</button>{shop.logo.map(|_| remove())}</div>
                    </form>
                </aside>
            </div>
        }
        .into_any()
    }))
}
