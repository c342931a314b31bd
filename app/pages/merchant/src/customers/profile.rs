//! A customer's page: their coupons, their orders and their history.

use dibs_domain::{holder::Holder, refusal::Code};
use dibs_engine::{
    coupons::Held,
    reports::customers::{self, Profile},
    shops::ManagerAuth,
};
use dibs_web::{ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;

use super::history;
use crate::{
    PageResult, Section, coupons,
    kit::{
        form::Form,
        heading::Heading,
        icons::Icon,
        layout::Frame,
        links::{self, PageQuery},
        parts,
        rows::rows,
    },
    paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    holder: String,
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(Named { holder }): QueryParams<Named>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    let holder = Holder::try_from(holder).map_err(|_| Code::NotFound)?;
    page(&cx, &auth, &holder, &place, None).await
}

pub(super) async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    holder: &Holder,
    place: &PageQuery,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, now) = (cx.language, auth.shop(), cx.engine().now());
    let Profile { customer, known_as, history, orders } =
        customers::profile(&cx.engine().reports, auth, holder, place.page(50)?, place.second(50)?)
            .await?;
    let (name, stored) =
        (language.holder(holder, customer.username.as_deref()), holder.to_string());
    let (kind, to) = match &known_as {
        Some(Holder::Account(_)) => ("username", customer.username.as_deref().unwrap_or_default()),
        Some(Holder::Email(text)) => ("email", text.as_str()),
        Some(Holder::Phone(text)) => ("phone", text.as_str()),
        Some(Holder::Customer(text)) => ("customer", text.as_str()),
        None => ("none", ""),
    };
    let frame = Frame::staff(cx, auth, Section::Customers, name.clone());
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let seen = [
            ("kind", language.say(&format!("give-kind-{kind}")).into()),
            ("time", language.time(customer.last_seen(), shop).into()),
        ];
        let give = links::with_query(&paths::give(shop.id), &[("to", to), ("kind", kind)]);
        let mut heading = Heading::new(name)
            .back(Section::Customers.path(shop.id), Section::Customers.label(language))
            .lead(language.fill("customers-seen", &seen));
        if known_as.is_some() {
            heading = heading.main_action(give, Icon::Gift, language.say("give"));
        }
        let counts = [("customers-coupons", customer.coupons), ("customers-uses", customer.uses), ("customers-orders", customer.orders)];
        let row = |Held { coupon, .. }: Held| {
            let href = links::template(shop.id, coupon.template);
            vec![
                view! { <a href=href>{history.name_of(&coupon)}</a> }.into_any(),
                coupons::code_link(shop, &coupon),
                parts::status_badge(language, coupon.status(now)),
                language.end(coupon.expires_at, shop).into_any(),
                coupons::revoke_button(cx, shop, &coupon, Some(holder)),
            ]
        };
        let headings = ["customers-coupon", "column-code", "column-status", "customers-expires", "column-action"];
        let (held, query) = (history.coupons.clone().map(row), [("holder", stored.as_str())]);
        // A page may hold only uses of public codes, and still have another after it.
        let more_coupons = held.items.is_empty().then(|| parts::more(cx, held.next, &query));
        let coupon_table = parts::listing(cx, "customers-coupons", &headings, held, &query);
        let order_list = (!orders.items.is_empty()).then(|| {
            let listed = orders.items.iter().map(|it| crate::orders::row(cx, shop, it)).collect();
            view! {
                <section>
                    <h2>{language.say("customers-orders")}</h2>
                    {rows(language.say("customers-orders"), listed)}
                    {parts::more_of_second(cx, orders.next, &query)}
                </section>
            }
            .into_any()
        });
        let (figures, past) = (parts::figures(language, &counts), history::view(language, shop, &history));
        view! {
            {heading.view()}
            {Form { language, problem }.alert()}
            {figures}
            <section><h2>{language.say("customers-coupons")}</h2>{coupon_table}{more_coupons}</section>
            {order_list}
            {past}
        }
        .into_any()
    }))
}
