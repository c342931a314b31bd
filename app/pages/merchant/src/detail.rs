//! A template's page, with its link, its counts and its holders.

use dibs_domain::{
    crowd::Crowd,
    id::{ClaimableId, LinkTarget, MailingId, ShopId, TemplateId},
    shop::Shop,
    spec::Audience,
    template::{Phase, State, Template},
};
use dibs_engine::{
    Paged,
    checkout::budgets,
    coupons::{
        self, Held,
        templates::{self, TemplateWithStock},
    },
    draws::{self, Summary},
    reports::{dashboard, mailings},
    series::{self, Relation},
    shops::ManagerAuth,
};
use dibs_islands::{Counts, CouponFace, Face, LiveCounts};
use dibs_web::{FormBody, Language, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::commands::{self, Actions, Posted};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        heading::Heading,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
    offer_parts,
    offers::usage,
    who_facts,
};

pub(super) async fn show(
    cx: RequestContext,
    PathParams((shop, id)): PathParams<(ShopId, TemplateId)>,
    QueryParams(place): QueryParams<PageQuery>,
) -> PageResult {
    page(&cx, &cx.authorize_manager(shop).await?, id, &place, &Posted::default(), None).await
}

pub(super) async fn run(
    cx: RequestContext,
    PathParams((shop, id)): PathParams<(ShopId, TemplateId)>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    let auth = cx.authorize_manager(shop).await?;
    match commands::perform(&cx, &auth, id, &posted).await {
        Ok(path) => links::go(&path),
        Err(error) => {
            page(&cx, &auth, id, &PageQuery::default(), &posted, Some(&cx.problem(&error))).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: TemplateId,
    place: &PageQuery,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop) = (cx.language, auth.shop());
    let TemplateWithStock { template, stock } =
        templates::get(&cx.engine().coupons, auth, id).await?;
    let held = coupons::of_template(&cx.engine().coupons, auth, id, place.page(25)?).await?;
    let form = Form { language, problem };
    let (live, mut draw) = (dashboard::live(&cx.engine().reports, auth, id).await?, None);
    if template.is_drop() && template.spec.is_draw() {
        draw = Some(draws::summary(&cx.engine().draws, ClaimableId::Drop(id)).await?);
    }
    let mailing = mailings::get(&cx.engine().reports, auth, MailingId(id.0)).await?;
    let relation = series::of_template(&cx.engine().series, auth, id).await?;
    let mut link = None;
    if template.is_drop() && template.state != State::Ended {
        link = Some(links::public(cx, shop, LinkTarget::Drop(id), &template.spec.name).await);
    }
    let mut who = None;
    if template.spec.audience == Audience::Drop {
        who = Some(who_facts::describe(cx, auth, template.spec.guards).await?);
    }
    let mut budget = None;
    if let Some(most) = template.spec.budget {
        budget = Some((most, budgets::spent(&cx.engine().checkout, auth, id).await?));
    }
    let is_over = template.phase(cx.engine().now()) == Phase::Closed;
    let crowd = Crowd::of_drop(&template.spec, stock.remaining()).filter(|_| !is_over);
    let counts_uses = template.spec.audience.counts_uses();
    let done = match place.done.as_deref() {
        Some("pause") if counts_uses => Some("pause-uses"),
        Some("end") if counts_uses => Some("end-uses"),
        done => done,
    };

    let frame = Frame::staff(cx, auth, Section::Offers, template.spec.name.clone()).with_islands();
    Ok(frame.with_notice(done).refused(problem).render(|| {
        let embed = link.is_some().then(|| crate::embed::fold(cx, LinkTarget::Drop(id)));
        let actions = Actions { form, template: &template, stock, relation, posted, is_test_shop: shop.is_test };
        let badge = parts::phase_badge(cx, &template, stock);
        let heading = offer_parts::heading(language, shop.id, template.spec.name.clone(), badge);
        let results = super::dashboard::of_template(shop, &template, cx.engine().now());
        let face = Face::of_template(language, &template.spec, shop).with_photo(&template);
        view! {
            {actions.add_to(under_series(language, heading, &template, relation)).view()}
            {form.alert()}
            {who_facts::warning(cx, crowd)}
            <div class="split">
                <div class="stack">
                    {crate::own_codes::section(cx, &template, stock)}
                    {link.map(|link| parts::share(cx, "share", link, links::poster(shop.id, "template", id.0)))}
                    {embed}
                    {usage::how_to_use(language, &template)}
                    {budget.map(|(budget, spent)| usage::budget_card(language, shop, budget, spent))}
                    <LiveCounts shop=shop.id.to_string() template=id.to_string() initial=Counts::of(language, live) />
                    {draw.map(|draw| draw_card(language, shop, id, draw))}
                    {actions.links(results)}
                    {actions.more()}
                    {crate::mailings::card(cx, auth, &mailing, ().into_any())}
                </div>
                <aside class="stack">
                    <div class="coupon">
                        <CouponFace face=face />
                        <div class="stub">{facts(language, shop, &template, who)}</div>
                    </div>
                    {parts::terms(language, &template.spec.value.terms)}
                </aside>
            </div>
            {holders(cx, shop, &template, held)}
        }
        .into_any()
    }))
}

/// Leads back to the series instead, for a template that the list of offers shows only as that.
fn under_series(
    language: Language,
    heading: Heading,
    template: &Template,
    relation: Option<Relation>,
) -> Heading {
    let (id, lead) = match relation {
        Some(Relation::CopyOf(id)) => (id, "offers-copy-lead"),
        Some(Relation::ModelOf(id)) if template.state == State::Draft => (id, "offers-model-lead"),
        _ => return heading,
    };
    let path = format!("{}/series/{id}", links::shop(template.shop));
    heading.back(path, language.say("offers-kind-recurring")).lead(language.say(lead))
}

fn draw_card(language: Language, shop: &Shop, id: TemplateId, draw: Summary) -> AnyView {
    let facts = [
        ("column-status", Some(language.say(&format!("progress-{}", <&str>::from(draw.progress))))),
        ("draw-entries", Some(language.count(draw.entries))),
        ("draw-winners", draw.result.map(|(_, winners)| language.count(winners))),
        ("draw-winners-so-far", draw.winners_so_far.map(|count| language.count(count))),
    ];
    view! {
        <section class="card">
            <div class="heading"><h2>{language.say("allocation-draw")}</h2><a href=format!("/drops/{id}/draw")>{language.say("draw-see")}</a></div>
            {parts::pairs(language, facts.into())}
            <p><a href=crate::paths::entrants(shop.id, id.0)>{language.say("entrants")}</a></p>
        </section>
    }
    .into_any()
}

fn facts(language: Language, shop: &Shop, template: &Template, who: Option<String>) -> AnyView {
    let opens = template.opens_at().map(|time| language.time(time, shop));
    let closes = template.spec.closes_at.map(|time| language.end(time, shop));
    let limit = template.spec.limit().map(|most| language.count(most));
    // Nobody grabs a coupon that is only sent, so it has no opening or closing to speak of.
    let has_window = template.spec.audience != Audience::Private;
    let facts = [
        ("field-who", who),
        ("field-per_person", Some(limit.unwrap_or_else(|| language.say("offers-no-limit")))),
        (
            "field-opens_at",
            has_window.then(|| opens.unwrap_or_else(|| language.say("opens-on-publishing"))),
        ),
        (
            "field-closes_at",
            has_window.then(|| closes.unwrap_or_else(|| language.say("closes-never"))),
        ),
    ];
    parts::pairs(language, facts.into())
}

fn holders(cx: &RequestContext, shop: &Shop, template: &Template, held: Paged<Held>) -> AnyView {
    if template.spec.audience.counts_uses() || template.state == State::Draft {
        return ().into_any();
    }
    let list = super::coupons::table(cx, shop, "holders", held, "");
    view! { <section><h2>{cx.language.say("holders")}</h2>{list}</section> }.into_any()
}
