//! The API route for a shop's figures over a period.

use dibs_domain::{id::TemplateId, period::Period};
use dibs_engine::reports::dashboard::{self, Figures, Scope};
use dibs_web::{QueryParams, RequestContext};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    answer::{self, Answer},
    document::Routes,
    request::Manager,
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_dashboard))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asked {
    /// A date in the shop's zone; by default, 29 days before `until`.
    from: Option<String>,
    /// The last day; by default, today.
    until: Option<String>,
    template_id: Option<TemplateId>,
}

#[derive(Serialize, ToSchema)]
struct Dashboard {
    total: Figures,
    days: Vec<FiguresOf>,
    /// The 50 busiest.
    templates: Vec<FiguresOf>,
    sources: Vec<FiguresOf>,
    branches: Vec<FiguresOf>,
}

#[derive(Serialize, ToSchema)]
struct FiguresOf {
    /// A date, a template's id, a source or a branch's id; null for no branch.
    of: Option<String>,
    #[serde(flatten)]
    figures: Figures,
}

fn lines<K>(all: Vec<(K, Figures)>, name: fn(K) -> Option<String>) -> Vec<FiguresOf> {
    all.into_iter().map(|(key, figures)| FiguresOf { of: name(key), figures }).collect()
}

/// Issued, redeemed, discount and sales: in all, and by day, template, source and branch
#[utoipa::path(get, path = "/shops/{shop}/dashboard", params(Asked), responses((status = 200, body = Dashboard)))]
async fn get_dashboard(
    cx: RequestContext,
    Manager(auth): Manager,
    QueryParams(asked): QueryParams<Asked>,
) -> Answer<Dashboard> {
    let (from, until) = (asked.from.unwrap_or_default(), asked.until.unwrap_or_default());
    let period = Period::read((&from, &until), auth.shop(), cx.engine().now())?;
    let it =
        dashboard::get(&cx.engine().reports, &auth, Scope { period, template: asked.template_id })
            .await?;
    answer::ok(Dashboard {
        total: it.total,
        days: lines(it.days, |day| Some(day.to_string())),
        templates: lines(it.templates, |(id, _)| Some(id.to_string())),
        sources: lines(it.sources, |source| Some(<&str>::from(source).into())),
        branches: lines(it.branches, |id| id.map(|id| id.to_string())),
    })
}
