//! A template's page, with its counts, its share link and its holders.

use dibs_domain::{
    id::{ClaimableId, MailingId, ShopId, TemplateId},
    shop::Shop,
    spec::Audience,
    template::{State, Template},
};
use dibs_engine::{
    Paged,
    coupons::{
        self, Held,
        templates::{self, TemplateWithStock},
    },
    draws::{self, Summary},
    reports::{dashboard, mailings},
    shops::ManagerAuth,
};
use dibs_islands::{Counts, CouponFace, Face, LiveCounts};
use dibs_web::{FormBody, Language, PathParams, Problem, QueryParams, RequestContext};
use leptos::prelude::*;

use super::commands::{self, Posted};
use crate::{
    PageResult, Section,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, PageQuery},
        parts,
    },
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
    let (form, path) = (Form { language, problem }, links::template(shop.id, id));
    let (live, mut draw) = (dashboard::live(&cx.engine().reports, auth, id).await?, None);
    if template.is_drop() && template.spec.is_draw() {
        draw = Some(draws::summary(&cx.engine().draws, ClaimableId::Drop(id)).await?);
    }
    let mailing = mailings::get(&cx.engine().reports, auth, MailingId(id.0)).await?;
    let is_live = matches!(template.state, State::Published | State::Paused);

    let frame = Frame::staff(cx, auth, Section::Offers, template.spec.name.clone()).with_islands();
    Ok(frame.with_notice(place.done.as_deref()).refused(problem).render(|| {
        let link = |section: &str, key| {
            let href = format!("{}/{section}?template={id}", links::shop(shop.id));
            view! { <a class="button" href=href>{language.say(key)}</a> }
        };
        view! {
            <div class="heading">
                <h1>{template.spec.name.clone()} " " {parts::phase_badge(cx, &template, stock)}</h1>
                {commands::buttons(form, &path, template.state)}
            </div>
            {form.alert()}
            <div class="split">
                <div class="stack">
                    <LiveCounts shop=shop.id.to_string() template=id.to_string() initial=Counts::of(language, live) />
                    {draw.map(|draw| draw_card(language, id, draw))}
                    {(is_live && template.is_drop()).then(|| parts::share(cx, "share", cx.site.drop_link(id), links::poster(shop.id, "template", id.0)))}
                    <div class="actions">
                        {template.may_be_given().then(|| link("distributions/new", "new-distribution"))}
                        {(template.spec.audience == Audience::Drop).then(|| link("series/new", "series-repeat"))}
                        {super::dashboard::of_template(shop, &template, cx.engine().now()).map(|href| view! { <a class="button" href=href>{language.say("see-results")}</a> })}
                    </div>
                    {crate::mailings::card(cx, auth, &mailing, ().into_any())}
                    {holders(cx, shop, &template, held)}
                </div>
                <aside class="stack">
                    <div class="coupon">
                        <CouponFace face=Face::of_template(language, &template.spec, shop) />
                        <div class="stub">{facts(language, shop, &template)}</div>
                    </div>
                    {parts::terms(language, &template.spec.value.terms)}
                    {template.may_be_given().then(|| commands::make_codes(form, &path, posted))}
                    {is_live.then(|| commands::while_live(form, &path, posted, template.spec.is_draw()))}
                </aside>
            </div>
        }
        .into_any()
    }))
}

fn draw_card(language: Language, id: TemplateId, draw: Summary) -> AnyView {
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
        </section>
    }
    .into_any()
}

fn facts(language: Language, shop: &Shop, template: &Template) -> AnyView {
    let opens = template.opens_at().map(|time| language.time(time, shop));
    let closes = template.spec.closes_at.map(|time| language.end(time, shop));
    let facts = [
        ("field-per_person", Some(language.count(template.spec.per_person))),
        ("field-opens_at", opens.or_else(|| Some(language.say("opens-on-publishing")))),
        ("field-closes_at", closes.or_else(|| Some(language.say("closes-never")))),
    ];
    parts::pairs(language, facts.into())
}

fn holders(cx: &RequestContext, shop: &Shop, template: &Template, held: Paged<Held>) -> AnyView {
    let language = cx.language;
    let Some(code) = &template.spec.public_code else {
        let list = super::coupons::table(cx, shop, "holders", held, "");
        return view! { <section><h2>{language.say("holders")}</h2>{list}</section> }.into_any();
    };
    view! {
        <section class="card stack">
            <h2>{language.say("field-public_code")}</h2>
            <p class="charge"><strong class="code">{code.as_str().to_owned()}</strong></p>
            <p class="hint">{language.say("public-code-lead")}</p>
            <p><a href=format!("{}/redemptions", links::shop(shop.id))>{language.say("redemptions")}</a></p>
        </section>
    }
    .into_any()
}
