//! An issued coupon's page: whose it is, its link to pass on, and its history.

use dibs_domain::{coupon::Status, refusal::Code};
use dibs_engine::{
    coupons::wallet,
    reports::history::{History, of_code},
    shops::ManagerAuth,
};
use dibs_islands::CopyButton;
use dibs_web::{Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::history;
use crate::{
    PageResult, Section, coupons,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    paths,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(code): Item<String>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let found = of_code(&cx.engine().reports, &auth, &code).await?;
    page(&cx, &auth, &found, &place, None).await
}

/// Renders the page of the one coupon in `found`.
pub(super) async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    found: &History,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let held = found.coupons.items.first().ok_or(Code::NotFound)?;
    let (coupon, status) = (&held.coupon, held.coupon.status(cx.engine().now()));
    let spec = wallet::describe(&cx.engine().coupons, coupon.clone()).await?.spec;
    let frame = Frame::staff(cx, auth, Section::Customers, spec.name.clone()).with_islands();
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let another =
            links::with_query(&paths::give(shop.id), &[("template", &coupon.template.to_string())]);
        let mut heading = Heading::new(spec.name.clone())
            .back(Section::Customers.path(shop.id), Section::Customers.label(language))
            .badge(parts::status_badge(language, status))
            .lead(language.headline(&spec, shop));
        if place.done.as_deref().is_some_and(|done| done.starts_with("given")) {
            heading = heading.action(
                view! { <a class="button" href=another>{language.say("give-another")}</a> },
            );
        }
        let fact = |key: &str, value: AnyView| {
            view! { <div><dt>{language.say(key)}</dt><dd>{value}</dd></div> }.into_any()
        };
        let offer = links::template(shop.id, coupon.template);
        let class = if coupon.own_code.is_some() { "code own-code" } else { "code" };
        let mut facts = vec![
            fact(
                "column-code",
                view! { <span class=class>{coupon.printed_code()}</span> }.into_any(),
            ),
            fact("column-holder", coupons::holder_link(language, shop, held)),
            fact("customers-offer", view! { <a href=offer>{spec.name.clone()}</a> }.into_any()),
            fact("column-issued", language.time(coupon.issued_at, shop).into_any()),
        ];
        if coupon.valid_from > coupon.issued_at {
            facts.push(fact(
                "customers-valid-from",
                language.time(coupon.valid_from, shop).into_any(),
            ));
        }
        facts.push(fact("customers-expires", language.end(coupon.expires_at, shop).into_any()));
        let pass = (status == Status::Unused).then(|| pass(cx, cx.site.coupon_link(&coupon.code)));
        let revoke = coupons::revoke_button(cx, shop, coupon, None);
        view! {
            {heading.view()}
            {Form { language, problem }.alert()}
            {pass}
            <div class="card stack"><dl class="pairs">{facts}</dl>{revoke}</div>
            {history::view(language, shop, found)}
        }
        .into_any()
    }))
}

/// Renders the coupon's link, to copy or to scan.
fn pass(cx: &RequestContext, link: String) -> AnyView {
    let language = cx.language;
    view! {
        <section class="card pass customers-pass">
            {parts::qr_code(&link, language.say("share-qr"))}
            <div>
                <h2>{language.say("give-pass-on")}</h2>
                <p class="url">{link.clone()}</p>
                <p class="hint">{language.say("give-pass-on-hint")}</p>
                <CopyButton text=link.clone() label=language.say("copy-link") done=language.say("copied") />
            </div>
        </section>
    }
    .into_any()
}
