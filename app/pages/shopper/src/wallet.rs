//! The wallet: its tabs, and its list of coupons.

use std::ops::ControlFlow;

use dibs_domain::coupon::{Status, WalletSection};
use dibs_engine::{
    Page, Paged, Result,
    coupons::{templates::CouponDetails, wallet},
    shops::storefront,
    unless_damaged,
};
use dibs_islands::{CouponFace, Face};
use dibs_web::{FormBody, Language, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    codes::{keeping, steps::Step},
    coupon,
};
use crate::{
    PageResult,
    kit::{code_form, layout::Frame, links::PageQuery, parts},
};

const PATH: &str = "/wallet";
pub(super) const PAGE_LENGTH: i64 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tab {
    Coupons,
    Entries,
    Orders,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chosen {
    shelf: WalletSection,
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(Chosen { shelf }): QueryParams<Chosen>,
    QueryParams(place): QueryParams<PageQuery>,
    step: Step,
) -> PageResult {
    page(&cx, shelf, &place, &step).await
}

/// Takes a step of the form with which a guest keeps their wallet.
pub(super) async fn keep(
    cx: RequestContext,
    FormBody(posted): FormBody<code_form::Posted>,
) -> PageResult {
    // On an installation with one shop, the code comes in its name and a number is in its country.
    let only = storefront::only(&cx.engine().shops).await?;
    match keeping::take(&cx, only.as_deref(), PATH, &posted).await? {
        ControlFlow::Break(response) => Ok(response),
        ControlFlow::Continue(step) => {
            page(&cx, WalletSection::Usable, &PageQuery::default(), &step).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    shelf: WalletSection,
    place: &PageQuery,
    step: &Step,
) -> PageResult {
    let (language, page) = (cx.language, place.page(PAGE_LENGTH)?);
    let mut lists = vec![(shelf, load(cx, shelf, page).await?)];
    // Someone who has just won next week's coupon must find it without looking for it.
    if shelf == WalletSection::Usable && page.after.is_none() {
        lists.push((WalletSection::Upcoming, load(cx, WalletSection::Upcoming, page).await?));
    }
    lists.retain(|(_, listed)| !listed.items.is_empty() || listed.next.is_some());

    let frame = Frame::new(cx, language.say("menu-wallet")).await?;
    Ok(frame.with_notice(place.done.as_deref()).refused(step.problem()).render(|| {
        let has_reason = !lists.is_empty() || step.is_under_way();
        let keep = (has_reason && keeping::is_guest(cx)).then(|| keeping::view(cx, step, PATH));
        let empty = lists.is_empty().then(|| {
            let find_some = (shelf == WalletSection::Usable).then(|| ("/".to_owned(), "see-drops"));
            parts::empty(language, &format!("shelf-{}-empty", <&str>::from(shelf)), find_some)
        });
        view! {
            {header(language, Tab::Coupons)}
            {shelves(language, shelf)}
            {empty}
            {lists.into_iter().map(|(shelf, listed)| list(cx, shelf, listed)).collect_view()}
            {keep}
        }
        .into_any()
    }))
}

/// Renders the wallet's heading and tabs.
pub(super) fn header(language: Language, current: Tab) -> AnyView {
    let tabs = [
        (Tab::Coupons, PATH, "shopper-coupons"),
        (Tab::Entries, "/wallet/entries", "shopper-entries"),
        (Tab::Orders, "/orders", "shelf-orders"),
    ];
    let tabs = tabs.map(|(tab, path, key)| (path.to_owned(), language.say(key), tab == current));
    view! { <h1>{language.say("menu-wallet")}</h1>{parts::tabs(language.say("menu-wallet"), tabs.into())} }.into_any()
}

async fn load(
    cx: &RequestContext,
    shelf: WalletSection,
    page: Page,
) -> Result<Paged<CouponDetails>> {
    let coupons = &cx.engine().coupons;
    let listed = wallet::list(coupons, cx.shopper_id()?, Some(shelf), page).await?;
    let mut items = Vec::new();
    for coupon in listed.items {
        items.extend(unless_damaged(coupon.id.0, wallet::describe(coupons, coupon).await)?);
    }
    Ok(Paged { items, next: listed.next })
}

fn shelves(language: Language, current: WalletSection) -> AnyView {
    let chip = |shelf: WalletSection| {
        let name = <&str>::from(shelf);
        let text = match shelf {
            WalletSection::Usable => language.say("shopper-current"),
            _ => language.say(&format!("shelf-{name}")),
        };
        view! { <a href=format!("/wallet?shelf={name}") aria-current=(shelf == current).then_some("page")>{text}</a> }
    };
    let chips = [WalletSection::Usable, WalletSection::Used, WalletSection::Expired].map(chip);
    view! { <nav class="chips" aria-label=language.say("shopper-coupons")>{chips.collect_view()}</nav> }.into_any()
}

fn list(cx: &RequestContext, shelf: WalletSection, listed: Paged<CouponDetails>) -> AnyView {
    let name = <&str>::from(shelf);
    let title = cx.language.say(&format!("shelf-{name}"));
    let (label, passes) =
        (title.clone(), listed.items.iter().map(|it| pass(cx, it)).collect_view());
    view! {
        <section class=format!("wallet wallet-{name}")>
            <h2>{title}</h2>
            <ul class="wallet-passes" aria-label=label>{passes}</ul>
            {parts::more(cx, listed.next, &[("shelf", name)])}
        </section>
    }
    .into_any()
}

/// Renders a coupon as a small card in its shop's colour, which opens the coupon's page.
fn pass(cx: &RequestContext, CouponDetails { coupon, spec, shop }: &CouponDetails) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let when = match coupon.wallet_section(now) {
        WalletSection::Usable => Some(("valid-until", language.end(coupon.expires_at, shop))),
        WalletSection::Upcoming => Some(("valid-from", language.time(coupon.valid_from, shop))),
        WalletSection::Used | WalletSection::Expired => None,
    };
    let mut lines = Vec::from_iter(when.map(|(key, time)| language.zoned(key, time, shop)));
    if let Some(code) = &coupon.own_code {
        lines.insert(0, language.fill("own-code-line", &[("code", code.as_str().into())]));
    }
    if shop.is_test {
        lines.insert(0, language.say("test-shop-not-for-use"));
    }
    let face = Face { lines, ..Face::bare(language, spec, shop) };
    let badge = (coupon.status(now) != Status::Unused).then(|| coupon::badge(cx, coupon));
    let class = if coupon.is_spent(now) { "coupon spent" } else { "coupon" };
    let href = coupon::path(&coupon.code);
    view! { <li><a class=class href=href><CouponFace face />{badge}</a></li> }.into_any()
}
