//! The wallet, and the page behind a coupon's private link.

use dibs_domain::{code::CouponCode, coupon::WalletSection};
use dibs_engine::{
    coupons::{templates::CouponDetails, wallet},
    unless_damaged,
};
use dibs_islands::{CopyButton, CouponFace, Face};
use dibs_web::{Language, PathParams, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult,
    kit::{
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chosen {
    shelf: WalletSection,
}

pub(super) async fn show(
    cx: RequestContext,
    QueryParams(Chosen { shelf }): QueryParams<Chosen>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (engine, language, name) = (cx.engine(), cx.language, <&str>::from(shelf));
    let listed =
        wallet::list(&engine.coupons, cx.account_id()?, Some(shelf), place.page(20)?).await?;
    let mut coupons = Vec::new();
    for coupon in listed.items {
        coupons
            .extend(unless_damaged(coupon.id.0, wallet::describe(&engine.coupons, coupon).await)?);
    }
    let find_some = (shelf == WalletSection::Usable).then(|| ("/".to_owned(), "see-drops"));

    Ok(Frame::new(&cx, language.say("menu-wallet")).await?.with_notice(place.done.as_deref()).render(|| {
        let item = |described: &CouponDetails| {
            let path = format!("/c/{}", described.coupon.code.as_str());
            let link = view! { <a href=path>{language.say("private-link")}</a> };
            view! { <li>{card(&cx, described, "coupon", link.into_any())}</li> }
        };
        view! {
            {header(language, name)}
            {coupons.is_empty().then(|| parts::empty(language, &format!("shelf-{name}-empty"), find_some))}
            <ul class="cards">{coupons.iter().map(item).collect_view()}</ul>
            {parts::more(&cx, listed.next, &[("shelf", name)])}
        }
        .into_any()
    }))
}

/// Renders the wallet's heading and tabs. `current` is `usable`, `used`, `expired` or `orders`.
pub(super) fn header(language: Language, current: &str) -> AnyView {
    let groups =
        [WalletSection::Usable, WalletSection::Used, WalletSection::Expired].map(<&str>::from);
    let tabs = groups
        .into_iter()
        .map(|name| (format!("/wallet?shelf={name}"), name))
        .chain([("/orders".into(), "orders")]);
    let tabs =
        tabs.map(|(path, name)| (path, language.say(&format!("shelf-{name}")), name == current));
    view! { <h1>{language.say("menu-wallet")}</h1>{parts::tabs(language.say("menu-wallet"), tabs.collect())} }.into_any()
}

pub(super) async fn show_coupon(
    cx: RequestContext,
    PathParams(code): PathParams<String>,
) -> PageResult {
    let (engine, language) = (cx.engine(), cx.language);
    let described = wallet::describe(
        &engine.coupons,
        wallet::by_code(&engine.coupons, &CouponCode::read(&code)).await?,
    )
    .await?;
    let link = cx.site.coupon_link(&described.coupon.code);
    let is_signed_in = cx.maybe_account_id()?.is_some();
    let offer = || {
        match is_signed_in {
        true => view! { <form method="post"><button class="button primary big">{language.say("add-to-wallet")}</button></form> }.into_any(),
        false => view! { <a class="button big" href=links::sign_in(cx.uri.path())>{language.say("sign-in-to-add")}</a> }.into_any(),
    }
    };
    Ok(Frame::new(&cx, described.spec.name.clone()).await?.with_islands().render(|| {
        view! {
            <h1 class="unseen">{described.spec.name.clone()}</h1>
            {card(&cx, &described, "coupon hero", ().into_any())}
            {described.coupon.wallet.is_none().then(offer)}
            <ul class="facts"><li>{language.zone_note(&described.shop)}</li></ul>
            {parts::terms(language, &described.spec.value.terms)}
            <section>
                <h2>{language.say("private-link")}</h2>
                <p class="hint">{language.say("private-link-hint")}</p>
                <p class="url">{link.clone()}</p>
                <CopyButton text=link label=language.say("copy-link") done=language.say("copied") />
            </section>
        }
        .into_any()
    }))
}

pub(super) async fn add(cx: RequestContext, PathParams(code): PathParams<String>) -> PageResult {
    wallet::add(&cx.engine().coupons, cx.account_id()?, &CouponCode::read(&code)).await?;
    links::go("/wallet?done=added")
}

fn card(
    cx: &RequestContext,
    CouponDetails { coupon, spec, shop }: &CouponDetails,
    class: &str,
    footer: AnyView,
) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let mut face = Face::bare(language, spec, shop);
    face.lines.extend(
        (coupon.valid_from > now.max(coupon.issued_at))
            .then(|| language.valid_from(coupon.valid_from, shop)),
    );
    face.lines.push(language.valid_until(coupon.expires_at, shop));
    let spent = if coupon.wallet_section(now) == WalletSection::Usable { "" } else { " spent" };
    view! {
        <article class=format!("{class}{spent}")>
            <CouponFace face />
            <div class="stub pass">
                {parts::qr_code(coupon.code.as_str(), language.say("coupon-qr"))}
                <div>
                    {parts::status_badge(language, coupon.status(now))}
                    <p class="code">{coupon.code.spaced()}</p>
                    {footer}
                </div>
            </div>
        </article>
    }
    .into_any()
}
