//! The dashboard, which shows a shop's figures over a period.

mod chart;

use dibs_domain::{id::TemplateId, period::Period, shop::Shop, template::Template};
use dibs_engine::{
    coupons::templates,
    reports::dashboard::{self, Dashboard, Figures, Scope},
};
use dibs_web::{Language, ManagerSession, QueryParams, RequestContext};
use jiff::Timestamp;
use leptos::prelude::*;
use serde::Deserialize;

use crate::{
    PageResult, Section,
    kit::{
        form::{Form, hidden},
        links, parts,
    },
    layout,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Asked {
    from: String,
    until: String,
    template: Option<TemplateId>,
}

impl Asked {
    fn scope(&self, cx: &RequestContext, shop: &Shop) -> dibs_engine::Result<Scope> {
        Ok(Scope {
            period: Period::read((&self.from, &self.until), shop, cx.engine().now())?,
            template: self.template,
        })
    }
}

pub(super) async fn download(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(asked): QueryParams<Asked>,
) -> PageResult {
    Ok(Box::pin(cx.dashboard_workbook(&auth, asked.scope(&cx, auth.shop())?)).await?)
}

pub(super) async fn show(
    cx: RequestContext,
    ManagerSession(auth): ManagerSession,
    QueryParams(asked): QueryParams<Asked>,
) -> PageResult {
    let (engine, language, shop) = (cx.engine(), cx.language, auth.shop());
    let (scope, problem) = match asked.scope(&cx, shop) {
        Ok(scope) => (scope, None),
        Err(error) => (
            Asked { template: asked.template, ..Asked::default() }.scope(&cx, shop)?,
            Some(cx.problem(&error)),
        ),
    };
    let (it, mut title) =
        (dashboard::get(&engine.reports, &auth, scope).await?, language.say("dashboard"));
    if let Some(id) = scope.template {
        title = format!(
            "{title} · {}",
            templates::get(&engine.coupons, &auth, id).await?.template.spec.name
        );
    }
    Ok(layout::frame(&cx, &auth, Section::Home, "dashboard").refused(problem.as_ref()).render(|| {
        let (form, Period { from, until }) = (Form { language, problem: problem.as_ref() }, scope.period);
        let typed = if problem.is_some() { [asked.from, asked.until] } else { [from, until].map(|day| day.to_string()) };
        let preset = |days| {
            let period = Period::ending(shop.day(engine.now()), days);
            let label = language.fill("last-days", &[("count", days.into())]);
            view! { <a href=address(shop, "", Scope { period, ..scope }) aria-current=(period == scope.period).then_some("true")>{label}</a> }
        };
        view! {
            <div class="heading"><h1>{title}</h1><a class="button" href=address(shop, ".xlsx", scope)>{language.say("export-dashboard")}</a></div>
            <form class="period" novalidate>
                <div class="actions">{[7, 30, 90, 365].map(preset).collect_view()}</div>
                {scope.template.map(|id| hidden(&[("template", &id.to_string())]))}
                {form.field("from", "field-from", &typed[0]).kind("date").input()}
                {form.field("until", "field-until", &typed[1]).kind("date").input()}
                <button class="button">{language.say("show-period")}</button>
            </form>
            {match it.templates.is_empty() {
                true => parts::empty(language, "dashboard-empty", Some((format!("{}/templates/new", links::shop(shop.id)), "new-template"))),
                false => results(language, shop, scope, it),
            }}
        }
        .into_any()
    }))
}

/// Returns the path of the dashboard for one template, from the day that it was published.
pub(super) fn of_template(shop: &Shop, template: &Template, now: Timestamp) -> Option<String> {
    let period = Period::since(shop.day(template.published_at?), shop.day(now));
    Some(address(shop, "", Scope { period, template: Some(template.id) }))
}

fn address(shop: &Shop, ending: &str, Scope { period, template }: Scope) -> String {
    let [from, until] = [period.from, period.until].map(|day| day.to_string());
    let query = [
        ("from", &*from),
        ("until", &until),
        ("template", &template.map(|id| id.to_string()).unwrap_or_default()),
    ];
    links::with_query(&format!("{}/dashboard{ending}", links::shop(shop.id)), &query)
}

const FIGURES: [&str; 5] =
    ["count-issued", "count-redeemed", "figure-rate", "figure-discount", "figure-sales"];

fn in_words(language: Language, shop: &Shop, it: &Figures) -> [String; 5] {
    [
        if it.issued == 0 && it.redeemed > 0 {
            "–".into()
        } else {
            language.count(it.issued.unsigned_abs())
        },
        language.count(it.redeemed.unsigned_abs()),
        it.rate().map_or_else(|| "–".into(), |rate| format!("{:.0}%", rate * 100.0)),
        shop.currency.exact(it.discount),
        shop.currency.exact(it.sales),
    ]
}

fn results(language: Language, shop: &Shop, scope: Scope, it: Dashboard) -> AnyView {
    let headline = |(key, text): (&&str, String)| view! { <div><dt>{language.say(key)}</dt><dd>{text}</dd></div> };
    let table = |name: &str, heading: &'static str, lines: Vec<(AnyView, Figures)>| {
        let row = |(label, figures): (AnyView, Figures)| {
            let share = view! { {label}<progress value=figures.redeemed max=it.total.redeemed.max(1) aria-hidden="true" /> };
            [share.into_any()]
                .into_iter()
                .chain(in_words(language, shop, &figures).map(IntoAny::into_any))
                .collect()
        };
        let rows = parts::table(
            language,
            name,
            &[&[heading], &FIGURES[..]].concat(),
            lines.into_iter().map(row).collect(),
        );
        view! { <section class="breakdown"><h2>{language.say(name)}</h2>{rows}</section> }
    };
    let template = |((id, name), figures): ((TemplateId, String), Figures)| {
        (
            view! { <a href=address(shop, "", Scope { template: Some(id), ..scope })>{name}</a> }
                .into_any(),
            figures,
        )
    };
    let branch = |(id, figures): (Option<_>, Figures)| {
        let name = id
            .and_then(|id| shop.branch(id))
            .map_or_else(|| language.say("no-branch"), |branch| branch.name.clone());
        (name.into_any(), figures)
    };
    let is_cut = it.templates.len() == dashboard::TEMPLATES_SHOWN as usize;
    let sources = it
        .sources
        .iter()
        .map(|(source, figures)| (language.source(*source).into_any(), *figures))
        .collect();
    view! {
        <dl class="figures">{FIGURES.iter().zip(in_words(language, shop, &it.total)).map(headline).collect_view()}</dl>
        <div class="pair">{chart::coupons(language, &it.days)}{chart::money(language, shop, &it.days)}</div>
        {scope.template.is_none().then(|| table("by-template", "column-template", it.templates.into_iter().map(template).collect()))}
        {is_cut.then(|| view! { <p class="hint">{language.fill("busiest-templates", &[("count", dashboard::TEMPLATES_SHOWN.into())])}</p> })}
        {table("by-source", "column-source", sources)}
        {(!shop.branches.is_empty() && !it.branches.is_empty()).then(|| table("by-branch", "column-branch", it.branches.into_iter().map(branch).collect()))}
        <p class="hint">{language.say("dashboard-notes")}" "{language.zone_note(shop)}</p>
    }
    .into_any()
}
