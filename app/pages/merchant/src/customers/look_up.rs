//! `/coupons`: all of a shop's coupons, or with `q` the page of the code or the customer that it
//! names. Coupons are revoked here too.

use dibs_domain::{holder::Holder, id::CouponId, text};
use dibs_engine::{
    coupons::{self, Search},
    reports::{customers, history},
    shops::ManagerAuth,
};
use dibs_web::{FormBody, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{coupon, profile, search};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

#[derive(Deserialize)]
pub(super) struct Sought {
    #[serde(default)]
    q: String,
    /// Names a customer exactly, in place of `q`.
    holder: Option<Holder>,
}

#[derive(Deserialize)]
pub(super) struct Posted {
    id: CouponId,
    q: String,
    /// The customer on whose page the button was.
    holder: Option<Holder>,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(sought): QueryParams<Sought>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, &sought, &place, None).await
}

pub(super) async fn revoke(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(Posted { id, q, holder }): FormBody<Posted>,
) -> PageResult {
    if let Err(error) = coupons::revoke(&cx.engine().coupons, &auth, id, None).await {
        let (sought, place) = (Sought { q, holder }, PageQuery::default());
        return page(&cx, &auth, &sought, &place, Some(&cx.problem(&error))).await;
    }
    links::go(&match holder {
        Some(holder) => format!("{}&done=revoked", paths::customer(auth.shop().id, &holder)),
        None => links::with_query(cx.uri.path(), &[("q", &q), ("done", "revoked")]),
    })
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    sought: &Sought,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let reports = &cx.engine().reports;
    if let Some(holder) = &sought.holder {
        return profile::page(cx, auth, holder, place, problem).await;
    }
    let Some(typed) = text::filled(&sought.q) else { return all(cx, auth, place, problem).await };
    let found = history::of_code(reports, auth, typed).await?;
    if !found.coupons.items.is_empty() {
        return coupon::page(cx, auth, &found, place, problem).await;
    }
    let named = customers::named(reports, auth, typed).await?;
    match named.as_slice() {
        [only] => profile::page(cx, auth, &only.holder, place, problem).await,
        _ => search::page(cx, auth, typed, place, problem).await,
    }
}

async fn all(
    cx: &RequestContext,
    auth: &ManagerAuth,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let found = coupons::find(
        &cx.engine().coupons,
        auth,
        &Search::default(),
        &Default::default(),
        place.page(50)?,
    )
    .await?;
    let frame = Frame::staff(cx, auth, Section::Customers, language.say("coupons"));
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let heading = Heading::new(language.say("coupons"))
            .back(Section::Customers.path(shop.id), Section::Customers.label(language));
        view! {
            {heading.view()}
            {Form { language, problem }.alert()}
            {parts::search(language, "coupons-search", "")}
            {crate::coupons::table(cx, shop, "coupons", found, "")}
        }
        .into_any()
    }))
}
