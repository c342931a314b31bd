//! The one search, over codes, orders, customers and offers.

use dibs_domain::shop::Shop;
use dibs_engine::{
    reports::search::{self, Found, MAX_RESULTS},
    shops::ManagerAuth,
};
use dibs_web::{Language, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::list::{self, Typed};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::{Row, rows},
    },
    paths,
};

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Typed { q }): QueryParams<Typed>,
) -> PageResult {
    page(&cx, &auth, q.trim(), &PageQuery::default(), None).await
}

pub(super) async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    q: &str,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let found = search::find(&cx.engine().reports, auth, q).await?;
    let frame = Frame::staff(cx, auth, Section::Search, language.say("search"));
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let groups = groups(cx, shop, &found, q);
        // With results, the focus would keep a phone's keyboard over them.
        let is_empty = groups.is_empty();
        let nothing = (is_empty && !q.is_empty()).then(|| parts::empty(language, "find-nothing", None));
        let action = format!("{}/search", links::shop(shop.id));
        view! {
            {Heading::new(language.say("search")).view()}
            {Form { language, problem }.alert()}
            <form class="search" role="search" action=action>
                <input type="search" name="q" value=q.to_owned() autofocus=is_empty autocapitalize="none"
                    aria-label=language.say("find-label") placeholder=language.say("find-label") />
                <button class="button">{language.say("search")}</button>
            </form>
            {groups}
            {nothing}
            {is_empty.then(|| tips(language, shop))}
        }
        .into_any()
    }))
}

/// Renders each kind of result that there is. A full group links to its own list, which has more.
fn groups(cx: &RequestContext, shop: &Shop, found: &Found, q: &str) -> Vec<AnyView> {
    let language = cx.language;
    let group = |(section, listed): (Option<Section>, Vec<Row>)| {
        let title = section.map_or_else(|| language.say("find-codes"), |it| it.label(language));
        let more = section.filter(|_| listed.len() >= MAX_RESULTS as usize).map(|section| {
            let href = links::with_query(&section.path(shop.id), &[("q", q)]);
            view! { <p class="more"><a href=href>{language.say("find-more")}</a></p> }
        });
        let list = rows(title.clone(), listed);
        view! { <section><h2>{title}</h2>{list}{more}</section> }.into_any()
    };
    let all: [(Option<Section>, Vec<Row>); 4] = [
        (None, codes(cx, shop, found)),
        (
            Some(Section::Orders),
            found.orders.iter().map(|it| crate::orders::row(cx, shop, it)).collect(),
        ),
        (
            Some(Section::Customers),
            found.customers.iter().map(|it| list::row(cx, shop, it)).collect(),
        ),
        (
            Some(Section::Offers),
            found.offers.iter().map(|it| crate::offers::row(cx, shop, it)).collect(),
        ),
    ];
    all.into_iter().filter(|(_, listed)| !listed.is_empty()).map(group).collect()
}

fn codes(cx: &RequestContext, shop: &Shop, found: &Found) -> Vec<Row> {
    let (language, mut listed) = (cx.language, Vec::new());
    if let Some((held, name)) = &found.coupon {
        let holder =
            held.coupon.holder.as_ref().map(|it| language.holder(it, held.username.as_deref()));
        listed.push(Row {
            href: paths::coupon(shop.id, &held.coupon.code),
            icon: Some(Icon::Ticket),
            title: held.coupon.printed_code(),
            details: [name.clone()].into_iter().chain(holder).collect(),
            badge: Some(parts::status_badge(language, held.coupon.status(cx.engine().now()))),
            ..Row::default()
        });
    }
    listed.extend(found.public_codes.iter().map(|it| Row {
        href: links::template(shop.id, it.template),
        icon: Some(Icon::Tag),
        title: it.code.clone(),
        details: vec![it.name.clone()],
        ..Row::default()
    }));
    listed
}

/// Says what can be searched for. Each line opens the list of such things.
fn tips(language: Language, shop: &Shop) -> AnyView {
    let tip = |(list, icon): (&str, Icon)| Row {
        href: format!("{}/{list}", links::shop(shop.id)),
        icon: Some(icon),
        title: language.say(&format!("find-tip-{list}")),
        details: vec![language.say(&format!("find-tip-{list}-by"))],
        ..Row::default()
    };
    let lists = [
        ("coupons", Icon::Ticket),
        ("orders", Icon::Receipt),
        ("customers", Icon::People),
        ("offers", Icon::Tag),
    ];
    let list = rows(language.say("find-tips"), lists.map(tip).into());
    view! { <section><h2>{language.say("find-tips")}</h2>{list}</section> }.into_any()
}
