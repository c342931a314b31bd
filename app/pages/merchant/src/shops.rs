//! The pages that list an account's shops and open a new one.

use dibs_domain::{
    money::Currency,
    refusal::{Code, Reason},
    shop::{self, ShopInput},
};
use dibs_engine::shops;
use dibs_web::{FormBody, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    name: String,
    currency: String,
    time_zone: String,
    country: String,
    language: String,
    owner: String,
    once: Option<String>,
}

pub(super) async fn list(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, account) = (cx.language, cx.account().await?);
    let listed = shops::of_account(&cx.engine().shops, account.id, place.page(100)?).await?;
    if let ([only], false, None) = (&listed.items[..], account.is_operator, cx.uri.query()) {
        return links::go(&links::shop(only.id));
    }
    let may_open = shops::may_open(&cx.engine().shops, &account);
    let frame = Frame::new(&cx, language.say("menu-shops")).await?;
    Ok(frame.wide().with_notice(place.done.as_deref()).render(|| {
        let item = |shop: &shop::Shop| {
            let facts = format!("{} · {}", shop.currency.code(), shop.zone_name().replace('_', " "));
            view! { <li><a class="card tile" href=links::shop(shop.id)><strong>{shop.name.clone()}</strong><span>{facts}</span></a></li> }
        };
        let why_empty = if may_open { "shops-empty" } else { "shops-ask-operator" };
        view! {
            <div class="heading">
                <h1>{language.say("menu-shops")}</h1>
                {may_open.then(|| view! { <a class="button primary" href="/shops/new">{language.say("open-shop")}</a> })}
            </div>
            {listed.items.is_empty().then(|| parts::empty(language, why_empty, None))}
            <ul class="cards">{listed.items.iter().map(item).collect_view()}</ul>
            {parts::more(&cx, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) async fn show_new(
    cx: RequestContext,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &Typed::default(), &place, None).await
}

pub(super) async fn open(cx: RequestContext, FormBody(typed): FormBody<Typed>) -> PageResult {
    let input = ShopInput {
        name: typed.name.clone(),
        currency: typed.currency.clone(),
        time_zone: typed.time_zone.clone(),
        country: typed.country.clone(),
        language: Some(typed.language.clone()),
        owner: Some(typed.owner.clone()),
    };
    match shops::open(&cx.engine().shops, cx.actor()?, &input, typed.once.as_deref()).await {
        Ok(id) if cx.authorize_manager(id).await.err().is_none_or(|error| error.is_transient()) => {
            links::go(&format!("{}?done=shop", links::shop(id)))
        }
        Ok(_) => links::go("/shops?done=shop-for-another"),
        Err(error) => page(&cx, &typed, &PageQuery::default(), Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    typed: &Typed,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    let account = cx.account().await?;
    if !shops::may_open(&cx.engine().shops, &account) {
        return Err(Code::Forbidden.because(Reason::OperatorOnly).into());
    }
    let currencies =
        Currency::current().map(|c| (c.code().into(), format!("{} · {}", c.code(), c.name())));
    let countries = shop::countries().map(|(code, name)| (code.into(), format!("{name} ({code})")));
    let languages =
        [language, language.other()].map(|one| (one.tag().to_owned(), one.say("language-name")));
    let zones = shop::time_zones().map(|zone| (zone.clone(), zone.replace('_', " ")));
    let frame = Frame::new(cx, language.say("open-shop")).await?;
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        view! {
            <h1>{language.say("open-shop")}</h1>
            <form class="card stack" method="post" action="/shops/new" novalidate>
                {form.alert()}
                {form.once(typed.once.as_deref())}
                {form.field("name", "field-shop-name", &typed.name).input()}
                {form.field("country", "field-country", &typed.country).select(sorted(countries))}
                {form.field("currency", "field-currency", &typed.currency).select(sorted(currencies))}
                {form.field("time_zone", "field-time-zone", &typed.time_zone).select(sorted(zones))}
                {form.field("language", "field-language", &typed.language).select_or("by-country", languages.into())}
                {account.is_operator.then(|| form.field("owner", "field-owner", &typed.owner).input())}
                {form.submit("open-shop-submit")}
            </form>
        }
        .into_any()
    }))
}

fn sorted(choices: impl Iterator<Item = (String, String)>) -> Vec<(String, String)> {
    let mut choices: Vec<(String, String)> = choices.collect();
    choices.sort_by(|a, b| a.1.cmp(&b.1));
    choices
}
