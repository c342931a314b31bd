//! Finding a shop's coupons by code or customer, and revoking one.

use dibs_domain::{coupon::Status, holder::Holder, id::CouponId, shop::Shop};
use dibs_engine::{
    Access, Paged,
    flows::{
        coupons::{self, Search},
        publishing::Held,
    },
};
use dibs_web::{Fields, Params, Problem, Staff, Visit};
use leptos::prelude::*;
use serde::Deserialize;

use super::list::Query;
use crate::{
    Outcome,
    kit::{
        form::Form,
        links::{self, Place},
        parts,
    },
};

#[derive(Deserialize)]
pub(super) struct Posted {
    id: CouponId,
    q: String,
}

pub(super) async fn show(
    visit: Visit,
    Staff(access): Staff,
    Params(Query { q }): Params<Query>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &access, &q, &place, None).await
}

pub(super) async fn revoke(
    visit: Visit,
    Staff(access): Staff,
    Fields(Posted { id, q }): Fields<Posted>,
) -> Outcome {
    match coupons::revoke(visit.engine(), &access, id, None).await {
        Ok(_) => links::go(&links::with_query(visit.uri.path(), &[("q", &q), ("done", "revoked")])),
        Err(error) => {
            page(&visit, &access, &q, &Place::default(), Some(&visit.problem(&error))).await
        }
    }
}

/// What was typed may be a code or any kind of holder, so each is tried in turn.
async fn search(
    visit: &Visit,
    access: &Access,
    typed: &str,
    place: &Place,
) -> dibs_engine::Result<Paged<Held>> {
    let kinds =
        ["email", "phone", "username", "customer"].into_iter().filter(|_| !typed.trim().is_empty());
    let holders =
        kinds.map(|kind| Search { holder: Some(format!("{kind}:{}", typed.trim())), code: None });
    let searches: Vec<Search> = [Search { holder: None, code: Some(typed.to_owned()) }]
        .into_iter()
        .chain(holders)
        .collect();
    for search in searches {
        match coupons::find(visit.engine(), access, &search, place.page(50)?).await {
            Ok(found) if found.items.is_empty() => {}
            Err(error) if error.code() == Some(dibs_domain::refusal::Code::Invalid) => {}
            outcome => return outcome,
        }
    }
    Ok(Paged { items: Vec::new(), next: None })
}

async fn page(
    visit: &Visit,
    access: &Access,
    q: &str,
    place: &Place,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, found) = (visit.language, search(visit, access, q, place).await?);
    let frame = super::frame(visit, "coupons").await?.saying(place.done.as_deref());
    Ok(frame.refused(problem).render(|| {
        view! {
            {super::shop_header(language, access, "coupons")}
            <h1>{language.say("coupons")}</h1>
            {Form { language, problem }.alert()}
            {parts::search(language, "coupons-search", q)}
            {table(visit, access.shop(), "coupons", found, q)}
        }
        .into_any()
    }))
}

/// `name` is the list's message key, and `q` the search that found it.
pub(super) fn table(
    visit: &Visit,
    shop: &Shop,
    name: &str,
    found: Paged<Held>,
    q: &str,
) -> AnyView {
    let (language, now) = (visit.language, visit.engine().now());
    let row = |Held { coupon, username }: Held| {
        let holder = match &coupon.holder {
            Some(Holder::Email(text) | Holder::Phone(text) | Holder::Customer(text)) => {
                Some(text.clone())
            }
            Some(Holder::Account(_)) | None => username,
        };
        let revoke = || {
            let back_to = if q.is_empty() { coupon.code.spaced() } else { q.to_owned() };
            let fields = [("id", &*coupon.id.to_string()), ("q", &back_to)];
            parts::confirmed(
                language,
                "revoke",
                format!("{}/coupons", links::shop(shop.id)),
                &fields,
            )
        };
        vec![
            holder.into_any(),
            view! { <a class="code" href=links::template(shop.id, coupon.template)>{coupon.code.spaced()}</a> }.into_any(),
            parts::status_badge(language, coupon.status(now)),
            language.time(coupon.issued_at, shop).into_any(),
            (coupon.status(now) == Status::Unused).then(revoke).into_any(),
        ]
    };
    let headings =
        ["column-holder", "column-code", "column-status", "column-issued", "column-action"];
    parts::listing(visit, name, &headings, found.map(row), &[("q", q)])
}
