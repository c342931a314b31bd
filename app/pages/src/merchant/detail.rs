//! One template: its counts, its share link and who holds it.

use dibs_domain::{
    holder::Holder,
    id::{ShopId, TemplateId},
    shop::Shop,
    spec::Audience,
    template::{State, Template},
};
use dibs_engine::{
    Access, Paged,
    flows::publishing::{self, Held, Stocked},
};
use dibs_islands::{CopyButton, Counts, CouponFace, Face, LiveCounts};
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
    access: &Access,
    id: TemplateId,
    place: &Place,
    posted: &Posted,
    problem: Option<&Problem>,
) -> Outcome {
    let (language, shop) = (visit.language, access.shop());
    let Stocked { template, stock } = publishing::get(visit.engine(), access, id).await?;
    let held = publishing::coupons(visit.engine(), access, id, place.page(25)?).await?;
    let (form, path) = (Form { language, problem }, links::template(shop.id, id));
    let is_live = matches!(template.state, State::Published | State::Paused);

    let frame = Frame::new(visit, template.spec.name.clone()).await?.wide().with_islands();
    Ok(frame.saying(place.done.as_deref()).refused(problem).render(|| {
        let send_to_list = || {
            let href = format!("{}/distributions/new?template={id}", links::shop(shop.id));
            view! { <p><a class="button" href=href>{language.say("new-distribution")}</a></p> }
        };
        view! {
            {super::shop_header(language, shop, "templates")}
            <div class="heading">
                <h1>{template.spec.name.clone()} " " {parts::phase_badge(visit, &template, stock)}</h1>
                {commands::buttons(form, &path, template.state)}
            </div>
            {form.alert()}
            <div class="split">
                <div class="stack">
                    <LiveCounts shop=shop.id.to_string() template=id.to_string() initial=Counts::of(language, stock) />
                    {(is_live && template.is_drop()).then(|| share(visit, id))}
                    {(is_live || (template.state == State::Draft && template.spec.audience == Audience::Private)).then(send_to_list)}
                    {holders(visit, shop, held)}
                </div>
                <aside class="stack">
                    <div class="coupon">
                        <CouponFace face=Face::of_template(language, &template.spec, shop) />
                        <div class="stub">{facts(language, shop, &template)}</div>
                    </div>
                    {parts::terms(language, &template.spec.value.terms)}
                    {is_live.then(|| commands::while_live(form, &path, posted))}
                </aside>
            </div>
        }
        .into_any()
    }))
}

fn share(visit: &Visit, id: TemplateId) -> AnyView {
    let (language, link) = (visit.language, visit.site.drop_link(id));
    view! {
        <section class="card pass">
            {parts::qr_code(&link, language.say("share-qr"))}
            <div>
                <h2>{language.say("share")}</h2>
                <p class="url"><a href=link.clone()>{link.clone()}</a></p>
                {visit.site.is_loopback().then(|| view! { <p class="hint">{language.say("loopback-links")}</p> })}
                <CopyButton text=link label=language.say("copy-link") done=language.say("copied") />
            </div>
        </section>
    }
    .into_any()
}

fn facts(language: Language, shop: &Shop, template: &Template) -> AnyView {
    let opens = template.opens_at().map(|time| language.time(time, shop));
    let closes = template.spec.closes_at.map(|time| language.end(time, shop));
    let facts = [
        ("field-per_person", language.count(template.spec.per_person)),
        ("field-opens_at", opens.unwrap_or_else(|| language.say("opens-on-publishing"))),
        ("field-closes_at", closes.unwrap_or_else(|| language.say("closes-never"))),
    ];
    let fact = |(key, text)| view! { <div><dt>{language.say(key)}</dt><dd>{text}</dd></div> };
    view! { <dl class="pairs">{facts.map(fact).collect_view()}</dl> }.into_any()
}

fn holders(visit: &Visit, shop: &Shop, held: Paged<Held>) -> AnyView {
    let (language, now) = (visit.language, visit.engine().now());
    let row = |Held { coupon, username }: Held| {
        let holder = match &coupon.holder {
            Some(Holder::Email(text) | Holder::Phone(text) | Holder::Customer(text)) => {
                Some(text.clone())
            }
            Some(Holder::Account(_)) | None => username,
        };
        vec![
            holder.into_any(),
            view! { <span class="code">{coupon.code.spaced()}</span> }.into_any(),
            parts::status_badge(language, coupon.status(now)),
            language.time(coupon.issued_at, shop).into_any(),
        ]
    };
    let headings = ["column-holder", "column-code", "column-status", "column-issued"];
    let list = match held.items.is_empty() {
        true => parts::empty(language, "holders-empty", None),
        false => {
            parts::table(language, "holders", &headings, held.items.into_iter().map(row).collect())
        }
    };
    view! { <section><h2>{language.say("holders")}</h2>{list}{parts::more(visit, held.next, &[])}</section> }.into_any()
}
