//! The page that starts or edits a series.

use dibs_domain::{
    id::{SeriesId, TemplateId},
    rules::Weekday,
    series_form::{SeriesForm, day_box},
};
use dibs_engine::{coupons::templates, series, shops::ManagerAuth};
use dibs_web::{FormBody, Item, ManagerSession, Problem, QueryParams, RequestContext};
use leptos::prelude::*;
use serde::Deserialize;
use strum::IntoEnumIterator;

use super::plan;
use crate::{
    PageResult, Section,
    kit::{
        form::{self, Form},
        heading::Heading,
        links, parts,
    },
    layout, paths,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Posted {
    #[serde(flatten)]
    typed: SeriesForm,
    /// This is present if the save button was pressed. Without it, the form only previews the next
    /// times.
    save: Option<String>,
    once: Option<String>,
    version: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct From {
    template: Option<TemplateId>,
}

pub(super) async fn show_new(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(from): QueryParams<From>,
) -> PageResult {
    let posted = Posted { typed: SeriesForm::blank(from.template), ..Posted::default() };
    page(&cx, &auth, None, &posted, None).await
}

pub(super) async fn show_edit(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SeriesId>,
) -> PageResult {
    let view = series::get(&cx.engine().series, &auth, id).await?;
    let (typed, version) = (SeriesForm::of(view.series.plan.input()), Some(view.version()));
    page(&cx, &auth, Some(id), &Posted { typed, version, ..Posted::default() }, None).await
}

pub(super) async fn create(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    submit(&cx, &auth, None, &posted).await
}

pub(super) async fn save(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    Item(id): Item<SeriesId>,
    FormBody(posted): FormBody<Posted>,
) -> PageResult {
    series::get(&cx.engine().series, &auth, id).await?;
    submit(&cx, &auth, Some(id), &posted).await
}

async fn submit(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: Option<SeriesId>,
    posted: &Posted,
) -> PageResult {
    let saved = async {
        let (engine, input) = (cx.engine(), posted.typed.input()?);
        match id {
            _ if posted.save.is_none() => {
                series::preview(&engine.series, auth, id, &input).await.map(|_| None)
            }
            Some(id) => {
                let (version, rewrite) = (posted.version.as_deref(), |_| Ok(input.clone()));
                series::edit(&engine.series, auth, id, version, &rewrite).await.map(Some)
            }
            None => {
                series::create(&engine.series, auth, &input, posted.once.as_deref()).await.map(Some)
            }
        }
    };
    match Box::pin(saved).await {
        Ok(Some(view)) => links::go(&format!("{}?done=saved", paths::series(&view.series))),
        outcome => {
            page(cx, auth, id, posted, outcome.err().map(|error| cx.problem(&error)).as_ref()).await
        }
    }
}

async fn page(
    cx: &RequestContext,
    auth: &ManagerAuth,
    id: Option<SeriesId>,
    posted: &Posted,
    problem: Option<&Problem>,
) -> PageResult {
    let (language, shop, typed) = (cx.language, auth.shop(), &posted.typed);
    let (form, models) = (Form { language, problem }, models(cx, auth, typed).await?);
    let is_cut = models.len() >= series::MAX_MODELS as usize;
    let times = match typed.input() {
        Ok(input) => series::preview(&cx.engine().series, auth, id, &input).await.ok(),
        Err(_) => None,
    };
    let stored = match id {
        Some(id) => Some(series::get(&cx.engine().series, auth, id).await?),
        None => None,
    };
    let title = if id.is_some() { "edit-series" } else { "new-series" };
    Ok(layout::frame(cx, auth, Section::Offers, title).refused(problem).render(|| {
        let day = |day| form::checkbox(&day_box(day), language.say(&format!("day-{}", <&str>::from(day))), typed.has(day), false);
        let no_models = || parts::empty(language, "series-needs-template", Some((format!("{}/templates/new", links::shop(shop.id)), "editor-new-offer")));
        let heading = Heading::new(language.say(title));
        let heading = match &stored {
            Some(it) => heading.back(paths::series(&it.series), it.name.clone()),
            None => heading.back(format!("{}/offers", links::shop(shop.id)), language.say("editor-offers")),
        };
        // An expression overrules the days and the time, so it is never out of sight.
        let cron = form.field("cron", "field-cron", &typed.cron).input();
        let cron = match typed.cron.is_empty() {
            true => form.fold("series-use-cron", &["cron"], cron),
            false => view! { <div class="card">{cron}</div> }.into_any(),
        };
        view! {
            {heading.view()}
            {models.is_empty().then(no_models)}
            <div class="split">
                <form class="stack" method="post" novalidate>
                    {form.alert()}
                    {form.once(posted.once.as_deref())}
                    {stored.as_ref().map(|it| form.version(posted.version.as_deref(), &it.version()))}
                    <section class="card stack">
                        {form.field("template_id", "field-series-template", &typed.template_id).select(models)}
                        {is_cut.then(|| parts::cut_off(language, "newest-models", series::MAX_MODELS))}
                        {form.group("field-series-days", Weekday::iter().map(day).collect())}
                        {form.error_at("weekdays")}
                        {form.field("time", "field-series-time", &typed.time).kind("time").input()}
                        <div class="pair">
                            {form.field("stock", "field-series-stock", &typed.stock).keypad("numeric").input()}
                            {form.field("open_minutes", "field-series-open", &typed.open_minutes).keypad("numeric").unit(language.say("unit-minutes")).input()}
                        </div>
                    </section>
                    {cron}
                    <div class="actions editor-actions">
                        <button class="button">{language.say("series-preview")}</button>
                        <button class="button primary" name="save" value="yes">{language.say(if id.is_some() { "save" } else { "series-start" })}</button>
                    </div>
                </form>
                <aside class="sticky stack">{times.map(|times| plan::next_times(language, shop, times))}</aside>
            </div>
        }
        .into_any()
    }))
}

/// Lists the templates that a series can copy, always including the one that is chosen.
async fn models(
    cx: &RequestContext,
    auth: &ManagerAuth,
    typed: &SeriesForm,
) -> dibs_engine::Result<Vec<(String, String)>> {
    let mut all = series::models(&cx.engine().series, auth).await?;
    if let Some(id) =
        typed.template_id.parse().ok().filter(|id| all.iter().all(|(one, _)| one != id))
    {
        all.extend(
            templates::get(&cx.engine().coupons, auth, id)
                .await
                .map(|it| (id, it.template.spec.name)),
        );
    }
    Ok(all.into_iter().map(|(id, name)| (id.to_string(), name)).collect())
}
