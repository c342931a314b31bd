//! Tables, with their row buttons, search box, pagination and empty states.

use dibs_engine::Paged;
use dibs_web::{Language, RequestContext};
use leptos::prelude::*;

use super::{
    form::{Form, hidden},
    links,
};

/// Renders a page of rows with a link to the next, or the message `{name}-empty` if there are none.
pub fn listing(
    cx: &RequestContext,
    name: &str,
    headings: &[&str],
    rows: Paged<Vec<AnyView>>,
    query: &[(&str, &str)],
) -> AnyView {
    if rows.items.is_empty() {
        return empty(cx.language, &format!("{name}-empty"), None);
    }
    view! { <div>{table(cx.language, name, headings, rows.items)}{more(cx, rows.next, query)}</div> }.into_any()
}

/// Renders a row's button, labelled `command-{name}`. It posts `command`, `id` and the idempotency
/// key to the page.
pub fn command(language: Language, name: &str, id: u64) -> AnyView {
    view! {
        <form method="post">
            {hidden(&[("command", name), ("id", &id.to_string())])}
            {Form { language, problem: None }.once(None)}
            <button class="button small">{language.say(&format!("command-{name}"))}</button>
        </form>
    }
    .into_any()
}

/// Renders a row's button for an action that cannot be undone, which takes a second click to
/// confirm. Its labels are the messages `{name}` and `{name}-confirm`, and `{name}-warning`, if
/// there is one, says what will happen.
pub fn confirmed(
    language: Language,
    name: &str,
    action: String,
    fields: &[(&'static str, &str)],
) -> AnyView {
    view! {
        <details class="confirm">
            <summary class="button small">{language.say(name)}</summary>
            <form method="post" action=action>
                {language.try_say(&format!("{name}-warning")).map(|text| view! { <p>{text}</p> })}
                {hidden(fields)}
                <button class="button small danger">{language.say(&format!("{name}-confirm"))}</button>
            </form>
        </details>
    }
    .into_any()
}

pub fn search(language: Language, label: &str, typed: &str) -> AnyView {
    view! {
        <form class="search" role="search">
            <input type="search" name="q" value=typed.to_owned() aria-label=language.say(label) placeholder=language.say(label) />
            <button class="button">{language.say("search")}</button>
        </form>
    }
    .into_any()
}

/// Renders a link to the next page of a list, keeping the rest of the query.
pub fn more(cx: &RequestContext, next: Option<u64>, query: &[(&str, &str)]) -> AnyView {
    next_page(cx, "after", next, query)
}

/// Renders the same link for the second list on a page, which [`links::PageQuery::second`] reads.
pub fn more_of_second(cx: &RequestContext, next: Option<u64>, query: &[(&str, &str)]) -> AnyView {
    next_page(cx, "second_after", next, query)
}

fn next_page(
    cx: &RequestContext,
    cursor: &str,
    next: Option<u64>,
    query: &[(&str, &str)],
) -> AnyView {
    let link = next.map(|after| {
        let after = after.to_string();
        let href = links::with_query(cx.uri.path(), &[query, &[(cursor, &after)]].concat());
        view! { <p class="more"><a class="button" href=href rel="next">{cx.language.say("more")}</a></p> }
    });
    link.into_any()
}

/// Says that a list with no next page stops at `count` items. The message `key` says where the rest are.
pub fn cut_off(language: Language, key: &str, count: u32) -> AnyView {
    view! { <p class="hint">{language.fill(key, &[("count", language.count(count).into())])}</p> }
        .into_any()
}

/// Says why a list is empty, and offers the way to fill it.
pub fn empty(language: Language, key: &str, action: Option<(String, &str)>) -> AnyView {
    let action = action.map(|(href, label)| {
        view! { <a class="button primary" href=href>{language.say(label)}</a> }
    });
    view! { <div class="empty card"><p>{language.say(key)}</p>{action}</div> }.into_any()
}

/// Renders a table, whose rows become labelled cards on a phone. The first column is a row's
/// title. The caption and the headings are message keys.
pub fn table(
    language: Language,
    caption: &str,
    headings: &[&str],
    rows: Vec<Vec<AnyView>>,
) -> AnyView {
    let headings: Vec<String> = headings.iter().map(|key| language.say(key)).collect();
    let heading = |text: &String| view! { <th scope="col">{text.clone()}</th> };
    let cell =
        |(cell, label): (AnyView, &String)| view! { <td data-label=label.clone()>{cell}</td> };
    let row = |cells: Vec<AnyView>| {
        view! { <tr>{cells.into_iter().zip(&headings).map(cell).collect_view()}</tr> }
    };
    view! {
        <div class="table" role="region" tabindex="0" aria-label=language.say(caption)>
            <table>
                <thead><tr>{headings.iter().map(heading).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
