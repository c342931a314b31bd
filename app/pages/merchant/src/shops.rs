//! The pages that list an account's shops and open a new one.

use axum::http::HeaderMap;
use dibs_domain::{
    place::{self, Country},
    refusal::{Code, Reason},
    shop::{Shop, ShopInput},
};
use dibs_engine::shops;
use dibs_web::{FormBody, Problem, QueryParams, RequestContext, guess_country};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{
        form::{Form, checkbox, hidden},
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::{Row, rows},
        setup_steps::{self, Step},
    },
    places,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    name: String,
    currency: String,
    time_zone: String,
    country: String,
    /// The country that the currency and the zone were filled in for. Only a browser that runs no
    /// wasm sends it.
    guessed: String,
    language: String,
    owner: String,
    is_test: Option<String>,
    once: Option<String>,
}

impl Typed {
    /// Gives the currency and the zone the country's usual ones, unless the person chose them.
    /// Returns true if that changed either.
    fn follow_country(&mut self) -> bool {
        let usual =
            |country: &Country| (country.currency, country.main_zone().map_or("", |zone| zone.id));
        let Some((currency, zone)) = place::country(&self.country).map(usual) else { return false };
        let (old_currency, old_zone) = place::country(&self.guessed).map_or(("", ""), usual);
        let mut has_changed = false;
        for (field, old, new) in
            [(&mut self.currency, old_currency, currency), (&mut self.time_zone, old_zone, zone)]
        {
            if (field.is_empty() || field.as_str() == old) && field.as_str() != new {
                *field = new.to_owned();
                has_changed = true;
            }
        }
        has_changed
    }
}

pub(super) async fn list(
    cx: RequestContext,
    QueryParams(query): QueryParams<PageQuery>,
) -> PageResult {
    let (language, account) = (cx.language, cx.account().await?);
    let listed = shops::of_account(&cx.engine().shops, account.id, query.page(100)?).await?;
    if let ([only], false, None) = (&listed.items[..], account.is_operator, cx.uri.query()) {
        return links::go(&links::shop(only.id));
    }
    let (may_open, title) =
        (shops::may_open(&cx.engine().shops, &account), language.say("menu-shops"));
    let frame = Frame::new(&cx, title.clone()).await?;
    Ok(frame.with_notice(query.done.as_deref()).render(|| {
        let row = |shop: &Shop| Row {
            href: links::shop(shop.id),
            icon: Some(Icon::Shop),
            title: language.shop_name(shop),
            details: vec![
                place::currency_name(shop.currency, language.0).to_owned(),
                language.zone(shop),
            ],
            badge: shop
                .is_suspended
                .then(|| parts::badge("warning", language.say("shop-suspended"))),
            ..Row::default()
        };
        let mut heading = Heading::new(title.clone());
        let list = match (listed.items.is_empty(), may_open) {
            (true, true) => {
                parts::empty(language, "shops-empty", Some(("/shops/new".into(), "open-shop")))
            }
            (true, false) => parts::empty(language, "shops-ask-operator", None),
            (false, _) => rows(title, listed.items.iter().map(row).collect()),
        };
        if may_open && !listed.items.is_empty() {
            heading =
                heading.main_action("/shops/new".into(), Icon::Plus, language.say("open-shop"));
        }
        view! { {heading.view()} {list} {parts::more(&cx, listed.next, &[])} }.into_any()
    }))
}

pub(super) async fn show_new(
    cx: RequestContext,
    headers: HeaderMap,
    QueryParams(query): QueryParams<PageQuery>,
) -> PageResult {
    let country = guess_country(&headers).map_or("", |country| country.code);
    let mut typed = Typed { country: country.to_owned(), ..Typed::default() };
    typed.follow_country();
    page(&cx, &typed, query.done.as_deref(), None).await
}

pub(super) async fn open(cx: RequestContext, FormBody(mut typed): FormBody<Typed>) -> PageResult {
    // The currency is for good, so nobody gets one that they have not seen.
    if typed.follow_country() {
        return page(&cx, &typed, Some("shop-place"), None).await;
    }
    let input = ShopInput {
        name: typed.name.clone(),
        currency: typed.currency.clone(),
        time_zone: typed.time_zone.clone(),
        country: typed.country.clone(),
        language: Some(typed.language.clone()),
        owner: Some(typed.owner.clone()),
        is_test: typed.is_test.is_some(),
    };
    match shops::open(&cx.engine().shops, cx.actor()?, &input, typed.once.as_deref()).await {
        Ok(id) if cx.authorize_manager(id).await.err().is_none_or(|error| error.is_transient()) => {
            links::go(&format!("{}?done=shop", links::shop(id)))
        }
        Ok(_) => links::go("/shops?done=shop-for-another"),
        Err(error) => page(&cx, &typed, None, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    typed: &Typed,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, form) = (cx.language, Form { language: cx.language, problem });
    let account = cx.account().await?;
    if !shops::may_open(&cx.engine().shops, &account) {
        return Err(Code::Forbidden.because(Reason::OperatorOnly).into());
    }
    let frame = Frame::new(cx, language.say("open-shop")).await?.with_script("till.js");
    Ok(frame.with_notice(done).refused(problem).render(|| {
        let heading = Heading::new(language.say("open-shop")).lead(language.say("shop-open-lead"));
        let as_test = checkbox("is_test", language.say("test-shop-choice-tick"), typed.is_test.is_some(), false);
        let more = view! {
            {form.field("language", "field-language", &typed.language).select_or("by-country", places::languages(language))}
            {account.is_operator.then(|| form.field("owner", "field-owner", &typed.owner).input())}
        };
        let fresh = (typed.once.is_none() && problem.is_none()).then_some("");
        let is_step = cx.uri.path_and_query().is_some_and(|it| it.as_str() == setup_steps::SHOP_PATH);
        let action = if is_step { setup_steps::SHOP_PATH } else { "/shops/new" };
        view! {
            {is_step.then(|| setup_steps::view(language, Step::Shop))}
            {heading.view()}
            <form id="open-shop" class="card stack" method="post" action=action data-countries=places::as_rows() data-fresh=fresh novalidate>
                {form.alert()}
                {form.once(typed.once.as_deref())}
                {hidden(&[("guessed", typed.country.as_str())])}
                {form.field("name", "field-shop-name", &typed.name).autocomplete("organization").input()}
                {places::country(form, &typed.country)}
                {places::currency(form, &typed.currency)}
                {places::zone(form, "field-time-zone", (typed.country.as_str(), typed.time_zone.as_str()), None)}
                {form.group("test-shop-choice", vec![as_test])}
                {form.fold("shop-more", &["language", "owner"], more)}
                {form.submit("open-shop-submit")}
            </form>
        }
        .into_any()
    }))
}
