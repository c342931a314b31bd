//! The page of one redemption, from which it is undone, refunded or released.

use dibs_domain::{
    account::GUEST_NAME, id::RedemptionId, redemption::Status, refusal::Code, shop::Shop,
};
use dibs_engine::{
    checkout::{
        self,
        records::{self, Story},
        till,
    },
    shops::BranchManagerAuth,
};
use dibs_web::{
    BranchManagerSession, FormBody, Item, Language, Problem, QueryParams, RequestContext,
};
use jiff::Timestamp;
use leptos::prelude::*;
use serde::Deserialize;

use super::{
    filters, redemption_list, redemption_sums,
    timeline::{self, Moment, fact},
};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    command: String,
}

pub(super) async fn show(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<RedemptionId>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &auth, id, place.done.as_deref(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    BranchManagerSession(auth): BranchManagerSession,
    Item(id): Item<RedemptionId>,
    FormBody(Posted { command }): FormBody<Posted>,
) -> PageResult {
    let engine = &cx.engine().checkout;
    let reference = records::story(engine, &auth, id).await?.record.redemption.reference;
    let outcome = match command.as_str() {
        "orders-undo" => till::undo(engine, &auth, id).await,
        "orders-refund" => records::refund_rest(engine, &auth, id).await,
        "orders-release" => {
            checkout::release(engine, &auth, reference.as_str(), None).await.map(drop)
        }
        _ => Err(Code::Invalid.into()),
    };
    match outcome {
        Ok(()) => links::go(&links::with_query(cx.uri.path(), &[("done", command.as_str())])),
        Err(error) => page(&cx, &auth, id, None, Some(&cx.problem(&error))).await,
    }
}

async fn page(
    cx: &RequestContext,
    auth: &BranchManagerAuth,
    id: RedemptionId,
    done: Option<&str>,
    problem: Option<&Problem>,
) -> PageResult {
    let story = records::story(&cx.engine().checkout, auth, id).await?;
    let (language, shop, it) = (cx.language, auth.shop(), &story.record.redemption);
    let title = redemption_list::title(language, &story.record);
    let frame = Frame::staff(cx, auth, Section::Orders, title.clone()).with_notice(done);
    Ok(frame.refused(problem).render(|| {
        let heading = Heading::new(title)
            .back(filters::path(shop, "redemptions"), language.say("redemptions"))
            .badge(redemption_list::badge(language, &story.record));
        let command = match it.state {
            Status::Confirmed if it.kept().is_empty() => None,
            Status::Confirmed if it.can_be_undone(cx.engine().now()) => Some("orders-undo"),
            Status::Confirmed => Some("orders-refund"),
            Status::Held => Some("orders-release"),
            _ => None,
        };
        view! {
            {heading.view()}
            {Form { language, problem }.alert()}
            <div class="split">
                <div class="stack">
                    <section class="card stack">
                        {redemption_sums::view(language, shop, &story)}
                        {command.map(|name| parts::confirmed(language, name, cx.uri.path().to_owned(), &[("command", name)]))}
                    </section>
                    {timeline::view(language, shop, moments(language, shop, &story))}
                </div>
                <dl class="card pairs orders-facts">{facts(language, auth, &story)}</dl>
            </div>
        }
        .into_any()
    }))
}

fn facts(language: Language, auth: &BranchManagerAuth, story: &Story) -> Vec<AnyView> {
    let (shop, it) = (auth.shop(), &story.record.redemption);
    let linked = |key: &str, text: String, href: String| {
        fact(language.say(key), text, auth.manages_shop().then_some(href))
    };
    let plain = |key: &str, text: String| fact(language.say(key), text, None);
    let look_up =
        |key: &str, text: String| linked(key, text.clone(), links::look_up(shop.id, &text));
    let customer = |name: &str| match name {
        GUEST_NAME => plain("orders-customer", language.person(name)),
        _ => look_up("orders-customer", language.person(name)),
    };
    let mut facts = Vec::from_iter(story.customer.as_deref().map(customer));
    for (place, (used, name)) in it.uses.iter().zip(&story.record.coupon_names).enumerate() {
        facts.push(linked("orders-offer", name.clone(), links::template(shop.id, used.template)));
        facts.push(match it.price.codes.get(place) {
            Some(priced) => look_up("column-code", priced.code.spaced()),
            None => plain("column-code", language.say("orders-no-code")),
        });
    }
    facts.push(plain("column-where", language.whereabouts(it, shop)));
    facts.extend(story.record.cashier.clone().map(|name| plain("column-by", name)));
    if !it.is_at_till {
        facts.push(plain("column-orders-reference", it.reference.as_str().to_owned()));
    }
    facts.extend(it.held_until.map(|time| plain("orders-held-until", language.time(time, shop))));
    facts
}

fn moments(language: Language, shop: &Shop, story: &Story) -> Vec<Moment> {
    let it = &story.record.redemption;
    let moment = |key: &str, time: Option<Timestamp>, details: Vec<String>| Moment {
        what: language.say(key),
        time,
        details,
    };
    let mut moments = Vec::new();
    if !it.is_at_till {
        moments.push(moment("redemption-held", Some(it.created_at), Vec::new()));
    }
    if it.confirmed_at.is_some() {
        let mut details = vec![language.whereabouts(it, shop)];
        details.extend(story.record.cashier.clone());
        moments.push(moment("redemption-confirmed", it.confirmed_at, details));
    }
    for (time, refund) in &story.refunds {
        let mut details = vec![shop.currency.exact(refund.amount)];
        if !refund.restored_codes.is_empty() {
            details.push(language.say("orders-restored"));
        }
        let is_undo = it.state == Status::Undone && refund.reference.as_str().starts_with("undo:");
        let key = if is_undo { "redemption-undone" } else { "order-refunded" };
        moments.push(moment(key, Some(*time), details));
    }
    moments.extend(match it.state {
        Status::Released => Some(moment("redemption-released", None, Vec::new())),
        Status::Expired => Some(moment("redemption-expired", None, Vec::new())),
        _ => None,
    });
    moments
}
