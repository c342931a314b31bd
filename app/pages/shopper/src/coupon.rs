//! The page behind a coupon's private link, which the wallet opens too.

use std::ops::ControlFlow;

use axum::{http::header::CONTENT_TYPE, response::IntoResponse};
use dibs_domain::{
    code::CouponCode,
    coupon::{Coupon, WalletSection},
    refusal::Code,
    template::Template,
};
use dibs_engine::coupons::{templates::CouponDetails, wallet};
use dibs_islands::{CopyButton, CouponFace, Face};
use dibs_web::{FormBody, PathParams, Problem, RequestContext};
use leptos::prelude::*;

use crate::{
    PageResult,
    codes::{keeping, steps::Step},
    kit::{code_form, form::Form, icons::Icon, layout::Frame, links, parts},
    own_code,
};

pub(super) fn path(code: &CouponCode) -> String {
    format!("/c/{}", code.as_str())
}

pub(super) async fn show(
    cx: RequestContext,
    PathParams(code): PathParams<String>,
    step: Step,
) -> PageResult {
    page(&cx, &CouponCode::read(&code), &step, None).await
}

/// Adds the coupon to the caller's wallet, or takes a step of the form with which a guest keeps it.
pub(super) async fn add_or_keep(
    cx: RequestContext,
    PathParams(code): PathParams<String>,
    FormBody(posted): FormBody<code_form::Posted>,
) -> PageResult {
    let (coupons, code) = (&cx.engine().coupons, CouponCode::read(&code));
    if posted.is_code_form() {
        let details = wallet::describe(coupons, wallet::by_code(coupons, &code).await?).await?;
        let (shop, here) = (Some(&*details.shop), path(&details.coupon.code));
        return match keeping::take(&cx, shop, &here, &posted).await? {
            ControlFlow::Break(response) => Ok(response),
            ControlFlow::Continue(step) => page(&cx, &code, &step, None).await,
        };
    }
    match wallet::add(coupons, cx.shopper_id()?, &code).await {
        Ok(()) => links::go("/wallet?done=added"),
        Err(error) => page(&cx, &code, &Step::Start, Some(&cx.problem(&error))).await,
    }
}

/// Draws a coupon's or an order's code. It looks nothing up, so that a crowd of winners costs MySQL
/// nothing, and so it does not tell whether the code exists.
pub(super) async fn qr_code(PathParams(code): PathParams<String>) -> PageResult {
    let code = Some(CouponCode::read(&code)).filter(CouponCode::is_random);
    let image = code.and_then(|code| parts::qr_svg(code.as_str())).ok_or(Code::NotFound)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], image).into_response())
}

/// Renders a coupon's status, which for one that is unused says whether it is valid yet.
pub(super) fn badge(cx: &RequestContext, coupon: &Coupon) -> AnyView {
    let now = cx.engine().now();
    match coupon.wallet_section(now) {
        WalletSection::Upcoming => parts::badge("info", cx.language.say("shelf-upcoming")),
        _ => parts::status_badge(cx.language, coupon.status(now)),
    }
}

async fn page(
    cx: &RequestContext,
    code: &CouponCode,
    step: &Step,
    problem: Option<&Problem>,
) -> PageResult {
    let (coupons, language) = (&cx.engine().coupons, cx.language);
    let details = wallet::describe(coupons, wallet::by_code(coupons, code).await?).await?;
    let CouponDetails { coupon, spec, shop } = &details;
    let template = wallet::template_of(coupons, coupon).await?;
    let is_spent = coupon.is_spent(cx.engine().now());
    let viewer = cx.maybe_shopper()?.filter(|it| it.may_reach(shop.id)).map(|it| it.account);
    let is_own = viewer.is_some() && viewer == coupon.wallet;

    let frame = Frame::new(cx, spec.name.clone()).await?.branded(shop).with_islands();
    Ok(frame.with_notice(keeping::notice(cx)).refused(problem.or(step.problem())).render(|| {
        let back = is_own.then(|| {
            view! { <a class="back" href="/wallet">{Icon::Back.view()}<span>{language.say("shopper-all-coupons")}</span></a> }
        });
        let offer = (coupon.wallet.is_none() && !is_spent).then(|| match viewer {
            Some(_) => view! { <form method="post"><button class="button primary big">{language.say("add-to-wallet")}</button></form> }.into_any(),
            None => view! { <a class="button big" href=links::sign_in(cx.uri.path())>{language.say("sign-in-to-add")}</a> }.into_any(),
        });
        let keep = (is_own && keeping::is_guest(cx) && (!is_spent || step.is_under_way()))
            .then(|| keeping::view(cx, step, &path(&coupon.code)));
        view! {
            <h1 class="unseen">{spec.name.clone()}</h1>
            {back}
            {Form { language, problem }.alert()}
            {pass(cx, &details, &template)}
            {offer}
            {keep}
            <ul class="facts"><li>{language.all_times_in(shop)}</li></ul>
            {parts::terms(language, &spec.value.terms)}
            {(!is_spent).then(|| private_link(cx, &coupon.code))}
            {super::storefront::link(language, shop)}
        }
        .into_any()
    }))
}

/// Renders the coupon as it is shown at the till. One that is spent has no QR code.
fn pass(cx: &RequestContext, details: &CouponDetails, template: &Template) -> AnyView {
    let (language, now) = (cx.language, cx.engine().now());
    let CouponDetails { coupon, spec, shop } = details;
    let mut face = Face::bare(language, spec, shop).with_photo(template);
    if coupon.wallet_section(now) == WalletSection::Upcoming {
        face.lines.push(language.valid_from(coupon.valid_from, shop));
    }
    face.lines.push(language.valid_until(coupon.expires_at, shop));
    let is_spent = coupon.is_spent(now);
    let class = if is_spent { "coupon hero spent" } else { "coupon hero claim" };
    let stub = match coupon.own_code {
        Some(_) => own_code::stub(language, details, is_spent, badge(cx, coupon)),
        None => view! {
            <div class="stub pass">
                {(!is_spent).then(|| parts::qr_code(coupon.code.as_str(), language.say("coupon-qr")))}
                <div><p class="code">{coupon.code.spaced()}</p>{badge(cx, coupon)}</div>
            </div>
        }
        .into_any(),
    };
    view! { <article class=class><CouponFace face />{stub}</article> }.into_any()
}

fn private_link(cx: &RequestContext, code: &CouponCode) -> AnyView {
    let (language, link) = (cx.language, cx.site.coupon_link(code));
    view! {
        <section>
            <h2>{language.say("private-link")}</h2>
            <p class="hint">{language.say("private-link-hint")}</p>
            <p class="url">{link.clone()}</p>
            <CopyButton text=link label=language.say("copy-link") done=language.say("copied") />
        </section>
    }
    .into_any()
}
