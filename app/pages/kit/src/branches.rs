//! Fields that pick branches: a menu or checkboxes for a few, and typing with suggestions for many.

use std::collections::{BTreeMap, BTreeSet};

use dibs_domain::{
    branch_form::{self, LIST_FIELD, NAME_FIELD},
    id::BranchId,
    shop::{Branch, Shop},
};
use dibs_engine::shops::StaffAuth;
use leptos::prelude::*;

use crate::form::{Form, checkbox, hidden};

const MAX_IN_MENU: usize = 30;
const MAX_CHECKBOXES: usize = 12;
/// The number of fields for typing names. Each shows once the one before it is filled.
const NAME_FIELDS: usize = 10;

/// Renders the field `branch`, which [`Shop::find_any_branch`] reads, unless the caller has no
/// choice to make. `label` and `nothing` are message keys, and `typed` is an id or a name.
pub fn pick_one(
    form: Form,
    auth: &StaffAuth,
    label: &'static str,
    nothing: &str,
    typed: &str,
) -> AnyView {
    let shop = auth.shop();
    let chosen = shop.find_any_branch(Some(typed)).ok().flatten();
    let is_offered =
        |it: &&Branch| (!it.is_closed || Some(it.id) == chosen) && auth.works_at(Some(it.id));
    let choices = Vec::from_iter(shop.branches.iter().filter(is_offered));
    if choices.is_empty() || auth.branch().is_some() {
        return ().into_any();
    }
    if choices.len() <= MAX_IN_MENU {
        let chosen = chosen.map(|id| id.to_string()).unwrap_or_default();
        let choices = choices.iter().map(|it| (it.id.to_string(), it.name.clone())).collect();
        return form.field("branch", label, &chosen).select_or(nothing, choices);
    }
    let name = choices.iter().find(|it| Some(it.id) == chosen).map_or(typed, |it| it.name.as_str());
    let input = form.field("branch", label, name).suggesting("branch-names", nothing);
    view! { {input}{suggestions("branch-names", &choices)} }.into_any()
}

/// Renders the fields for the branches at which a coupon may be used. [`branch_form::read`] reads
/// them, and its refusals are at `branches`.
pub fn pick_many(
    form: Form,
    shop: &Shop,
    fields: &BTreeMap<String, String>,
    is_fixed: bool,
) -> AnyView {
    let ticked = BTreeSet::from_iter(branch_form::ticked(fields));
    let is_offered = |it: &&Branch| !it.is_closed || ticked.contains(&it.id);
    let choices = Vec::from_iter(shop.branches.iter().filter(is_offered));
    match is_fixed && choices.len() > MAX_CHECKBOXES {
        true => fixed(form, shop, &branch_form::read(fields, shop).unwrap_or_default()),
        false => pick_among(form, "field-branches", &choices, fields, is_fixed),
    }
}

/// Does the same as [`pick_many`] among `choices`, under the message `legend`. With many choices,
/// the message `{legend}-typed` explains the fields.
pub fn pick_among(
    form: Form,
    legend: &str,
    choices: &[&Branch],
    fields: &BTreeMap<String, String>,
    is_fixed: bool,
) -> AnyView {
    let ticked = BTreeSet::from_iter(branch_form::ticked(fields));
    let has_typed = branch_form::typed(fields).next().is_some();
    if choices.is_empty() && !has_typed {
        return ().into_any();
    }
    let tick = |it: &&Branch| {
        checkbox(&format!("branch_{}", it.id), it.name.clone(), ticked.contains(&it.id), is_fixed)
    };
    if choices.len() <= MAX_CHECKBOXES && !has_typed {
        return form.group(legend, choices.iter().map(tick).chain([error(form)]).collect());
    }
    let chosen = Vec::from_iter(choices.iter().copied().filter(|it| ticked.contains(&it.id)));
    let (boxes, listed) =
        chosen.split_at(if chosen.len() <= MAX_CHECKBOXES { chosen.len() } else { 0 });
    let pasted = fields.get(LIST_FIELD).map(String::as_str);
    let list = Vec::from_iter(listed.iter().map(|it| it.name.as_str()).chain(pasted)).join("\n");
    let (language, has_list) = (form.language, !list.trim().is_empty());
    let name_field = |number: usize| {
        let name = format!("{NAME_FIELD}{number}");
        let typed = fields.get(&name).cloned().unwrap_or_default();
        let label = language.say("branches-type");
        view! {
            <input name=name value=typed list="branches-names" autocomplete="off" placeholder=label.clone() aria-label=label />
        }
        .into_any()
    };
    view! {
        <fieldset class="branch-picker">
            <legend>{language.say(legend)}</legend>
            {(!boxes.is_empty()).then(|| view! { <div class="choices">{boxes.iter().map(tick).collect_view()}</div> })}
            <div class="branch-names">{(0..NAME_FIELDS).map(name_field).collect_view()}</div>
            {suggestions("branches-names", choices)}
            <details open=has_list>
                <summary>{language.say("branches-paste")}</summary>
                {form.field(LIST_FIELD, "branches-list", &list).area()}
            </details>
            {error(form)}
            <p class="hint">{language.say(&format!("{legend}-typed"))}</p>
        </fieldset>
    }
    .into_any()
}

/// Shows a choice that can no longer change, and posts it back unchanged.
fn fixed(form: Form, shop: &Shop, ids: &[BranchId]) -> AnyView {
    let language = form.language;
    let names = language.branches(ids, ids.len(), shop);
    let posted = Vec::from_iter(ids.iter().map(BranchId::to_string)).join(",");
    view! {
        <fieldset class="branch-picker">
            <legend>{language.say("field-branches")}</legend>
            <p>{names.unwrap_or_else(|| language.say("any-branch"))}</p>
            {hidden(&[(LIST_FIELD, posted.as_str())])}
            {error(form)}
        </fieldset>
    }
    .into_any()
}

fn error(form: Form) -> AnyView {
    let problem = form.problem.filter(|problem| problem.field.as_deref() == Some("branches"));
    problem.map(|problem| view! { <p class="error">{problem.detail.clone()}</p> }).into_any()
}

/// Renders the names that a browser suggests. They go straight into one string, which costs little
/// more than copying them, where a view for each of 2,000 would outweigh the rest of the page.
fn suggestions(id: &'static str, branches: &[&Branch]) -> AnyView {
    let mut options = String::new();
    for branch in branches {
        options.push_str("<option value=\"");
        html_escape::encode_double_quoted_attribute_to_string(&branch.name, &mut options);
        options.push_str("\">");
    }
    view! { <datalist id=id inner_html=options></datalist> }.into_any()
}
