//! The tables that split the figures by coupon, flash sale, source and branch.

use dibs_domain::{id::BranchId, shop::Shop};
use dibs_engine::{
    reports::dashboard::{Dashboard, Figures, Scope},
    shops::BranchManagerAuth,
};
use dibs_web::Language;
use leptos::prelude::*;

use super::{
    filter,
    headline::Measure::{self, Discount, Issued, Orders, Rate, Redeemed, Sales},
};
use crate::kit::{links, parts};

/// Each table shows this many lines at first.
const LINES_SHOWN: usize = 5;

/// A row's label, and its figures.
type Line = (AnyView, Figures);

pub fn all(
    language: Language,
    auth: &BranchManagerAuth,
    scope: Scope,
    it: &Dashboard,
    has_issues: bool,
) -> AnyView {
    let shop = auth.shop();
    let of_coupons = Measure::available(&[Issued, Redeemed, Rate, Discount, Sales], has_issues);
    let templates = it.templates.iter().filter(|_| scope.template.is_none());
    let templates = templates.map(|((id, name), figures)| {
        (link(filter::address(shop, "", Scope { template: Some(*id), ..scope }), name), *figures)
    });
    let sales = it.flash_sales.iter().map(|((id, name), figures)| {
        let label = match auth.manages_shop() {
            true => link(format!("{}/flash-sales/{id}", links::shop(shop.id)), name),
            false => name.clone().into_any(),
        };
        (label, *figures)
    });
    let sources =
        it.sources.iter().map(|(source, figures)| (language.source(*source).into_any(), *figures));
    let has_branches =
        !shop.branches.is_empty() && scope.branch.is_none() && auth.branch().is_none();
    view! {
        {section(language, shop, ["by-template", "home-column-coupon"], &of_coupons, templates.collect())}
        {section(language, shop, ["home-by-sale", "column-sold-in-sale"], &[Orders, Sales], sales.collect())}
        {has_branches.then(|| busiest_branches(language, shop, scope, it))}
        {by_source(language, shop, &of_coupons, sources.collect())}
        <p class="hint">{language.say("dashboard-notes")}" "{language.zone_note(shop)}</p>
    }
    .into_any()
}

/// Renders a titled table whose later lines are folded away, or nothing if it has no lines. `keys`
/// are those of its title and of its first column.
fn section(
    language: Language,
    shop: &Shop,
    keys: [&str; 2],
    measures: &[Measure],
    mut lines: Vec<Line>,
) -> Option<AnyView> {
    if lines.is_empty() {
        return None;
    }
    let rest = lines.split_off(LINES_SHOWN.min(lines.len()));
    let rest = (!rest.is_empty()).then(|| {
        let summary = language.fill("home-more-lines", &[("count", rest.len().into())]);
        let caption = format!("{}-rest", keys[0]);
        view! {
            <details>
                <summary>{summary}</summary>
                {table(language, shop, [caption.as_str(), keys[1]], measures, rest)}
                <p class="hint">{language.say("home-export-has-all")}</p>
            </details>
        }
    });
    let first = table(language, shop, keys, measures, lines);
    let title = language.say(keys[0]);
    Some(view! { <section class="breakdown"><h2>{title}</h2>{first}{rest}</section> }.into_any())
}

/// Renders the table that is asked for least, folded away.
fn by_source(language: Language, shop: &Shop, measures: &[Measure], lines: Vec<Line>) -> AnyView {
    if lines.is_empty() {
        return ().into_any();
    }
    let table = table(language, shop, ["by-source", "column-source"], measures, lines);
    let title = language.say("by-source");
    view! { <details class="breakdown fold"><summary><h2>{title}</h2></summary>{table}</details> }
        .into_any()
}

fn busiest_branches(language: Language, shop: &Shop, scope: Scope, it: &Dashboard) -> AnyView {
    let lines = &it.branches[..LINES_SHOWN.min(it.branches.len())];
    let all = filter::address(shop, "/dashboard/branches", scope);
    view! {
        <section class="breakdown">
            <div class="heading">
                <h2>{language.say("by-branch")}</h2>
                <a href=all>{language.say("home-all-branches")}</a>
            </div>
            {(!lines.is_empty()).then(|| of_branches(language, shop, scope, lines))}
            {it.has_more_branches.then(|| view! { <p class="hint">{language.say("home-branches-by-month")}</p> })}
        </section>
    }
    .into_any()
}

/// Renders a table of branches, each leading to Home for that branch.
pub fn of_branches(
    language: Language,
    shop: &Shop,
    scope: Scope,
    lines: &[(Option<BranchId>, Figures)],
) -> AnyView {
    let line = |&(branch, figures): &(Option<BranchId>, Figures)| {
        let label = match branch.and_then(|id| shop.branch(id)) {
            Some(it) => link(filter::address(shop, "", Scope { branch, ..scope }), &it.name),
            None => language.say("no-branch").into_any(),
        };
        (label, figures)
    };
    let has_orders = lines.iter().any(|(_, figures)| figures.orders > 0);
    let measures: &[Measure] = if has_orders {
        &[Redeemed, Discount, Orders, Sales]
    } else {
        &[Redeemed, Discount, Sales]
    };
    table(
        language,
        shop,
        ["by-branch", "column-branch"],
        measures,
        lines.iter().map(line).collect(),
    )
}

fn table(
    language: Language,
    shop: &Shop,
    [caption, first_column]: [&str; 2],
    measures: &[Measure],
    lines: Vec<Line>,
) -> AnyView {
    let row = |(label, figures): Line| -> Vec<AnyView> {
        let cells = measures.iter().map(|it| it.show(language, shop, &figures).into_any());
        [label].into_iter().chain(cells).collect()
    };
    let mut headings = vec![first_column];
    for measure in measures {
        headings.push(measure.key());
    }
    let table = parts::table(language, caption, &headings, lines.into_iter().map(row).collect());
    view! { <div class="home-sums">{table}</div> }.into_any()
}

fn link(href: String, text: &str) -> AnyView {
    view! { <a href=href>{text.to_owned()}</a> }.into_any()
}
