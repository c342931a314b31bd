//! The API routes for a shop's figures over a period.

use dibs_domain::{
    id::{BranchId, TemplateId},
    period::Period,
    refusal::Reason,
};
use dibs_engine::{
    reports::dashboard::{self, Branches, Figures, Scope},
    shops::StaffAuth,
};
use dibs_web::{QueryParams, RequestContext};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{
    answer::{self, Answer, List},
    document::Routes,
    request::{BranchManager, Paging},
};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_dashboard)).routes(routes!(list_branch_figures))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asked {
    /// A date in the shop's zone; by default, 29 days before `until`.
    from: Option<String>,
    /// The last day; by default, today.
    until: Option<String>,
    template_id: Option<TemplateId>,
    /// Nothing is issued at a branch, so with this `issued` is 0.
    branch_id: Option<BranchId>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Shortening {
    /// With `true`, a shop of over 100 branches lists only its 20 busiest, which is much faster.
    only_busiest: Option<bool>,
}

impl Asked {
    fn scope(self, cx: &RequestContext, auth: &StaffAuth) -> dibs_engine::Result<Scope> {
        let shop = auth.shop();
        let (from, until) = (self.from.unwrap_or_default(), self.until.unwrap_or_default());
        let period = Period::read((&from, &until), shop, cx.engine().now())?;
        if self.branch_id.is_some_and(|id| shop.branch(id).is_none() || !auth.works_at(Some(id))) {
            return Err(Reason::UnknownBranch.at("branch_id").into());
        }
        Ok(Scope { period, template: self.template_id, branch: self.branch_id })
    }
}

#[derive(Serialize, ToSchema)]
struct Dashboard {
    total: Figures,
    /// The total of as many days, just before `from`.
    previous: Figures,
    days: Vec<FiguresOf>,
    /// The 50 busiest.
    templates: Vec<FiguresOf>,
    /// The 50 that took the most.
    flash_sales: Vec<FiguresOf>,
    sources: Vec<FiguresOf>,
    /// All that did any business, most redemptions first.
    branches: Vec<FiguresOf>,
    /// True if `only_busiest` made `branches` leave some out.
    has_more_branches: bool,
}

#[derive(Serialize, ToSchema)]
struct FiguresOf {
    /// A date, a template's or a sale's id, a source or a branch's id; null for no branch.
    of: Option<String>,
    #[serde(flatten)]
    figures: Figures,
}

fn lines<K>(all: Vec<(K, Figures)>, name: fn(K) -> Option<String>) -> Vec<FiguresOf> {
    all.into_iter().map(|(key, figures)| FiguresOf { of: name(key), figures }).collect()
}

/// Issued, redeemed, discount, sales and orders: in all, and by day, template, sale, source and branch
#[utoipa::path(get, path = "/shops/{shop}/dashboard", params(Asked, Shortening), responses((status = 200, body = Dashboard)))]
async fn get_dashboard(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    QueryParams(asked): QueryParams<Asked>,
    QueryParams(Shortening { only_busiest }): QueryParams<Shortening>,
) -> Answer<Dashboard> {
    let scope = asked.scope(&cx, &auth)?;
    let wanted = if only_busiest == Some(true) { Branches::Busiest } else { Branches::All };
    let it = dashboard::get(&cx.engine().reports, &auth, scope, wanted).await?;
    answer::ok(Dashboard {
        total: it.total,
        previous: it.previous,
        days: lines(it.days, |day| Some(day.to_string())),
        templates: lines(it.templates, |(id, _)| Some(id.to_string())),
        flash_sales: lines(it.flash_sales, |(id, _)| Some(id.to_string())),
        sources: lines(it.sources, |source| Some(<&str>::from(source).into())),
        branches: lines(it.branches, |id| id.map(|id| id.to_string())),
        has_more_branches: it.has_more_branches,
    })
}

/// The figures of every branch, in the order of their names
#[utoipa::path(get, path = "/shops/{shop}/dashboard/branches", params(Asked), responses((status = 200, body = List<FiguresOf>)))]
async fn list_branch_figures(
    cx: RequestContext,
    BranchManager(auth): BranchManager,
    QueryParams(asked): QueryParams<Asked>,
    Paging(page): Paging,
) -> Answer<List<FiguresOf>> {
    let scope = asked.scope(&cx, &auth)?;
    let listed = dashboard::by_branch(&cx.engine().reports, &auth, scope, page).await?;
    answer::list(listed.map(|(id, figures)| FiguresOf { of: Some(id.to_string()), figures }))
}
