//! A template's page, with its counts, its share link and its holders.

use dibs_domain::{
    id::{ClaimableId, ShopId, TemplateId},
    shop::Shop,
    spec::Audience,
    template::{State, Template},
};
use dibs_engine::{
    ManagerAuth, Paged,
    flows::{
        dashboard,
        draws::{self, Summary},
        publishing::{self, Held, Stocked},
    },
};
use dibs_islands::{Counts, CouponFace, Face, LiveCounts};
use dibs_web::{Language, Params, Problem, Route, Visit};
use leptos::prelude::*;

use super::commands::{self, Posted};
use crate::{
    Outcome,
    kit::{
        form::Form,
        layout::Frame,
        links::{self, Place},
        parts,
    },
};

pub(super) async fn show(
    visit: Visit,
    Route((shop, id)): Route<(ShopId, TemplateId)>,
    Params(place): Params<Place>,
) -> Outcome {
    page(&visit, &visit.enter(shop).await?, id, &place, &Posted::default(), None).await
}

pub(super) async fn page(
    visit: &Visit,
    auth: &ManagerAuth,
    id: TemplateId,
    place: &Place,
    posted: &Posted,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, shop) = (visit.language, auth.shop());
    let Stocked { template, stock } = publishing::get(visit.engine(), auth, id).await?;
    let held = publishing::coupons(visit.engine(), auth, id, place.page(25)?).await?;
    let (form, path) = (Form { language, problem }, links::template(shop.id, id));
    let (live, mut draw) = (dashboard::live(visit.engine(), auth, id).await?, None);
    if template.is_drop() && template.spec.is_draw() {
        draw = Some(draws::summary(visit.engine(), ClaimableId::Drop(id)).await?);
    }
    let is_live = matches!(template.state, State::Published | State::Paused);

    let frame = Frame::new(visit, template.spec.name.clone()).await?.wide().with_islands();
    Ok(frame.saying(place.done.as_deref()).refused(problem).render(|| {
        let link = |section: &str, key| {
            let href = format!("{}/{section}?template={id}", links::shop(shop.id));
            view! { <a class="button" href=href>{language.say(key)}</a> }
        };
        view! {
            {super::shop_header(language, auth, "templates")}
            <div class="heading">
                <h1>{template.spec.name.clone()} " " {parts::phase_badge(visit, &template, stock)}</h1>
                {commands::buttons(form, &path, template.state)}
            </div>
            {form.alert()}
            <div class="split">
                <div class="stack">
                    <LiveCounts shop=shop.id.to_string() template=id.to_string() initial=Counts::of(language, live) />
                    {draw.map(|draw| draw_card(language, id, draw))}
                    {(is_live && template.is_drop()).then(|| parts::share(visit, "share", visit.site.drop_link(id), links::poster(shop.id, "template", id.0)))}
                    <div class="actions">
                        {template.may_be_given().then(|| link("distributions/new", "new-distribution"))}
                        {(template.spec.audience == Audience::Drop).then(|| link("series/new", "series-repeat"))}
                        {super::dashboard::of_template(shop, &template, visit.engine().now()).map(|href| view! { <a class="button" href=href>{language.say("see-results")}</a> })}
                    </div>
                    {holders(visit, shop, &template, held)}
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

fn holders(visit: &Visit, shop: &Shop, template: &Template, held: Paged<Held>) -> AnyView {
    let language = visit.language;
    let Some(code) = &template.spec.public_code else {
        let list = super::coupons::table(visit, shop, "holders", held, "");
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
