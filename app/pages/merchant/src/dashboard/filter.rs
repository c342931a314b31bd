//! The period, coupon and branch that Home is about: reading them, choosing them and linking to them.

use dibs_domain::{id::TemplateId, period::Period, shop::Shop, template::Template};
use dibs_engine::{reports::dashboard::Scope, shops::BranchManagerAuth};
use dibs_web::{Language, Problem, RequestContext};
use jiff::{Timestamp, civil::Date};
use leptos::prelude::*;
use serde::Deserialize;

use crate::kit::{
    self,
    form::{Form, hidden},
    links,
};

const PRESET_DAYS: [i32; 4] = [7, 30, 90, 365];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    from: String,
    until: String,
    template: Option<TemplateId>,
    branch: String,
}

impl Asked {
    pub fn scope(
        &self,
        cx: &RequestContext,
        auth: &BranchManagerAuth,
    ) -> dibs_engine::Result<Scope> {
        let scope = Scope {
            period: Period::read((&self.from, &self.until), auth.shop(), cx.engine().now())?,
            template: self.template,
            branch: auth.shop().find_any_branch(Some(&self.branch))?,
        };
        scope.branches(auth).map(|_| scope)
    }

    /// Returns what was asked for, or else the usual period with the reason why.
    pub fn scope_or_usual(
        &self,
        cx: &RequestContext,
        auth: &BranchManagerAuth,
    ) -> dibs_engine::Result<(Scope, Option<Problem>)> {
        match self.scope(cx, auth) {
            Ok(scope) => Ok((scope, None)),
            Err(error) => {
                let usual = Self { template: self.template, ..Self::default() };
                Ok((usual.scope(cx, auth)?, Some(cx.problem(&error))))
            }
        }
    }

    /// Renders the usual periods as links, and folds the other choices away.
    pub fn view(
        self,
        cx: &RequestContext,
        auth: &BranchManagerAuth,
        scope: Scope,
        problem: Option<&Problem>,
    ) -> AnyView {
        let (language, shop) = (cx.language, auth.shop());
        let form = Form { language, problem };
        let [from, until, branch] = match problem {
            Some(_) => [self.from, self.until, self.branch],
            None => {
                let [from, until, _, branch] = query(scope).map(|(_, value)| value);
                [from, until, branch]
            }
        };
        let preset = |days: i32| {
            let period = Period::ending(shop.day(cx.engine().now()), days);
            let label = language.fill("last-days", &[("count", days.into())]);
            let href = address(shop, "", Scope { period, ..scope });
            view! { <a href=href aria-current=(period == scope.period).then_some("true")>{label}</a> }
        };
        let whole = (scope.template.is_some() || scope.branch.is_some()).then(|| {
            let href = address(shop, "", Scope { template: None, branch: None, ..scope });
            view! { <a href=href>{language.say("home-show-all")}</a> }
        });
        let fields = view! {
            <form class="filters" action=links::shop(shop.id) novalidate>
                {scope.template.map(|id| hidden(&[("template", &id.to_string())]))}
                {form.field("from", "field-from", &from).kind("date").input()}
                {form.field("until", "field-until", &until).kind("date").input()}
                {kit::branches::pick_one(form, auth, "column-branch", "home-all-branches", &branch)}
                <button class="button">{language.say("show-period")}</button>
            </form>
        };
        let has_choice = auth.branch().is_none() && !shop.branches.is_empty();
        let title = if has_choice { "home-dates-or-branch" } else { "home-dates" };
        view! {
            <div class="home-filter">
                <nav class="chips" aria-label=language.say("home-period")>{PRESET_DAYS.map(preset).collect_view()}{whole}</nav>
                {form.fold(title, &["from", "until", "branch"], fields)}
            </div>
        }
        .into_any()
    }
}

/// Says what the figures cover. `template` is the name of the scope's.
pub fn in_words(language: Language, shop: &Shop, scope: Scope, template: Option<&str>) -> String {
    let dates = span(language, scope.period.from, scope.period.until);
    let branch = scope.branch.and_then(|id| shop.branch(id)).map(|branch| branch.name.as_str());
    Vec::from_iter([template, branch, Some(dates.as_str())].into_iter().flatten()).join(" · ")
}

/// Names a run of days, or the one day if both ends are the same.
pub fn span(language: Language, from: Date, until: Date) -> String {
    let date = |day: Date, key: &str| day.strftime(&language.say(key)).to_string();
    let first = if from.year() == until.year() { "home-format-day" } else { "format-date" };
    if from == until {
        return date(until, "format-date");
    }
    let (from, until) = match language.say("home-year-comes").as_str() {
        "first" => (date(from, "format-date"), date(until, first)),
        _ => (date(from, first), date(until, "format-date")),
    };
    format!("{from} – {until}")
}

/// Returns the path of Home for one template, from the day that it was published.
pub fn of_template(shop: &Shop, template: &Template, now: Timestamp) -> Option<String> {
    let period = Period::since(shop.day(template.published_at?), shop.day(now));
    Some(address(shop, "", Scope { period, template: Some(template.id), branch: None }))
}

/// Returns the path of Home, or of the page at `ending` under it, for this scope.
pub fn address(shop: &Shop, ending: &str, scope: Scope) -> String {
    let query = query(scope);
    let pairs = query.each_ref().map(|(name, value)| (*name, value.as_str()));
    links::with_query(&format!("{}{ending}", links::shop(shop.id)), &pairs)
}

pub fn query(Scope { period, template, branch }: Scope) -> [(&'static str, String); 4] {
    [
        ("from", period.from.to_string()),
        ("until", period.until.to_string()),
        ("template", template.map(|id| id.to_string()).unwrap_or_default()),
        ("branch", branch.map(|id| id.to_string()).unwrap_or_default()),
    ]
}
