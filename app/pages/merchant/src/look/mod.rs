//! The page for a shop's name, short address, logo, colour and place, which has one Save for all.

mod form;
mod posted;

use std::collections::HashMap;

use axum::{
    extract::Request,
    http::{HeaderMap, header::CONTENT_TYPE},
};
use dibs_engine::shops::{
    ManagerAuth,
    look::{self, Logo, Look},
};
use dibs_islands::Face;
use dibs_web::{ManagerSession, PictureForm, Problem, QueryParams, RequestContext, shop_path};
use leptos::prelude::*;

use self::posted::Posted;
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        links::{self, PageQuery},
        parts,
    },
    layout,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &Posted::default(), place.done.as_deref(), None)
}

/// Saves the page's form, or the URL-encoded one that the first release had.
pub(super) async fn save(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    headers: HeaderMap,
    PictureForm { fields, picture, place }: PictureForm<HashMap<String, String>>,
) -> PageResult {
    let posted = match headers.get(CONTENT_TYPE) {
        Some(kind) if kind.as_bytes().starts_with(b"multipart/") => {
            Posted { fields, has_logo: matches!(picture, Ok(Some(_))) }
        }
        _ => Posted::released(fields),
    };
    let logo = match picture {
        Ok(Some(picture)) => Logo::Set(picture),
        Ok(None) if posted.removes_logo() => Logo::Remove,
        Ok(None) => Logo::Keep,
        Err(error) => return finish(&cx, &auth, &posted, Some(error)),
    };
    let rewrite = |old: Look| -> dibs_engine::Result<Look> { Ok(posted.over(old)) };
    let error = look::edit(&cx.engine().shops, &auth, posted.version(), &rewrite, logo).await.err();
    drop(place);
    finish(&cx, &auth, &posted, error)
}

/// Saves a logo alone, as the first release's page did.
pub(super) async fn set_logo(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    request: Request,
) -> PageResult {
    let error = cx.upload_logo(&auth, request).await.err();
    finish(&cx, &auth, &Posted::default(), error)
}

fn finish(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: &Posted,
    error: Option<dibs_engine::Error>,
) -> PageResult {
    match error {
        None => links::go(&format!("{}/look?done=saved", links::shop(auth.shop().id))),
        Some(error) => page(cx, auth, posted, None, Some(&cx.problem(&error))),
    }
}

fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    posted: &Posted,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let link = format!("{}{}", cx.site.settings.public_url, shop_path(shop));
    let heading = Heading::new(language.say("look"))
        .back(Section::Settings.path(shop.id), Section::Settings.label(language))
        .lead(language.say("shop-look-lead"));
    let frame = layout::frame(cx, auth, Section::Settings, "look").with_islands();
    Ok(frame.with_notice(done).refused(problem).render(|| {
        view! {
            {heading.view()}
            <div class="split">
                {form::view(Form { language, problem }, shop, posted)}
                <aside class="stack">
                    <div class="face banner"><div inner_html=Face::emblem(shop)></div><p class="face-worth">{shop.name.clone()}</p></div>
                    {parts::share(cx, "share-shop", link, format!("{}/poster", links::shop(shop.id)))}
                </aside>
            </div>
        }
        .into_any()
    }))
}
