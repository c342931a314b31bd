//! The list of a shop's customers.

use dibs_domain::{holder::Holder, shop::Shop, text};
use dibs_engine::{
    Paged,
    reports::customers::{self, Customer},
};
use dibs_web::{ManagerSession, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::{Row, columns},
    },
    members, paths,
};

const PAGE_LENGTH: u32 = 50;
const HEADINGS: [&str; 5] = [
    "customers-column-name",
    "customers-column-coupons",
    "customers-column-uses",
    "orders",
    "customers-column-seen",
];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    pub q: String,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Typed { q }): QueryParams<Typed>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let (language, shop, reports) = (cx.language, auth.shop(), &cx.engine().reports);
    let (typed, page) = (text::filled(&q), place.page(PAGE_LENGTH.into())?);
    let listed = match typed {
        Some(typed) => Paged {
            items: customers::matching(reports, &auth, typed, PAGE_LENGTH).await?,
            next: None,
        },
        None => customers::recent(reports, &auth, page).await?,
    };
    let (title, home) = (Section::Customers.label(language), links::shop(shop.id));
    Ok(Frame::staff(&cx, &auth, Section::Customers, title.clone()).render(|| {
        let all_coupons = format!("{home}/coupons");
        let heading = Heading::new(title.clone())
            .action(view! { <a class="button" href=all_coupons>{language.say("coupons")}</a> })
            .main_action(paths::give(shop.id), Icon::Gift, language.say("give"));
        let is_cut = typed.is_some() && listed.items.len() >= PAGE_LENGTH as usize;
        let body = match (listed.items.is_empty(), typed) {
            (false, _) => columns(
                language,
                title,
                &HEADINGS,
                listed.items.iter().map(|it| row(&cx, shop, it)).collect(),
            ),
            (true, Some(_)) => parts::empty(language, "customers-no-match", None),
            (true, None) if page.after.or(listed.next).is_some() => {
                parts::empty(language, "customers-none-here", None)
            }
            (true, None) => parts::empty(
                language,
                "customers-empty",
                Some((format!("{home}/offers/new"), "customers-first-offer")),
            ),
        };
        view! {
            {heading.view()}
            {members::tabs(language, shop.id, false)}
            {parts::search(language, "customers-search", &q)}
            {body}
            {is_cut.then(|| parts::cut_off(language, "customers-cut", PAGE_LENGTH))}
            {parts::more(&cx, listed.next, &[])}
        }
        .into_any()
    }))
}

pub(super) fn row(cx: &RequestContext, shop: &Shop, customer: &Customer) -> Row {
    let language = cx.language;
    let counts = [
        ("customers-coupon-count", customer.coupons),
        ("customers-use-count", customer.uses),
        ("customers-order-count", customer.orders),
    ];
    let mut details = Vec::from(counts.map(|(key, count)| match count {
        0 => String::new(),
        _ => language.fill(key, &[("count", count.into())]),
    }));
    details.push(language.brief_date(customer.last_seen(), shop, cx.engine().now()));
    Row {
        href: paths::customer(shop.id, &customer.holder),
        icon: Some(if matches!(customer.holder, Holder::Email(_)) {
            Icon::Mail
        } else {
            Icon::Person
        }),
        title: language.holder(&customer.holder, customer.username.as_deref()),
        details,
        ..Row::default()
    }
}
